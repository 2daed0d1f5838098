//! What the benchmarks measure but the public API does not offer. It is no part of that API.

use crate::Simulation;
use crate::draw::{Camera, Canvas, DrawOptions, draw_world};

/// Builds the draw list of the whole world as the window does, and returns its triangles and its batches.
pub fn drawer(simulation: &Simulation) -> impl FnMut() -> (usize, usize) {
    let camera = Camera::fitting(&simulation.world, glam::Vec2::new(1280.0, 720.0));
    let mut canvas = Canvas::new(camera);
    move || {
        canvas.restart(camera);
        draw_world(&mut canvas, &simulation.world, DrawOptions::default());
        (canvas.list.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum(), canvas.list.meshes.len())
    }
}
