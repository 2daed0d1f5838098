//! A picture on moving nodes.
//!
//! The picture is a mesh of triangles. `strokes` finds where blades went over it, `layout` splits it
//! there into patches that each belong to one node, `pose` puts them in the world, and `edges` lines
//! what is cut or torn.

mod cache;
mod convex;
mod edges;
mod layout;
mod pose;
mod strokes;

pub(super) use cache::Layouts;

use super::canvas::Vertex;
use super::palette::{INK, STEEL};
use super::{Canvas, Color};
use crate::sim::Structure;
use glam::DVec2;
use pose::Pose;

/// The widths of an edge's bands: in m, and the least and greatest in points. Every cut or torn edge has
/// an outline. A cut also has bare metal behind that, so that it shows on dark art before it opens.
const OUTLINE: (f64, [f32; 2]) = (0.011, [0.8, 3.5]);
const BARE_METAL: (f64, [f32; 2]) = (0.019, [1.5, 6.0]);

/// `index` is the skin's among those of the structure.
pub(super) fn draw(canvas: &mut Canvas, structure: &Structure, index: usize, lag: f32, tint: Color) {
    let (skin, camera) = (&structure.def.skins[index], canvas.camera);
    let layout = canvas.layouts.of(structure, index);
    let pose = Pose::new(skin, &layout, structure, lag);
    let cut: Vec<[DVec2; 2]> = layout.seams.iter().filter(|seam| seam.is_cut).map(|seam| seam.ends).collect();
    let open = edges::open_seams(&layout, &pose);
    let bands = [(STEEL, BARE_METAL, cut), (INK, OUTLINE, open)].map(|(color, (metres, [least, most]), seams)| {
        let width = f64::from(canvas.points(metres).clamp(least, most)) / camera.zoom;
        let tinted: Color =
            std::array::from_fn(|channel| (u16::from(color[channel]) * u16::from(tint[channel]) / 255) as u8);
        (tinted, edges::band(&layout, &seams, width))
    });

    // m. Where a split patch meets a whole one their corners differ, and rounding would leave pinholes.
    let bleed = if structure.damage.cuts.is_empty() { 0.0 } else { 0.02 / camera.zoom };
    let mut vertices = Vec::new();
    let mut fill = |picture, patch: usize, ring: &[DVec2], color| {
        if let Some(map) = pose.maps[patch] {
            let middle = ring.iter().sum::<DVec2>() / ring.len() as f64;
            let position = |place: DVec2| camera.to_screen(map.transform_point2(place.move_towards(middle, -bleed)));
            vertices.clear();
            vertices.extend(ring.iter().map(|&place| Vertex { position: position(place), uv: skin.uv(place), color }));
            canvas.fan(Some(picture), &vertices);
        }
    };
    // Piece by piece, so that one in front hides the edges of one behind.
    let piece_of = |patch: usize| structure.pieces.of_node[skin.cells[layout.patches[patch].owner].node];
    let mut order: Vec<usize> = (0..layout.patches.len()).collect();
    order.sort_by_key(|&patch| piece_of(patch));
    for piece in order.chunk_by(|&a, &b| piece_of(a) == piece_of(b)) {
        for &patch in piece {
            fill(&skin.picture, patch, &layout.patches[patch].ring, tint);
        }
        for (color, parts) in &bands {
            for (patch, ring) in parts.iter().filter(|(patch, _)| piece_of(*patch) == piece_of(piece[0])) {
                fill(skin.mask(), *patch, ring, *color);
            }
        }
    }
}
