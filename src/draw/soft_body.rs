//! Soft bodies: their picture, their regions, and SoftBody2D's two debug views.

use super::list::Vertex;
use super::palette::{INK, faded, mix, rgb};
use super::strain::limit_stretch;
use super::{Canvas, Color, DrawOptions, Layers};
use crate::defs::SoftSettings;
use crate::geom::{Rect, edges_of, ring_area};
use crate::sim::{PosedSkin, Structure};
use glam::DVec2;

/// The colour for a load ratio: 0 is slack, and 1 is breaking.
pub(crate) fn load_color(share: f32) -> Color {
    const STOPS: [u32; 3] = [0x2F7BFF, 0xF2EEDC, 0xFF2E3F];
    let along = share.clamp(0.0, 1.0) * 2.0;
    let from = (along as usize).min(1);
    mix(rgb(STOPS[from]), rgb(STOPS[from + 1]), along - from as f32)
}

/// The skin tears across a joint at this multiple of its spawn length. Rubber stretches far more than a car.
const TEAR_RATIO: f64 = 3.0;
/// The limits on the principal stretches of a patch that is attached to one region only.
const DETACHED_STRETCH: [f64; 2] = [0.5, 1.5];

pub(super) fn draw_skin(canvas: &mut Canvas, structure: &Structure, options: DrawOptions) {
    let Some(posed) = PosedSkin::of(structure, options.lag) else { return };
    if options.layers == Layers::Skeleton {
        return;
    }
    let posed = posed.torn_beyond(TEAR_RATIO);
    let color = if options.layers == Layers::Skin && !structure.is_frozen() { [255; 4] } else { rgb(0x8088A0) };
    let (silhouette, camera) = (&posed.soft_body.def.silhouette, canvas.camera);
    let handedness = f64::from(structure.handedness);
    let (mut inverted, mut upright) = (Vec::new(), Vec::new());
    for node in posed.regions_near(camera.view()) {
        for (patch, corners) in posed.patches(node) {
            if ring_area(&corners) * ring_area(&patch.corners) * handedness >= 0.0 {
                upright.push((patch, corners));
            } else {
                // The patch is inverted. Attach it to its own region instead, and draw it behind the patches that fold
                // over it.
                let map = limit_stretch(posed.frame(node).1, handedness, DETACHED_STRETCH);
                let (site, here) =
                    (structure.def.nodes[node].position.truncate(), structure.nodes.position_at(node, options.lag));
                inverted.push((patch, patch.corners.iter().map(|&point| here + map * (point - site)).collect()));
            }
        }
    }
    let mut vertices = Vec::new();
    for (patch, corners) in inverted.into_iter().chain(upright) {
        let vertex = |(&point, now): (&DVec2, DVec2)| Vertex {
            position: camera.to_screen(now),
            uv: silhouette.uv(point),
            color,
        };
        vertices.clear();
        vertices.extend(patch.corners.iter().zip(corners).map(vertex));
        canvas.fan(Some(&silhouette.picture), &vertices);
    }
    // Without a line, a cut that has not yet opened would not show.
    if posed.is_damaged() {
        let width = canvas.to_points(silhouette.size.max_element() / 120.0).clamp(1.0, 3.0);
        for node in posed.regions_near(camera.view()) {
            posed.exposed_edges(node).into_iter().for_each(|edge| canvas.line(edge, width, faded(INK, 0.7)));
        }
    }
}

pub(super) fn draw_overlays(canvas: &mut Canvas, posed: &PosedSkin, structure: &Structure, options: DrawOptions) {
    let settings = &posed.soft_body.def.settings;
    if settings.draw_regions {
        draw_regions(canvas, posed, structure);
    }
    if settings.debug_draw & SoftSettings::DRAW_SHAPES != 0 {
        draw_shapes(canvas, posed, structure, options.lag);
    }
    if settings.debug_draw & SoftSettings::DRAW_JOINTS != 0 || options.layers != Layers::Skin {
        draw_joints(canvas, posed, structure, options.lag);
    }
    if !settings.draw_regions {
        for node in (0..structure.nodes.count()).filter(|&node| structure.nodes.is_fixed(node)) {
            super::skeleton::draw_pin(canvas, structure.nodes.position[node], 4.0);
        }
    }
}

fn draw_regions(canvas: &mut Canvas, posed: &PosedSkin, structure: &Structure) {
    const TINTS: [u32; 7] = [0xFF6B6B, 0xFFD166, 0x6BDB8F, 0x4DB8FF, 0xB388FF, 0xFF9F45, 0x4DE1D0];
    let width = (canvas.to_points(posed.soft_body.def.interval) / 16.0).clamp(0.4, 1.5);
    let mut borders = Vec::new();
    for node in posed.regions_near(canvas.camera.view()) {
        let rings: Vec<_> = posed.patches(node).filter(|(patch, _)| patch.solid).map(|(_, ring)| ring).collect();
        let tint = faded(rgb(TINTS[(super::noise::noise(node as u32) * 6.99) as usize]), 0.45);
        rings.iter().for_each(|ring| canvas.fill(ring, tint));
        let edges: Vec<_> = rings.iter().flat_map(|ring| edges_of(ring)).collect();
        borders.extend(edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])));
    }
    borders.into_iter().for_each(|edge| canvas.line(edge, width, faded(INK, 0.8)));
    structure.nodes.position.iter().for_each(|&site| canvas.circle_filled(site, 1.5 * width, INK));
}

fn draw_shapes(canvas: &mut Canvas, posed: &PosedSkin, structure: &Structure, lag: f32) {
    let soft_body = posed.soft_body;
    let color = |node: usize| rgb(if soft_body.loose[node] { 0xFF9F1C } else { 0x3DDC6B });
    if structure.rigid_region_count() == 0 {
        for beam in structure.outline() {
            let ends = structure.def.beams[beam].ends();
            canvas.line(ends.map(|node| structure.nodes.position_at(node, lag)), 2.0, color(ends[0]));
        }
    }
    for node in posed.regions_near(canvas.camera.view()) {
        let Some(collider) = soft_body.backend().region_collider(soft_body, node) else { continue };
        let center = structure.nodes.position_at(node, lag);
        if collider.is_square {
            let rotation = DVec2::from_angle(soft_body.angles[node].into());
            let square = Rect::around([DVec2::ZERO]).grown(collider.radius);
            let corners = square.corners().map(|corner| center + rotation.rotate(corner));
            edges_of(&corners).for_each(|edge| canvas.line(edge, 1.5, color(node)));
        } else {
            canvas.circle_stroke(center, canvas.to_points(collider.radius), 1.5, color(node));
        }
    }
}

/// Red means a joint's breaking load or, if it cannot break, the body's peak load so far.
fn draw_joints(canvas: &mut Canvas, posed: &PosedSkin, structure: &Structure, lag: f32) {
    let soft_body = posed.soft_body;
    let peak = structure.intact_beams().map(|beam| structure.reading(beam).peak_force).fold(1e-6, f32::max);
    let width = (canvas.to_points(soft_body.def.interval) / 9.0).clamp(0.8, 4.0);
    // Long joints come last in the list, and are drawn first and faintly.
    for beam in (0..soft_body.def.hops.len()).rev().filter(|&beam| !structure.is_broken(beam)) {
        let strength = structure.def.beams[beam].strength;
        let limit = if strength.is_finite() { strength } else { peak };
        let share =
            soft_body.load_ratio(structure, beam).unwrap_or_else(|| structure.reading(beam).force.abs() / limit);
        let ends = structure.def.beams[beam].ends().map(|node| structure.nodes.position_at(node, lag));
        let (width, opacity) = if soft_body.def.hops[beam] == 1 { (width, 1.0) } else { (width / 3.0, 0.3) };
        canvas.line(ends, width, faded(load_color(share), opacity));
    }
    for node in (0..soft_body.loose.len()).filter(|&node| soft_body.loose[node]) {
        canvas.circle_filled(structure.nodes.position_at(node, lag), 1.5 * width, load_color(0.0));
    }
}
