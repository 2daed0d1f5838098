//! A skin's mesh, split along its cuts into patches that are each assigned to a cell. All positions are in the rest
//! pose: the side view as the file gives it.

use super::convex::{EPSILON, clip_to_left, overlaps_segment, shared_border};
use super::strokes::{Stroke, segments_of};
use crate::defs::SkinDef;
use crate::draw::strain::RestTriangle;
use crate::geom::{Rect, Ring, SweepList, distance_to_segment, segments_cross};
use glam::DVec2;
use std::collections::BTreeMap;

/// A convex part of one triangle, which no stroke passes through.
pub(super) struct SkinPatch {
    pub triangle: usize,
    pub ring: Ring,
    /// The cell that it moves with: the nearest that no stroke separates it from.
    pub owner: usize,
    /// For each vertex of the triangle, the owner's slot there.
    pub slots: [usize; 3],
}

/// Where two patches meet.
pub(super) struct Seam {
    pub patches: [usize; 2],
    pub ends: [DVec2; 2],
    pub is_cut: bool,
}

/// Two cells whose patches may be joined.
pub(super) struct Pair {
    pub cells: [usize; 2],
    /// Whether a stroke passes between their sites.
    pub is_cut: bool,
    /// The two cells' slots at each vertex that they share.
    pub slots: Vec<[usize; 2]>,
}

/// One cell's copy of one vertex. Joined slots are welded into one point.
pub(super) struct Slot {
    pub vertex: usize,
    pub cell: usize,
}

pub(super) struct Layout {
    pub patches: Vec<SkinPatch>,
    /// The broad phase over the patches' bounds.
    pub sweep: SweepList,
    /// Only the seams that are cut, or have a different owner on each side.
    pub seams: Vec<Seam>,
    pub pairs: Vec<Pair>,
    pub slots: Vec<Slot>,
    /// The rest shape of each triangle of the skin.
    pub rest: Vec<RestTriangle>,
}

impl Layout {
    pub fn new(skin: &SkinDef, strokes: &[Stroke]) -> Self {
        let mut patches = Vec::new();
        for triangle in 0..skin.triangles.len() {
            let rings = split(skin.corners_of(triangle), strokes).into_iter();
            patches.extend(rings.map(|ring| SkinPatch {
                triangle,
                ring,
                owner: skin.triangles[triangle].cell,
                slots: [0; 3],
            }));
        }
        let sweep = SweepList::of(patches.iter().map(|patch| Rect::around(patch.ring.iter().copied())));
        let mut seams = find_seams(&patches, &sweep, strokes);
        choose_owners(skin, &mut patches, &seams, strokes);
        seams.retain(|seam| seam.is_cut || patches[seam.patches[0]].owner != patches[seam.patches[1]].owner);
        let slots = assign_slots(skin, &mut patches);
        let pairs = find_pairs(skin, &slots, strokes);
        let rest = (0..skin.triangles.len()).map(|triangle| RestTriangle::new(skin.corners_of(triangle))).collect();
        Self { patches, sweep, seams, pairs, slots, rest }
    }
}

fn split(triangle: [DVec2; 3], strokes: &[Stroke]) -> Vec<Ring> {
    let (mut rings, bounds) = (vec![triangle.to_vec()], Rect::around(triangle).grown(EPSILON));
    for [from, to] in strokes.iter().flat_map(|stroke| segments_of(stroke)) {
        if !bounds.overlaps(&Rect::around([from, to])) {
            continue;
        }
        // Also split at right angles at each end, so that a seam is either wholly cut or not at all.
        let across = |end: DVec2| [end, end + (to - from).normalize_or_zero().perp()];
        for [a, b] in [across(from), across(to), [from, to]] {
            for index in 0..rings.len() {
                if overlaps_segment(&rings[index], [from, to]) {
                    let [left, right] = [[a, b], [b, a]].map(|line| clip_to_left(&rings[index], line));
                    if left.len() > 2 && right.len() > 2 {
                        rings[index] = left;
                        rings.push(right);
                    }
                }
            }
        }
    }
    rings
}

fn find_seams(patches: &[SkinPatch], sweep: &SweepList, strokes: &[Stroke]) -> Vec<Seam> {
    let mut seams = Vec::new();
    for (index, patch) in patches.iter().enumerate() {
        let bounds = Rect::around(patch.ring.iter().copied()).grown(10.0 * EPSILON);
        for other in sweep.overlapping(bounds).filter(|&other| other > index) {
            if let Some(ends) = shared_border(&patch.ring, &patches[other].ring) {
                let mut segments = strokes.iter().flat_map(|stroke| segments_of(stroke));
                let is_cut =
                    segments.any(|segment| distance_to_segment(ends[0].midpoint(ends[1]), segment) < 10.0 * EPSILON);
                seams.push(Seam { patches: [index, other], ends, is_cut });
            }
        }
    }
    seams
}

/// Whether two points are on opposite sides of some stroke, by the even-odd rule.
fn are_separated(positions: [DVec2; 2], strokes: &[Stroke]) -> bool {
    let crossings =
        |stroke| segments_of(stroke).filter(|&segment| segments_cross(positions, segment).is_some()).count();
    strokes.iter().any(|stroke| crossings(stroke) % 2 == 1)
}

fn choose_owners(skin: &SkinDef, patches: &mut [SkinPatch], seams: &[Seam], strokes: &[Stroke]) {
    let mut is_settled = vec![true; patches.len()];
    for (patch, is_settled) in patches.iter_mut().zip(&mut is_settled) {
        let middle = patch.ring.iter().sum::<DVec2>() / patch.ring.len() as f64;
        let is_on_its_side = |&cell: &usize| !are_separated([middle, skin.cells[cell].site], strokes);
        if !is_on_its_side(&patch.owner) {
            let distance = |cell: usize| skin.cells[cell].site.distance_squared(middle);
            let mut cells: Vec<usize> = (0..skin.cells.len()).collect();
            cells.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            match cells.into_iter().find(is_on_its_side) {
                Some(cell) => patch.owner = cell,
                None => *is_settled = false,
            }
        }
    }
    // A patch that is cut off from every cell takes a neighbouring patch's owner, if possible not across a cut.
    loop {
        let is_frontier = |seam: &&Seam| is_settled[seam.patches[0]] != is_settled[seam.patches[1]];
        let Some(seam) = seams.iter().filter(is_frontier).min_by_key(|seam| seam.is_cut) else { return };
        let [a, b] = seam.patches;
        let (from, to) = if is_settled[a] { (a, b) } else { (b, a) };
        (patches[to].owner, is_settled[to]) = (patches[from].owner, true);
    }
}

/// A vertex has a slot for each cell that meets there, and for each owner of a patch in an adjacent triangle. The slots
/// are sorted by vertex, then by cell.
fn assign_slots(skin: &SkinDef, patches: &mut [SkinPatch]) -> Vec<Slot> {
    let mut shares = Vec::new();
    for patch in patches.iter() {
        for vertex in skin.triangles[patch.triangle].vertices {
            shares.extend(skin.vertices[vertex].cells.iter().chain([&patch.owner]).map(|&cell| (vertex, cell)));
        }
    }
    shares.sort_unstable();
    shares.dedup();
    for patch in patches {
        let slot = |vertex: usize| {
            let slot = shares.partition_point(|&share| share < (vertex, patch.owner));
            debug_assert_eq!(shares[slot], (vertex, patch.owner), "a patch's owner has a slot at each vertex");
            slot
        };
        patch.slots = skin.triangles[patch.triangle].vertices.map(slot);
    }
    shares.into_iter().map(|(vertex, cell)| Slot { vertex, cell }).collect()
}

fn find_pairs(skin: &SkinDef, slots: &[Slot], strokes: &[Stroke]) -> Vec<Pair> {
    let mut pairs = BTreeMap::<[usize; 2], Vec<[usize; 2]>>::new();
    for (cell, own) in skin.cells.iter().enumerate() {
        pairs.extend(own.neighbours.iter().map(|&other| ([cell.min(other), cell.max(other)], Vec::new())));
    }
    for (first, slot) in slots.iter().enumerate() {
        for second in (first + 1..slots.len()).take_while(|&second| slots[second].vertex == slot.vertex) {
            pairs.entry([slot.cell, slots[second].cell]).or_default().push([first, second]);
        }
    }
    let is_cut = |cells: [usize; 2]| are_separated(cells.map(|cell| skin.cells[cell].site), strokes);
    pairs.into_iter().map(|(cells, slots)| Pair { cells, is_cut: is_cut(cells), slots }).collect()
}
