//! The file dialog, and what is done with the path that it gives.

use crate::app::App;
use crate::app::desk::Errand;
use crate::app::tools::{Spawnable, Tool};
use crate::defs::StructureDef;
use crate::load::{Request, has_extension, is_picture};
use crate::workbench::{arranged_scene, replay_scene, write_config, write_scene};
use egui_file_dialog::FileDialog;
use egui_macroquad::egui;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) struct Errands {
    dialog: FileDialog,
    running: Errand,
}

impl Default for Errands {
    fn default() -> Self {
        const OPENABLE: &str = "Whatever Crumple opens";
        let is_known = |path: &Path| is_picture(path) || has_extension(path, &["json", "jbeam", "pc", "zip"]);
        let dialog = FileDialog::new()
            .add_file_filter(OPENABLE, Arc::new(is_known))
            .default_file_filter(OPENABLE)
            .default_size([680.0, 400.0])
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
        Self { dialog, running: Errand::Open }
    }
}

fn selected_def(app: &App) -> Option<&StructureDef> {
    Some(&app.desk.selected(app.session.world())?.structure()?.def)
}

impl Errands {
    fn save_as(&mut self, name: &str, folder: Option<&Path>) {
        if let Some(folder) = folder.and_then(|folder| folder.canonicalize().ok()) {
            *self = Self { running: self.running, ..Self::default() };
            self.dialog.config_mut().initial_directory = folder;
        }
        self.dialog.config_mut().default_file_name = name.to_owned();
        self.dialog.save_file();
    }

    pub fn show(&mut self, context: &egui::Context, app: &mut App) {
        if let Some(errand) = app.desk.errand.take() {
            self.running = errand;
            match errand {
                Errand::SaveRun if app.session.tuner.unsaved() > 0 => app
                    .session
                    .tell(Err("Save or discard the tuning first: the run would differ without it".to_owned())),
                Errand::Open | Errand::Spawn => self.dialog.pick_file(),
                Errand::CopySamples | Errand::OpenFolder => self.dialog.pick_directory(),
                Errand::SaveConfig => {
                    self.save_as("my-config.pc", selected_def(app).and_then(|def| def.fitting.0.folder.as_deref()))
                }
                Errand::SaveArrangement | Errand::SaveRun => self.save_as("my-scene.json", None),
            }
            // The key that opened it would start a search.
            context.input_mut(|input| input.events.clear());
        }
        self.dialog.update(context);
        if let Some(path) = self.dialog.take_picked() {
            finish(self.running, path, app);
        }
    }
}

pub(super) fn finish(errand: Errand, path: PathBuf, app: &mut App) {
    let session = &mut app.session;
    let scene = match errand {
        Errand::Open | Errand::OpenFolder => return app.open(Request::new(path)),
        Errand::SaveConfig => {
            let written =
                selected_def(app).map_or_else(|| Err("That has gone".to_owned()), |def| write_config(def, &path));
            return app.session.tell(written.map(|()| format!("Saved {}", path.display())));
        }
        Errand::Spawn => return (app.tools.current, app.tools.to_spawn) = (Tool::Spawn, Spawnable::File(path)),
        Errand::CopySamples => {
            app.desk.refusal = session.tuner.move_to_copies(&path).err();
            app.desk.wants_save = app.desk.refusal.is_none().then_some(false);
            return session.take_files();
        }
        Errand::SaveArrangement => Some(arranged_scene(session.world())),
        Errand::SaveRun => {
            let scene = session.tuner.scene.clone();
            session.stepper.query(move |timeline| replay_scene(timeline, &scene)).recv().ok().flatten()
        }
    };
    let written =
        scene.ok_or_else(|| "This run is too long to save".to_owned()).and_then(|scene| write_scene(scene, &path));
    session.tell(written.map(|()| format!("Saved {}", path.display())));
    if errand == Errand::SaveArrangement
        && session.tuner.unsaved() == 0
        && session.news.as_ref().is_some_and(|news| !news.1)
    {
        app.open(Request::new(path));
    }
}
