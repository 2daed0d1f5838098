//! Checks that whatever a scene refers to by name is there.

use crate::defs::{Command, Diagnostic, Diagnostics, Input, ObjectDef, Scene, Shape, Span, Tuning, did_you_mean};
use crate::formats::Value;
use std::collections::BTreeSet;

fn require_object(name: &str, names: &BTreeSet<&str>, span: &Span, diagnostics: &mut Diagnostics) {
    if !names.contains(name) {
        let message = format!("there is no object `{name}`{}", did_you_mean(name, names.iter().copied()));
        diagnostics.push(Diagnostic::error("invalid", span, message));
    }
}

pub(super) fn check(scene: &Scene, root: &Value, diagnostics: &mut Diagnostics) {
    let names: BTreeSet<&str> = scene.all_objects().map(|object| object.name.as_str()).collect();
    let scripted = scene.script.iter().filter_map(|entry| Some((entry.command.object()?, &entry.origin)));
    let followed = scene.follow.as_deref().zip(root.get("follow").map(|value| &value.span));
    scripted.chain(followed).for_each(|(name, span)| require_object(name, &names, span, diagnostics));
    for object in scene.all_objects() {
        if let Shape::Sprite(def) = &object.shape {
            let span = &root.get("objects").unwrap_or(root).span;
            def.cutter.resolved().named_objects().for_each(|name| require_object(name, &names, span, diagnostics));
        }
    }
    for entry in &scene.script {
        match &entry.command {
            Command::Input(input) => check_channels(scene, input, &entry.origin, diagnostics),
            Command::RemoveJoint { object, between } => {
                let named = scene.all_objects().filter(|other| other.name == *object);
                if !named.filter_map(ObjectDef::structure).any(|def| def.beams_between(between).next().is_some()) {
                    let message = format!("`{object}` has no joint between `{}` and `{}`", between[0], between[1]);
                    diagnostics.push(Diagnostic::error("invalid", &entry.origin, message));
                }
            }
            Command::Tune(Tuning { object, key, group: Some(group), .. }) => {
                let named = scene.all_objects().filter(|other| object.as_ref().is_none_or(|name| *name == other.name));
                if named.filter_map(ObjectDef::structure).all(|def| def.rows_in(*key, Some(group)).is_empty()) {
                    let message = format!("no row with a `{}` is in a group `{group}`", key.name());
                    diagnostics.push(Diagnostic::error("invalid", &entry.origin, message));
                }
            }
            Command::Shatter(order) => {
                let cutter = order.cutter.over(&scene.cutter).resolved();
                cutter.named_objects().for_each(|name| require_object(name, &names, &entry.origin, diagnostics));
                if order.masks.is_empty() && !scene.masks.iter().any(|mask| mask.group == cutter.shape_node_group) {
                    let message = format!(
                        "`shatter` needs a `mask`, or the scene's `masks` need one in the group `{}`",
                        cutter.shape_node_group
                    );
                    diagnostics.push(Diagnostic::error("invalid", &entry.origin, message));
                }
            }
            _ => {}
        }
    }
    for def in scene.all_objects().filter_map(ObjectDef::structure) {
        for name in def
            .tissue
            .iter()
            .flat_map(|tissue| &tissue.settings.exclude_array)
            .filter(|name| !names.contains(name.as_str()))
        {
            let message =
                format!("`exclude_array` names no object `{name}`{}", did_you_mean(name, names.iter().copied()));
            diagnostics.push(Diagnostic::warning("invalid", &def.nodes[0].origin.0, message));
        }
    }
}

fn check_channels(scene: &Scene, input: &Input, origin: &Span, diagnostics: &mut Diagnostics) {
    let mut known = Vec::new();
    for object in scene.all_objects().filter(|object| object.name == input.object) {
        if let Shape::Structure(def) = &object.shape {
            known.extend(def.machinery.hydro_channels());
            known.extend(def.machinery.thrusters.iter().map(|thruster| thruster.channel.as_str()));
        }
    }
    for name in input.channels.keys().filter(|name| !known.contains(&name.as_str())) {
        let hint = did_you_mean(name, known.iter().copied());
        let message = format!("no hydro or thruster of `{}` follows the channel `{name}`{hint}", input.object);
        diagnostics.push(Diagnostic::warning("unknown-key", origin, message));
    }
}
