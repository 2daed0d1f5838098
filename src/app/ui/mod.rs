//! The egui panels. They float over the world, and act on it only through the session.

mod advice;
mod bars;
mod compare;
mod dashboard;
mod file_picker;
mod help;
mod hover;
mod loads;
mod notices;
mod number_field;
mod parts;
mod plot;
mod scrubber;
mod settings;
#[cfg(test)]
mod tests;
mod theme;
mod timings;
mod tune;
mod view;
mod workbench;

pub(super) use theme::install as install_theme;
pub(super) use timings::Timings;

use super::App;
use super::playback_command::PlaybackCommand;
use egui_macroquad::egui;
use glam::Vec2;

/// The width that the workbench panel covers at the right of the window, in points.
pub(super) const WORKBENCH_INSET: f32 = workbench::WIDTH + 32.0;

#[derive(Default)]
pub(super) struct Panels {
    top_bar: bars::TopBar,
    file_picker: file_picker::FilePicker,
}

impl Panels {
    /// `pointer` is the pointer's screen position, or `None` if a panel has it.
    pub fn show(&mut self, context: &egui::Context, app: &mut App, pointer: Option<Vec2>) {
        app.workbench.prune_selection(app.session.world());
        let plotted =
            app.workbench.selection.as_ref().and_then(|selection| Some((selection.object, *selection.beams.first()?)));
        if app.show_workbench && plotted != app.session.shown().plotted {
            app.session.stepper.send(PlaybackCommand::Plot(plotted));
        }
        self.top_bar.show(context, app);
        bars::show_tools(context, app);
        dashboard::show(context, app);
        timings::show(context, app);
        let shows_timeline = app.show_workbench || app.session.is_paused() || app.session.shown().ghost.is_some();
        if shows_timeline {
            scrubber::show(context, app);
        }
        if app.show_workbench {
            workbench::show(context, app);
        }
        notices::show(context, &mut app.session, if shows_timeline { 48.0 } else { 0.0 });
        if app.show_help {
            help::show(context, &mut app.show_help);
        }
        let is_pressed = context.input(|input| input.pointer.any_down());
        if !is_pressed && let Some(pointer) = pointer {
            hover::show(context, app, pointer);
        }
        app.session.apply_tuning(!is_pressed);
        if !is_pressed {
            app.workbench.drag_start = None;
            app.session.end_gesture();
        }
        workbench::save_if_asked(app);
        self.file_picker.show(context, app);
    }
}
