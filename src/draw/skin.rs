//! A picture on moving nodes.
//!
//! Each cell moves with its node, stretched and turned as the beams around it are. Where cells
//! meet, those that are still joined share one point, so the picture bends without seams. Those
//! that are not each keep their own, so it tears instead of stretching across the gap.

use super::Canvas;
use super::canvas::Vertex;
use crate::defs::{SkinCorner, SkinDef};
use crate::geom::best_fit;
use crate::sim::Structure;
use glam::{DMat2, DVec2};

/// Neighbours with no beam between them part when this many times their spawn distance apart.
const TEAR_RATIO: f64 = 1.4;

struct Posed<'a> {
    skin: &'a SkinDef,
    /// For each cell, the neighbours that it is still joined to.
    joined: Vec<Vec<usize>>,
    /// For each cell, where its node is and how its surroundings are deformed.
    frames: Vec<(DVec2, DMat2)>,
}

impl<'a> Posed<'a> {
    fn new(skin: &'a SkinDef, structure: &Structure, lag: f32) -> Self {
        let cells = &skin.cells;
        let places: Vec<DVec2> = cells.iter().map(|cell| structure.position_at(cell.node, lag)).collect();
        let are_joined = |a: usize, b: usize| {
            structure.joint_between(cells[a].node, cells[b].node).unwrap_or_else(|| {
                structure.piece_of[cells[a].node] == structure.piece_of[cells[b].node]
                    && places[a].distance(places[b]) < TEAR_RATIO * cells[a].site.distance(cells[b].site)
            })
        };
        let joined: Vec<Vec<usize>> = cells
            .iter()
            .enumerate()
            .map(|(a, cell)| cell.neighbours.iter().copied().filter(|&b| are_joined(a, b)).collect())
            .collect();
        let frame = |(cell, neighbours): (usize, &Vec<usize>)| {
            let arms =
                neighbours.iter().map(|&other| (cells[other].site - cells[cell].site, places[other] - places[cell]));
            (places[cell], best_fit(arms, structure.handedness.into()))
        };
        Self { skin, frames: joined.iter().enumerate().map(frame).collect(), joined }
    }

    fn carried_by(&self, cell: usize, place: DVec2) -> DVec2 {
        self.frames[cell].0 + self.frames[cell].1 * (place - self.skin.cells[cell].site)
    }

    /// `reached` is scratch space.
    fn corner_of(&self, cell: usize, corner: &SkinCorner, reached: &mut Vec<usize>) -> DVec2 {
        reached.clear();
        reached.push(cell);
        let mut next = 0;
        while let Some(&from) = reached.get(next) {
            for other in &corner.cells {
                if self.joined[from].contains(other) && !reached.contains(other) {
                    reached.push(*other);
                }
            }
            next += 1;
        }
        // Summed in one order, so that every cell gets the very same point.
        reached.sort_unstable();
        reached.iter().map(|&other| self.carried_by(other, corner.place)).sum::<DVec2>() / reached.len() as f64
    }
}

pub(super) fn draw(canvas: &mut Canvas, skin: &SkinDef, structure: &Structure, lag: f32, tint: super::Color) {
    let (posed, camera) = (Posed::new(skin, structure, lag), canvas.camera);
    let (mut vertices, mut scratch) = (Vec::new(), Vec::new());
    for (index, cell) in skin.cells.iter().enumerate().filter(|(_, cell)| cell.corners.len() > 2) {
        let vertex = |place: DVec2, uv| Vertex { position: camera.to_screen(place), uv, color: tint };
        vertices.clear();
        vertices.extend(cell.holds_site.then(|| vertex(posed.frames[index].0, cell.uv)));
        vertices
            .extend(cell.corners.iter().map(|corner| vertex(posed.corner_of(index, corner, &mut scratch), corner.uv)));
        if cell.holds_site {
            vertices.push(vertices[1]);
        }
        canvas.fan(Some(&skin.picture), &vertices);
    }
}
