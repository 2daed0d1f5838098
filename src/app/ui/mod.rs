//! The egui panels. They float over the world, and act on it only through commands.

mod bars;
mod dashboard;
mod help;
mod hover;
mod inspector;
mod notices;
mod theme;

use super::App;
use super::tools::{Spawnable, Tool};
use crate::load::{Request, is_picture};
use egui_file_dialog::FileDialog;
use egui_macroquad::egui;
use glam::Vec2;
use std::path::Path;
use std::sync::Arc;

pub(super) struct Panels {
    top_bar: bars::TopBar,
    file_dialog: FileDialog,
    /// Whether the dialog's file is to be spawned instead of opened.
    picking_spawn: bool,
}

impl Panels {
    pub fn new() -> Self {
        egui_macroquad::cfg(theme::install);
        const OPENABLE: &str = "Scenes, structures and pictures";
        let is_text = |path: &Path| {
            path.extension()
                .is_some_and(|found| ["json", "jbeam"].iter().any(|known| found.eq_ignore_ascii_case(known)))
        };
        let file_dialog = FileDialog::new()
            .add_file_filter(OPENABLE, Arc::new(move |path| is_text(path) || is_picture(path)))
            .default_file_filter(OPENABLE)
            .default_size([680.0, 400.0])
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
        Self { top_bar: bars::TopBar::new(), file_dialog, picking_spawn: false }
    }

    /// `pointer` is where the pointer is over the world, if it is.
    pub fn show(&mut self, context: &egui::Context, app: &mut App, pointer: Option<Vec2>) {
        self.top_bar.show(context, app);
        let wants_spawn_file = bars::show_tools(context, app);
        dashboard::show(context, app);
        if app.show_inspector {
            inspector::show(context, app);
        }
        notices::show(context, &mut app.session);
        if app.show_help {
            help::show(context, &mut app.show_help);
        }
        if let Some(pointer) = pointer.filter(|_| !context.input(|input| input.pointer.any_down())) {
            hover::show(context, app, pointer);
        }

        if std::mem::take(&mut app.wants_file_dialog) || wants_spawn_file {
            self.picking_spawn = wants_spawn_file;
            self.file_dialog.pick_file();
            // The key that opened it would start a search.
            context.input_mut(|input| input.events.clear());
        }
        self.file_dialog.update(context);
        match self.file_dialog.take_picked() {
            Some(path) if self.picking_spawn => {
                (app.tools.current, app.tools.to_spawn) = (Tool::Spawn, Spawnable::File(path))
            }
            Some(path) => app.open(Request::new(path)),
            None => {}
        }
    }
}
