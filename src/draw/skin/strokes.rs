//! Reconstructs the paths of cuts across a skin. The world records only where a cut crossed beams, so those crossings
//! are chained into polylines, and each end is extended past the last beam.

use crate::defs::SkinDef;
use crate::draw::strain::limit_stretch;
use crate::geom::{Rect, segments_cross, triangle_contains};
use crate::sim::{BeamCut, Structure};
use glam::DVec2;
use std::collections::BTreeSet;

/// A polyline in the rest pose.
pub(super) type Stroke = Vec<DVec2>;

/// m. A node exactly on a stroke counts as on its right, so strokes are moved this far to the left.
const CLEARANCE: f64 = 2e-5;
/// Cosine of the widest angle between a cut's direction and the offset to its next crossing.
const MIN_FORWARD_COSINE: f64 = 0.3;
/// Within this fraction of a cut beam's length, the next crossing may lie in any direction. On a crumpled structure,
/// overlapping beams disagree by this much on where the cut went.
const SCATTER: f64 = 0.25;
/// How many of the latest chains a crossing may continue. The crossings of overlapping pieces are interleaved.
const OPEN_CHAINS: usize = 4;

#[derive(Clone, Copy)]
struct Crossing<'a> {
    position: DVec2,
    /// Distance in m within which another crossing counts as the same point.
    scatter: f64,
    cut: &'a BeamCut,
}

pub(super) fn segments_of(stroke: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    stroke.windows(2).map(|pair| [pair[0], pair[1]])
}

/// `cuts` and `intact` hold only the skin's own beams.
pub(super) fn trace_strokes(structure: &Structure, skin: &SkinDef, cuts: &[BeamCut], intact: &[usize]) -> Vec<Stroke> {
    let def = &structure.def;
    let rest_position = |beam: usize| def.beams[beam].ends().map(|node| def.nodes[node].position.truncate());
    let intact: Vec<[DVec2; 2]> = intact.iter().map(|&beam| rest_position(beam)).collect();
    let mut crossings = Vec::new();
    for cut in cuts {
        let ([a, b], left) = (rest_position(cut.beam), cut.direction.perp() * f64::from(structure.handedness));
        crossings.push(Crossing {
            position: a.lerp(b, cut.share) + left * CLEARANCE,
            scatter: SCATTER * a.distance(b),
            cut,
        });
    }
    crossings.sort_by(|Crossing { cut: a, .. }, Crossing { cut: b, .. }| {
        a.earlier_failures.cmp(&b.earlier_failures).then(a.reach[0].total_cmp(&b.reach[0]))
    });

    let chains = chain(&crossings, &intact);
    let mut strokes: Vec<Stroke> = chains.iter().map(|chain| curve_through(chain, skin)).collect();
    let across = skin.area.union(Rect::around(skin.cells.iter().map(|cell| cell.site))).size().length();
    let cut_nodes = cuts.iter().flat_map(|cut| def.beams[cut.beam].ends());
    let cut_cells: BTreeSet<usize> = cut_nodes.map(|node| skin.cell_of[&node]).collect();
    for (index, chain) in chains.iter().enumerate() {
        let others = strokes.iter().enumerate().filter(|&(other, _)| other != index);
        let others: Vec<[DVec2; 2]> = others.flat_map(|(_, stroke)| segments_of(stroke)).collect();
        let tip = |Crossing { position, cut, .. }: Crossing, sign: f64, reach: f64| {
            let ray = [position, position + cut.direction * sign * across];
            let distance = |segment| Some(segments_cross(ray, segment)?.distance(position));
            // The cut ended before the next intact beam. The rest of the mouse stroke is not recorded, so assume that
            // it went at least halfway there.
            let to_beam = intact.iter().copied().filter_map(distance).reduce(f64::min);
            let free = to_beam.map_or(across, |gap| reach.max(gap * 0.5).min(gap * 0.95));
            // Stop at another cut: the piece beyond it may have been far away at the time.
            let to_cut = others.iter().copied().filter_map(distance).fold(across, f64::min) + CLEARANCE;
            let trusted = if was_crumpled(structure, cut) { to_uncut_cell(skin, &cut_cells, ray) } else { across };
            position + cut.direction * sign * free.min(to_cut).min(trusted).max(CLEARANCE)
        };
        let (first, last) = (chain[0], chain[chain.len() - 1]);
        let (start, end) = (tip(first, -1.0, first.cut.reach[0]), tip(last, 1.0, last.cut.reach[1]));
        strokes[index].insert(0, start);
        strokes[index].push(end);
    }
    strokes
}

/// Whether the skin was so deformed at a cut that a straight cut is not straight in the rest pose.
fn was_crumpled(structure: &Structure, cut: &BeamCut) -> bool {
    /// The principal stretches within which it counts as unbent.
    const UNBENT: [f64; 2] = [0.85, 1.15];
    !limit_stretch(cut.to_world, structure.handedness.into(), UNBENT).abs_diff_eq(cut.to_world, 1e-6)
}

/// Distance in m along a ray to the first cell whose node has no cut beam.
fn to_uncut_cell(skin: &SkinDef, cut_cells: &BTreeSet<usize>, [from, to]: [DVec2; 2]) -> f64 {
    const STEPS: u32 = 200;
    let is_uncut = |position: &DVec2| {
        let distance = |cell: usize| skin.cells[cell].site.distance_squared(*position);
        let nearest = (0..skin.cells.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        nearest.is_some_and(|cell| !cut_cells.contains(&cell))
    };
    (1..STEPS).map(|step| from.lerp(to, f64::from(step) / f64::from(STEPS))).find(is_uncut).unwrap_or(to).distance(from)
}

/// Groups crossings, given in the order of the cut's travel, into those of one unbroken stroke.
fn chain<'a>(crossings: &[Crossing<'a>], intact: &[[DVec2; 2]]) -> Vec<Vec<Crossing<'a>>> {
    let mut chains: Vec<Vec<Crossing>> = Vec::new();
    for &next in crossings {
        let continues = |&index: &usize| {
            let last = chains[index][chains[index].len() - 1];
            let (step, way) = ([last.position, next.position], next.position - last.position);
            let is_ahead =
                [last, next].iter().all(|each| each.cut.direction.dot(way) >= MIN_FORWARD_COSINE * way.length());
            let is_beside = way.length() < last.scatter.min(next.scatter)
                && (last.cut.earlier_failures == next.cut.earlier_failures
                    || last.cut.direction.dot(next.cut.direction) > MIN_FORWARD_COSINE);
            let earlier = chains[..index].iter().flat_map(|chain| chain.windows(2));
            let mut barriers = intact.iter().copied().chain(earlier.map(|pair| [pair[0].position, pair[1].position]));
            (is_ahead || is_beside) && !barriers.any(|barrier| segments_cross(step, barrier).is_some())
        };
        match (0..chains.len()).rev().take(OPEN_CHAINS).find(continues) {
            Some(index) => chains[index].push(next),
            None => chains.push(vec![next]),
        }
    }
    chains
}

/// Follows the cubic Hermite spline through a chain, wherever that leaves each node on the same side.
fn curve_through(chain: &[Crossing], skin: &SkinDef) -> Stroke {
    /// m. A bow smaller than this is drawn straight.
    const MIN_BOW: f64 = 2e-3;
    let mut stroke = vec![chain[0].position];
    for pair in chain.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let length = from.position.distance(to.position);
        let bow = (from.cut.direction - to.cut.direction) * length / 8.0;
        let middle = from.position.midpoint(to.position) + bow;
        if from.cut.earlier_failures != to.cut.earlier_failures
            && bow.length() > MIN_BOW
            && !skin.cells.iter().any(|cell| triangle_contains([from.position, middle, to.position], cell.site))
        {
            stroke.push(middle);
        }
        if length > CLEARANCE / 4.0 {
            stroke.push(to.position);
        }
    }
    stroke
}
