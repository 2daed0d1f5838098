//! Skinning: divides a picture into the Voronoi cells of its nodes, and triangulates them.

use crate::defs::{Picture, SkinCell, SkinCorner, SkinDef};
use crate::geom::{Rect, edges_of, ring_area, voronoi_cells};
use glam::{DVec2, I64Vec2};
use std::collections::HashMap;
use std::sync::Arc;

/// m. Nodes this close are one point, as mirrored nodes are in side view.
const SAME_SITE: f64 = 1e-3;
/// m. Vertices this close are welded.
const WELD_DISTANCE: f64 = 1e-7;

/// `area` is where the picture lies, in the frame of the nodes' places.
pub(crate) fn bind_skin(picture: Arc<Picture>, area: Rect, nodes: impl Iterator<Item = (usize, DVec2)>) -> SkinDef {
    let mut skin = SkinDef::new(picture, area);
    let mut cell_at = HashMap::new();
    for (node, site) in nodes {
        let cell = *cell_at.entry((site / SAME_SITE).round().as_i64vec2()).or_insert(skin.cells.len());
        if cell == skin.cells.len() {
            skin.cells.push(SkinCell { node, site, neighbours: Vec::new() });
        }
        skin.cell_of.insert(node, cell);
    }
    let sites: Vec<DVec2> = skin.cells.iter().map(|cell| cell.site).collect();
    let diagram = voronoi_cells(&sites, area);
    // Any number of cells can meet at one corner, and they are not all each other's neighbours.
    let cells_at = |place: DVec2, own: usize| {
        let (mut cells, mut next) = (vec![own], 0);
        while let Some(&cell) = cells.get(next) {
            for &other in &diagram[cell].neighbours {
                if sites[other].distance(place) < sites[own].distance(place) + WELD_DISTANCE && !cells.contains(&other)
                {
                    cells.push(other);
                }
            }
            next += 1;
        }
        cells.sort_unstable();
        cells
    };
    let mut vertex_at: HashMap<I64Vec2, usize> = HashMap::new();
    for (index, &site) in sites.iter().enumerate() {
        let mut weld = |place: DVec2| {
            let square = (place / WELD_DISTANCE).round().as_i64vec2();
            let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| square + I64Vec2::new(x, y)));
            let known = around.filter_map(|square| vertex_at.get(&square).copied()).min();
            known.unwrap_or_else(|| {
                vertex_at.insert(square, skin.vertices.len());
                skin.vertices.push(SkinCorner { rest_position: place, cells: cells_at(place, index) });
                skin.vertices.len() - 1
            })
        };
        let places = with_midpoints(&diagram[index].corners, site, area);
        let ring: Vec<usize> = places.iter().map(|&place| weld(place)).collect();

        let mut neighbours = diagram[index].neighbours.clone();
        neighbours.extend(ring.iter().flat_map(|&vertex| &skin.vertices[vertex].cells));
        neighbours.retain(|&other| other != index);
        neighbours.sort_unstable();
        neighbours.dedup();
        skin.cells[index].neighbours = neighbours;

        // A cell is a fan about its node, or about its own middle if the node is off the picture.
        if ring.len() > 2 {
            let place = if area.contains(site) { site } else { places.iter().sum::<DVec2>() / places.len() as f64 };
            skin.vertices.push(SkinCorner { rest_position: place, cells: vec![index] });
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let vertices = [skin.vertices.len() - 1, from, to];
                let corners = vertices.map(|vertex| skin.vertices[vertex].rest_position);
                if ring_area(&corners) > WELD_DISTANCE.powi(2) && has_visible_pixel(&skin, corners) {
                    skin.add_triangle(index, vertices);
                }
            }
        }
    }
    skin
}

/// Whether a triangle shows any pixel that is not fully transparent.
fn has_visible_pixel(skin: &SkinDef, corners: [DVec2; 3]) -> bool {
    /// Pixels from its centre within which filtering can show a pixel.
    const REACH: f64 = 1.5;
    let picture = &skin.picture;
    let corners = corners.map(|corner| (skin.uv(corner) * picture.size()).as_dvec2());
    let Rect { min, max } = Rect::around(corners).grown(REACH);
    // Rows run downward, so the inside is now to the right of each edge.
    let is_near = |pixel: DVec2| {
        edges_of(&corners).all(|[from, to]| (to - from).perp_dot(pixel - from) <= REACH * from.distance(to))
    };
    (min.y as u32..(max.y.ceil() as u32).min(picture.height)).any(|y| {
        (min.x as u32..(max.x.ceil() as u32).min(picture.width)).any(|x| {
            picture.pixels[(y * picture.width + x) as usize][3] > 0 && is_near(DVec2::new(x.into(), y.into()) + 0.5)
        })
    })
}

/// Adds the points halfway to neighbouring sites, so that the picture follows each beam closely.
fn with_midpoints(corners: &[DVec2], site: DVec2, area: Rect) -> Vec<DVec2> {
    let mut places = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        places.push(from);
        let share = (site - from).dot(to - from) / from.distance_squared(to);
        if (0.05..0.95).contains(&share) && area.grown(-WELD_DISTANCE).contains(from.midpoint(to)) {
            places.push(from.lerp(to, share));
        }
    }
    places
}
