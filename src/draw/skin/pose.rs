//! Where a skin's patches are in the world.
//!
//! Each cell moves with its node, and takes its rotation and stretch from its neighbours. At a vertex, the cells that
//! are still joined share one point, so the skin bends without seams. The others each have their own copy, as in the
//! virtual node algorithm, so the skin tears instead of spanning the gap.

use super::layout::{Layout, Pair};
use crate::defs::SkinDef;
use crate::draw::node_frames::NodeFrames;
use crate::draw::strain::limit_stretch;
use crate::geom::{DisjointSets, fit_linear_map};
use crate::sim::Structure;
use glam::{DAffine2, DVec2};

/// Neighbouring cells tear apart at this multiple of their rest distance: without a beam between them, and with one.
const TEAR_RATIO: f64 = 1.4;
const TEAR_RATIO_ON_BEAM: f64 = 1.7;
/// The limits on a cell's principal stretches.
const CELL_STRETCH: [f64; 2] = [0.4, 1.4];
/// The limits on a triangle's principal stretches. The mesh may move off its nodes to keep within them.
const STRETCH: [f64; 2] = [0.25, 1.45];
/// A triangle that is still stretched by more than this tears from its neighbours.
const MAX_STRETCH: f64 = 1.8;
/// Strain limiting ends after so many passes over the mesh, or when no move is over `TOLERANCE` m.
const MAX_PASSES: usize = 24;
const TOLERANCE: f64 = 2e-4;

pub(super) struct Pose {
    /// Each patch's transform from the rest pose to the world; `None` if it is inverted and not drawn.
    pub maps: Vec<Option<DAffine2>>,
    /// For each slot, the point that it is drawn at.
    pub point_of: Vec<u32>,
}

impl Pose {
    pub fn new(skin: &SkinDef, layout: &Layout, structure: &Structure, lag: f32) -> Self {
        let handedness = f64::from(structure.handedness);
        let positions: Vec<DVec2> = skin.cells.iter().map(|cell| structure.nodes.position_at(cell.node, lag)).collect();
        let joined: Vec<&Pair> =
            layout.pairs.iter().filter(|pair| is_joined(pair, skin, structure, &positions)).collect();
        let frames = cell_frames(skin, structure, lag, &positions, &joined);

        let mut sets = DisjointSets::new(layout.slots.len());
        joined.iter().flat_map(|pair| &pair.slots).for_each(|&[a, b]| sets.join(a, b));
        let (point_of, count) = sets.into_labels();
        let mut sums = vec![(DVec2::ZERO, 0.0); count];
        for (slot, &point) in layout.slots.iter().zip(&point_of) {
            // A cell that merely adopted a nearby patch counts only where none of the vertex's own cells is joined to
            // it.
            let vertex = &skin.vertices[slot.vertex];
            let weight = if vertex.cells.contains(&slot.cell) { 1.0 } else { 1e-6 };
            sums[point as usize].0 += frames[slot.cell].transform_point2(vertex.rest_position) * weight;
            sums[point as usize].1 += weight;
        }
        let mut points: Vec<DVec2> = sums.into_iter().map(|(sum, weight)| sum / weight).collect();

        let corners_of = |slots: [usize; 3]| slots.map(|slot| point_of[slot] as usize);
        let mut triangles: Vec<_> =
            layout.patches.iter().map(|patch| (patch.triangle, corners_of(patch.slots))).collect();
        triangles.sort_unstable();
        triangles.dedup();
        limit_strain(layout, &triangles, &mut points, handedness);

        let mut maps = Vec::with_capacity(layout.patches.len());
        for patch in &layout.patches {
            let (rest, mut corners) = (layout.rest[patch.triangle], corners_of(patch.slots).map(|point| points[point]));
            // Once for each principal stretch.
            for _ in 0..2 {
                rest.project(&mut corners, handedness, [f64::NEG_INFINITY, MAX_STRETCH]);
            }
            let (map, origin) = (rest.deformation(corners), skin.corners_of(patch.triangle)[0]);
            // An inverted triangle is the middle layer of a fold, so those on either side cover it.
            let is_upright = map.determinant() * handedness > 0.0;
            maps.push(is_upright.then(|| DAffine2::from_mat2_translation(map, corners[0] - map * origin)));
        }
        Self { maps, point_of }
    }
}

fn is_joined(pair: &Pair, skin: &SkinDef, structure: &Structure, positions: &[DVec2]) -> bool {
    let [a, b] = pair.cells.map(|cell| &skin.cells[cell]);
    let stretch = positions[pair.cells[0]].distance(positions[pair.cells[1]]) / a.site.distance(b.site);
    match structure.joint_between(a.node, b.node) {
        Some(is_whole) => is_whole && stretch < TEAR_RATIO_ON_BEAM,
        None => {
            !pair.is_cut && structure.pieces.of_node[a.node] == structure.pieces.of_node[b.node] && stretch < TEAR_RATIO
        }
    }
}

/// Each cell's transform from the rest pose to the world, as a least-squares fit to its joined neighbours.
fn cell_frames(
    skin: &SkinDef,
    structure: &Structure,
    lag: f32,
    positions: &[DVec2],
    joined: &[&Pair],
) -> Vec<DAffine2> {
    let (cells, handedness) = (&skin.cells, f64::from(structure.handedness));
    let mut arms = vec![Vec::new(); cells.len()];
    for &&Pair { cells: [a, b], .. } in joined {
        let arm = (cells[b].site - cells[a].site, positions[b] - positions[a]);
        arms[a].push(arm);
        arms[b].push(arm);
    }
    // A cut beam still counts, at its length when it was cut. Otherwise a crushed skin would spring back when cut.
    let mut cut_arms = vec![Vec::new(); cells.len()];
    for cut in &structure.damage.cuts {
        if let [Some(&a), Some(&b)] = structure.def.beams[cut.beam].ends().map(|node| skin.cell_of.get(&node))
            && a != b
        {
            cut_arms[a].push((cells[b].site - cells[a].site, cut.length));
            cut_arms[b].push((cells[b].site - cells[a].site, cut.length));
        }
    }
    let node_frames = NodeFrames::new(structure, lag);
    let frame = |(cell, arms): (usize, Vec<(DVec2, DVec2)>)| {
        let mut map = if arms.is_empty() {
            node_frames.of(cells[cell].node, CELL_STRETCH)
        } else {
            limit_stretch(fit_linear_map(arms.iter().copied(), handedness), handedness, CELL_STRETCH)
        };
        if !cut_arms[cell].is_empty() {
            let kept = cut_arms[cell].iter().map(|&(rest, length)| (rest, (map * rest).normalize_or_zero() * length));
            map = limit_stretch(fit_linear_map(arms.into_iter().chain(kept), handedness), handedness, CELL_STRETCH);
        }
        DAffine2::from_mat2_translation(map, positions[cell] - map * cells[cell].site)
    };
    arms.into_iter().enumerate().map(frame).collect()
}

/// Gauss-Seidel passes over the triangles, each given with its three points.
fn limit_strain(layout: &Layout, triangles: &[(usize, [usize; 3])], points: &mut [DVec2], handedness: f64) {
    // The last pass in which each point moved. A triangle is skipped if none of its points moved in this pass or the
    // previous one.
    let mut moved_in = vec![0; points.len()];
    for pass in 1..=MAX_PASSES {
        let mut is_settled = true;
        for &(triangle, indices) in triangles {
            if indices.iter().all(|&point| moved_in[point] + 1 < pass) {
                continue;
            }
            let mut corners = indices.map(|point| points[point]);
            let moved = layout.rest[triangle].project(&mut corners, handedness, STRETCH);
            if moved > 0.0 {
                for (point, corner) in indices.into_iter().zip(corners) {
                    (points[point], moved_in[point]) = (corner, pass);
                }
            }
            is_settled &= moved < TOLERANCE;
        }
        if is_settled {
            return;
        }
    }
}
