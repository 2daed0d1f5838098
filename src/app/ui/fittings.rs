//! Sliders for a structure's wheels, springs, hydros, thrusters, engine and skins.

use super::number_field::{NumberField, settled};
use crate::app::driver::{LEVER_CHANNELS, THRUSTER_CHANNELS};
use crate::app::session::Session;
use crate::defs::{ObjectDef, StructureDef};
use crate::workbench::editing::{Fitting, fittings_of};
use egui_macroquad::egui::{self, Ui};
use serde_json::json;
use std::sync::Arc;

/// Cached until the definition changes, since listing them parses its files.
fn fittings(ui: &Ui, def: &Arc<StructureDef>) -> Arc<Vec<Fitting>> {
    let id = egui::Id::new("fittings");
    let known = ui.data(|data| data.get_temp::<(Arc<StructureDef>, Arc<Vec<Fitting>>)>(id));
    let (_, fittings) =
        known.filter(|(known, _)| Arc::ptr_eq(known, def)).unwrap_or_else(|| (def.clone(), Arc::new(fittings_of(def))));
    ui.data_mut(|data| data.insert_temp(id, (def.clone(), fittings.clone())));
    fittings
}

/// Offers the keys that an input channel can be on, and returns the channel that was clicked.
pub(super) fn key_choice(ui: &mut Ui, channels: &[(&'static str, &str)], present: &str) -> Option<&'static str> {
    ui.label("Key");
    let clicked: Vec<_> =
        channels.iter().filter(|(channel, key)| ui.selectable_label(*channel == present, *key).clicked()).collect();
    clicked.first().map(|(channel, _)| *channel)
}

/// `object` is one of the level's. With `nodes`, it shows only what is on them.
pub(super) fn show(ui: &mut Ui, session: &mut Session, object: &ObjectDef, nodes: &[usize]) {
    let Some(def) = object.structure() else { return };
    let all = fittings(ui, def);
    let is_shown = |fitting: &Fitting| nodes.is_empty() || fitting.nodes.iter().any(|node| nodes.contains(node));
    for (index, fitting) in all.iter().enumerate().filter(|(_, fitting)| is_shown(fitting)) {
        let (mut change, mut is_removed) = (None, false);
        let header = egui::CollapsingHeader::new(&fitting.title).id_salt((&object.name, index, nodes.is_empty()));
        header.default_open(!nodes.is_empty()).show(ui, |ui| {
            for setting in &fitting.settings {
                let range = [*setting.range.start(), *setting.range.end()];
                let field = NumberField { name: setting.label, unit: setting.unit, range, is_unsaved: false };
                change = settled(ui, &field, setting.value).map(|value| (setting.key, json!(value))).or(change.take());
            }
            ui.horizontal_wrapped(|ui| {
                if let Some((key, channel)) = &fitting.channel {
                    let channels = if fitting.section == "hydros" { &LEVER_CHANNELS[..] } else { &THRUSTER_CHANNELS };
                    change = key_choice(ui, channels, channel).map(|channel| (*key, json!(channel))).or(change.take());
                }
                if let Some(mut is_driven) = fitting.is_driven
                    && ui.checkbox(&mut is_driven, "Driven").changed()
                {
                    change = Some(("propulsed", json!(is_driven)));
                }
                is_removed = ui.button("Remove").clicked();
            });
        });
        if is_removed || change.is_some() {
            session.edit(|design| {
                design.edit_structure(&object.name, |frame| match change {
                    Some((key, value)) => frame.set_fitting(index, key, &value),
                    None => frame.remove_fitting(index),
                })
            });
            return;
        }
    }
}
