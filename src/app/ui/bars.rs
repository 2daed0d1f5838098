//! What is always on screen: scene and time at the top, tools and the line of controls below.

use super::theme::{ACCENT, BELOW_TOP_BAR, EDGE, card, muted};
use crate::app::App;
use crate::app::placing::{CRATE, Spawnable};
use crate::app::playback_command::PlaybackCommand;
use crate::app::shatter_settings::ShatterSettings;
use crate::app::tools::Tool;
use crate::app::workbench_state::FileAction;
use crate::formats::patch;
use crate::load::{Request, read_text, samples};
use crate::workbench::editing::{FLAT, GORGE};
use egui_macroquad::egui::{self, Align2, Button, RichText, Slider, Ui};
use std::path::{Path, PathBuf};

pub(super) struct TopBar {
    /// Titles and files of the shipped scenes.
    scenes: Vec<(String, PathBuf)>,
}

/// "wrecking-ball.jbeam" as "Wrecking ball".
pub(super) fn friendly_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(['-', '_'], " ");
    let mut letters = stem.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

impl Default for TopBar {
    fn default() -> Self {
        let title = |path: &Path| {
            let root = patch::parse(&read_text(path, &[]));
            root.and_then(|root| Some(root.get("title")?.text()?.to_owned())).unwrap_or_else(|| friendly_name(path))
        };
        let mut scenes: Vec<_> = samples::scenes().into_iter().map(|path| (title(&path), path)).collect();
        scenes.sort_by_key(|(title, path)| (*path != samples::playground(), title.starts_with("Lesson")));
        Self { scenes }
    }
}

impl TopBar {
    pub fn show(&self, context: &egui::Context, app: &mut App) {
        card(context, "scene", Align2::LEFT_TOP, [EDGE, EDGE], |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("CRUMPLE").color(ACCENT).size(17.0).extra_letter_spacing(1.5));
                self.scene_picker(ui, app);
                ui.menu_button("New", |ui| new_menu(ui, app));
                if ui.button("Open…").clicked() {
                    app.workbench.file_action = Some(FileAction::Open);
                }
                if ui.button("Folder…").on_hover_text("Open a BeamNG vehicle or mod").clicked() {
                    app.workbench.file_action = Some(FileAction::OpenFolder);
                }
                if !app.builder.is_on && ui.button("Reset").clicked() {
                    app.reset();
                }
                let label = RichText::new(if app.builder.is_on { "▶ Try it" } else { "Build" }).color(ACCENT);
                if ui.button(label).on_hover_text("Enter").clicked() {
                    app.toggle_building();
                }
            });
        });
        card(context, "time", Align2::RIGHT_TOP, [-EDGE, EDGE], |ui| {
            ui.horizontal(|ui| {
                if app.builder.is_on {
                    ui.toggle_value(&mut app.show_help, "Help");
                    return;
                }
                time_controls(ui, app);
                ui.separator();
                let label = if app.session.tuner.unsaved() > 0 {
                    RichText::new("Workbench •").color(ACCENT)
                } else {
                    RichText::new("Workbench")
                };
                ui.toggle_value(&mut app.show_workbench, label);
                ui.toggle_value(&mut app.show_help, "Help");
            });
        });
    }

    fn scene_picker(&self, ui: &mut Ui, app: &mut App) {
        let picker = egui::ComboBox::from_id_salt("scenes")
            .selected_text(app.session.title())
            .width(170.0)
            .height(520.0)
            .truncate();
        picker.show_ui(ui, |ui| {
            for (title, path) in &self.scenes {
                if ui.selectable_label(path == app.session.path(), title).clicked() {
                    app.open(Request::new(path));
                }
            }
        });
    }
}

fn new_menu(ui: &mut Ui, app: &mut App) {
    let is_left = app.session.has_unsaved_level() && app.session.path() != samples::untitled_level();
    let left = is_left.then_some(("The level that was left unsaved", None));
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for (label, text) in
        [("Level on flat ground", Some(FLAT)), ("Level with a gorge", Some(GORGE))].into_iter().chain(left)
    {
        if ui.button(label).clicked() {
            app.open_untitled_level(text);
            ui.close_menu();
        }
    }
    if ui.button("Vehicle or object from a picture…").clicked() {
        app.workbench.file_action = Some(FileAction::ImportPicture);
        ui.close_menu();
    }
}

/// The line at the bottom of the window.
pub(super) fn hint_line(context: &egui::Context, line: &str) {
    let screen = context.screen_rect();
    let painter = context.layer_painter(egui::LayerId::background());
    painter.rect_filled(screen.with_min_y(screen.bottom() - 24.0), 0.0, egui::Color32::from_black_alpha(190));
    painter.text(
        screen.center_bottom() - egui::vec2(0.0, 12.0),
        Align2::CENTER_CENTER,
        line,
        egui::FontId::proportional(13.5),
        egui::Color32::from_gray(235),
    );
}

fn time_controls(ui: &mut Ui, app: &mut App) {
    let session = &mut app.session;
    ui.add_sized([62.0, 25.0], egui::Label::new(muted(format!("{:.3} s", session.world().seconds()))));
    let paused = session.is_paused();
    if ui
        .add_sized([58.0, 25.0], Button::new(if paused { "Play" } else { "Pause" }).selected(paused).corner_radius(6))
        .clicked()
    {
        session.toggle_pause();
    }
    if ui.button("Step").on_hover_text("One tick of 4 ms").clicked() {
        session.stepper.send(PlaybackCommand::Step);
    }
    if ui.button("−").on_hover_text("Slower").clicked() {
        session.speed.slower();
    }
    let speed = match session.speed.slowdown() {
        1 => RichText::new("1×"),
        slowdown => RichText::new(format!("1/{slowdown}")).color(ACCENT),
    };
    ui.add_sized([40.0, 25.0], egui::Label::new(speed));
    if ui.button("+").on_hover_text("Faster").clicked() {
        session.speed.faster();
    }
}

pub(super) fn show_tools(context: &egui::Context, app: &mut App) {
    let (_, usage) = app.tools.current.describe();
    let keys = match app.driver.vehicle(app.session.world()) {
        Some(_) => "A D or arrows: drive  ·  W S: tilt  ·  U: upright  ·  M: mend  ·  V: next vehicle  ·  K: skeleton",
        None => "Right button: pan  ·  Wheel: zoom  ·  Space: pause",
    };
    hint_line(context, &format!("Mouse: {usage}  ·  {keys}  ·  R: reset  ·  Enter: build  ·  H: help"));
    let shift = if app.show_workbench { -90.0 } else { 0.0 };
    card(context, "tools", Align2::CENTER_BOTTOM, [shift, -32.0], |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (number, tool) in (1..).zip(Tool::ALL) {
                if ui.selectable_label(app.tools.current == tool, format!("{number}  {}", tool.describe().0)).clicked()
                {
                    app.choose_tool(tool);
                }
            }
        });
    });
    let options =
        |contents: &mut dyn FnMut(&mut Ui)| card(context, "palette", Align2::CENTER_BOTTOM, [shift, -80.0], contents);
    match app.tools.current {
        Tool::Spawn => {
            options(&mut |ui| {
                let mut choice = Some(app.tools.placing.choice.clone());
                palette(ui, &mut choice, &mut app.workbench.file_action);
                app.tools.placing.choice = choice.unwrap_or(app.tools.placing.choice.clone());
                let hint = "Otherwise it joins the level: a reset keeps it, and Ctrl+S saves it";
                ui.checkbox(&mut app.tools.placing.is_for_this_run, "For this run only").on_hover_text(hint);
            });
            let newest = app.tools.newest.as_ref().and_then(|name| app.session.tuner.scene.object(name));
            if let Some(object) = newest.filter(|_| !app.show_workbench).cloned() {
                card(context, "newest", Align2::RIGHT_TOP, [-EDGE, BELOW_TOP_BAR + 48.0], |ui| {
                    ui.set_width(super::build_panel::WIDTH);
                    ui.heading(&object.name);
                    app.tools.newest = super::placement::show(ui, &mut app.session, &object);
                });
            }
        }
        Tool::Delete => options(&mut |ui| {
            let hint = "Otherwise a reset brings back whatever you did not place yourself";
            ui.checkbox(&mut app.tools.placing.deletes_for_good, "Take it out of the level").on_hover_text(hint);
        }),
        tool @ (Tool::Shatter | Tool::Blast) => {
            options(&mut |ui| shatter_controls(ui, &mut app.tools.shatter_settings, tool))
        }
        _ => {}
    }
}

fn shatter_controls(ui: &mut Ui, settings: &mut ShatterSettings, tool: Tool) {
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = 80.0;
        ui.label("Size");
        ui.add(Slider::new(&mut settings.size, 15.0..=250.0).logarithmic(true).show_value(false));
        ui.label("Force");
        ui.add(Slider::new(&mut settings.speed, 0.0..=10.0).show_value(false));
        if tool == Tool::Shatter {
            ui.label("Pieces");
            ui.add(Slider::new(&mut settings.cell_count, 1..=200).logarithmic(true));
            ui.checkbox(&mut settings.square, "Square");
            if ui.button("N  New cracks").clicked() {
                settings.crack_seed += 1;
            }
        }
    });
}

/// The objects that can be placed. A click on the chosen one clears the choice.
pub(super) fn palette(ui: &mut Ui, choice: &mut Option<Spawnable>, file_action: &mut Option<FileAction>) {
    let (structures, props) = (samples::structures(), samples::props());
    let own = choice
        .clone()
        .filter(|own| matches!(own, Spawnable::File(path) if !structures.contains(path) && !props.contains(path)));
    let mut offer = |ui: &mut Ui, offered: Spawnable| {
        let name = match &offered {
            Spawnable::Crate => "Crate".to_owned(),
            Spawnable::Ball => "Ball".to_owned(),
            Spawnable::Block => "Block".to_owned(),
            Spawnable::File(path) => friendly_name(path),
        };
        let is_chosen = choice.as_ref() == Some(&offered);
        if ui.selectable_label(is_chosen, name).clicked() {
            *choice = Some(offered).filter(|_| !is_chosen);
        }
    };
    ui.horizontal(|ui| {
        let files = structures.iter().cloned().map(Spawnable::File);
        [Spawnable::Crate, Spawnable::Ball, Spawnable::Block]
            .into_iter()
            .chain(files)
            .for_each(|offered| offer(ui, offered));
    });
    ui.horizontal(|ui| {
        // The crate is already in the first row.
        let files = props.iter().filter(|path| !path.ends_with(CRATE)).cloned().map(Spawnable::File);
        files.chain(own).for_each(|offered| offer(ui, offered));
        for (label, action) in [("File…", FileAction::Spawn), ("Picture…", FileAction::ImportPicture)] {
            if ui.button(label).clicked() {
                *file_action = Some(action);
            }
        }
    });
}
