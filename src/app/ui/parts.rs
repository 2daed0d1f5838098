//! The Parts tab: a vehicle's config, and the tree of its slots.

use super::theme::muted;
use crate::app::App;
use crate::app::workbench_state::FileAction;
use crate::defs::{PartTree, SlotDef};
use crate::formats::jbeam::SLOT_PREFIX;
use crate::load::CONFIG_KEY;
use egui_macroquad::egui::{self, Ui};
use std::collections::BTreeSet;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let selected = app.workbench.selected(app.session.world());
    let Some((object, def)) = selected
        .and_then(|object| Some((object, &object.structure()?.def)))
        .filter(|(_, def)| !def.part_tree.0.slots.is_empty())
    else {
        ui.label(muted("This has no slots. Open a vehicle's folder, or spawn the buggy."));
        return;
    };
    let (id, name, fitting) = (object.id, object.def.name.clone(), &def.part_tree.0);
    let mut change = None;
    if fitting.folder.is_some() {
        ui.horizontal(|ui| {
            ui.label("Config");
            let picker = egui::ComboBox::from_id_salt("config").width(150.0).height(400.0).truncate();
            picker.selected_text(fitting.config.as_deref().unwrap_or("Defaults")).show_ui(ui, |ui| {
                for (config, title) in std::iter::once(("none", "Defaults"))
                    .chain(fitting.configs.iter().map(|name| (&name[..], &name[..])))
                {
                    if ui.selectable_label(fitting.config.as_deref().unwrap_or("none") == config, title).clicked() {
                        change = Some((CONFIG_KEY.to_owned(), config.to_owned()));
                    }
                }
            });
            if ui.button("Save as…").on_hover_text("These parts and variables, as a .pc file").clicked() {
                app.workbench.file_action = Some(FileAction::SaveConfig);
            }
        });
    }
    let hidden = app.workbench.hidden.entry(id).or_default();
    ui.spacing_mut().item_spacing.y = 2.0;
    visibility_checkbox(ui, &fitting.parts[0].name, &fitting.parts[0].title, hidden);
    for (index, slot) in fitting.slots.iter().enumerate() {
        let chosen = ui.push_id(index, |ui| ui.horizontal(|ui| slot_row(ui, fitting, slot, hidden)).inner).inner;
        if let Some(part) = chosen {
            change = Some((format!("{SLOT_PREFIX}{}", slot.name), part));
        }
    }
    ui.label(muted("Untick a part to hide it. It still has its weight and its beams.").small());
    if let Some((key, choice)) = change {
        app.session.refit(&name, &key, &choice);
    }
}

fn visibility_checkbox(ui: &mut Ui, part: &str, label: &str, hidden: &mut BTreeSet<String>) {
    let mut is_shown = !hidden.contains(part);
    if ui.checkbox(&mut is_shown, label).on_hover_text(part).changed() && !hidden.remove(part) {
        hidden.insert(part.to_owned());
    }
}

/// Returns the name of the part that the user has chosen.
fn slot_row(ui: &mut Ui, fitting: &PartTree, slot: &SlotDef, hidden: &mut BTreeSet<String>) -> Option<String> {
    /// Points.
    const PICKER_WIDTH: f32 = 140.0;
    let (occupant, indent) = (slot.occupant.map(|part| &fitting.parts[part]), 10.0 * (slot.depth + 1).min(6) as f32);
    ui.add_space(indent);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let size = egui::vec2(ui.available_width() - PICKER_WIDTH - 8.0, 24.0);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_width(size.x);
        match occupant {
            Some(part) => visibility_checkbox(ui, &part.name, &slot.title, hidden),
            None => {
                ui.add_enabled(false, egui::Checkbox::new(&mut false, &slot.title));
            }
        }
    });
    let mut chosen = None;
    let picker = egui::ComboBox::from_id_salt("part").width(PICKER_WIDTH).height(400.0).truncate();
    picker.selected_text(occupant.map_or("Empty", |part| &part.title)).show_ui(ui, |ui| {
        let mut choices = if slot.is_core { Vec::new() } else { vec![("none", "Empty")] };
        choices.extend(slot.choices.iter().map(|(name, title)| (&name[..], &title[..])));
        for (name, title) in choices {
            if ui.selectable_label(occupant.map_or("none", |part| &part.name) == name, title).clicked() {
                chosen = Some(name.to_owned());
            }
        }
    });
    chosen
}
