//! One entry of a scene's `terrain`.

use crate::defs::{Diagnostic, Diagnostics, Friction, GroundStyle, NonNegative, Point, TerrainDef};
use crate::formats::{Value, typed};
use glam::DVec2;
use serde::Deserialize;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Ground {
    points: Vec<Point>,
    friction: Option<NonNegative>,
    sliding_friction: Option<NonNegative>,
    #[serde(default)]
    look: GroundStyle,
}

pub(super) fn read(item: &Value, diagnostics: &mut Diagnostics) -> Option<TerrainDef> {
    /// m. Closer points are one point.
    const SAME_POINT: f64 = 1e-4;
    let ground: Ground = typed::read(item, &[], diagnostics)?;
    let written = item.get("points")?;
    let mut points: Vec<DVec2> = ground.points.iter().map(|point| point.0).collect();
    if let Some(index) = points.windows(2).position(|pair| pair[1].x < pair[0].x) {
        let message = "terrain runs from left to right, but this point is left of the one before";
        diagnostics.push(Diagnostic::error("invalid", &written.items()[index + 1].span, message));
        return None;
    }
    points.dedup_by(|a, b| a.distance(*b) < SAME_POINT);
    if points.first().zip(points.last()).is_none_or(|(first, last)| last.x - first.x < SAME_POINT) {
        diagnostics.push(Diagnostic::error(
            "invalid",
            &written.span,
            "terrain needs two points or more, and some width",
        ));
        return None;
    }
    let static_coefficient = ground.friction.map_or(1.0, |friction| friction.0 as f32);
    let kinetic_coefficient = ground.sliding_friction.map_or(static_coefficient, |friction| friction.0 as f32);
    Some(TerrainDef { points, friction: Friction { static_coefficient, kinetic_coefficient }, look: ground.look })
}
