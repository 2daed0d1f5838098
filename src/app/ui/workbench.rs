//! The workbench panel: the object picker, the tabs, and undo and save.

use super::theme::{ACCENT, BELOW_TOP_BAR, DANGER, EDGE, card, muted};
use super::{advice, compare, loads, parts, settings, tune, view};
use crate::app::App;
use crate::app::notice::Notice;
use crate::app::workbench_state::{FileAction, Tab};
use crate::defs::format_count;
use crate::workbench::{SaveError, Selection};
use egui_macroquad::egui::{self, Align2, Button, RichText, Ui};

pub(super) const WIDTH: f32 = 350.0;

pub(super) fn show(context: &egui::Context, app: &mut App) {
    card(context, "workbench", Align2::RIGHT_TOP, [-EDGE, BELOW_TOP_BAR], |ui| {
        ui.set_width(WIDTH);
        object_picker(ui, app);
        tabs(ui, app);
        ui.separator();
        let height = context.screen_rect().height()
            - BELOW_TOP_BAR
            - 200.0
            - if app.workbench.save_error.is_some() { 90.0 } else { 0.0 };
        let area = egui::ScrollArea::vertical()
            .id_salt(app.workbench.tab as u8)
            .max_height(height)
            .min_scrolled_height(height);
        area.show(ui, |ui| {
            ui.set_width(WIDTH - 8.0);
            match app.workbench.tab {
                Tab::Tune => tune::show(ui, app),
                Tab::Parts => parts::show(ui, app),
                Tab::View => view::show(ui, app),
                Tab::Loads => loads::show(ui, app),
                Tab::Compare => compare::show(ui, app),
                Tab::Advice => advice::show(ui, app),
                Tab::World => settings::world(ui, app),
            }
        });
        ui.separator();
        footer(ui, app);
    });
}

fn object_picker(ui: &mut Ui, app: &mut App) {
    let world = app.session.world();
    if app.workbench.selected(world).is_none() {
        app.workbench.selection =
            app.driver.vehicle(world).or(world.objects.first()).map(|object| Selection::whole(object.id));
    }
    let selected = app.workbench.selected(world);
    ui.horizontal(|ui| {
        ui.heading("Workbench");
        let picker = egui::ComboBox::from_id_salt("object").width(ui.available_width()).height(400.0).truncate();
        picker.selected_text(selected.map_or("Nothing here", |object| &object.name)).show_ui(ui, |ui| {
            for object in &world.objects {
                if ui
                    .selectable_label(selected.is_some_and(|selected| selected.id == object.id), &object.name)
                    .clicked()
                {
                    app.workbench.selection = Some(Selection::whole(object.id));
                }
            }
        });
    });
}

fn tabs(ui: &mut Ui, app: &mut App) {
    let world = app.session.world();
    let def = app.workbench.selected(world).and_then(|object| object.structure()).map(|structure| &structure.def);
    let is_unstable = def.is_some_and(|def| {
        app.workbench.advice_for(def, world).iter().any(|advice| advice.diagnostic.code == "unstable")
    });
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 4.5);
        for (tab, name) in [
            (Tab::Tune, "Tune"),
            (Tab::Parts, "Parts"),
            (Tab::View, "View"),
            (Tab::Loads, "Loads"),
            (Tab::Compare, "Compare"),
            (Tab::Advice, "Advice"),
            (Tab::World, "World"),
        ] {
            let label =
                if tab == Tab::Advice && is_unstable { RichText::new(name).color(DANGER) } else { RichText::new(name) };
            ui.selectable_value(&mut app.workbench.tab, tab, label);
        }
    });
}

fn footer(ui: &mut Ui, app: &mut App) {
    let tuner = &app.session.tuner;
    let (unsaved, can_undo, can_redo) = (tuner.unsaved(), tuner.can_undo(), tuner.can_redo());
    ui.horizontal(|ui| {
        if ui.add_enabled(can_undo, Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
            app.session.tune(|tuner| tuner.undo());
        }
        if ui.add_enabled(can_redo, Button::new("Redo")).on_hover_text("Ctrl+Y").clicked() {
            app.session.tune(|tuner| tuner.redo());
        }
        if ui.add_enabled(unsaved > 0, Button::new("Discard")).clicked() {
            app.session.tune(|tuner| tuner.discard());
            app.workbench.save_error = None;
        }
        let label = if unsaved > 0 {
            RichText::new(format!("Save {}", format_count(unsaved, "value"))).color(ACCENT)
        } else {
            muted("Saved")
        };
        if ui.add_enabled(unsaved > 0, Button::new(label)).on_hover_text("Ctrl+S").clicked() {
            app.workbench.wants_save = Some(false);
        }
    });
    let (message, fix_label) = match &app.workbench.save_error {
        None => return,
        Some(SaveError::Overwrites(what)) => (format!("Not saved: {what}."), Some("Overwrite")),
        Some(SaveError::BuiltIn) => {
            ("The samples are built in. Choose a folder for copies that you can edit.".to_owned(), Some("Save a copy…"))
        }
        Some(SaveError::Failed(message)) => (message.clone(), None),
    };
    ui.label(RichText::new(message).color(DANGER).small());
    ui.horizontal(|ui| {
        if fix_label.is_some_and(|fix_label| ui.button(fix_label).clicked()) {
            match app.workbench.save_error.take() {
                Some(SaveError::BuiltIn) => app.workbench.file_action = Some(FileAction::CopySamples),
                _ => app.workbench.wants_save = Some(true),
            }
        }
        if app.workbench.save_error.is_some() && ui.button("Cancel").clicked() {
            app.workbench.save_error = None;
        }
    });
}

/// Call every frame, whether or not the panel shows.
pub(super) fn save_if_asked(app: &mut App) {
    let Some(overwrite) = app.workbench.wants_save.take() else { return };
    if app.session.tuner.unsaved() == 0 {
        return;
    }
    let outcome = app.session.tuner.save(overwrite);
    app.session.sync_files();
    if let Ok(files) = &outcome {
        let names: Vec<_> = files.iter().map(|file| file.file_name().unwrap_or_default().to_string_lossy()).collect();
        app.session.notify(Notice::info(if names.is_empty() {
            "The files have those values already".to_owned()
        } else {
            format!("Saved {}", names.join(", "))
        }));
    }
    app.workbench.save_error = outcome.err();
    app.show_workbench |= app.workbench.save_error.is_some();
}
