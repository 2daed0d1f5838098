//! A whole structure: its skins, its skeleton, or both.

use super::palette::{INK, faded, rgb};
use super::{Canvas, DrawOptions, Hidden, Layers, linkage, skeleton, skin, soft_body};
use crate::sim::{PosedSkin, Structure};

fn shows_skin_alone(structure: &Structure, look: DrawOptions) -> bool {
    look.layers == Layers::Skin && !structure.is_frozen()
}

/// For each node, the frontmost skin that it carries.
fn skin_of_nodes(structure: &Structure) -> Vec<Option<usize>> {
    let mut skin_of = vec![None; structure.nodes.count()];
    for (index, skin) in structure.def.skins.iter().enumerate() {
        skin.cells.iter().for_each(|cell| skin_of[cell.node] = Some(index));
    }
    skin_of
}

/// Skins, with the flames and the linkage behind them.
pub(super) fn draw_dressing(canvas: &mut Canvas, structure: &Structure, look: DrawOptions, hidden: Hidden) {
    if look.layers != Layers::Skeleton {
        draw_panels(canvas, structure, look.lag, hidden);
    }
    draw_flames(canvas, structure, look.lag);
    soft_body::draw_art(canvas, structure, look);
    if look.layers == Layers::Skeleton || structure.def.skins.is_empty() {
        return;
    }
    let tint = if shows_skin_alone(structure, look) {
        linkage::draw(canvas, structure, look.lag, &skin_of_nodes(structure));
        [255; 4]
    } else {
        rgb(0x8088A0)
    };
    for (index, skin) in structure.def.skins.iter().enumerate() {
        if !skin.cells.last().is_some_and(|cell| hidden.node(&structure.def, cell.node)) {
            skin::draw(canvas, structure, index, look.lag, tint);
        }
    }
}

/// The skeleton, or as much of it as no skin stands for.
pub(super) fn draw_bare_parts(canvas: &mut Canvas, structure: &Structure, look: DrawOptions, hidden: Hidden) {
    if let Some(posed) = PosedSkin::of(structure, look.lag).filter(|_| !structure.is_frozen()) {
        return soft_body::draw_overlays(canvas, &posed, structure, look);
    }
    let (skin_of, all) = (skin_of_nodes(structure), !shows_skin_alone(structure, look));
    skeleton::draw(canvas, structure, look, hidden, |node| all || skin_of[node].is_none());
}

/// Triangles and tyres, which give a structure with no skin some body.
fn draw_panels(canvas: &mut Canvas, structure: &Structure, lag: f32, hidden: Hidden) {
    if structure.def.hull.faces.is_empty() && structure.def.machinery.wheels.is_empty() {
        return;
    }
    let skin_of = skin_of_nodes(structure);
    let mut fill = |nodes: [usize; 3], color| {
        if nodes.iter().all(|&node| skin_of[node].is_none() && !hidden.node(&structure.def, node)) {
            canvas.polygon(nodes.map(|node| structure.nodes.position_at(node, lag)), color);
        }
    };
    structure.faces().for_each(|face| fill(face.nodes, faded(rgb(0x1F6F8B), 0.55)));
    for (wheel, _) in structure.wheels().filter(|(_, wheel)| !wheel.burst && !wheel.torn_off) {
        for step in 0..wheel.tread.len() {
            let ([rim, tread], next) = ([wheel.rim.start, wheel.tread.start], (step + 1) % wheel.tread.len());
            fill([rim + step, tread + step, rim + next], INK);
            fill([tread + step, tread + next, rim + next], INK);
        }
    }
}

fn draw_flames(canvas: &mut Canvas, structure: &Structure, lag: f32) {
    for (thruster, &thrust) in
        structure.def.machinery.thrusters.iter().zip(&structure.machinery.thrusts).filter(|(_, thrust)| **thrust > 0.0)
    {
        let [nozzle, ahead] = [thruster.on, thruster.toward].map(|node| structure.nodes.position_at(node, lag));
        let flicker = 0.8 + 0.4 * f64::from(super::backdrop::noise(nozzle.x.to_bits() as u32));
        let jet = (nozzle - ahead).normalize_or_zero() * f64::from(thrust).sqrt() * 0.008 * flicker;
        for (size, color) in [(1.0, faded(rgb(0xFF7A2E), 0.85)), (0.55, rgb(0xFFF0B0))] {
            let (tip, side) = (jet * size, jet.perp() * size * 0.13);
            canvas.polygon([nozzle, nozzle + tip * 0.3 + side, nozzle + tip, nozzle + tip * 0.3 - side], color);
        }
    }
}
