//! Errors, warnings and news, under the top bar.

use super::theme::{ACCENT, BELOW_TOP_BAR, DANGER, EDGE, card, muted};
use crate::app::session::Session;
use crate::defs::{Diagnostic, Diagnostics, Severity, format_count};
use egui_macroquad::egui::{self, Align2, RichText, Ui};
use std::time::Instant;

const WIDTH: f32 = 620.0;
/// s for which good news shows.
const NEWS_LIFE: f32 = 2.5;

/// `lowered` is in points.
pub(super) fn show(context: &egui::Context, session: &mut Session, lowered: f32) {
    let failures: Vec<Diagnostic> = session.world().failures().take(3).collect();
    let is_fresh = |(_, is_bad, when): &&(String, bool, Instant)| {
        when.elapsed().as_secs_f32() < NEWS_LIFE * if *is_bad { 3.0 } else { 1.0 }
    };
    let news = session
        .news
        .as_ref()
        .filter(is_fresh)
        .map(|(text, is_bad, _)| if *is_bad { RichText::new(text).color(DANGER) } else { RichText::new(text) });
    let overload = session
        .shown()
        .clock
        .overload()
        .map(|share| format!("Overloaded: time runs at {:.0}% of the chosen speed", share * 100.0));
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|severity| session.tuner.diagnostics.count(severity));
    if failures.is_empty() && news.is_none() && overload.is_none() && errors + warnings == 0 {
        return;
    }
    card(context, "notices", Align2::LEFT_TOP, [EDGE, BELOW_TOP_BAR + lowered], |ui| {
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
            news.into_iter().for_each(|news| drop(ui.label(news)));
            if warnings > 0 {
                ui.collapsing(RichText::new(format_count(warnings, "warning")).color(ACCENT), |ui| {
                    excerpts(ui, &session.tuner.diagnostics, Severity::Warning)
                });
            }
        }
        failures.into_iter().for_each(|failure| drop(ui.label(RichText::new(failure.message).color(DANGER))));
        overload.into_iter().for_each(|overload| drop(ui.label(muted(overload))));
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
