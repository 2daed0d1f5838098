//! The View tab: what is drawn, and the legend of the beams' colours.

use super::theme::MUTED;
use crate::app::App;
use crate::app::painter::egui_color;
use crate::draw::{BeamColouring, Layers, Legend};
use egui_macroquad::egui::{self, Align2, Ui};

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    ui.horizontal(|ui| {
        for (layers, name) in Layers::ALL.into_iter().zip(["Skin", "Both", "Skeleton"]) {
            ui.selectable_value(&mut app.draw_options.layers, layers, name);
        }
    });
    egui::Grid::new("colourings").spacing([10.0, 0.0]).show(ui, |ui| {
        for pair in BeamColouring::ALL.chunks(2) {
            for &mode in pair {
                if ui.radio_value(&mut app.draw_options.colouring, mode, mode.name()).clicked() {
                    app.show_beams();
                }
            }
            ui.end_row();
        }
    });
    legend(ui, app.draw_options.colouring);
    ui.separator();
    ui.checkbox(&mut app.workbench.shows_names, "Node names");
    ui.checkbox(&mut app.workbench.shows_weights, "Node weights");
    ui.checkbox(&mut app.workbench.shows_center, "Centre of mass");
}

fn legend(ui: &mut Ui, colouring: BeamColouring) {
    const STEPS: usize = 56;
    let (area, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 36.0), egui::Sense::hover());
    let (painter, bar, font) = (ui.painter(), area.with_max_y(area.top() + 18.0), egui::FontId::proportional(12.5));
    let x_at = |step: usize, of: usize| egui::lerp(bar.x_range(), step as f32 / of as f32);
    match colouring.legend() {
        Legend::Scale { labels, ends } => {
            for step in 0..STEPS {
                let color = colouring.along_scale(step as f32 / (STEPS - 1) as f32);
                painter.rect_filled(
                    bar.with_min_x(x_at(step, STEPS) - 0.5).with_max_x(x_at(step + 1, STEPS)),
                    0.0,
                    egui_color(color),
                );
            }
            for (end, anchor) in ends.into_iter().zip([Align2::LEFT_CENTER, Align2::RIGHT_CENTER]) {
                painter.text(anchor.pos_in_rect(&bar.shrink(5.0)), anchor, end, font.clone(), egui::Color32::BLACK);
            }
            let anchors =
                [Align2::LEFT_TOP, Align2::CENTER_TOP, Align2::CENTER_TOP, Align2::CENTER_TOP, Align2::RIGHT_TOP];
            for (step, (label, anchor)) in labels.into_iter().zip(anchors).enumerate() {
                painter.text(egui::pos2(x_at(step, 4), bar.bottom() + 3.0), anchor, label, font.clone(), MUTED);
            }
        }
        Legend::Swatches(swatches) => {
            for (step, (color, label)) in swatches.iter().enumerate() {
                let swatch =
                    bar.with_min_x(x_at(step, swatches.len())).with_max_x(x_at(step + 1, swatches.len()) - 4.0);
                painter.rect_filled(swatch, 3.0, egui_color(*color));
                painter.text(
                    swatch.center_bottom() + egui::vec2(0.0, 3.0),
                    Align2::CENTER_TOP,
                    label,
                    font.clone(),
                    MUTED,
                );
            }
        }
    }
}
