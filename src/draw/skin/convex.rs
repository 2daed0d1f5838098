//! Clipping convex, counter-clockwise rings.

use crate::geom::{Ring, edges_of};
use glam::DVec2;

/// m. A point this close to a line is on it.
pub(super) const EPSILON: f64 = 1e-7;

/// Sutherland-Hodgman clipping: the part of a ring on the left of a line, which may be empty.
pub(super) fn clip_to_left(ring: &[DVec2], [from, to]: [DVec2; 2]) -> Ring {
    let left = (to - from).normalize_or_zero().perp();
    let height = |point: DVec2| left.dot(point - from);
    let mut kept = Ring::new();
    if ring.iter().any(|&corner| height(corner) > EPSILON) {
        for [a, b] in edges_of(ring) {
            let (here, there) = (height(a), height(b));
            if here >= -EPSILON {
                kept.push(a);
            }
            if here.min(there) < -EPSILON && here.max(there) > EPSILON {
                kept.push(a.lerp(b, here / (here - there)));
            }
        }
    }
    kept
}

/// Cyrus-Beck clipping: whether more than a point of a segment lies in a ring or on its border.
pub(super) fn overlaps_segment(ring: &[DVec2], [from, to]: [DVec2; 2]) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for [a, b] in edges_of(ring) {
        let [start, end] = [from, to].map(|point| (b - a).normalize_or_zero().perp_dot(point - a) + EPSILON);
        match (start < 0.0, end < 0.0) {
            (true, true) => return false,
            (true, false) => enters = enters.max(start / (start - end)),
            (false, true) => leaves = leaves.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (leaves - enters) * from.distance(to) > 10.0 * EPSILON
}

/// The stretch of border that two rings share, if they share more than a point.
pub(super) fn shared_border(first: &[DVec2], second: &[DVec2]) -> Option<[DVec2; 2]> {
    const TOLERANCE: f64 = 5.0 * EPSILON;
    edges_of(first).find_map(|[from, to]| {
        let along = (to - from).try_normalize()?;
        edges_of(second).find_map(|[a, b]| {
            // The other ring runs along it the opposite way.
            let (start, end) = (along.dot(b - from).max(0.0), along.dot(a - from).min(from.distance(to)));
            let ends = [start, end].map(|distance| from + along * distance);
            let is_on_other = |end: &DVec2| (b - a).perp_dot(*end - a).abs() < TOLERANCE * a.distance(b);
            (end - start > 10.0 * TOLERANCE && ends.iter().all(is_on_other)).then_some(ends)
        })
    })
}
