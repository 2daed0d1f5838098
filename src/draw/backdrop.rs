//! An evening sky and ranges of hills, dark enough for coloured beams to stand out.

use super::canvas::Vertex;
use super::palette::{faded, mix, rgb};
use super::{Canvas, Color};
use glam::Vec2;

const ZENITH: Color = rgb(0x151F3B);
const HORIZON: Color = rgb(0x5B6F9E);
const GLOW: Color = rgb(0xC98F8B);

/// Far to near: colour, share of the camera's motion, and foot and height as shares of the screen.
const RANGES: [(Color, f64, f32, f32); 3] =
    [(rgb(0x4A5A88), 0.03, 0.60, 0.17), (rgb(0x394A73), 0.07, 0.68, 0.13), (rgb(0x2B3A5C), 0.15, 0.76, 0.09)];

/// Evenly spread over 0 to 1, and the same for the same seed.
pub(super) fn noise(seed: u32) -> f32 {
    let mixed = (seed ^ 0x9E37_79B9).wrapping_mul(0x85EB_CA6B);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35);
    ((mixed ^ mixed >> 13) >> 8) as f32 / (1 << 24) as f32
}

fn band(canvas: &mut Canvas, (top, top_color): (f32, Color), (bottom, bottom_color): (f32, Color)) {
    let size = canvas.camera.size;
    let corners =
        [(0.0, top, top_color), (1.0, top, top_color), (1.0, bottom, bottom_color), (0.0, bottom, bottom_color)];
    canvas.fan(None, &corners.map(|(x, y, color)| Vertex { position: Vec2::new(x, y) * size, uv: Vec2::ZERO, color }));
}

pub(super) fn draw(canvas: &mut Canvas) {
    let size = canvas.camera.size;
    band(canvas, (0.0, ZENITH), (0.42, HORIZON));
    band(canvas, (0.42, HORIZON), (0.64, mix(HORIZON, GLOW, 0.8)));
    for star in 0..70 {
        let at = Vec2::new(noise(star * 3), noise(star * 3 + 1).powi(2) * 0.33);
        let (center, reach) = (at * size, 0.7 + noise(star * 3 + 2));
        let diamond = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|arm| center + arm * reach);
        canvas.screen_polygon(diamond, faded([255; 4], 0.6 * (1.0 - at.y / 0.33)));
    }
    for (layer, (color, parallax, foot, height)) in RANGES.into_iter().enumerate() {
        // In screen heights, so that the hills look the same at any zoom.
        const FACET: f64 = 0.11;
        let scroll = canvas.camera.center.x * parallax / 12.0;
        let peak = |facet: i64| {
            let broad = ((facet as f64 * 0.37 + layer as f64 * 2.0).sin() * 0.5 + 0.5) as f32;
            let rise = 0.6 * broad + 0.4 * noise((facet as u32).wrapping_mul(3).wrapping_add(layer as u32));
            Vec2::new((facet as f64 * FACET - scroll) as f32, foot - height * rise) * size.y
        };
        let first = (scroll / FACET).floor() as i64;
        for facet in first..=first + (f64::from(size.x / size.y.max(1.0)) / FACET) as i64 + 1 {
            let (left, right) = (peak(facet), peak(facet + 1));
            canvas.screen_polygon([left, right, right.with_y(size.y), left.with_y(size.y)], color);
        }
    }
}
