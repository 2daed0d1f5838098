//! Writes a world's arrangement, or a whole run, as a scene, and a vehicle's parts as a config.

use super::Timeline;
use crate::defs::{Command, Mask, ObjectDef, Placement, Scene, StructureDef, TICK_RATE};
use crate::load;
use crate::sim::{Body, Object, World};
use glam::DVec2;
use serde_json::{Value, json};
use std::path::Path;

/// `start`, and then the keys of what a file said, except for `left_out` and its schema.
fn extended(mut start: Value, written: Option<&Value>, left_out: &str) -> Value {
    for (key, value) in written.and_then(Value::as_object).into_iter().flatten() {
        if key != left_out && key != "$schema" {
            start[key] = value.clone();
        }
    }
    start
}

fn entry(def: &ObjectDef, name: &str, position: DVec2) -> Value {
    let mut entry = extended(json!({ "name": name }), def.written.0.as_ref().map(|written| &written.json), "name");
    entry["position"] = json!(position);
    entry
}

fn outline(scene: &Scene, objects: Vec<Value>) -> Value {
    let mut root = extended(json!({ "version": 1 }), scene.written.as_ref().map(|written| &written.json), "title");
    root["objects"] = objects.into();
    root
}

/// Where an object would have to be placed to stand as it does now, but whole.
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

/// Every object whole and at rest where it is now, with no script.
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
    let mut root = outline(&world.scene, world.objects.iter().filter_map(object).collect());
    let is_followed_gone = world.scene.follow.as_ref().is_some_and(|name| world.index_named(name).is_none());
    if let Some(root) = root.as_object_mut() {
        root.retain(|key, _| key != "script" && !(key == "follow" && is_followed_gone));
    }
    root
}

fn action(command: &Command) -> Value {
    match command {
        Command::Spawn(def) => json!({ "spawn": entry(def, &def.name, def.placement.position) }),
        Command::Shatter(order) => {
            let mut settings = Value::from(order.cutter.given.clone());
            settings["masks"] = order.masks.iter().map(|Mask { shape, .. }| json!(shape)).collect();
            settings["object"] = json!(order.object);
            json!({ "shatter": settings })
        }
        other => json!(other),
    }
}

fn without_blanks(value: &mut Value) {
    if let Some(entries) = value.as_object_mut() {
        entries.retain(|key, value| !value.is_null() && (key != "channels" || *value != json!({})));
        entries.values_mut().for_each(without_blanks);
    }
}

/// The scene with a script that plays the run up to now. `None` if its start has been forgotten.
pub(crate) fn replay_scene(timeline: &Timeline, scene: &Scene) -> Option<Value> {
    let mut root =
        outline(scene, scene.objects.iter().map(|def| entry(def, &def.name, def.placement.position)).collect());
    let timed = |(tick, command): (u64, &Command)| {
        let mut entry = json!({ "at": tick as f64 / f64::from(TICK_RATE) });
        action(command).as_object().into_iter().flatten().for_each(|(key, value)| entry[key] = value.clone());
        without_blanks(&mut entry);
        entry
    };
    // In each tick the player's commands came before the script's, and sorting keeps that order.
    let scripted = root["script"].as_array().cloned().unwrap_or_default();
    root["script"] = timeline.commands()?.map(timed).chain(scripted).collect();
    Some(root)
}

/// With one line for each object and each entry of the script. The error is a message.
pub(crate) fn write_scene(mut root: Value, path: &Path) -> Result<(), String> {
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
    let text =
        format!("{{\n{}\n}}\n", root.as_object().into_iter().flatten().map(line).collect::<Vec<_>>().join(",\n"));
    load::write_atomically(path, text.as_bytes()).map_err(|error| load::write_failure(path, &error))
}

/// As a `.pc` file. The error is a message.
pub(crate) fn write_config(def: &StructureDef, path: &Path) -> Result<(), String> {
    let fitting = &def.fitting.0;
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
    load::write_atomically(path, format!("{config:#}\n").as_bytes()).map_err(|error| load::write_failure(path, &error))
}
