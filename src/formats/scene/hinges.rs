//! One entry of a scene's `hinges`.

use crate::defs::{AnchorDef, Diagnostic, Diagnostics, HingeDef, ObjectDef, Point, did_you_mean};
use crate::formats::{Value, typed};
use serde::Deserialize;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Hinge {
    objects: Vec<String>,
    position: Point,
}

pub(super) fn read(item: &Value, objects: &[ObjectDef], diagnostics: &mut Diagnostics) -> Option<HingeDef> {
    let Hinge { objects: names, position: Point(position) } = typed::read(item, &[], diagnostics)?;
    let mut anchors: Vec<(String, AnchorDef)> = Vec::new();
    for name in names {
        let Some(object) = objects.iter().find(|object| object.name == name) else {
            let hint = did_you_mean(&name, objects.iter().map(|object| object.name.as_str()));
            diagnostics.push(Diagnostic::error("invalid", &item.span, format!("there is no object `{name}`{hint}")));
            return None;
        };
        // Editing a structure's file can move its node away, and should not stop the scene from loading.
        let Some(anchor) = object.anchor_at(position) else {
            let place = if object.structure().is_some() { "at a node of" } else { "on" };
            let message = format!("this hinge is left out, because it is not {place} `{name}`");
            diagnostics.push(Diagnostic::warning("invalid", &item.span, message));
            return None;
        };
        if anchors.iter().all(|(other, _)| *other != name) {
            anchors.push((name, anchor));
        }
    }
    anchors.sort_by_key(|(_, anchor)| !matches!(anchor, AnchorDef::Node(_)));
    if !matches!(anchors[..], [(_, AnchorDef::Node(_)), _, ..]) {
        let message = "a hinge needs two `objects` or more, and one of them must have nodes";
        diagnostics.push(Diagnostic::error("invalid", &item.span, message));
        return None;
    }
    Some(HingeDef { position, anchors })
}
