//! Errors, warnings and notices, under the top bar.

use super::theme::{ACCENT, BELOW_TOP_BAR, DANGER, EDGE, card, muted};
use crate::app::session::Session;
use crate::defs::{Diagnostic, Diagnostics, Severity, format_count};
use egui_macroquad::egui::{self, Align2, RichText, Ui};

const WIDTH: f32 = 620.0;

/// `y_offset` moves the panel down, in points.
pub(super) fn show(context: &egui::Context, session: &mut Session, y_offset: f32) {
    let failures: Vec<Diagnostic> = session.world().failures().take(3).collect();
    let notice = session.notice.as_ref().filter(|notice| notice.is_visible()).map(|notice| {
        let text = RichText::new(&notice.text);
        if notice.is_error { text.color(DANGER) } else { text }
    });
    let overload = session
        .shown()
        .clock
        .overload()
        .map(|share| format!("Overloaded: time runs at {:.0}% of the chosen speed", share * 100.0));
    // Only a seek that takes a while is worth a notice.
    let is_slow_seek = context.animate_bool_with_time(egui::Id::new("seeking"), session.shown().is_seeking, 0.6) > 0.5;
    let overload =
        if is_slow_seek && session.shown().is_seeking { Some("Going to that moment…".to_owned()) } else { overload };
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|severity| session.tuner.diagnostics.count(severity));
    if failures.is_empty() && notice.is_none() && overload.is_none() && errors + warnings == 0 {
        return;
    }
    card(context, "notices", Align2::LEFT_TOP, [EDGE, BELOW_TOP_BAR + y_offset], |ui| {
        ui.set_max_width(WIDTH);
        if errors > 0 {
            let dismissed = ui.horizontal(|ui| {
                ui.label(RichText::new("That did not load. The last good version is running.").color(DANGER));
                ui.button("Dismiss").clicked()
            });
            excerpts(ui, &session.tuner.diagnostics, Severity::Error);
            if dismissed.inner {
                session.tuner.diagnostics = Diagnostics::default();
            }
        } else {
            if let Some(notice) = notice {
                ui.label(notice);
            }
            if warnings > 0 {
                ui.collapsing(RichText::new(format_count(warnings, "warning")).color(ACCENT), |ui| {
                    excerpts(ui, &session.tuner.diagnostics, Severity::Warning)
                });
            }
        }
        for failure in failures {
            ui.label(RichText::new(failure.message).color(DANGER));
        }
        if let Some(overload) = overload {
            ui.label(muted(overload));
        }
    });
}

fn excerpts(ui: &mut Ui, diagnostics: &Diagnostics, severity: Severity) {
    const HEIGHT: f32 = 280.0;
    egui::ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).show(ui, |ui| {
        for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).take(50) {
            ui.label(RichText::new(diagnostic.to_string()).monospace());
        }
    });
}
