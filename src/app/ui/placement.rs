//! How an object of the level stands: its turn, its size and its starting speed.

use super::number_field::{NumberField, settled};
use crate::app::placing::{self, Change};
use crate::app::session::Session;
use crate::defs::{ObjectDef, Placement, round_significant};
use egui_macroquad::egui::Ui;

const KMH: f64 = 3.6;

fn buttons(ui: &mut Ui) -> Option<Change> {
    let all = [
        ("⟲", "Turn left by 15°", Change::Rotate(15.0)),
        ("⟳", "Turn right by 15°", Change::Rotate(-15.0)),
        ("Flip", "Swap left and right", Change::Flip),
        ("Duplicate", "Put another beside it", Change::Duplicate),
        ("Delete", "Take it out of the level", Change::Delete),
    ];
    all.into_iter()
        .filter(|(label, hint, _)| ui.button(*label).on_hover_text(*hint).clicked())
        .last()
        .map(|(.., change)| change)
}

/// Returns the name of the object to go on with.
pub(super) fn show(ui: &mut Ui, session: &mut Session, object: &ObjectDef) -> Option<String> {
    let old = object.placement;
    ui.spacing_mut().button_padding.x = 6.0;
    let mut change = ui.horizontal_wrapped(buttons).inner;
    let mut field = |name: &str, unit: &str, range: [f64; 2], value: f64, to_change: &dyn Fn(f64) -> Change| {
        let new = settled(ui, &NumberField { name, unit, range, is_unsaved: false }, round_significant(value));
        change = new.map(to_change).or(change);
    };
    let (turn, size) = (old.rotation.to_degrees(), object.bounds().size().max_element());
    field("Rotation", "°", [-180.0, 180.0], turn, &|degrees| Change::Rotate(degrees - turn));
    if size > 0.0 && object.structure().is_none_or(|def| !def.has_depth && def.part_tree.0.folder.is_none()) {
        field("Size", "m", [0.1, 40.0], size, &|new| Change::Resize(new.max(0.01) / size));
    }
    let moving = |velocity| Change::Place(Placement { velocity, ..old });
    field("Speed across", "km/h", [-200.0, 200.0], old.velocity.x * KMH, &|speed| {
        moving(old.velocity.with_x(speed / KMH))
    });
    field("Speed up", "km/h", [-200.0, 200.0], old.velocity.y * KMH, &|speed| moving(old.velocity.with_y(speed / KMH)));
    let is_picture = object.structure().is_some_and(|def| def.part_tree.0.parts.is_empty());
    if is_picture
        && ui.button("Convert to nodes and beams").on_hover_text("So that it can take wheels and beams").clicked()
    {
        change = Some(Change::Bake);
    }
    let Some(change) = change else { return Some(object.name.clone()) };
    session.end_gesture();
    placing::change(session, object, change)
}
