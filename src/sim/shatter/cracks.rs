//! The geometry of breaking: seeds, cells and slivers. It knows nothing of bodies.

use crate::defs::{Cutter, SeedDensity, Side, Silhouette};
use crate::geom::{Faces, Polygon, Rect, clip, voronoi_borders};
use glam::DVec2;
use std::collections::HashSet;

/// The islands of one new shard.
pub(super) type Piece = Vec<Polygon>;

/// Random points that `accepts` takes, within `area`. With a `focus`, they crowd toward it.
pub(super) fn scatter_seeds(
    cutter: &Cutter,
    area: Rect,
    accepts: impl Fn(DVec2) -> bool,
    focus: DVec2,
    random: &mut fastrand::Rng,
) -> Vec<DVec2> {
    /// For each seed. A thin shape in a wide box may get fewer than were asked for.
    const TRIES: usize = 200;
    let is_uniform = cutter.voronoi_seed_density_mode == SeedDensity::Uniform;
    let focus = focus.clamp(area.min, area.max);
    let reach = area.corners().iter().map(|corner| corner.distance(focus)).fold(f64::MIN_POSITIVE, f64::max);
    let candidate = |_| {
        let point = area.min + area.size() * DVec2::new(random.f64(), random.f64());
        let pull = (point.distance(focus) / reach).powf(cutter.voronoi_seed_density_power.0 - 1.0);
        if is_uniform { point } else { focus + (point - focus) * pull }
    };
    let count = cutter.voronoi_seed_count as usize;
    (0..count * TRIES).map(candidate).filter(|&point| accepts(point)).take(count).collect()
}

/// Without those that are as good as the same point.
pub(super) fn distinct(mut seeds: Vec<DVec2>, area: Rect) -> Vec<DVec2> {
    let (mut taken, step) = (HashSet::new(), area.size().max_element() * 1e-5);
    seeds.retain(|&seed| seed.is_finite() && taken.insert((seed / step).round().as_i64vec2()));
    seeds
}

pub(super) fn bounds_of(polygons: &[Polygon]) -> Rect {
    polygons.iter().map(Polygon::bounds).fold(Rect::EMPTY, Rect::union)
}

/// About how wide some polygons are, on average.
fn thickness(polygons: &[Polygon]) -> f64 {
    let perimeter: f64 = polygons.iter().flat_map(Polygon::edges).map(|[from, to]| from.distance(to)).sum();
    2.0 * polygons.iter().map(Polygon::area).sum::<f64>() / perimeter
}

/// Makes each face a piece, except that slivers join a neighbour. Each piece comes with the index
/// of the face that it grew from. There are none if every face is a sliver.
pub(super) fn without_slivers(faces: Vec<Polygon>, silhouette: &Silhouette) -> Vec<(usize, Piece)> {
    /// m, and shares of a pixel and of the whole sprite's thickness.
    const THINNEST: (f64, f64, f64) = (0.001, 0.2, 0.2);
    let least = THINNEST.0.max(THINNEST.1 * silhouette.pixel()).min(THINNEST.2 * thickness(&silhouette.islands));
    let sound: Vec<usize> = (0..faces.len()).filter(|&face| thickness(&faces[face..=face]) >= least).collect();
    if sound.is_empty() {
        return Vec::new();
    }
    let faces = Faces::new(faces);
    let owners = (0..faces.list.len()).map(|face| sound.binary_search(&face).ok()).collect();
    let owners = faces.share_out(owners, |island| {
        let place = faces.list[island[0]].centroid();
        let distances = sound.iter().map(|&face| faces.list[face].distance_to(place)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(piece, _)| piece)
    });
    let mut pieces = vec![Piece::new(); sound.len()];
    faces.list.into_iter().zip(owners).for_each(|(face, owner)| pieces[owner].push(face));
    let joined = |piece: Piece| if piece.len() > 1 { clip::fill(piece.iter().flat_map(|face| &face.0)) } else { piece };
    sound.into_iter().zip(pieces.into_iter().map(joined)).collect()
}

/// Voronoi cells within the mask, and the rest as it is. `seeds` is given what lies within.
/// There are no pieces if the mask misses, or covers a sliver at most.
pub(super) fn crack(
    islands: &[Polygon],
    mask: &[Polygon],
    silhouette: &Silhouette,
    seeds: impl FnOnce(&Faces) -> Vec<DVec2>,
) -> Vec<(Side, Piece)> {
    let inside = Faces::new(clip::intersect(islands, mask));
    if inside.list.is_empty() {
        return Vec::new();
    }
    let area = bounds_of(&inside.list);
    let seeds = distinct(seeds(&inside), area);
    let mut faces = clip::slice(&inside.list, voronoi_borders(&seeds, area.grown(area.size().max_element())));
    let inside_count = faces.len();
    faces.extend(clip::subtract(islands, mask));
    let side = |(face, piece)| (if face < inside_count { Side::Inside } else { Side::Outside }, piece);
    let pieces: Vec<_> = without_slivers(faces, silhouette).into_iter().map(side).collect();
    if pieces.iter().any(|(side, _)| *side == Side::Inside) { pieces } else { Vec::new() }
}
