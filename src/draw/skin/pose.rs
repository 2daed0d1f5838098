//! Where a skin's patches are in the world.
//!
//! Each cell moves with its node, stretched and turned as its neighbours are. At a vertex, the cells
//! that are still joined share one point, so the picture bends without seams. The others each have
//! their own copy, as in the virtual node algorithm, so it parts instead of spanning the gap.

use super::layout::{Layout, Pair};
use crate::defs::SkinDef;
use crate::draw::strain::limit_stretch;
use crate::draw::turns::Turns;
use crate::geom::{DisjointSets, fit_linear_map};
use crate::sim::Structure;
use glam::{DAffine2, DVec2};

/// Neighbours part when this many times their spawn distance apart: with no beam between them, and with one.
const TEAR_RATIO: f64 = 1.4;
const TEAR_RATIO_ON_BEAM: f64 = 1.7;
/// The least and greatest principal stretch of the art around a node.
const CELL_STRETCH: [f64; 2] = [0.4, 1.4];
/// The same for a triangle. The mesh leaves its nodes as far as it must to keep within these.
const STRETCH: [f64; 2] = [0.25, 1.45];
/// A triangle that is still stretched by more than this tears from its neighbours.
const MAX_STRETCH: f64 = 1.8;
/// Strain limiting ends after so many passes over the mesh, or when no move is over `SETTLED` m.
const PASSES: usize = 24;
const SETTLED: f64 = 2e-4;

pub(super) struct Pose {
    /// For each patch, from the file's side view to the world; `None` if it is folded out of sight.
    pub maps: Vec<Option<DAffine2>>,
    /// For each slot, the point that it is drawn at.
    pub point_of: Vec<u32>,
}

impl Pose {
    pub fn new(skin: &SkinDef, layout: &Layout, structure: &Structure, lag: f32) -> Self {
        let handedness = f64::from(structure.handedness);
        let places: Vec<DVec2> = skin.cells.iter().map(|cell| structure.nodes.position_at(cell.node, lag)).collect();
        let joined: Vec<&Pair> = layout.pairs.iter().filter(|pair| is_joined(pair, skin, structure, &places)).collect();
        let frames = cell_frames(skin, structure, lag, &places, &joined);

        let mut sets = DisjointSets::new(layout.slots.len());
        joined.iter().flat_map(|pair| &pair.slots).for_each(|&[a, b]| sets.join(a, b));
        let (point_of, count) = sets.into_labels();
        let mut sums = vec![(DVec2::ZERO, 0.0); count];
        for (slot, &point) in layout.slots.iter().zip(&point_of) {
            // A cell that only took over art nearby has a say where the vertex's own cells are gone.
            let vertex = &skin.vertices[slot.vertex];
            let weight = if vertex.cells.contains(&slot.cell) { 1.0 } else { 1e-6 };
            sums[point as usize].0 += frames[slot.cell].transform_point2(vertex.place) * weight;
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

fn is_joined(pair: &Pair, skin: &SkinDef, structure: &Structure, places: &[DVec2]) -> bool {
    let [a, b] = pair.cells.map(|cell| &skin.cells[cell]);
    let stretch = places[pair.cells[0]].distance(places[pair.cells[1]]) / a.site.distance(b.site);
    match structure.joint_between(a.node, b.node) {
        Some(is_whole) => is_whole && stretch < TEAR_RATIO_ON_BEAM,
        None => {
            !pair.is_cut && structure.pieces.of_node[a.node] == structure.pieces.of_node[b.node] && stretch < TEAR_RATIO
        }
    }
}

/// Each cell's map from the file's side view to the world.
fn cell_frames(skin: &SkinDef, structure: &Structure, lag: f32, places: &[DVec2], joined: &[&Pair]) -> Vec<DAffine2> {
    let (cells, handedness) = (&skin.cells, f64::from(structure.handedness));
    let mut arms = vec![Vec::new(); cells.len()];
    for &&Pair { cells: [a, b], .. } in joined {
        let arm = (cells[b].site - cells[a].site, places[b] - places[a]);
        arms[a].push(arm);
        arms[b].push(arm);
    }
    // A cut beam still counts, at the length that it had, or crushed art would spring back when it is cut.
    let mut cut_arms = vec![Vec::new(); cells.len()];
    for cut in &structure.damage.cuts {
        if let [Some(&a), Some(&b)] = structure.def.beams[cut.beam].ends().map(|node| skin.cell_of.get(&node))
            && a != b
        {
            cut_arms[a].push((cells[b].site - cells[a].site, cut.length));
            cut_arms[b].push((cells[b].site - cells[a].site, cut.length));
        }
    }
    let turns = Turns::new(structure, lag);
    let frame = |(cell, arms): (usize, Vec<(DVec2, DVec2)>)| {
        let mut map = if arms.is_empty() {
            turns.of(cells[cell].node, CELL_STRETCH)
        } else {
            limit_stretch(fit_linear_map(arms.iter().copied(), handedness), handedness, CELL_STRETCH)
        };
        if !cut_arms[cell].is_empty() {
            let kept = cut_arms[cell].iter().map(|&(rest, length)| (rest, (map * rest).normalize_or_zero() * length));
            map = limit_stretch(fit_linear_map(arms.into_iter().chain(kept), handedness), handedness, CELL_STRETCH);
        }
        DAffine2::from_mat2_translation(map, places[cell] - map * cells[cell].site)
    };
    arms.into_iter().enumerate().map(frame).collect()
}

/// Gauss-Seidel passes over the triangles, each given with its three points.
fn limit_strain(layout: &Layout, triangles: &[(usize, [usize; 3])], points: &mut [DVec2], handedness: f64) {
    // The last pass in which each point moved. A triangle whose points are at rest needs no look.
    let mut moved_in = vec![0; points.len()];
    for pass in 1..=PASSES {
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
            is_settled &= moved < SETTLED;
        }
        if is_settled {
            return;
        }
    }
}
