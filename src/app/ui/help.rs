//! The help overlay.

use super::theme::{ACCENT, card, muted};
use egui_macroquad::egui::{self, Align2, RichText};

type Topic = (&'static str, &'static [(&'static str, &'static str)]);

const TOPICS: &[Topic] = &[
    (
        "Drive",
        &[
            ("A D", "Drive, brake, reverse"),
            ("W S", "Tilt in the air"),
            ("Shift", "Boost"),
            ("Q E  Z X", "Work the hydros"),
            ("U", "Stand upright"),
            ("M", "Mend"),
            ("V", "Next vehicle"),
        ],
    ),
    (
        "Tools",
        &[
            ("1", "Drag and throw"),
            ("2", "Cut along a stroke"),
            ("3", "Break one beam"),
            ("4", "Pin or free"),
            ("5", "Spawn"),
            ("6", "Delete"),
            ("7", "Shatter"),
            ("8", "Blast"),
            ("9", "Select"),
        ],
    ),
    (
        "Time",
        &[
            ("Space", "Pause or play"),
            (",  .", "One tick back, on"),
            ("Backspace", "Hold to rewind"),
            ("T", "Rerun and compare"),
            ("−  +", "Slower, faster"),
            ("R", "Reset the scene"),
            ("O", "Open a file"),
            ("P  G", "Save a picture, a clip"),
        ],
    ),
    (
        "View",
        &[
            ("Right drag", "Pan"),
            ("Wheel", "Zoom at the pointer"),
            ("F", "Fit everything"),
            ("I", "Workbench"),
            ("B", "Next beam colours"),
            ("K", "Skin or skeleton"),
            ("C", "Follow the vehicle"),
            ("F3", "Time per phase"),
        ],
    ),
];

pub(super) fn show(context: &egui::Context, open: &mut bool) {
    card(context, "help", Align2::CENTER_CENTER, [0.0, -20.0], |ui| {
        egui::Frame::NONE.inner_margin(14.0).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 34.0;
                for (title, keys) in TOPICS {
                    ui.vertical(|ui| {
                        ui.heading(*title);
                        egui::Grid::new(title).spacing([12.0, 0.0]).min_col_width(10.0).show(ui, |ui| {
                            for (key, action) in *keys {
                                ui.label(RichText::new(*key).color(ACCENT));
                                ui.label(*action);
                                ui.end_row();
                            }
                        });
                    });
                }
            });
            ui.add_space(12.0);
            ui.horizontal(|ui| {
                *open &= !ui.button("Close").clicked();
                ui.label(muted(
                    "Point at a beam or a node for its values. Save any file of the scene, and it reloads.",
                ));
            });
        });
    });
}
