//! Closest-point and intersection tests for segments, triangles and polylines.

use glam::{DVec2, DVec3};

pub(crate) fn closest_on_segment(point: DVec2, [a, b]: [DVec2; 2]) -> DVec2 {
    let along = b - a;
    let share = (point - a).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    a + along * share.clamp(0.0, 1.0)
}

pub(crate) fn distance_to_segment(point: DVec2, segment: [DVec2; 2]) -> f64 {
    point.distance(closest_on_segment(point, segment))
}

/// Where `segment` passes from one side of `stroke` to the other.
///
/// An end that lies exactly on the stroke counts as being on its right. A stroke through a row of
/// nodes therefore parts a structure in two instead of missing it or freeing every node it meets.
pub(crate) fn segments_cross([from, to]: [DVec2; 2], [a, b]: [DVec2; 2]) -> Option<DVec2> {
    /// m. Closer than this is on the line, whatever rounding says.
    const ON_LINE: f64 = 1e-6;
    let direction = (to - from).try_normalize()?;
    let [left_a, left_b] = [a, b].map(|end| direction.perp_dot(end - from) - ON_LINE);
    if (left_a > 0.0) == (left_b > 0.0) {
        return None;
    }
    let crossing = a.lerp(b, left_a / (left_a - left_b));
    let along = direction.dot(crossing - from);
    (-ON_LINE..=from.distance(to) + ON_LINE).contains(&along).then_some(crossing)
}

/// In either winding. A flat triangle contains nothing.
pub(crate) fn triangle_contains([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    let winding = (b - a).perp_dot(c - a);
    winding != 0.0
        && [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).perp_dot(point - from) * winding >= 0.0)
}

#[derive(Default)]
pub(crate) struct PathPoint {
    pub point: DVec3,
    pub segment: usize,
    /// How far along that segment, from 0 to 1.
    pub share: f64,
}

/// The point of a polyline in space that is nearest to `target`.
pub(crate) fn nearest_on_path(target: DVec3, path: impl Iterator<Item = DVec3> + Clone) -> PathPoint {
    let on_segment = |(segment, (from, to)): (usize, (DVec3, DVec3))| {
        let share = ((target - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        PathPoint { point: from.lerp(to, share), segment, share }
    };
    let candidates = path.clone().zip(path.skip(1)).enumerate().map(on_segment);
    candidates
        .min_by(|a, b| a.point.distance_squared(target).total_cmp(&b.point.distance_squared(target)))
        .unwrap_or_default()
}
