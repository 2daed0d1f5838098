//! Writes a world's arrangement, or a whole run, as a scene, and a vehicle's parts as a config.

use super::Timeline;
use crate::defs::{Command, Mask, ObjectDef, Placement, Scene, StructureDef, TICK_RATE};
use crate::load;
use crate::sim::{Body, Object, World};
use glam::DVec2;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error("That has gone")]
    ObjectGone,
    #[error("This run is too long to save")]
    RunTooLong,
    #[error("{}", load::write_failure(.path, .source))]
    Write { path: PathBuf, source: std::io::Error },
}

fn write(path: &Path, text: &str) -> Result<(), ExportError> {
    load::write_atomically(path, text.as_bytes()).map_err(|source| ExportError::Write { path: path.to_owned(), source })
}

/// `start`, extended with the entries of `written` other than `left_out` and `$schema`.
fn merged(mut start: Value, written: Option<&Value>, left_out: &str) -> Value {
    let Some(Value::Object(written)) = written else { return start };
    for (key, value) in written {
        if key != left_out && key != "$schema" {
            start[key] = value.clone();
        }
    }
    start
}

fn entry(def: &ObjectDef, name: &str, position: DVec2) -> Value {
    let mut entry = merged(json!({ "name": name }), def.source_json.0.as_ref().map(|written| &written.json), "name");
    entry["position"] = json!(position);
    entry
}

fn scene_json(scene: &Scene, objects: Vec<Value>) -> Value {
    let mut root = merged(json!({ "version": 1 }), scene.source_json.as_ref().map(|written| &written.json), "title");
    root["objects"] = objects.into();
    root
}

/// The placement that would spawn an undamaged copy of the object where it is now.
fn pose_of(world: &World, object: &Object) -> Option<Placement> {
    let placed = |center: DVec2, local: DVec2, rotation: f64| Placement {
        position: center - DVec2::from_angle(rotation).rotate(local),
        rotation,
        ..object.def.placement
    };
    Some(match &object.body {
        Body::Structure(structure) if structure.def.nodes.iter().any(|node| node.fixed) => object.def.placement,
        Body::Structure(structure) => {
            let motion = structure.nodes.rigid_motion(structure.chassis());
            let local = structure
                .chassis()
                .map(|node| structure.rest_position(node) * structure.nodes.mass_of(node))
                .sum::<DVec2>()
                / motion.mass;
            placed(motion.center, local, structure.pitch())
        }
        Body::Rigid(_) => {
            let frame = world.rigid_frame(object, 0.0)?;
            placed(frame.translation, DVec2::ZERO, frame.x_axis.to_angle())
        }
        Body::Sprite(sprite) => {
            let largest = sprite.shards.iter().max_by(|a, b| a.shape.area.total_cmp(&b.shape.area))?;
            placed(
                world.shard_motion(largest).center,
                largest.shape.center,
                world.shard_frame(largest, 0.0).x_axis.to_angle(),
            )
        }
    })
}

/// A scene with every object undamaged and at rest where it is now, and no script.
pub(crate) fn arranged_scene(world: &World) -> Value {
    let object = |object: &Object| {
        let pose = pose_of(world, object)?;
        let mut entry = entry(&object.def, &object.name, (pose.position * 1e3).round() / 1e3 + 0.0);
        entry["rotation"] = json!((pose.rotation.to_degrees() * 100.0).round() / 100.0 + 0.0);
        entry
            .as_object_mut()?
            .retain(|key, value| !["velocity", "spin"].contains(&key.as_str()) && (key != "rotation" || *value != 0.0));
        Some(entry)
    };
    let mut root = scene_json(&world.scene, world.objects.iter().filter_map(object).collect());
    let is_followed_gone = world.scene.follow.as_ref().is_some_and(|name| world.index_named(name).is_none());
    if let Some(root) = root.as_object_mut() {
        root.retain(|key, _| key != "script" && !(key == "follow" && is_followed_gone));
    }
    root
}

fn action(command: &Command) -> Value {
    match command {
        Command::Spawn(def) => json!({ "spawn": entry(def, &def.name, def.placement.position) }),
        Command::Shatter(shatter) => {
            let mut settings = Value::from(shatter.cutter.values.clone());
            settings["masks"] = shatter.masks.iter().map(|Mask { shape, .. }| json!(shape)).collect();
            settings["object"] = json!(shatter.object);
            json!({ "shatter": settings })
        }
        other => json!(other),
    }
}

fn remove_empty_fields(value: &mut Value) {
    if let Some(entries) = value.as_object_mut() {
        entries.retain(|key, value| !value.is_null() && (key != "channels" || *value != json!({})));
        entries.values_mut().for_each(remove_empty_fields);
    }
}

/// The scene, with a script that replays the run up to now. `None` if the journal's start has been evicted.
pub(crate) fn replay_scene(timeline: &Timeline, scene: &Scene) -> Option<Value> {
    let mut root =
        scene_json(scene, scene.objects.iter().map(|def| entry(def, &def.name, def.placement.position)).collect());
    let timed = |(tick, command): (u64, &Command)| {
        let mut entry = json!({ "at": tick as f64 / f64::from(TICK_RATE) });
        if let Value::Object(fields) = action(command) {
            for (key, value) in fields {
                entry[key] = value;
            }
        }
        remove_empty_fields(&mut entry);
        entry
    };
    // In each tick the player's commands came before the script's, and sorting keeps that order.
    let scripted = root["script"].as_array().cloned().unwrap_or_default();
    root["script"] = timeline.commands()?.map(timed).chain(scripted).collect();
    Some(root)
}

/// Writes a scene, with one line for each object and each script entry.
pub(crate) fn write_scene(mut root: Value, path: &Path) -> Result<(), ExportError> {
    load::relocate(&mut root, path);
    let line = |(key, value): (&String, &Value)| match value
        .as_array()
        .filter(|items| items.first().is_some_and(Value::is_object))
    {
        Some(items) => format!(
            "  {}: [\n    {}\n  ]",
            json!(key),
            items.iter().map(Value::to_string).collect::<Vec<_>>().join(",\n    ")
        ),
        None => format!("  {}: {value}", json!(key)),
    };
    let lines: Vec<String> = root.as_object().map(|root| root.iter().map(line).collect()).unwrap_or_default();
    let text = format!("{{\n{}\n}}\n", lines.join(",\n"));
    write(path, &text)
}

/// Writes a vehicle's parts and variables as a `.pc` file.
pub(crate) fn write_config(def: &StructureDef, path: &Path) -> Result<(), ExportError> {
    let fitting = &def.part_tree.0;
    let parts = fitting
        .slots
        .iter()
        .map(|slot| (slot.name.clone(), json!(slot.occupant.map_or("", |part| &fitting.parts[part].name))));
    let variables = def.variables.0.iter().map(|variable| (variable.name.clone(), json!(variable.value)));
    let config = json!({
        "format": 2,
        "model": fitting.folder.as_ref().and_then(|folder| folder.file_name()).map(|name| name.to_string_lossy()),
        "mainPartName": fitting.parts.first().map(|root| &root.name),
        "parts": parts.collect::<serde_json::Map<_, _>>(),
        "vars": variables.collect::<serde_json::Map<_, _>>(),
    });
    write(path, &format!("{config:#}\n"))
}
