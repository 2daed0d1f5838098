//! The file dialog, and what is done with the path that it gives.

use crate::app::App;
use crate::app::builder::BuildTool;
use crate::app::notice::Notice;
use crate::app::placing::Spawnable;
use crate::app::tools::Tool;
use crate::app::workbench_state::FileAction;
use crate::defs::StructureDef;
use crate::load::{Request, SideView, has_extension, is_picture};
use crate::workbench::{ExportError, arranged_scene, replay_scene, write_config, write_scene};
use egui_file_dialog::FileDialog;
use egui_macroquad::egui;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const OPENABLE: &str = "Whatever Crumple opens";
const PICTURES: &str = "Pictures";

pub(super) struct FilePicker {
    dialog: FileDialog,
    action: FileAction,
}

impl Default for FilePicker {
    fn default() -> Self {
        let is_known = |path: &Path| is_picture(path) || has_extension(path, &["json", "jbeam", "pc", "zip"]);
        let dialog = FileDialog::new()
            .add_file_filter(OPENABLE, Arc::new(is_known))
            .add_file_filter(PICTURES, Arc::new(is_picture))
            .default_file_filter(OPENABLE)
            .default_size([680.0, 400.0])
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
        Self { dialog, action: FileAction::Open }
    }
}

fn selected_def(app: &App) -> Option<&StructureDef> {
    let world = app.session.world();
    Some(&app.workbench.selected(world).or(world.objects.first())?.structure()?.def)
}

impl FilePicker {
    fn save_as(&mut self, name: &str, folder: Option<&Path>) {
        if let Some(folder) = folder.and_then(|folder| folder.canonicalize().ok()) {
            *self = Self { action: self.action, ..Self::default() };
            self.dialog.config_mut().initial_directory = folder;
        }
        self.dialog.config_mut().default_file_name = name.to_owned();
        self.dialog.save_file();
    }

    pub fn show(&mut self, context: &egui::Context, app: &mut App) {
        if let Some(file_action) = app.workbench.file_action.take() {
            self.action = file_action;
            let wants_picture = matches!(file_action, FileAction::ImportPicture | FileAction::Skin);
            self.dialog.config_mut().default_file_filter =
                Some(if wants_picture { PICTURES } else { OPENABLE }.to_owned());
            match file_action {
                FileAction::SaveRun if app.session.tuner.unsaved() > 0 => app
                    .session
                    .notify(Notice::error("Save or discard your changes first: the run would differ without them")),
                FileAction::Open | FileAction::Spawn | FileAction::ImportPicture | FileAction::Skin => {
                    self.dialog.pick_file()
                }
                FileAction::SaveLevel => self.save_as("my-level.json", None),
                FileAction::CopySamples | FileAction::OpenFolder => self.dialog.pick_directory(),
                FileAction::SaveConfig => {
                    self.save_as("my-config.pc", selected_def(app).and_then(|def| def.part_tree.0.folder.as_deref()))
                }
                FileAction::SaveArrangement | FileAction::SaveRun => self.save_as("my-scene.json", None),
            }
            // Otherwise the key that opened the dialog would be typed into its search field.
            context.input_mut(|input| input.events.clear());
        }
        self.dialog.update(context);
        if let Some(path) = self.dialog.take_picked() {
            finish(self.action, path, app);
        }
    }
}

fn export_notice(written: &Result<(), ExportError>, path: &Path) -> Notice {
    match written {
        Ok(()) => Notice::info(format!("Saved {}", path.display())),
        Err(error) => Notice::error(error),
    }
}

/// Puts a picture over the focused structure. With the Paint tool in hand, it goes over the painted group alone.
fn add_skin(app: &mut App, picture: &Path) {
    let (builder, session) = (&app.builder, &mut app.session);
    let (Some(name), Some(def)) = (&builder.focus, builder.focused_structure()) else {
        return session.notify(Notice::info("Select a structure first"));
    };
    let group = builder.settings.group.trim();
    let is_painted =
        builder.tool == BuildTool::Paint && def.nodes.iter().flat_map(|node| &node.groups).any(|own| own == group);
    match SideView::read(picture, false) {
        Ok(view) => {
            session.edit(|design| {
                design.edit_structure(name, |frame| frame.add_skin(&view, if is_painted { group } else { "" }))
            });
        }
        Err(problems) => session.tuner.diagnostics = problems,
    }
}

pub(super) fn finish(file_action: FileAction, path: PathBuf, app: &mut App) {
    let session = &mut app.session;
    let scene = match file_action {
        FileAction::Open | FileAction::OpenFolder => return app.open_or_import(&path),
        FileAction::ImportPicture => return app.ask_about_picture(&path, false),
        FileAction::Skin => return add_skin(app, &path),
        FileAction::SaveLevel => {
            let has_suffix = has_extension(&path, &["json"]);
            session.tuner.name_level(&if has_suffix { path } else { format!("{}.json", path.display()).into() });
            app.workbench.wants_save = Some(false);
            return session.sync_files();
        }
        FileAction::SaveConfig => {
            let written = selected_def(app).ok_or(ExportError::ObjectGone).and_then(|def| write_config(def, &path));
            if written.is_ok() {
                app.session.tuner.mark_part_swaps_saved();
            }
            return app.session.notify(export_notice(&written, &path));
        }
        FileAction::Spawn => {
            if !app.import_if_picture(&path) {
                (app.tools.current, app.builder.is_placing) = (Tool::Spawn, app.builder.is_on);
                app.tools.placing.choice = Spawnable::File(path);
            }
            return;
        }
        FileAction::CopySamples => {
            app.workbench.save_error = session.tuner.move_to_copies(&path).err();
            app.workbench.wants_save = if app.workbench.save_error.is_none() { Some(false) } else { None };
            return session.sync_files();
        }
        FileAction::SaveArrangement => Some(arranged_scene(session.world())),
        FileAction::SaveRun => {
            let scene = session.tuner.scene.clone();
            session.stepper.query(move |timeline| replay_scene(timeline, &scene)).recv().ok().flatten()
        }
    };
    let written = scene.ok_or(ExportError::RunTooLong).and_then(|scene| write_scene(scene, &path));
    session.notify(export_notice(&written, &path));
    if file_action == FileAction::SaveArrangement && session.tuner.unsaved() == 0 && written.is_ok() {
        app.open(Request::new(path));
    }
}
