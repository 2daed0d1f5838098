//! An evening sky and ranges of hills, dark enough for coloured beams to stand out.

use super::ground::visible_edges;
use super::list::Vertex;
use super::noise::noise;
use super::occlusion::OcclusionHorizon;
use super::palette::{faded, mix, rgb};
use super::{Camera, Canvas, Color};
use crate::defs::TerrainDef;
use glam::Vec2;

const ZENITH: Color = rgb(0x151F3B);
const HORIZON: Color = rgb(0x5B6F9E);
const GLOW: Color = rgb(0xC98F8B);

/// The ranges of hills, far to near: colour, parallax factor, and base and height as fractions of the screen's height.
const RANGES: [(Color, f64, f32, f32); 3] =
    [(rgb(0x4A5A88), 0.03, 0.60, 0.17), (rgb(0x394A73), 0.07, 0.68, 0.13), (rgb(0x2B3A5C), 0.15, 0.76, 0.09)];

fn band(canvas: &mut Canvas, (top, top_color): (f32, Color), (bottom, bottom_color): (f32, Color)) {
    let size = canvas.camera.size;
    let corners =
        [(0.0, top, top_color), (1.0, top, top_color), (1.0, bottom, bottom_color), (0.0, bottom, bottom_color)];
    canvas.opaque_fan(
        None,
        &corners.map(|(x, y, color)| Vertex { position: Vec2::new(x, y) * size, uv: Vec2::ZERO, color }),
    );
}

/// One range's peaks in screen coordinates, from beyond the left edge to beyond the right.
fn ridge(camera: &Camera, layer: usize) -> Vec<Vec2> {
    /// The spacing of the peaks, in screen heights, so that the hills look the same at any zoom.
    const FACET: f64 = 0.11;
    let (size, (_, parallax, foot, height)) = (camera.size, RANGES[layer]);
    let scroll = camera.center.x * parallax / 12.0;
    let peak = |facet: i64| {
        let broad = ((facet as f64 * 0.37 + layer as f64 * 2.0).sin() * 0.5 + 0.5) as f32;
        let rise = 0.6 * broad + 0.4 * noise((facet as u32).wrapping_mul(3).wrapping_add(layer as u32));
        Vec2::new((facet as f64 * FACET - scroll) as f32, foot - height * rise) * size.y
    };
    let first = (scroll / FACET).floor() as i64;
    (first..=first + (f64::from(size.x / size.y.max(1.0)) / FACET) as i64 + 2).map(peak).collect()
}

/// To avoid overdraw, each range is filled only down to the terrain or the nearer range that occludes it.
fn draw_hills(canvas: &mut Canvas, terrain: &[TerrainDef]) {
    let camera = canvas.camera;
    let mut horizon = OcclusionHorizon::new(camera.size);
    for each in terrain {
        let edges = visible_edges(each, camera.view().grown(1.0 / camera.zoom));
        horizon.add(edges.map(|edge| edge.map(|end| camera.to_screen(end))));
    }
    let mut near_to_far = Vec::new();
    for (layer, (color, ..)) in RANGES.into_iter().enumerate().rev() {
        let peaks = ridge(&camera, layer);
        let facets = peaks.windows(2).map(|pair| [pair[0], pair[1]]);
        let mut quads = Vec::new();
        for [left, right] in facets.clone() {
            let bottom = horizon.occluded_below(left.x, right.x);
            if bottom > left.y.min(right.y) {
                let corners = [left, right, right.with_y(bottom.max(right.y)), left.with_y(bottom.max(left.y))];
                quads.push(corners.map(|position| Vertex { position, uv: Vec2::ZERO, color }));
            }
        }
        horizon.add(facets);
        near_to_far.push(quads);
    }
    for quads in near_to_far.iter().rev() {
        quads.iter().for_each(|corners| canvas.opaque_fan(None, corners));
        if canvas.feathering > 0.0 {
            quads.iter().for_each(|[left, right, ..]| canvas.feather_edge([left.position, right.position], left.color));
        }
    }
}

/// The caller must fill `terrain`: no hills are drawn behind it.
pub(super) fn draw(canvas: &mut Canvas, terrain: &[TerrainDef]) {
    let size = canvas.camera.size;
    band(canvas, (0.0, ZENITH), (0.42, HORIZON));
    band(canvas, (0.42, HORIZON), (0.64, mix(HORIZON, GLOW, 0.8)));
    draw_hills(canvas, terrain);
    for star in 0..70 {
        let at = Vec2::new(noise(star * 3), noise(star * 3 + 1).powi(2) * 0.33);
        let (center, reach) = (at * size, 0.7 + noise(star * 3 + 2) - canvas.feathering / 2.0);
        let diamond = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|arm| center + arm * reach);
        canvas.screen_polygon(diamond, faded([255; 4], 0.6 * (1.0 - at.y / 0.33)));
    }
}
