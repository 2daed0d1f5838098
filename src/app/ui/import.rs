//! The dialog that asks what a picture is, and how large.

use super::number_field::NumberField;
use super::theme::{ACCENT, frame, muted};
use crate::app::App;
use crate::app::builder::BuildTool;
use crate::app::import::{Import, ImportKind};
use crate::bake::{Ellipse, VehicleOptions};
use crate::defs::Picture;
use egui_macroquad::egui::{self, Button, Color32, Sense, Stroke, TextureHandle, Ui};
use glam::Vec2;

/// Points.
const PREVIEW: Vec2 = Vec2::new(460.0, 240.0);

/// A copy that is at most twice as large as it is shown. It is kept while the picture is the same.
fn texture(ui: &Ui, picture: &Picture) -> TextureHandle {
    let id = egui::Id::new("imported picture");
    let known =
        ui.data(|data| data.get_temp::<(u64, TextureHandle)>(id)).filter(|(known, _)| *known == picture.fingerprint);
    known.map(|(_, texture)| texture).unwrap_or_else(|| {
        let step = (picture.size() / PREVIEW / 2.0).max_element().ceil().max(1.0) as usize;
        let rows = picture.pixels.chunks(picture.width as usize).step_by(step);
        let bytes: Vec<u8> = rows.flat_map(|row| row.iter().step_by(step).flatten()).copied().collect();
        let size = [picture.width, picture.height].map(|side| (side as usize).div_ceil(step));
        let options = if picture.is_pixel_art() { egui::TextureOptions::NEAREST } else { egui::TextureOptions::LINEAR };
        let texture = ui.ctx().load_texture("import", egui::ColorImage::from_rgba_unmultiplied(size, &bytes), options);
        ui.data_mut(|data| data.insert_temp(id, (picture.fingerprint, texture.clone())));
        texture
    })
}

/// The picture, with a ring on each wheel that can be dragged, and a handle on the ring that sizes it.
fn preview(ui: &mut Ui, import: &mut Import) {
    let picture = &import.view.picture;
    let scale = (PREVIEW / picture.size()).min_element();
    let (area, _) = ui.allocate_exact_size(egui::vec2(PREVIEW.x, picture.size().y * scale + 16.0), Sense::hover());
    let shown = egui::Rect::from_center_size(area.center(), (picture.size() * scale).to_array().into());
    ui.painter().rect_filled(area, 6.0, Color32::from_gray(120));
    egui::Image::new(&texture(ui, picture)).paint_at(ui, shown);
    for (index, wheel) in import.wheels.iter_mut().enumerate().filter(|_| import.kind == ImportKind::Vehicle) {
        let [center, radii] = [wheel.center, wheel.radii].map(|pixels| egui::Vec2::from((pixels * scale).to_array()));
        let (center, handle) = (shown.min + center, shown.min + center - egui::vec2(0.0, radii.y));
        let drag = |at, size, part: &str| {
            ui.interact(egui::Rect::from_center_size(at, size), ui.id().with((index, part)), Sense::drag()).drag_delta()
        };
        let (moved, grown) = (drag(center, 2.0 * radii, "wheel"), drag(handle, egui::Vec2::splat(16.0), "handle"));
        wheel.center = (wheel.center + Vec2::new(moved.x, moved.y) / scale).clamp(Vec2::ZERO, picture.size());
        wheel.radii *= (radii.y - grown.y).max(4.0) / radii.y;
        import.has_drawn_wheels |= moved + grown != egui::Vec2::ZERO;
        ui.painter().add(egui::Shape::ellipse_stroke(center, radii, Stroke::new(2.5, ACCENT)));
        ui.painter().circle_filled(handle, 5.0, ACCENT);
    }
}

/// Returns whether the picture is to be turned around.
fn vehicle_settings(ui: &mut Ui, import: &mut Import) -> bool {
    let field = |name, unit, range: std::ops::RangeInclusive<f64>, ui: &mut Ui, value: f64| {
        let new = NumberField { name, unit, range: [*range.start(), *range.end()], is_unsaved: false }.show(
            ui,
            value,
            |_| {},
        );
        new.map(|new| new.clamp(*range.start(), *range.end()))
    };
    import.length = field("Length", "m", VehicleOptions::LENGTHS, ui, import.length).unwrap_or(import.length);
    import.mass = field("Mass", "kg", VehicleOptions::MASSES, ui, import.vehicle_mass()).or(import.mass);
    ui.label(muted(if import.has_drawn_wheels {
        "Drag the rings onto the wheels. The nose must point right."
    } else {
        "No wheels were found, so it gets plain ones. Or drag the rings onto its own."
    }));
    ui.horizontal(|ui| {
        let wheels = &mut import.wheels;
        if ui.add_enabled(wheels.len() < 12, Button::new("Add a wheel")).clicked() {
            let (first, last) = (wheels[0], wheels[wheels.len() - 1]);
            wheels.push(Ellipse { center: first.center.midpoint(last.center), ..first });
        }
        if ui.add_enabled(wheels.len() > 2, Button::new("One fewer")).clicked() {
            wheels.pop();
        }
        ui.button("Turn around").clicked()
    })
    .inner
}

pub(super) fn show(context: &egui::Context, app: &mut App) {
    let Some(import) = &mut app.import else { return };
    let (mut turns, mut is_confirmed) = (false, false);
    let modal =
        egui::Modal::new(egui::Id::new("import")).frame(frame(context).inner_margin(16.0)).show(context, |ui| {
            ui.set_width(PREVIEW.x);
            ui.horizontal(|ui| {
                ui.heading("What is it?");
                ImportKind::ALL
                    .into_iter()
                    .for_each(|(kind, name)| drop(ui.selectable_value(&mut import.kind, kind, name)));
            });
            preview(ui, import);
            if import.kind == ImportKind::Vehicle {
                turns = vehicle_settings(ui, import);
            } else {
                let width = NumberField { name: "Width", unit: "m", range: [0.1, 20.0], is_unsaved: false }.show(
                    ui,
                    import.width,
                    |_| {},
                );
                import.width = width.map_or(import.width, |width| width.clamp(0.02, 200.0));
            }
            ui.separator();
            ui.horizontal(|ui| {
                let label = if import.kind == ImportKind::Vehicle { "Drive it" } else { "Add it" };
                is_confirmed = ui.button(egui::RichText::new(label).color(ACCENT)).clicked();
                ui.button("Cancel").clicked()
            })
            .inner
        });
    if turns {
        let (path, is_mirrored, length, mass) =
            (import.view.path.clone(), import.view.is_mirrored, import.length, import.mass);
        app.ask_about_picture(&path, !is_mirrored);
        if let Some(import) = &mut app.import {
            (import.kind, import.length, import.mass) = (ImportKind::Vehicle, length, mass);
        }
    } else if is_confirmed {
        import.wheels.sort_by(|a, b| a.center.x.total_cmp(&b.center.x));
        let world = if app.builder.is_on { app.builder.world.clone() } else { app.session.world().clone() };
        let Some(name) = import.add_to_level(&mut app.session, &mut app.tools.placing, &world, app.camera.center.x)
        else {
            return;
        };
        let is_vehicle = import.kind == ImportKind::Vehicle;
        app.import = None;
        app.builder.set_focus(Some(name));
        app.builder.choose_tool(BuildTool::Objects);
        if is_vehicle && app.builder.is_on {
            app.toggle_building();
        }
    } else if modal.inner || context.input(|input| input.key_pressed(egui::Key::Escape)) {
        app.import = None;
    }
}
