//! Clipping convex, counter-clockwise rings.

use crate::geom::{Ring, edges_of};
use glam::DVec2;

/// m. A point this close to a line is on it.
pub(super) const ON_LINE: f64 = 1e-7;

/// The part of a ring on the left of a line; empty if there is none.
pub(super) fn left_of(ring: &[DVec2], [from, to]: [DVec2; 2]) -> Ring {
    let left = (to - from).normalize_or_zero().perp();
    let height = |point: DVec2| left.dot(point - from);
    let mut kept = Ring::new();
    if ring.iter().any(|&corner| height(corner) > ON_LINE) {
        for [a, b] in edges_of(ring) {
            let (here, there) = (height(a), height(b));
            if here >= -ON_LINE {
                kept.push(a);
            }
            if here.min(there) < -ON_LINE && here.max(there) > ON_LINE {
                kept.push(a.lerp(b, here / (here - there)));
            }
        }
    }
    kept
}

/// Whether some length of a segment lies in a ring or on its border.
pub(super) fn is_entered(ring: &[DVec2], [from, to]: [DVec2; 2]) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for [a, b] in edges_of(ring) {
        let [start, end] = [from, to].map(|point| (b - a).normalize_or_zero().perp_dot(point - a) + ON_LINE);
        match (start < 0.0, end < 0.0) {
            (true, true) => return false,
            (true, false) => enters = enters.max(start / (start - end)),
            (false, true) => leaves = leaves.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (leaves - enters) * from.distance(to) > 10.0 * ON_LINE
}

/// The stretch of border that two rings share, if they share more than a point.
pub(super) fn shared_border(first: &[DVec2], second: &[DVec2]) -> Option<[DVec2; 2]> {
    const TOLERANCE: f64 = 5.0 * ON_LINE;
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
