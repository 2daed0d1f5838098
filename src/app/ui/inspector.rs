//! The debug panel: beam colours with their legend, and sliders that tune while it runs.

use super::theme::{BELOW_TOP_BAR, EDGE, MUTED, card, muted};
use crate::app::App;
use crate::app::painter::egui_color;
use crate::defs::{Command, Positive, TICK_RATE, Threshold, TunableKey, Tuning, counted, readable};
use crate::draw::{BeamColouring, Layers, Legend};
use crate::sim::{Object, World};
use egui_macroquad::egui::{self, Align2, Ui};
use std::ops::RangeInclusive;

const WIDTH: f32 = 280.0;

const SLIDERS: [(TunableKey, &str, &str, RangeInclusive<f64>); 5] = [
    (TunableKey::BeamSpring, "beamSpring", "N/m", 1e2..=1e8),
    (TunableKey::BeamDamp, "beamDamp", "N·s/m", 1.0..=1e5),
    (TunableKey::BeamDeform, "beamDeform", "N", 1e2..=1e7),
    (TunableKey::BeamStrength, "beamStrength", "N", 1e2..=1e7),
    (TunableKey::NodeWeight, "nodeWeight", "kg", 0.1..=1e4),
];

pub(super) fn show(context: &egui::Context, app: &mut App) {
    card(context, "inspector", Align2::RIGHT_TOP, [-EDGE, BELOW_TOP_BAR], |ui| {
        let height = context.screen_rect().height() - BELOW_TOP_BAR - 50.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| {
                ui.heading("Show");
                for (layers, name) in Layers::ALL.into_iter().zip(["Skin", "Both", "Skeleton"]) {
                    ui.selectable_value(&mut app.look.layers, layers, name);
                }
            });
            egui::Grid::new("colourings").spacing([10.0, 0.0]).show(ui, |ui| {
                for pair in BeamColouring::ALL.chunks(2) {
                    pair.iter().for_each(|&mode| drop(ui.radio_value(&mut app.look.colouring, mode, mode.name())));
                    ui.end_row();
                }
            });
            legend(ui, app.look.colouring);
            ui.separator();
            tuning(ui, app);
        });
    });
}

fn legend(ui: &mut Ui, colouring: BeamColouring) {
    const STEPS: usize = 56;
    let (area, _) = ui.allocate_exact_size(egui::vec2(WIDTH, 36.0), egui::Sense::hover());
    let (painter, bar, font) = (ui.painter(), area.with_max_y(area.top() + 18.0), egui::FontId::proportional(12.5));
    let x_at = |step: usize, of: usize| egui::lerp(bar.x_range(), step as f32 / of as f32);
    match colouring.legend() {
        Legend::Scale { labels, ends } => {
            for step in 0..STEPS {
                let color = BeamColouring::diverging(step as f32 / (STEPS - 1) as f32 * 2.0 - 1.0);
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

fn tuning(ui: &mut Ui, app: &mut App) {
    const ALL: &str = "All structures";
    let world = &app.session.world;
    let structures = || world.objects.iter().filter(|object| object.structure().is_some());
    let selected = app.tools.selected.and_then(|id| world.object(id));
    ui.horizontal(|ui| {
        ui.heading("Tune");
        let picker = egui::ComboBox::from_id_salt("tuned").width(ui.available_width()).truncate();
        picker.selected_text(selected.map_or(ALL, |object| &object.name)).show_ui(ui, |ui| {
            ui.selectable_value(&mut app.tools.selected, None, ALL);
            structures()
                .for_each(|object| drop(ui.selectable_value(&mut app.tools.selected, Some(object.id), &object.name)));
        });
    });
    let targets: Vec<&Object> = selected.map_or_else(|| structures().collect(), |object| vec![object]);
    ui.label(muted(describe(world, &targets)).small());
    let mut commands = Vec::new();
    for (key, name, unit, range) in SLIDERS {
        let values =
            targets.iter().filter_map(|object| object.structure()).flat_map(|structure| structure.def.values(key));
        let Some(old) = typical(values.collect()) else { continue };
        let Some(new) = slider(ui, name, unit, range, old).filter(|&new| new != old) else { continue };
        // Zero and no limit cannot be scaled into anything else.
        let (value, scale) =
            if old.is_normal() { (None, Some(Positive(new / old))) } else { (Some(Threshold(new)), None) };
        commands.push(Command::Tune(Tuning { object: selected.map(|object| object.name.clone()), key, value, scale }));
    }
    ui.label(muted("Each slider shows the median, and scales every row in proportion. Reset or a save restores the file's values.").small());
    commands.into_iter().for_each(|command| app.session.apply(command));
}

fn describe(world: &World, targets: &[&Object]) -> String {
    let structures = || targets.iter().filter_map(|object| object.structure());
    let readings =
        || structures().flat_map(|structure| (0..structure.def.beams.len()).map(|beam| structure.reading(beam)));
    let substeps =
        world.scene.settings.substeps(structures().map(|structure| structure.substeps_needed).max().unwrap_or(0));
    format!(
        "{} kg, {} at {} Hz\n{} dented, {} broken",
        readable(targets.iter().map(|object| world.bulk_of(object).mass).sum()),
        counted(readings().count(), "beam"),
        readable(f64::from(substeps * TICK_RATE)),
        readings().filter(|beam| beam.deformed).count(),
        readings().filter(|beam| beam.broken).count(),
    )
}

/// The median of the values that can be scaled, or else any value.
fn typical(mut values: Vec<f32>) -> Option<f64> {
    let first = *values.first()?;
    values.retain(|value| value.is_normal());
    let middle = values.len() / 2;
    Some(if values.is_empty() { first } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }.into())
}

/// Returns the new value if the user moved it.
fn slider(ui: &mut Ui, name: &str, unit: &str, range: RangeInclusive<f64>, value: f64) -> Option<f64> {
    let mut shown = value.clamp(*range.start(), *range.end());
    ui.scope(|ui| {
        (ui.spacing_mut().slider_width, ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) =
            (WIDTH, 0.0, 18.0);
        let figure = if value.is_finite() { format!("{} {unit}", readable(value)) } else { "no limit".to_owned() };
        egui::Sides::new().show(ui, |ui| ui.label(name), |ui| ui.label(figure));
        ui.add(egui::Slider::new(&mut shown, range).logarithmic(true).show_value(false)).changed().then_some(shown)
    })
    .inner
}
