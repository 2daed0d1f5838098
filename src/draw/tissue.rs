//! Soft bodies: their picture, their regions, and SoftBody2D's two debug views.

use super::canvas::Vertex;
use super::palette::{INK, faded, mix, rgb};
use super::strain::limit_stretch;
use super::{Canvas, Color, Layers, Look};
use crate::defs::{ShapeType, SoftSettings};
use crate::geom::{Rect, edges_of, ring_area};
use crate::sim::{Posed, Structure};
use glam::DVec2;

/// From slack to breaking.
pub(crate) fn load_color(share: f32) -> Color {
    const STOPS: [u32; 3] = [0x2F7BFF, 0xF2EEDC, 0xFF2E3F];
    let along = share.clamp(0.0, 1.0) * 2.0;
    let from = (along as usize).min(1);
    mix(rgb(STOPS[from]), rgb(STOPS[from + 1]), along - from as f32)
}

/// Art tears across a joint that is this many times its spawn length. Rubber stretches far more than a car.
const TEAR_RATIO: f64 = 3.0;
/// The least and the greatest stretch of art that is drawn on its region alone.
const LONE_STRETCH: [f64; 2] = [0.5, 1.5];

pub(super) fn draw_art(canvas: &mut Canvas, structure: &Structure, look: Look) {
    let Some(posed) = Posed::of(structure, look.lag) else { return };
    if look.layers == Layers::Skeleton {
        return;
    }
    let posed = posed.torn_beyond(TEAR_RATIO);
    let color = if look.layers == Layers::Skin && !structure.is_frozen() { [255; 4] } else { rgb(0x8088A0) };
    let (silhouette, camera) = (&posed.tissue.def.silhouette, canvas.camera);
    let handedness = f64::from(structure.handedness);
    let (mut inverted, mut upright) = (Vec::new(), Vec::new());
    for node in posed.regions_near(camera.view()) {
        for (patch, corners) in posed.patches(node) {
            if ring_area(&corners) * ring_area(&patch.corners) * handedness >= 0.0 {
                upright.push((patch, corners));
            } else {
                // It would show mirrored. It rides on its own region instead, behind the art that folds over it.
                let map = limit_stretch(posed.frame(node).1, handedness, LONE_STRETCH);
                let (site, here) =
                    (structure.def.nodes[node].position.truncate(), structure.position_at(node, look.lag));
                inverted.push((patch, patch.corners.iter().map(|&place| here + map * (place - site)).collect()));
            }
        }
    }
    let mut vertices = Vec::new();
    for (patch, corners) in inverted.into_iter().chain(upright) {
        let vertex = |(&place, now): (&DVec2, DVec2)| Vertex {
            position: camera.to_screen(now),
            uv: silhouette.uv(place),
            color,
        };
        vertices.clear();
        vertices.extend(patch.corners.iter().zip(corners).map(vertex));
        canvas.fan(Some(&silhouette.picture), &vertices);
    }
    // Without a line, a cut that has not yet opened would not show.
    if posed.is_damaged() {
        let width = canvas.points(silhouette.size.max_element() / 120.0).clamp(1.0, 3.0);
        for node in posed.regions_near(camera.view()) {
            posed.wounds(node).into_iter().for_each(|edge| canvas.line(edge, width, faded(INK, 0.7)));
        }
    }
}

pub(super) fn draw_overlays(canvas: &mut Canvas, posed: &Posed, structure: &Structure, look: Look) {
    let settings = &posed.tissue.def.settings;
    if settings.draw_regions {
        draw_regions(canvas, posed, structure);
    }
    if settings.debug_draw & SoftSettings::DRAW_SHAPES != 0 {
        draw_shapes(canvas, posed, structure, look.lag);
    }
    if settings.debug_draw & SoftSettings::DRAW_JOINTS != 0 || look.layers != Layers::Skin {
        draw_joints(canvas, posed, structure, look.lag);
    }
    for node in (0..structure.position.len()).filter(|&node| structure.is_fixed(node) && !settings.draw_regions) {
        super::skeleton::draw_pin(canvas, structure.position[node], 4.0);
    }
}

fn draw_regions(canvas: &mut Canvas, posed: &Posed, structure: &Structure) {
    const TINTS: [u32; 7] = [0xFF6B6B, 0xFFD166, 0x6BDB8F, 0x4DB8FF, 0xB388FF, 0xFF9F45, 0x4DE1D0];
    let width = (canvas.points(posed.tissue.def.interval) / 16.0).clamp(0.4, 1.5);
    let mut borders = Vec::new();
    for node in posed.regions_near(canvas.camera.view()) {
        let rings: Vec<_> = posed.patches(node).filter(|(patch, _)| patch.solid).map(|(_, ring)| ring).collect();
        let tint = faded(rgb(TINTS[(super::backdrop::noise(node as u32) * 6.99) as usize]), 0.45);
        rings.iter().for_each(|ring| canvas.fill(ring, tint));
        let edges: Vec<_> = rings.iter().flat_map(|ring| edges_of(ring)).collect();
        borders.extend(edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])));
    }
    borders.into_iter().for_each(|edge| canvas.line(edge, width, faded(INK, 0.8)));
    structure.position.iter().for_each(|&site| canvas.dot(site, 1.5 * width, INK));
}

fn draw_shapes(canvas: &mut Canvas, posed: &Posed, structure: &Structure, lag: f32) {
    let tissue = posed.tissue;
    let color = |node: usize| rgb(if tissue.loose[node] { 0xFF9F1C } else { 0x3DDC6B });
    if !tissue.def.settings.is_jointed() {
        for beam in structure.outline() {
            let ends = structure.def.beams[beam].ends();
            canvas.line(ends.map(|node| structure.position_at(node, lag)), 2.0, color(ends[0]));
        }
    }
    for node in posed.regions_near(canvas.camera.view()) {
        let (center, half) = (structure.position_at(node, lag), tissue.def.regions[node].width / 2.0);
        match tissue.def.settings.shape_type {
            _ if !tissue.def.settings.is_jointed() && !tissue.loose[node] => {}
            ShapeType::Circle if !tissue.def.settings.is_jointed() => {
                canvas.ring(center, canvas.points(tissue.padding()), 1.5, color(node))
            }
            ShapeType::Circle => canvas.ring(center, canvas.points(half), 1.5, color(node)),
            ShapeType::Rectangle => {
                let turn = DVec2::from_angle(tissue.turn[node].into());
                let corners =
                    Rect::around([DVec2::ZERO]).grown(half).corners().map(|corner| center + turn.rotate(corner));
                edges_of(&corners).for_each(|edge| canvas.line(edge, 1.5, color(node)));
            }
        }
    }
}

/// Red is the load that breaks a joint, or the greatest yet seen if none does.
fn draw_joints(canvas: &mut Canvas, posed: &Posed, structure: &Structure, lag: f32) {
    let tissue = posed.tissue;
    let peak = structure.whole_beams().map(|beam| structure.reading(beam).peak_force).fold(1e-6, f32::max);
    let width = (canvas.points(tissue.def.interval) / 9.0).clamp(0.8, 4.0);
    // Long joints come last in the list, and are drawn first and faintly.
    for beam in (0..tissue.def.hops.len()).rev().filter(|&beam| !structure.is_broken(beam)) {
        let limit = Some(structure.def.beams[beam].strength).filter(|strength| strength.is_finite()).unwrap_or(peak);
        let share =
            tissue.share_of_limit(structure, beam).unwrap_or_else(|| structure.reading(beam).force.abs() / limit);
        let ends = structure.def.beams[beam].ends().map(|node| structure.position_at(node, lag));
        let (width, opacity) = if tissue.def.hops[beam] == 1 { (width, 1.0) } else { (width / 3.0, 0.3) };
        canvas.line(ends, width, faded(load_color(share), opacity));
    }
    for node in (0..tissue.loose.len()).filter(|&node| tissue.loose[node]) {
        canvas.dot(structure.position_at(node, lag), 1.5 * width, load_color(0.0));
    }
}
