//! The egui panels. They float over the world, and act on it only through the session.

mod advice;
mod bars;
mod compare;
mod dashboard;
mod dial;
mod errands;
mod help;
mod hover;
mod loads;
mod notices;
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
use super::playback::Order;
use egui_macroquad::egui;
use glam::Vec2;

/// Points at the right of the window.
pub(super) const WORKBENCH_COVERS: f32 = workbench::WIDTH + 32.0;

#[derive(Default)]
pub(super) struct Panels {
    top_bar: bars::TopBar,
    errands: errands::Errands,
}

impl Panels {
    /// `pointer` is where the pointer is over the world, if it is.
    pub fn show(&mut self, context: &egui::Context, app: &mut App, pointer: Option<Vec2>) {
        app.desk.follow(app.session.world());
        let plotted =
            app.desk.selection.as_ref().and_then(|selection| Some((selection.object, *selection.beams.first()?)));
        if app.show_inspector && plotted != app.session.shown().plotted {
            app.session.stepper.order(Order::Plot(plotted));
        }
        self.top_bar.show(context, app);
        bars::show_tools(context, app);
        dashboard::show(context, app);
        timings::show(context, app);
        let shows_timeline = app.show_inspector || app.session.is_paused() || app.session.shown().ghost.is_some();
        if shows_timeline {
            scrubber::show(context, app);
        }
        if app.show_inspector {
            workbench::show(context, app);
        }
        notices::show(context, &mut app.session, if shows_timeline { 48.0 } else { 0.0 });
        if app.show_help {
            help::show(context, &mut app.show_help);
        }
        let is_pressed = context.input(|input| input.pointer.any_down());
        if let Some(pointer) = pointer.filter(|_| !is_pressed) {
            hover::show(context, app, pointer);
        }
        app.session.take_tuning(!is_pressed);
        if !is_pressed {
            app.desk.held = None;
            app.session.end_gesture();
        }
        workbench::save_if_asked(app);
        self.errands.show(context, app);
    }
}
