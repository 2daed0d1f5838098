//! Shares a picture out among nodes.

use crate::defs::{Picture, SkinCell, SkinCorner, SkinDef};
use crate::geom::{Rect, voronoi_cells};
use glam::DVec2;
use std::collections::HashSet;
use std::sync::Arc;

/// m. Nodes this close are one point, as mirrored nodes are in side view.
const SAME_SITE: f64 = 1e-3;
/// m. Places this close are one corner.
const SAME_CORNER: f64 = 1e-7;

/// `area` is where the picture lies, in the frame of the nodes' places.
pub(crate) fn bind_skin(picture: Arc<Picture>, area: Rect, nodes: impl Iterator<Item = (usize, DVec2)>) -> SkinDef {
    let mut taken = HashSet::new();
    let (nodes, sites): (Vec<usize>, Vec<DVec2>) =
        nodes.filter(|(_, place)| taken.insert((*place / SAME_SITE).round().as_i64vec2())).unzip();
    let diagram = voronoi_cells(&sites, area);
    let uv_of = |place: DVec2| (DVec2::new(place.x - area.min.x, area.max.y - place.y) / area.size()).as_vec2();
    // Any number of cells can meet at one corner, and they are not all each other's neighbours.
    let cells_at = |place: DVec2, own: usize| {
        let (mut cells, mut next) = (vec![own], 0);
        while let Some(&cell) = cells.get(next) {
            for &other in &diagram[cell].neighbours {
                if sites[other].distance(place) < sites[own].distance(place) + SAME_CORNER && !cells.contains(&other) {
                    cells.push(other);
                }
            }
            next += 1;
        }
        cells.sort_unstable();
        cells
    };
    let cell = |(index, &site): (usize, &DVec2)| {
        let mut places = with_midpoints(&diagram[index].corners, site, area);
        places.dedup_by(|a, b| a.distance(*b) < SAME_CORNER);
        let corners: Vec<_> = places
            .into_iter()
            .map(|place| SkinCorner { place, uv: uv_of(place), cells: cells_at(place, index) })
            .collect();
        let mut neighbours: Vec<usize> = corners
            .iter()
            .flat_map(|corner| &corner.cells)
            .chain(&diagram[index].neighbours)
            .copied()
            .filter(|&other| other != index)
            .collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        SkinCell { node: nodes[index], site, uv: uv_of(site), holds_site: area.contains(site), corners, neighbours }
    };
    SkinDef { picture, cells: sites.iter().enumerate().map(cell).collect() }
}

/// Adds the points halfway to neighbouring sites, so that the picture follows each beam closely.
fn with_midpoints(corners: &[DVec2], site: DVec2, area: Rect) -> Vec<DVec2> {
    let mut places = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        places.push(from);
        let share = (site - from).dot(to - from) / from.distance_squared(to);
        if (0.05..0.95).contains(&share) && area.grown(-SAME_CORNER).contains(from.midpoint(to)) {
            places.push(from.lerp(to, share));
        }
    }
    places
}
