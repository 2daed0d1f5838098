//! The profiler overlay: time per frame in each phase.

use super::theme::{ACCENT, EDGE, card, muted};
use crate::app::App;
use crate::app::playback::Progress;
use crate::defs::{TICK, format_count};
use crate::sim::{Activity, Phase};
use egui_macroquad::egui::{self, Align2};
use std::time::Duration;

/// s over which the figures are averaged.
const PERIOD: f32 = 0.5;

#[derive(Default)]
pub(in crate::app) struct Timings {
    pub is_shown: bool,
    /// Spent on the draw list and on painting it, in this period.
    pub drawing: Duration,
    /// The s, frames and ticks counted so far in this period.
    elapsed: f32,
    frames: u32,
    ticks: u32,
    /// Spent on each phase of those ticks, on the stepping thread.
    stepping: [Duration; Phase::ALL.len()],
    /// Results of the last period: ms per frame for each phase, frames per second, and simulated time over real time.
    rows: Vec<(&'static str, f32)>,
    rate: f32,
    share: f32,
}

impl Timings {
    pub fn count(&mut self, progress: &Progress) {
        self.ticks += progress.ticks;
        self.stepping.iter_mut().zip(progress.spent).for_each(|(sum, spent)| *sum += spent);
    }
}

pub(super) fn show(context: &egui::Context, app: &mut App) {
    let timings = &mut app.timings;
    (timings.elapsed, timings.frames) =
        (timings.elapsed + context.input(|input| input.unstable_dt), timings.frames + 1);
    if timings.elapsed >= PERIOD {
        let spent = Phase::ALL.map(Phase::name).into_iter().zip(timings.stepping);
        let rows = spent
            .chain([("Drawing", timings.drawing)])
            .map(|(name, time)| (name, time.as_secs_f32() * 1e3 / timings.frames as f32));
        let (rate, share) =
            (timings.frames as f32 / timings.elapsed, timings.ticks as f32 * TICK as f32 / timings.elapsed);
        *timings = Timings { is_shown: timings.is_shown, rows: rows.collect(), rate, share, ..Timings::default() };
    }
    if !timings.is_shown {
        return;
    }
    let structures = app.session.world().objects.iter().filter_map(|object| object.structure());
    let awake: usize =
        structures.filter(|each| each.activity == Activity::Awake).map(|each| each.def.beams.len()).sum();
    card(context, "timings", Align2::LEFT_CENTER, [EDGE, 0.0], |ui| {
        ui.label(
            egui::RichText::new(format!("{:.0}% of real time, {:.0} frames/s", timings.share * 100.0, timings.rate))
                .color(ACCENT),
        );
        egui::Grid::new("phases").spacing([14.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
            for (name, milliseconds) in &timings.rows {
                ui.label(muted(*name));
                ui.label(format!("{milliseconds:.2} ms a frame"));
                ui.end_row();
            }
        });
        ui.label(muted(format!("{} awake", format_count(awake, "beam"))).small());
    });
}
