//! The selected beam's force over the last seconds, against the forces at which it yields and breaks.

use super::theme::{ACCENT, DANGER, MUTED, muted};
use crate::app::App;
use crate::app::trace::Trace;
use crate::defs::format_number;
use egui_macroquad::egui::{self, Align2, Color32, Stroke, Ui};

pub(super) fn show(ui: &mut Ui, app: &App) {
    let world = app.session.world();
    let beam = app.desk.selection.as_ref().and_then(|selection| selection.beams.first());
    let (Some(structure), Some(&beam)) = (app.desk.selected(world).and_then(|object| object.structure()), beam) else {
        return;
    };
    let (reading, strength) = (structure.reading(beam), structure.def.beams[beam].strength);
    let state =
        if reading.broken { "broken".to_owned() } else { format!("{} N", format_number(reading.force.round().into())) };
    ui.label(
        muted(format!(
            "Force in {}: {state}, peak {} N",
            structure.def.name_of(beam),
            format_number(reading.peak_force.round().into())
        ))
        .small(),
    );

    let (area, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 110.0), egui::Sense::hover());
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 4.0, Color32::from_black_alpha(110));
    let yield_force = if reading.broken { structure.def.beams[beam].deform } else { reading.yield_force };
    let limits =
        [("yield", yield_force, ACCENT, Align2::LEFT_TOP), ("strength", strength, DANGER, Align2::LEFT_BOTTOM)];
    let shown = || app.session.shown().forces.range(world.tick.saturating_sub(Trace::TICKS)..=world.tick);
    let greatest = shown()
        .map(|(_, force)| force.abs())
        .chain(limits.map(|limit| limit.1))
        .filter(|force| force.is_finite())
        .fold(1.0, f32::max);
    // The square root keeps everyday loads in sight beside the limits.
    let y_of =
        |force: f32| area.center().y - (force.abs() / greatest).sqrt().copysign(force) * (area.height() / 2.0 - 3.0);
    painter.hline(area.x_range(), y_of(0.0), Stroke::new(1.0, MUTED.gamma_multiply(0.4)));
    for (name, force, color, anchor) in limits.into_iter().filter(|limit| limit.1.is_finite()) {
        for force in [force, -force] {
            painter.hline(area.x_range(), y_of(force), Stroke::new(1.0, color.gamma_multiply(0.7)));
        }
        let at = egui::pos2(
            area.left() + 4.0,
            if anchor == Align2::LEFT_TOP { y_of(force) + 1.0 } else { y_of(-force) - 1.0 },
        );
        let text = format!("{name} {} N", format_number(force.into()));
        let label = painter.layout_no_wrap(text, egui::FontId::proportional(11.0), color);
        let place = anchor.anchor_size(at, label.size());
        // The other limit's line may pass behind it.
        painter.rect_filled(place, 2.0, Color32::from_rgb(11, 14, 24));
        painter.galley(place.min, label, color);
    }
    let point = |(&tick, &force): (&u64, &f32)| {
        egui::pos2(
            area.right() - (world.tick - tick) as f32 / Trace::TICKS.min(world.tick.max(1)) as f32 * area.width(),
            y_of(force),
        )
    };
    painter.line(shown().map(point).collect(), Stroke::new(1.5, Color32::WHITE));
}
