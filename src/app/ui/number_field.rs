//! A widget for one number: a label and a text field, with a slider under them.

use super::theme::{ACCENT, muted};
use crate::defs::{format_number, round_significant};
use egui_macroquad::egui::{self, RichText, Ui};

pub(super) struct NumberField<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    /// The slider's range. A typed value may lie outside it.
    pub range: [f64; 2],
    pub is_unsaved: bool,
}

/// Parses a number. It accepts thousands separators, a decimal comma, and the suffixes `k` and `M`.
fn parse(text: &str) -> Option<f64> {
    let text = text.trim().replace([' ', '_'], "");
    if ["nolimit", "none", "inf", "flt_max", "fltmax"].contains(&text.to_lowercase().as_str()) {
        return Some(f64::INFINITY);
    }
    let (digits, scale) = [("k", 1e3), ("M", 1e6)]
        .into_iter()
        .find_map(|(suffix, scale)| Some((text.strip_suffix(suffix)?, scale)))
        .unwrap_or((&text, 1.0));
    let is_grouped =
        !digits.starts_with("0,") && digits.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    digits
        .replace(',', if is_grouped { "" } else { "." })
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map(|number| number * scale)
}

pub(super) fn name_label(ui: &mut Ui, name: &str, is_unsaved: bool) -> egui::Response {
    ui.label(if is_unsaved { RichText::new(format!("{name} •")).color(ACCENT) } else { RichText::new(name) })
}

impl NumberField<'_> {
    /// Returns the new value if the user changed it. `beside` adds widgets after the label.
    pub fn show(&self, ui: &mut Ui, value: f64, beside: impl FnOnce(&mut Ui)) -> Option<f64> {
        let rows = |ui: &mut Ui| {
            (ui.spacing_mut().slider_width, ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) =
                (ui.available_width(), 0.0, 18.0);
            let name = |ui: &mut Ui| {
                let label = name_label(ui, self.name, self.is_unsaved);
                beside(ui);
                label
            };
            let (label, (field, typed)) = egui::Sides::new().show(ui, name, |ui| self.field(ui, value));
            field.labelled_by(label.id);
            let [low, high] = self.range;
            let mut shown = value.clamp(low, high);
            let slider = egui::Slider::new(&mut shown, low..=high)
                .logarithmic(low >= 0.0 && high > 30.0 * low.max(0.1))
                .smallest_positive(high / 1e4);
            let is_dragged = ui.add(slider.show_value(false)).changed();
            if is_dragged && typed.is_none() { Some(round_significant(shown)) } else { typed }
        };
        ui.push_id(self.name, rows).inner.filter(|&new| new != value)
    }

    /// The text field. Its value is committed when it loses focus.
    fn field(&self, ui: &mut Ui, value: f64) -> (egui::Response, Option<f64>) {
        let unit = ui.label(muted(self.unit).small());
        // The fields line up, whatever their units.
        ui.add_space((34.0 - unit.rect.width()).max(0.0));
        let (id, shown) =
            (ui.id().with("typed"), if value.is_finite() { format_number(value) } else { "no limit".to_owned() });
        let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| shown.clone());
        let mut output =
            egui::TextEdit::singleline(&mut text).desired_width(72.0).horizontal_align(egui::Align::RIGHT).show(ui);
        if output.response.gained_focus() {
            let all = egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                egui::text::CCursor::new(text.chars().count()),
            );
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), output.response.id);
        }
        let is_done =
            output.response.lost_focus() && text != shown && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        let typed = if is_done { parse(&text) } else { None };
        // Read outside `data_mut`: both lock the egui context, so nesting them would deadlock.
        let has_focus = output.response.has_focus();
        ui.data_mut(|data| if has_focus { data.insert_temp(id, text) } else { data.remove::<String>(id) });
        (output.response, typed)
    }
}

/// Shows a field whose value is costly to change, and returns the new one only once the slider is let go.
pub(super) fn settled(ui: &mut Ui, field: &NumberField, value: f64) -> Option<f64> {
    let id = ui.id().with((field.name, "held"));
    let held: Option<f64> = ui.data_mut(|data| data.remove_temp(id));
    let new = field.show(ui, held.unwrap_or(value), |_| {}).or(held)?;
    if ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| data.insert_temp(id, new));
        return None;
    }
    Some(new).filter(|new| *new != value && new.is_finite())
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_read_as_people_type_them() {
        let typed = ["4,300,000", "2.5e4", "30k", "1,5M", "0,125", "no limit", "abc", "NaN"].map(super::parse);
        assert_eq!(
            typed,
            [Some(4.3e6), Some(2.5e4), Some(3e4), Some(1.5e6), Some(0.125), Some(f64::INFINITY), None, None]
        );
    }
}
