//! The lines along a skin's cut and torn edges. They are clipped to the patches, so they deform with the texture.

use super::convex::clip_to_left;
use super::layout::{Layout, Seam};
use super::pose::Pose;
use crate::geom::{Rect, Ring, edges_of};
use glam::DVec2;

/// The seams that are cut, or whose two sides no longer share their points.
pub(super) fn open_seams(layout: &Layout, pose: &Pose) -> Vec<[DVec2; 2]> {
    let is_torn = |seam: &Seam| {
        let [first, second] = seam.patches.map(|patch| layout.patches[patch].slots);
        let differ = |a: usize, b: usize| {
            layout.slots[a].vertex == layout.slots[b].vertex && pose.point_of[a] != pose.point_of[b]
        };
        first.iter().any(|&a| second.iter().any(|&b| differ(a, b)))
    };
    layout.seams.iter().filter(|seam| seam.is_cut || is_torn(seam)).map(|seam| seam.ends).collect()
}

/// The skin within `width` m of the seams, as convex rings, each with the index of its patch.
pub(super) fn band(layout: &Layout, seams: &[[DVec2; 2]], width: f64) -> Vec<(usize, Ring)> {
    let mut parts = Vec::new();
    for &[from, to] in seams {
        // Pointed caps fill the outside of a bend, without sticking out past the next seam's band.
        let along = (to - from).normalize_or_zero() * width;
        let side = along.perp();
        let strip = [from - along, from - side, to - side, to + along, to + side, from + side];
        for patch in layout.sweep.overlapping(Rect::around(strip)) {
            let ring =
                edges_of(&strip).fold(layout.patches[patch].ring.clone(), |ring, edge| clip_to_left(&ring, edge));
            if ring.len() > 2 {
                parts.push((patch, ring));
            }
        }
    }
    parts
}
