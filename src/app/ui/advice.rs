//! The Advice tab: what would be unstable in BeamNG and how to fix it, and what is loose or unbraced.

use super::theme::{DANGER, muted};
use crate::app::App;
use crate::defs::{BEAMNG_SUBSTEPS, Severity, TICK_RATE, TunableKey, format_number};
use crate::workbench::Selection;
use egui_macroquad::egui::{RichText, Ui};

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let world = app.session.world();
    let Some((id, def)) =
        app.workbench.selected(world).and_then(|object| Some((object.id, object.structure()?.def.clone())))
    else {
        ui.label(muted("This has no beams."));
        return;
    };
    let all = app.workbench.advice_for(&def, world);
    if all.iter().all(|advice| advice.diagnostic.severity == Severity::Note) {
        let rate = format_number((world.scene.settings.substeps(BEAMNG_SUBSTEPS) * TICK_RATE).into());
        ui.label(if def.soft_body.is_some() {
            "It takes as many substeps as it needs.".to_owned()
        } else {
            format!("It is stable at {rate} Hz.")
        });
    }
    for (index, advice) in all.iter().enumerate() {
        let text = advice.diagnostic.message.replace('`', "");
        let text = RichText::new(text[..1].to_uppercase() + &text[1..] + ".");
        ui.separator();
        ui.label(if advice.diagnostic.severity == Severity::Note { text } else { text.color(DANGER) });
        let buttons = |ui: &mut Ui| {
            if ui.button("Select").clicked() {
                app.select(Some(Selection::of(id, [], advice.nodes.iter().copied())));
            }
            for &(key, bound) in &advice.fixes {
                if ui.button(format!("{} {}", key.name(), format_number(bound.into()))).clicked() {
                    let needs_it = |&row: &usize| match key {
                        TunableKey::NodeWeight => advice.nodes.contains(&row) && def.value(key, row) < bound,
                        _ => {
                            def.beams[row].ends().iter().any(|end| advice.nodes.contains(end))
                                && def.value(key, row) > bound
                        }
                    };
                    let rows: Vec<(usize, f32)> = def.rows(key).filter(needs_it).map(|row| (row, bound)).collect();
                    app.session.tune(|tuner| tuner.tune_rows(&def, key, &rows));
                }
            }
        };
        ui.push_id(index, |ui| ui.horizontal_wrapped(buttons));
    }
}
