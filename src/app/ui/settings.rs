//! Controls for the settings of a soft body, a sprite, a box or the world.

use super::number_field::{NumberField, name_label};
use super::theme::muted;
use crate::app::App;
use crate::app::workbench_state::FileAction;
use crate::defs::{BreakMode, EditLocation, ObjectDef, Shape, TICK_RATE};
use crate::formats::soft::applies_to;
use crate::load::is_settings_of_picture;
use egui_macroquad::egui::{self, Ui};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
enum Control {
    /// A unit, and the slider's range.
    Number(&'static str, f64, f64),
    Whole(f64, f64),
    Flag,
    Choice(&'static [&'static str]),
}
use Control::{Choice, Flag, Number, Whole};

/// The choices of `preset` for a soft body, and for a brittle sprite.
const PRESETS: [(&str, Control); 2] = [
    ("soft", Choice(&["jelly", "rubber", "clay", "metal"])),
    ("brittle", Choice(&["glass", "pottery", "stone", "wood"])),
];

const SOFT: &[(&str, Control)] = &[
    ("joint_type", Choice(&["pin", "spring", "beam"])),
    ("softness", Number("", 0.0, 2_000.0)),
    ("wobble_damping", Number("1/s", 0.0, 20.0)),
    ("draw_regions", Flag),
    ("vertex_interval", Number("px", 3.0, 300.0)),
    ("pattern_type", Choice(&["hexagon", "rectangle"])),
    ("min_alpha", Number("", 0.0, 0.99)),
    ("pixels_per_meter", Number("", 5.0, 2_000.0)),
    ("total_mass", Number("kg", 0.1, 5_000.0)),
    ("yield_strain", Number("", 0.0, 0.3)),
    ("yield_limit", Number("", 0.0, 0.9)),
    ("break_mode", Choice(&["none", "distance", "force"])),
    ("break_distance_ratio", Number("", 1.05, 4.0)),
    ("break_force", Number("N", 0.0, 1e4)),
    ("interior_strength", Number("", 1.0, 10.0)),
    ("damping", Number("", 0.0, 2.0)),
    ("joint_reach", Whole(1.0, 4.0)),
    ("skin_smoothing", Number("", 0.0, 1.0)),
    ("min_area", Number("", 0.0, 0.9)),
    ("margin_pixels", Whole(-20.0, 20.0)),
    ("texture_epsilon", Number("px", 0.0, 3.0)),
    ("shape_type", Choice(&["circle", "rectangle"])),
    ("gravity_scale", Number("", -2.0, 3.0)),
    ("debug_draw", Whole(0.0, 3.0)),
];

const SPRITE: &[(&str, Control)] = &[
    ("shatter_speed", Number("m/s", 0.5, 50.0)),
    ("density", Number("kg/m²", 1.0, 2_000.0)),
    ("fixed", Flag),
    ("voronoi_seed_count", Whole(1.0, 300.0)),
    ("voronoi_seed_density_power", Number("", 1.0, 3.0)),
    ("inside.scatter_speed", Number("m/s", 0.0, 10.0)),
    ("draw_edge_line", Flag),
    ("edge_line_width", Number("px", 0.0, 3.0)),
    ("alpha_threshold", Number("", 0.0, 1.0)),
    ("pixels_per_meter", Number("", 5.0, 2_000.0)),
    ("seed", Whole(0.0, 3.0)),
];

const RIGID: &[(&str, Control)] =
    &[("mass", Number("kg", 0.1, 1e4)), ("friction", Number("", 0.0, 2.0)), ("fixed", Flag)];

const WORLD: &[(&str, Control)] = &[
    ("sleep", Flag),
    ("fragments.inside.enable_ttl", Flag),
    ("fragments.inside.ttl_seconds", Number("s", 0.5, 120.0)),
    ("fragments.inside.max_fragments", Whole(1.0, 2_000.0)),
    ("fragments.outside.enable_ttl", Flag),
    ("fragments.outside.ttl_seconds", Number("s", 0.5, 120.0)),
    ("fragments.outside.max_fragments", Whole(1.0, 2_000.0)),
];

/// A whole number is written without a point.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

/// Returns the new value if the user changed it.
fn control(ui: &mut Ui, name: &str, control: Control, value: &Value, is_unsaved: bool) -> Option<Value> {
    let field = |ui: &mut Ui, unit, range| {
        NumberField { name, unit, range, is_unsaved }.show(ui, value.as_f64().unwrap_or(f64::INFINITY), |_| {})
    };
    match control {
        Number(unit, low, high) => {
            field(ui, unit, [low, high]).map(|new| if new.is_finite() { number(new) } else { Value::Null })
        }
        Whole(low, high) => field(ui, "", [low, high]).filter(|new| new.is_finite()).map(|new| number(new.round())),
        Flag => {
            let mut flag = value.as_bool().unwrap_or_default();
            let (label, response) =
                egui::Sides::new().show(ui, |ui| name_label(ui, name, is_unsaved), |ui| ui.checkbox(&mut flag, ""));
            response.labelled_by(label.id).changed().then(|| json!(flag))
        }
        Choice(choices) => {
            let buttons = |ui: &mut Ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 6.0);
                let mut chosen = None;
                // Reversed, because this side is laid out from right to left.
                for &choice in choices.iter().rev() {
                    if ui.selectable_label(value == choice, choice).clicked() {
                        chosen = Some(choice);
                    }
                }
                chosen
            };
            egui::Sides::new().show(ui, |ui| name_label(ui, name, is_unsaved), buttons).1.map(|choice| json!(choice))
        }
    }
}

/// Shows a control for each key. `values` holds the current settings, defaults included.
fn controls<'a>(
    ui: &mut Ui,
    app: &mut App,
    edit_location: &EditLocation,
    values: &Value,
    keys: impl Iterator<Item = &'a (&'a str, Control)>,
) {
    for &(key, kind) in keys {
        let edit_location = edit_location.under(key);
        let draft = app.session.tuner.draft_at(&edit_location);
        let value = draft.unwrap_or_else(|| key.split('.').fold(values, |value, step| &value[step]));
        if let Some(new) = control(ui, key.trim_start_matches("fragments."), kind, value, draft.is_some()) {
            app.session.tune(|tuner| tuner.tune_setting(&edit_location, new));
        }
    }
}

/// Shows the presets of `PRESETS[own_kind]`. A picture opened without a scene gets both rows, since it can switch kind.
fn presets(ui: &mut Ui, app: &mut App, edit_location: &EditLocation, values: &Value, own_kind: usize) {
    let (edit_location, may_change) =
        (edit_location.under("preset"), is_settings_of_picture(&edit_location.span.source.path));
    for (_, &(name, choices)) in PRESETS.iter().enumerate().filter(|&(kind, _)| may_change || kind == own_kind) {
        let is_unsaved = app.session.tuner.draft_at(&edit_location).is_some();
        if let Some(new) = control(ui, if may_change { name } else { "preset" }, choices, &values["preset"], is_unsaved)
        {
            app.session.tune(|tuner| tuner.tune_setting(&edit_location, new));
        }
    }
}

pub(super) fn object(ui: &mut Ui, app: &mut App, def: &ObjectDef) {
    let Some(edit_location) = def.source_json.0.as_ref().and_then(|written| written.edit_location.clone()) else {
        ui.label(muted("No file holds this yet. Save the world as a scene to tune it."));
        return;
    };
    match &def.shape {
        Shape::Rigid(rigid) => {
            let values = json!({ "mass": rigid.mass, "friction": crate::defs::to_f64_decimal(rigid.friction), "fixed": rigid.fixed });
            controls(ui, app, &edit_location, &values, RIGID.iter());
        }
        Shape::Sprite(sprite) => {
            let mut values = json!(sprite.cutter_in(&app.session.tuner.scene.cutter).resolved());
            if let Value::Object(settings) = json!(sprite.settings) {
                for (key, value) in settings {
                    values[key] = value;
                }
            }
            presets(ui, app, &edit_location, &values, 1);
            controls(ui, app, &edit_location, &values, SPRITE.iter());
        }
        Shape::Structure(structure) => {
            let Some(soft_body) = &structure.soft_body else { return };
            let (settings, mut values) = (&soft_body.settings, json!(soft_body.settings));
            values["vertex_interval"] = json!(soft_body.interval * settings.pixels_per_meter.0);
            values["total_mass"] = json!(structure.mass_of_first_nodes(structure.nodes.len()));
            let applies = |&&(key, _): &&(&str, Control)| match key {
                "break_distance_ratio" => settings.break_mode == BreakMode::Distance,
                "break_force" => settings.break_mode == BreakMode::Force,
                _ => applies_to(key, settings.joint_type),
            };
            presets(ui, app, &edit_location, &values, 0);
            controls(ui, app, &edit_location, &values, SOFT.iter().filter(applies));
        }
    }
}

pub(super) fn world(ui: &mut Ui, app: &mut App) {
    if ui.button("Save as a scene…").on_hover_text("Every object, whole, where it stands now").clicked() {
        app.workbench.file_action = Some(FileAction::SaveArrangement);
    }
    let scene = app.session.tuner.scene.clone();
    let Some(edit_location) = scene.source_json.as_ref().and_then(|written| written.edit_location.as_ref()) else {
        ui.label(muted("A file by itself has no world settings. Save it as a scene to get them."));
        return;
    };
    let (gravity, rate) =
        (scene.settings.gravity, scene.settings.fixed_substeps.map(|substeps| (substeps * TICK_RATE).to_string()));
    let draft = app.session.tuner.draft_at(&edit_location.under("gravity"));
    let down = -draft.and_then(|draft| draft[1].as_f64()).unwrap_or(gravity.y);
    let field = NumberField { name: "gravity", unit: "m/s²", range: [-5.0, 30.0], is_unsaved: draft.is_some() };
    if let Some(new) = field.show(ui, down + 0.0, |_| {}).filter(|new| new.is_finite()) {
        app.session.tune(|tuner| {
            tuner.tune_setting(&edit_location.under("gravity"), json!([number(gravity.x), number(-new)]))
        });
    }
    let is_unsaved = app.session.tuner.draft_at(&edit_location.under("beam_rate")).is_some();
    if let Some(new) =
        control(ui, "beam_rate", Choice(&["auto", "2000"]), &json!(rate.as_deref().unwrap_or("auto")), is_unsaved)
    {
        app.session.tune(|tuner| {
            tuner.tune_setting(&edit_location.under("beam_rate"), if new == "auto" { new } else { json!(2000) })
        });
    }
    controls(
        ui,
        app,
        edit_location,
        &json!({ "sleep": scene.settings.sleep, "fragments": scene.fragments }),
        WORLD.iter(),
    );
}
