//! The timeline: the recorded past, with marks where things yielded and broke.

use super::theme::{ACCENT, DANGER, EDGE, MUTED, card, muted};
use crate::app::App;
use crate::app::playback_command::PlaybackCommand;
use crate::defs::TICK;
use egui_macroquad::egui::{self, Align2, Color32, Stroke};

pub(super) fn show(context: &egui::Context, app: &mut App) {
    let beside = super::right_inset(app);
    let width = (context.screen_rect().width() - beside - 2.0 * EDGE - 110.0).max(120.0);
    card(context, "timeline", Align2::LEFT_TOP, [EDGE, super::theme::BELOW_TOP_BAR], |ui| {
        ui.horizontal(|ui| {
            let timeline = app.session.shown();
            let ghost_end = timeline.ghost.as_ref().map_or(0, |ghost| ghost.end);
            let (start, last) = (timeline.start, timeline.end.max(ghost_end));
            let (area, response) = ui.allocate_exact_size(egui::vec2(width, 22.0), egui::Sense::click_and_drag());
            response.widget_info(|| egui::WidgetInfo::slider(true, timeline.world.seconds(), "Timeline"));
            let (track, span) = (area.shrink2(egui::vec2(6.0, 8.0)), last.saturating_sub(start).max(1) as f32);
            let x_of = |tick: u64| egui::lerp(track.x_range(), tick.saturating_sub(start) as f32 / span);
            let painter = ui.painter();
            painter.rect_filled(track, 3.0, MUTED.gamma_multiply(0.2));
            painter.rect_filled(track.with_max_x(x_of(timeline.world.tick)), 3.0, MUTED.gamma_multiply(0.6));
            for (kind, rows, color) in
                [(false, area.top()..=track.top(), ACCENT), (true, track.bottom()..=area.bottom(), DANGER)]
            {
                let mut columns: Vec<f32> = timeline
                    .marks
                    .iter()
                    .filter(|&&(tick, broke)| broke == kind && tick >= start)
                    .map(|&(tick, _)| x_of(tick).round())
                    .collect();
                columns.dedup();
                for x in columns {
                    painter.vline(x, rows.clone(), Stroke::new(1.5, color));
                }
            }
            painter.circle_filled(egui::pos2(x_of(timeline.world.tick), track.center().y), 6.5, Color32::WHITE);
            ui.add_sized([78.0, 22.0], egui::Label::new(muted(format!("of {:.2} s", last as f64 * TICK))));
            if let Some(pointer) = response.interact_pointer_pos() {
                let share = ((pointer.x - track.left()) / track.width()).clamp(0.0, 1.0);
                app.seek(PlaybackCommand::Seek(start + (share * span).round() as u64));
            }
            response.on_hover_text("Drag, or hold Backspace, to rewind. Marks above are yields, and below are breaks");
        });
    });
}
