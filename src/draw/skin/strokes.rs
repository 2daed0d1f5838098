//! Where blades went over a skin's picture. Only their crossings with beams are recorded, so those are
//! chained into polylines, and each end is carried on through the art beyond the last beam.

use crate::defs::SkinDef;
use crate::draw::strain::limit_stretch;
use crate::geom::{Rect, segments_cross, triangle_contains};
use crate::sim::{BeamCut, Structure};
use glam::DVec2;
use std::collections::BTreeSet;

/// A polyline in the file's own side view.
pub(super) type Stroke = Vec<DVec2>;

/// m. A node exactly on a stroke counts as on its right, so strokes are moved this far to the left.
const CLEARANCE: f64 = 2e-5;
/// Cosine of the widest angle between a blade's direction and the way to its next crossing.
const AHEAD: f64 = 0.3;
/// Share of a cut beam's length within which the next crossing may lie in any direction. On a
/// crumpled structure, beams that cross each other disagree by this much on where the blade went.
const SCATTER: f64 = 0.25;
/// How many of the latest chains a crossing may continue. Pieces that overlap are crossed in turns.
const OPEN_CHAINS: usize = 4;

#[derive(Clone, Copy)]
struct Crossing<'a> {
    place: DVec2,
    /// m within which another is at the same spot.
    scatter: f64,
    cut: &'a BeamCut,
}

pub(super) fn segments_of(stroke: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    stroke.windows(2).map(|pair| [pair[0], pair[1]])
}

/// `cuts` and `whole` are of the beams within the skin.
pub(super) fn trace_strokes(structure: &Structure, skin: &SkinDef, cuts: &[BeamCut], whole: &[usize]) -> Vec<Stroke> {
    let def = &structure.def;
    let built = |beam: usize| def.beams[beam].ends().map(|node| def.nodes[node].position.truncate());
    let whole: Vec<[DVec2; 2]> = whole.iter().map(|&beam| built(beam)).collect();
    let mut crossings = Vec::new();
    for cut in cuts {
        let ([a, b], left) = (built(cut.beam), cut.direction.perp() * f64::from(structure.handedness));
        crossings.push(Crossing {
            place: a.lerp(b, cut.share) + left * CLEARANCE,
            scatter: SCATTER * a.distance(b),
            cut,
        });
    }
    crossings.sort_by(|Crossing { cut: a, .. }, Crossing { cut: b, .. }| {
        a.earlier_failures.cmp(&b.earlier_failures).then(a.reach[0].total_cmp(&b.reach[0]))
    });

    let chains = chain(&crossings, &whole);
    let mut strokes: Vec<Stroke> = chains.iter().map(|chain| curve_through(chain, skin)).collect();
    let across = skin.area.union(Rect::around(skin.cells.iter().map(|cell| cell.site))).size().length();
    let cut_nodes = cuts.iter().flat_map(|cut| def.beams[cut.beam].ends());
    let cut_cells: BTreeSet<usize> = cut_nodes.map(|node| skin.cell_of[&node]).collect();
    for (index, chain) in chains.iter().enumerate() {
        let others = strokes.iter().enumerate().filter(|&(other, _)| other != index);
        let others: Vec<[DVec2; 2]> = others.flat_map(|(_, stroke)| segments_of(stroke)).collect();
        let tip = |Crossing { place, cut, .. }: Crossing, sign: f64, reach: f64| {
            let ray = [place, place + cut.direction * sign * across];
            let distance = |segment| Some(segments_cross(ray, segment)?.distance(place));
            // The blade stopped short of the next whole beam. The rest of a mouse's stroke is not
            // recorded, so it is taken to have gone at least halfway there.
            let to_beam = whole.iter().copied().filter_map(distance).reduce(f64::min);
            let free = to_beam.map_or(across, |gap| reach.max(gap * 0.5).min(gap * 0.95));
            // Beyond another cut is another piece, which may have been far away.
            let to_cut = others.iter().copied().filter_map(distance).fold(across, f64::min) + CLEARANCE;
            let trusted = if was_crumpled(structure, cut) { to_uncut_cell(skin, &cut_cells, ray) } else { across };
            place + cut.direction * sign * free.min(to_cut).min(trusted).max(CLEARANCE)
        };
        let (first, last) = (chain[0], chain[chain.len() - 1]);
        let (start, end) = (tip(first, -1.0, first.cut.reach[0]), tip(last, 1.0, last.cut.reach[1]));
        strokes[index].insert(0, start);
        strokes[index].push(end);
    }
    strokes
}

/// Whether the picture was so bent at a cut that a straight blade did not go straight over it.
fn was_crumpled(structure: &Structure, cut: &BeamCut) -> bool {
    /// The principal stretches within which it counts as unbent.
    const UNBENT: [f64; 2] = [0.85, 1.15];
    !limit_stretch(cut.to_world, structure.handedness.into(), UNBENT).abs_diff_eq(cut.to_world, 1e-6)
}

/// m along a ray to the first cell whose node lost no beam to a blade.
fn to_uncut_cell(skin: &SkinDef, cut_cells: &BTreeSet<usize>, [from, to]: [DVec2; 2]) -> f64 {
    const STEPS: u32 = 200;
    let is_uncut = |place: &DVec2| {
        let distance = |cell: usize| skin.cells[cell].site.distance_squared(*place);
        let nearest = (0..skin.cells.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        nearest.is_some_and(|cell| !cut_cells.contains(&cell))
    };
    (1..STEPS).map(|step| from.lerp(to, f64::from(step) / f64::from(STEPS))).find(is_uncut).unwrap_or(to).distance(from)
}

/// Groups crossings, given in the order of the blade's travel, into those of one unbroken stroke.
fn chain<'a>(crossings: &[Crossing<'a>], whole: &[[DVec2; 2]]) -> Vec<Vec<Crossing<'a>>> {
    let mut chains: Vec<Vec<Crossing>> = Vec::new();
    for &next in crossings {
        let continues = |&index: &usize| {
            let last = chains[index][chains[index].len() - 1];
            let (step, way) = ([last.place, next.place], next.place - last.place);
            let is_ahead = [last, next].iter().all(|each| each.cut.direction.dot(way) >= AHEAD * way.length());
            let is_beside = way.length() < last.scatter.min(next.scatter)
                && (last.cut.earlier_failures == next.cut.earlier_failures
                    || last.cut.direction.dot(next.cut.direction) > AHEAD);
            let earlier = chains[..index].iter().flat_map(|chain| chain.windows(2));
            let mut barriers = whole.iter().copied().chain(earlier.map(|pair| [pair[0].place, pair[1].place]));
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
    let mut stroke = vec![chain[0].place];
    for pair in chain.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let length = from.place.distance(to.place);
        let bow = (from.cut.direction - to.cut.direction) * length / 8.0;
        let middle = from.place.midpoint(to.place) + bow;
        if from.cut.earlier_failures != to.cut.earlier_failures
            && bow.length() > MIN_BOW
            && !skin.cells.iter().any(|cell| triangle_contains([from.place, middle, to.place], cell.site))
        {
            stroke.push(middle);
        }
        if length > CLEARANCE / 4.0 {
            stroke.push(to.place);
        }
    }
    stroke
}
