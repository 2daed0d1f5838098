//! Edits to a level's terrain. Points are in m.

use super::{Design, EditError};
use crate::formats::layout::coordinate;
use crate::formats::patch::Splice;
use crate::formats::{Value, items};
use glam::DVec2;

pub(super) fn point_text(point: DVec2) -> String {
    format!("[{}, {}]", coordinate(point.x), coordinate(point.y))
}

fn points_of(root: &Value, terrain: usize) -> Option<&Value> {
    root.get("terrain")?.items().get(terrain)?.get("points")
}

impl Design<'_> {
    fn patch_points(
        &mut self,
        terrain: usize,
        splices: impl FnOnce(&Value) -> Option<Vec<Splice>>,
    ) -> Result<(), EditError> {
        self.patch_level(|root| splices(points_of(root, terrain)?))
    }

    pub fn move_terrain_point(&mut self, terrain: usize, index: usize, to: DVec2) -> Result<(), EditError> {
        self.patch_points(terrain, |points| {
            Some(vec![Splice { bytes: points.items().get(index)?.span.bytes(), text: point_text(to) }])
        })
    }

    /// A terrain that would be left with one point goes whole.
    pub fn remove_terrain_point(&mut self, terrain: usize, index: usize) -> Result<(), EditError> {
        self.patch_level(|root| {
            let (list, points) = (root.get("terrain")?, points_of(root, terrain)?);
            let (container, index) = if points.items().len() > 2 { (points, index) } else { (list, terrain) };
            Some(items::remove(container, &[&container.items().get(index)?.span]))
        })
    }

    /// Makes the ground follow a stroke, in place of what the nearest terrain had between the stroke's ends. With no
    /// terrain below or above it, or if `is_separate`, the stroke becomes a terrain of its own.
    pub fn draw_terrain(&mut self, stroke: &[DVec2], is_separate: bool) -> Result<(), EditError> {
        let mut stroke = stroke.to_vec();
        if stroke.first().zip(stroke.last()).is_some_and(|(first, last)| last.x < first.x) {
            stroke.reverse();
        }
        let (&[first, .., last], scene) = (&stroke[..], self.scene) else { return Ok(()) };
        let gap = |points: &[DVec2]| {
            let overlaps = points.first()?.x <= last.x && first.x <= points.last()?.x;
            let distances = points.windows(2).map(|ends| crate::geom::distance_to_segment(first, [ends[0], ends[1]]));
            distances.reduce(f64::min).filter(|_| overlaps && !is_separate)
        };
        let gaps = scene.terrain.iter().enumerate().filter_map(|(index, terrain)| Some((index, gap(&terrain.points)?)));
        let Some((terrain, _)) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)) else {
            let points: Vec<String> = stroke.into_iter().map(point_text).collect();
            return self.append_to_level("terrain", format!("{{\"points\": [{}]}}", points.join(", ")));
        };
        let old = &scene.terrain[terrain].points;
        let start = old.iter().position(|point| point.x > first.x || point.distance(first) < 1e-3).unwrap_or(old.len());
        let end = old
            .iter()
            .rposition(|point| point.x < last.x || point.distance(last) < 1e-3)
            .map_or(0, |index| index + 1)
            .max(start);
        // Where an end of the stroke is off the ground, a sheer step joins it, so the ground beyond stays as it was.
        let foot = |next: usize, end: DVec2| {
            let (a, b) = (*old.get(next.checked_sub(1)?)?, *old.get(next)?);
            let foot = a.lerp(b, (end.x - a.x) / (b.x - a.x));
            (foot.is_finite() && [a, b, end].iter().all(|other| other.distance(foot) > 0.01)).then_some(foot)
        };
        let new: Vec<String> =
            foot(start, first).into_iter().chain(stroke).chain(foot(end, last)).map(point_text).collect();
        self.patch_points(terrain, |points| Some(items::insert(points, end, &new)))?;
        self.patch_points(terrain, |points| {
            Some(items::remove(
                points,
                &points.items().get(start..end)?.iter().map(|point| &point.span).collect::<Vec<_>>(),
            ))
        })
    }
}
