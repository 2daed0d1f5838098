//! The scene around a file that is opened by itself.

use crate::defs::{Friction, GroundLook, Scene, Source, TerrainDef};
use crate::formats::{Kind, Value};
use crate::geom::Rect;
use glam::DVec2;
use std::path::Path;

/// m between the ground and the object's lowest point.
const CLEARANCE: f64 = 0.02;
/// m of ground on either side: more than a car covers in a minute.
const GROUND_REACH: f64 = 5_000.0;

fn value(path: &Path, kind: Kind) -> Value {
    Value { kind, span: Source::new(path, String::new()).span(0..0) }
}

/// An entry for a scene's `objects` that holds this file.
pub(super) fn object(path: &Path) -> Value {
    let mut object = value(path, Kind::Null);
    object
        .set(&["jbeam"], value(path, Kind::Text(path.file_name().unwrap_or_default().to_string_lossy().into_owned())));
    object
}

/// A scene whose one object is named after the file.
pub(super) fn scene(path: &Path) -> Value {
    let mut object = object(path);
    object.set(&["name"], value(path, Kind::Text(path.file_stem().unwrap_or_default().to_string_lossy().into_owned())));
    let mut scene = value(path, Kind::Null);
    scene.set(&["objects"], value(path, Kind::List(vec![object])));
    scene
}

/// Adds flat ground at y = 0 and stands the objects just above it. A height set by hand adds to that.
pub(super) fn set_on_ground(scene: &mut Scene) {
    for object in &mut scene.objects {
        let height = object.placement.position.y;
        let bounds: Rect = object.bounds();
        if !bounds.is_empty() {
            object.placement.position.y += CLEARANCE + height - bounds.min.y;
        }
    }
    let points = vec![DVec2::new(-GROUND_REACH, 0.0), DVec2::new(GROUND_REACH, 0.0)];
    scene.terrain.push(TerrainDef { points, friction: Friction::uniform(1.0), look: GroundLook::default() });
}
