//! The shapes that a stroke of the pointer lays: a truss and a rope.

use glam::DVec2;

/// More would be a slip of the hand, or a view zoomed far out.
const MAX_SEGMENTS: f64 = 200.0;

/// Points at equal steps of about `step` m along a path, with its ends.
fn resampled(path: &[DVec2], step: f64) -> Vec<DVec2> {
    let length: f64 = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let count = (length / step).round().clamp(1.0, MAX_SEGMENTS);
    let at = |mut distance: f64| {
        for ends in path.windows(2) {
            let length = ends[0].distance(ends[1]);
            if distance < length {
                return Some(ends[0].lerp(ends[1], distance / length));
            }
            distance -= length;
        }
        path.last().copied()
    };
    (0..=count as usize).filter_map(|index| at(length * index as f64 / count)).collect()
}

pub(crate) fn rope_points(path: &[DVec2]) -> Vec<DVec2> {
    /// m.
    const SEGMENT: f64 = 0.5;
    resampled(path, SEGMENT)
}

/// The members of a Warren truss: first the chord along the path, then the web and the other chord. `bay` is in m.
/// The truss stands `depth` m above the path, or below it if that is negative.
pub(crate) fn truss_members(path: &[DVec2], bay: f64, depth: f64) -> [Vec<[DVec2; 2]>; 2] {
    let pairs = |points: &[DVec2]| points.windows(2).map(|ends| [ends[0], ends[1]]).collect::<Vec<_>>();
    let chord = pairs(&resampled(path, bay));
    let side = if path.first().zip(path.last()).is_some_and(|(first, last)| last.x < first.x) { -depth } else { depth };
    let peaks: Vec<DVec2> =
        chord.iter().map(|&[a, b]| a.midpoint(b) + (b - a).normalize_or_zero().perp() * side).collect();
    let web = chord.iter().zip(&peaks).flat_map(|(&[a, b], &peak)| [[a, peak], [peak, b]]);
    let others = web.chain(pairs(&peaks)).collect();
    [chord, others]
}
