//! The look of a beam that has a material.

use super::palette::{INK, STEEL, faded, mix};
use super::{Canvas, Color};
use crate::defs::{BeamMaterial, Section};
use glam::{DVec2, Vec2};
use std::f32::consts::PI;

/// Points across.
pub(super) fn width_of(canvas: &Canvas, section: Section) -> f32 {
    let (metres, least) = match section.material {
        BeamMaterial::Road => (0.16, 6.0),
        BeamMaterial::Wood => (0.11, 4.0),
        BeamMaterial::Steel | BeamMaterial::Aluminium => (0.075, 3.2),
        BeamMaterial::Rope => (0.035, 2.0),
        BeamMaterial::Spring => (0.16, 5.0),
    };
    let scale = (section.area / section.material.properties().default_area).sqrt().clamp(0.3, 3.0);
    canvas.to_points(metres * scale).max(least)
}

/// `slack` is the m by which it is bowed shorter than it is long. `color` stands for the material's own.
pub(crate) fn draw_member(canvas: &mut Canvas, section: Section, ends: [DVec2; 2], slack: f32, color: Color) {
    let width = width_of(canvas, section);
    let [from, to] = ends.map(|end| canvas.camera.to_screen(end));
    let across = (to - from).normalize_or_zero().perp();
    let down = if across.y < 0.0 { -across } else { across };
    if section.material == BeamMaterial::Spring {
        return draw_coil(canvas, [from, to], down * width / 2.0, color);
    }
    // Half a sine wave of amplitude a over a chord l is longer than the chord by π² a² / 4 l.
    let bow = down * 2.0 / PI * (from.distance(to) * canvas.to_points(slack.into())).sqrt();
    // Things touch a road along its top.
    let sunk = if section.material == BeamMaterial::Road { down * width / 2.0 } else { Vec2::ZERO };
    let steps = if bow.length() > 0.5 { 8 } else { 1 };
    let point = |step: u8| {
        let share = f32::from(step) / f32::from(steps);
        from.lerp(to, share) + sunk + bow * (PI * share).sin()
    };
    // Each stripe is an offset and a width, as shares of the beam's width, and a colour.
    let detail = match section.material {
        BeamMaterial::Road => (-0.36, 0.28, mix(color, [255; 4], 0.55)),
        BeamMaterial::Wood => (0.15, 0.14, mix(color, INK, 0.3)),
        BeamMaterial::Rope => (0.25, 0.3, mix(color, INK, 0.25)),
        _ => (0.0, 0.4, mix(color, INK, 0.28)),
    };
    let stripes = [(0.0, 1.0 + 2.0 / width, faded(INK, 0.85)), (0.0, 1.0, color), detail];
    for (offset, share, color) in stripes.into_iter().filter(|(_, share, _)| share * width > 0.7) {
        for step in 0..steps {
            canvas.screen_line([step, step + 1].map(|step| point(step) + down * offset * width), share * width, color);
        }
    }
}

/// `radius` points across it.
fn draw_coil(canvas: &mut Canvas, [from, to]: [Vec2; 2], radius: Vec2, color: Color) {
    const HALF_TURNS: u8 = 14;
    let point = |step: u8| {
        let side = if (2..=HALF_TURNS).contains(&step) { f32::from(step % 2) * 2.0 - 1.0 } else { 0.0 };
        from.lerp(to, f32::from(step) / f32::from(HALF_TURNS + 2)) + radius * side
    };
    let wire = (radius.length() * 0.35).max(1.2);
    for (width, color) in [(wire + 2.0, faded(INK, 0.85)), (wire, color)] {
        (0..HALF_TURNS + 2).for_each(|step| canvas.screen_line([point(step), point(step + 1)], width, color));
    }
}

/// A node on rollers: a plate on two wheels. `size` is in points.
pub(crate) fn draw_rollers(canvas: &mut Canvas, position: DVec2, size: f32) {
    let unit = f64::from(size) / canvas.camera.zoom;
    let at = |x: f64, y: f64| position + DVec2::new(x, y) * unit;
    canvas.polygon([at(0.0, 0.7), at(-1.9, -1.6), at(1.9, -1.6)], INK);
    canvas.polygon([at(0.0, 0.3), at(-1.4, -1.35), at(1.4, -1.35)], super::ACCENT);
    for x in [-0.8, 0.8] {
        canvas.circle_filled(at(x, -2.2), size * 0.7, INK);
        canvas.circle_filled(at(x, -2.2), size * 0.45, STEEL);
    }
}
