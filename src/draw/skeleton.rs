//! A structure's beams and nodes.

use super::palette::{ACCENT, ALARM, INK, LOAD_COLOURS, STEEL, faded};
use super::stubs::{Stub, stubs_of};
use super::{BeamColouring, Canvas, DrawOptions, Hidden};
use crate::sim::{Activity, BeamReading, Structure};
use glam::{DVec2, Vec2};

/// Beams narrower than this many points get no outline and no nodes: they would be a smear.
const FINE: f32 = 1.4;
/// Points. Nothing is drawn further than this from its nodes.
const MARGIN: f32 = 40.0;

/// Draws the nodes that `shows` accepts, and the beams that reach one.
pub(super) fn draw(
    canvas: &mut Canvas,
    structure: &Structure,
    look: DrawOptions,
    hidden: Hidden,
    shows: impl Fn(usize) -> bool,
) {
    let def = &structure.def;
    let places: Vec<_> = (0..def.nodes.len()).map(|node| structure.nodes.position_at(node, look.lag)).collect();
    let on_screen: Vec<Vec2> = places.iter().map(|&place| canvas.camera.to_screen(place)).collect();
    let width = canvas.points(typical_thickness(structure)).clamp(1.0, 7.0);
    let ends = |beam: usize| def.beams[beam].ends().map(|node| on_screen[node]);

    // One bit for each edge of the screen that a node is well beyond.
    let beyond = |place: &Vec2| {
        (place.cmplt(Vec2::splat(-MARGIN)).bitmask() | place.cmpgt(canvas.camera.size + MARGIN).bitmask() << 2) as u8
    };
    let beyond: Vec<u8> = on_screen.iter().map(beyond).collect();
    let is_in_view = |[a, b]: [usize; 2]| beyond[a] & beyond[b] == 0 && (shows(a) || shows(b));
    let is_shown = |&beam: &usize| is_in_view(def.beams[beam].ends()) && !hidden.beam(def, beam);
    let first_wheel_beam = def.machinery.wheels.first().map_or(usize::MAX, |wheel| wheel.hub_beams.start);
    let width_of = |beam: usize| if beam < first_wheel_beam { width } else { (width * 0.4).max(1.0) };

    let mut stubs = stubs_of(canvas, structure, look.lag, is_shown);
    // Where a skin stands for the node, it shows the damage as well.
    stubs.retain(|stub| shows(stub.node));
    draw_stubs(canvas, structure, &stubs, look.colouring, width_of);
    if width > FINE {
        structure
            .intact_beams()
            .filter(is_shown)
            .for_each(|beam| canvas.screen_line(ends(beam), width_of(beam) + 2.0, faded(INK, 0.8)));
    }
    // The usual look has a short way, since a world can hold 100,000 beams.
    if look.colouring == BeamColouring::Load && !structure.is_frozen() {
        let colours = &*LOAD_COLOURS;
        for (beam, force) in structure.forces().filter(|(beam, _)| is_shown(beam)) {
            canvas.screen_line(ends(beam), width_of(beam), colours.of(force));
        }
    } else {
        for (beam, beam_def) in def.beams.iter().enumerate().filter(|(beam, _)| is_shown(beam)) {
            let reading = structure.reading(beam);
            if !reading.broken {
                let color =
                    if structure.is_frozen() { faded(ALARM, 0.7) } else { look.colouring.color_of(beam_def, &reading) };
                canvas.screen_line(ends(beam), width_of(beam), color);
            }
        }
    }
    for (node, &place) in places.iter().enumerate().filter(|&(node, _)| {
        (shows(node) || structure.nodes.is_fixed(node)) && beyond[node] == 0 && !hidden.node(def, node)
    }) {
        // Heavier is larger, gently: a thousand times the mass is four times as wide.
        let radius = || width * (def.nodes[node].mass / 25.0).powf(0.2).clamp(0.4, 3.0);
        if structure.nodes.is_fixed(node) {
            draw_pin(canvas, place, radius().max(2.5) * 1.2);
        } else if width > FINE {
            canvas.dot(place, radius() + 1.0, INK);
            canvas.dot(place, radius(), STEEL);
        } else if structure.is_loose(node) {
            canvas.dot(place, 1.5, STEEL);
        }
    }
    if let Activity::Frozen { node } = structure.activity {
        canvas.ring(places[node], 14.0, 3.0, ALARM);
    }
}

/// `width_of` gives a beam's width in points.
fn draw_stubs(
    canvas: &mut Canvas,
    structure: &Structure,
    stubs: &[Stub],
    colouring: BeamColouring,
    width_of: impl Fn(usize) -> f32,
) {
    for stub in stubs.iter().filter(|stub| width_of(stub.beam) > FINE) {
        stub.draw_outline(canvas, width_of(stub.beam) + 2.0, faded(INK, 0.8));
    }
    for stub in stubs {
        let color = if structure.is_frozen() {
            faded(ALARM, 0.7)
        } else if colouring == BeamColouring::Damage {
            ALARM
        } else {
            let unloaded = BeamReading { force: 0.0, ..structure.reading(stub.beam) };
            colouring.color_of(&structure.def.beams[stub.beam], &unloaded)
        };
        canvas.line(stub.ends, width_of(stub.beam), color);
    }
}

/// `reach` is half its width in points.
pub(super) fn draw_pin(canvas: &mut Canvas, place: DVec2, reach: f32) {
    for (half, color) in [(reach + 1.2, INK), (reach, ACCENT)] {
        let corners = [Vec2::ONE, Vec2::new(-1.0, 1.0), -Vec2::ONE, Vec2::new(1.0, -1.0)];
        canvas.screen_polygon(corners.map(|corner| canvas.camera.to_screen(place) + corner * half), color);
    }
}

/// m. In proportion to its beams' length, so that fine and coarse structures both read well.
/// Those of a 3D file lie over each other, and are thinner.
fn typical_thickness(structure: &Structure) -> f64 {
    let def = &structure.def;
    let sample = def.beams[..def.written_beams]
        .iter()
        .step_by(def.written_beams / 32 + 1)
        .map(|beam| def.span_of(beam).length());
    let (sum, count) = sample.fold((0.0, 0.0), |(sum, count), length| (sum + length, count + 1.0));
    if count > 0.0 { (sum / count * if def.has_depth { 0.025 } else { 0.07 }).min(0.07) } else { 0.07 }
}
