//! The Loads tab: the most loaded beams, and the first to fail.

use super::theme::muted;
use crate::app::App;
use crate::app::workbench_state::Tab;
use crate::defs::{TICK, format_number};
use crate::workbench::Selection;
use egui_macroquad::egui::{self, Ui};

const ROWS: usize = 7;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let Some((id, structure)) =
        app.workbench.selected(app.session.world()).and_then(|object| Some((object.id, object.structure()?)))
    else {
        ui.label(muted("This has no beams."));
        return;
    };
    let mut chosen = None;
    let mut table = |ui: &mut Ui, headings: [&str; 3], rows: &mut dyn Iterator<Item = (usize, String, String)>| {
        egui::Grid::new(headings[0]).spacing([10.0, 1.0]).min_row_height(18.0).min_col_width(90.0).striped(true).show(
            ui,
            |ui| {
                for heading in headings {
                    ui.label(muted(heading));
                }
                ui.end_row();
                for (beam, first, second) in rows.take(ROWS) {
                    if ui.link(structure.def.beam_label(beam)).clicked() {
                        chosen = Some(beam);
                    }
                    ui.label(first);
                    ui.label(second);
                    ui.end_row();
                }
            },
        );
    };
    let mut peaks: Vec<(usize, f32)> =
        (0..structure.def.written_beams).map(|beam| (beam, structure.reading(beam).peak_force)).collect();
    peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut loaded = peaks.into_iter().map(|(beam, peak)| {
        let share = peak / structure.def.beams[beam].deform;
        (
            beam,
            format!("{} N", format_number(peak.round().into())),
            if share.is_normal() { format!("{:.0}%", share * 100.0) } else { String::new() },
        )
    });
    table(ui, ["Most loaded", "Peak", "Of beamDeform"], &mut loaded);
    ui.separator();
    let mut failed = structure.metrics.failures.iter().map(|failure| {
        (
            failure.beam,
            format!("{:.3} s", failure.tick as f64 * TICK),
            if failure.broke { "broke" } else { "yielded" }.to_owned(),
        )
    });
    table(ui, ["First to fail", "At", "How"], &mut failed);
    if structure.metrics.failures.is_empty() {
        ui.label(muted("Nothing has yielded or broken."));
    }
    if let Some(beam) = chosen {
        app.select(Some(Selection::of(id, [beam], [])));
        app.workbench.tab = Tab::Tune;
    }
}
