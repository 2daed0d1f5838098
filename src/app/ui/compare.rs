//! The Compare tab: this run's figures beside those of the run before.

use super::theme::{ACCENT, muted};
use crate::app::App;
use crate::app::playback_command::PlaybackCommand;
use crate::app::workbench_state::FileAction;
use crate::defs::format_number;
use crate::output::table::{self, Distance};
use crate::sim::World;
use egui_macroquad::egui::{self, RichText, Ui};

/// m/s² in one g.
const G: f64 = 9.81;

/// Formats a column of `sweep` for display: its label, and its value with a unit.
fn format_figure(column: &str, value: f64) -> Option<(String, String)> {
    let energy = || format!("{} kJ", format_number((value / 10.0).round() / 100.0));
    let (label, figure) = match column {
        "peak_deceleration" => ("Peak deceleration", format!("{:.1} g", value / G)),
        "crush" => ("Crush", format!("{value:.3} m")),
        "deformed" => ("Beams yielded", value.to_string()),
        "broken" => ("Beams broken", value.to_string()),
        "absorbed" => ("Energy absorbed", energy()),
        _ if column.contains(':') => {
            return Some((format!("Distance {}", column.replace(':', " – ")), format!("{value:.3} m")));
        }
        _ => return column.strip_prefix("absorbed@").map(|group| (format!("    {group}"), energy())),
    };
    Some((label.to_owned(), figure))
}

fn figures(world: &World, name: &str, measured_nodes: &[String; 2]) -> Vec<(String, String)> {
    let mut row = world.index_named(name).map(|index| table::figures(world, &world.objects[index])).unwrap_or_default();
    let column = measured_nodes.join(":");
    if let Ok(distance) = Distance(format!("{name}.{column}")).in_world(world) {
        row.insert(row.iter().position(|(column, _)| column == "deformed").unwrap_or(0), (column, distance));
    }
    row.into_iter().filter_map(|(column, value)| format_figure(&column, value)).collect()
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    ui.horizontal(|ui| {
        if ui.button("T  Rerun").on_hover_text("Play the same inputs again with the present values").clicked() {
            app.rerun();
        }
        if ui.button("Save run…").on_hover_text("As a scene whose script reproduces it").clicked() {
            app.workbench.file_action = Some(FileAction::SaveRun);
        }
        if app.session.shown().ghost.is_some() && ui.button("Clear ghost").clicked() {
            app.session.stepper.send(PlaybackCommand::ClearGhost);
        }
    });
    let Some(object) = app.workbench.selected(app.session.world()).filter(|object| object.structure().is_some()) else {
        ui.label(muted("This has no beams."));
        return;
    };
    ui.horizontal(|ui| {
        let label = ui.label("Measure between");
        for id in &mut app.workbench.measured_nodes {
            ui.add(egui::TextEdit::singleline(id).desired_width(70.0).hint_text("node")).labelled_by(label.id);
        }
    });
    let now = figures(app.session.world(), &object.name, &app.workbench.measured_nodes);
    let before = app
        .session
        .shown()
        .ghost
        .as_ref()
        .map(|ghost| figures(&ghost.world, &object.name, &app.workbench.measured_nodes));
    egui::Grid::new("figures").spacing([12.0, 1.0]).min_row_height(18.0).min_col_width(70.0).striped(true).show(
        ui,
        |ui| {
            for heading in ["", "This run", if before.is_some() { "Before" } else { "" }] {
                ui.label(muted(heading));
            }
            ui.end_row();
            for (label, figure) in now {
                let old = before.iter().flatten().find(|(other, _)| *other == label).map(|(_, old)| old);
                if label.starts_with(' ') && figure == "0 kJ" && old.is_none_or(|old| *old == figure) {
                    continue;
                }
                ui.label(label);
                ui.label(if old.is_some_and(|old| *old != figure) {
                    RichText::new(figure).color(ACCENT)
                } else {
                    RichText::new(figure)
                });
                ui.label(muted(old.cloned().unwrap_or_default()));
                ui.end_row();
            }
        },
    );
    ui.label(
        muted("Deceleration is that of the centre of mass, averaged over 20 ms. Both columns are for the same moment.")
            .small(),
    );
}
