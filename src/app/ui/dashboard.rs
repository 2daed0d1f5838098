//! The speedometer, and what the present vehicle can do.

use super::theme::{ACCENT, DANGER, EDGE, MUTED, card, muted};
use crate::app::App;
use crate::app::driver::{LEVER_CHANNELS, THRUSTER_CHANNELS, channels_on_levers, switch_of};
use crate::sim::Structure;
use egui_macroquad::egui::{self, Align2, Color32, FontId, RichText, Stroke, Ui};

const WIDTH: f32 = 132.0;

pub(super) fn show(context: &egui::Context, app: &App) {
    let Some(object) = app.driver.vehicle(app.session.world()) else { return };
    let Some(structure) = object.structure() else { return };
    let machinery = &structure.def.machinery;
    card(context, "dashboard", Align2::LEFT_BOTTOM, [EDGE, -32.0], |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.vertical_centered(|ui| {
            dial(ui, structure);
            ui.add(egui::Label::new(&object.name).truncate());
            for (channel, (own_channel, keys)) in channels_on_levers(machinery).into_iter().zip(LEVER_CHANNELS) {
                let Some(channel) = channel else { continue };
                let name = if channel == own_channel { "hydro" } else { channel };
                ui.label(
                    muted(format!("{keys}: {name} {:.0}%", structure.machinery.inputs.channel(channel) * 100.0))
                        .small(),
                );
            }
            for (switch, (_, key)) in THRUSTER_CHANNELS.iter().enumerate() {
                if machinery.thrusters.iter().any(|thruster| switch_of(&thruster.channel) == switch) {
                    ui.label(muted(format!("{key}: boost")).small());
                }
            }
            for (def, wheel) in structure.wheels().filter(|(_, wheel)| wheel.torn_off || wheel.burst) {
                let fault = if wheel.torn_off { "wheel is off" } else { "tyre is flat" };
                ui.label(RichText::new(format!("{} {fault}", def.name)).color(DANGER).small());
            }
        });
    });
}

/// The speed as a number, inside an arc that shows the engine's rpm.
fn dial(ui: &mut Ui, structure: &Structure) {
    const STEPS: usize = 28;
    const RED_LINE: f32 = 0.88;
    let (area, _) = ui.allocate_exact_size(egui::vec2(WIDTH, 100.0), egui::Sense::hover());
    let (painter, center, radius) = (ui.painter(), area.center_top() + egui::vec2(0.0, 62.0), 58.0);
    let engine = &structure.machinery.engine;
    let revs = structure.def.machinery.engine.as_ref().map(|def| engine.rpm / def.max_rpm);
    for step in 0..STEPS {
        let share = step as f32 / (STEPS - 1) as f32;
        let direction = egui::Vec2::angled((150.0 + 240.0 * share).to_radians());
        let lit = if share > RED_LINE { DANGER } else { ACCENT };
        let color = if revs.is_some_and(|revs| share < revs) { lit } else { lit.gamma_multiply(0.18) };
        painter
            .line_segment([center + direction * (radius - 9.0), center + direction * radius], Stroke::new(4.5, color));
    }
    let speed = structure.nodes.rigid_motion(structure.chassis()).velocity.length() * 3.6;
    painter.text(
        center - egui::vec2(0.0, 10.0),
        Align2::CENTER_CENTER,
        format!("{speed:.0}"),
        FontId::proportional(36.0),
        Color32::WHITE,
    );
    let gear = match engine.gear_number() {
        _ if revs.is_none() => String::new(),
        ..0 => " · R".to_owned(),
        number => format!(" · D{number}"),
    };
    painter.text(
        center + egui::vec2(0.0, 20.0),
        Align2::CENTER_CENTER,
        format!("km/h{gear}"),
        FontId::proportional(13.0),
        MUTED,
    );
}
