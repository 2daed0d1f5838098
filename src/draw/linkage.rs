//! Suspension links and hydros, which show between the skins that they join.

use super::Canvas;
use super::palette::{INK, STEEL, mix, rgb};
use super::stubs::stubs_of;
use crate::sim::Structure;
use glam::DVec2;

#[derive(Clone, Copy)]
enum Link {
    Hydro,
    /// With its wheel's radius in m.
    Suspension(f64),
}

impl Link {
    /// m, with its outline.
    fn width(self) -> f64 {
        match self {
            Self::Hydro => 0.11,
            Self::Suspension(radius) => radius * 0.15,
        }
    }
}

/// The barrel's fraction of a hydro's length, from its first node. The rest is rod.
const BARREL: f64 = 0.55;

/// `skin_of` gives each node's frontmost skin.
pub(super) fn draw(canvas: &mut Canvas, structure: &Structure, lag: f32, skin_of: &[Option<usize>]) {
    let def = &structure.def;
    let link_of = |beam: usize| {
        let ends = def.beams[beam].ends();
        if def.machinery.hydros.iter().any(|hydro| hydro.beam == beam) {
            return Some(Link::Hydro);
        }
        let wheel = def.machinery.wheels.iter().find(|wheel| ends.contains(&wheel.axle))?;
        (skin_of[ends[0]]? != skin_of[ends[1]]?).then_some(Link::Suspension(wheel.radius.into()))
    };
    for beam in structure.intact_beams() {
        if let Some(link) = link_of(beam) {
            draw_link(canvas, link, def.beams[beam].ends().map(|node| structure.nodes.position_at(node, lag)), BARREL);
        }
    }
    for stub in stubs_of(canvas, structure, lag, |&beam| link_of(beam).is_some()) {
        if let Some(link) = link_of(stub.beam) {
            let [root, tip] = stub.ends;
            let barrel = BARREL * f64::from(structure.spawn_length(stub.beam)) / root.distance(tip).max(1e-9);
            let holds_barrel = stub.node == def.beams[stub.beam].ends()[0];
            // An outline around the broken end, and the bolt that it hangs on.
            let width = link.width();
            canvas.line([root, tip + (tip - root).normalize_or_zero() * width * 0.2], canvas.to_points(width), INK);
            draw_link(canvas, link, stub.ends, if holds_barrel { barrel.min(1.0) } else { 0.0 });
            canvas.circle_filled(root, canvas.to_points(width * 0.7), INK);
            canvas.circle_filled(root, canvas.to_points(width * 0.45), mix(STEEL, INK, 0.35));
        }
    }
}

/// `barrel` is the share of its length that is barrel, if it is a hydro.
fn draw_link(canvas: &mut Canvas, link: Link, [from, to]: [DVec2; 2], barrel: f64) {
    let mut line = |end: DVec2, metres: f64, color| canvas.line([from, end], canvas.to_points(metres), color);
    match link {
        Link::Hydro => {
            line(to, link.width(), INK);
            line(to, 0.07, STEEL);
            line(from.lerp(to, barrel), 0.19, INK);
            line(from.lerp(to, barrel), 0.15, rgb(0x5A6480));
        }
        Link::Suspension(radius) => {
            line(to, link.width(), INK);
            line(to, radius * 0.09, mix(STEEL, INK, 0.35));
        }
    }
}
