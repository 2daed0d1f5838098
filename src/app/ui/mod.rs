//! The egui panels. They float over the world, and act on it only through the session.

mod advice;
mod bars;
mod build_bar;
mod build_panel;
mod compare;
mod dashboard;
mod file_picker;
mod fittings;
mod help;
mod hover;
mod import;
mod loads;
mod notices;
mod number_field;
mod parts;
mod placement;
mod plot;
mod saving;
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
use super::tools::Tool;
use egui_macroquad::egui;
use glam::Vec2;

pub(super) const BUILD_PANEL_INSET: f32 = build_panel::WIDTH + 32.0;

/// The width that a panel covers at the right of the window, in points.
pub(super) fn right_inset(app: &App) -> f32 {
    match (app.builder.is_on, app.show_workbench) {
        (true, _) => BUILD_PANEL_INSET,
        (false, true) => workbench::WIDTH + 32.0,
        (false, false) => 0.0,
    }
}

#[derive(Default)]
pub(super) struct Panels {
    top_bar: bars::TopBar,
    file_picker: file_picker::FilePicker,
}

impl Panels {
    /// `pointer` is the pointer's screen position, or `None` if a panel has it.
    pub fn show(&mut self, context: &egui::Context, app: &mut App, pointer: Option<Vec2>) {
        let is_pressed = context.input(|input| input.pointer.any_down());
        self.top_bar.show(context, app);
        if app.builder.is_on {
            app.builder.update(&app.session, &mut app.camera);
            build_bar::show(context, app, -BUILD_PANEL_INSET / 2.0);
            build_panel::show(context, app);
            notices::show(context, &mut app.session, 0.0);
        } else {
            show_play(context, app, pointer.filter(|_| !is_pressed));
        }
        if app.show_help {
            help::show(context, &mut app.show_help, app.builder.is_on);
        }
        import::show(context, app);
        app.session.apply_tuning(!is_pressed);
        if !is_pressed {
            app.workbench.drag_start = None;
            app.session.end_gesture();
        }
        saving::show(context, app);
        self.file_picker.show(context, app);
        if app.builder.is_on {
            app.builder.update(&app.session, &mut app.camera);
        }
        let is_placing = if app.builder.is_on { app.builder.is_placing } else { app.tools.current == Tool::Spawn };
        if is_placing {
            app.tools.placing.prepare(&mut app.session);
        }
    }
}

/// `hovering` is the pointer's screen position while it is over the world with no button down.
fn show_play(context: &egui::Context, app: &mut App, hovering: Option<Vec2>) {
    app.workbench.prune_selection(app.session.world());
    let plotted =
        app.workbench.selection.as_ref().and_then(|selection| Some((selection.object, *selection.beams.first()?)));
    if app.show_workbench && plotted != app.session.shown().plotted {
        app.session.stepper.send(PlaybackCommand::Plot(plotted));
    }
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
    if let Some(pointer) = hovering {
        hover::show(context, app, pointer);
    }
}
