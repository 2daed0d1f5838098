//! The colours, fonts and frames that all panels share.

use egui_macroquad::egui::{self, Align2, Color32, CornerRadius, FontId, Stroke, TextStyle, Ui};

pub(super) const ACCENT: Color32 = Color32::from_rgb(0xFF, 0xD1, 0x66);
pub(super) const DANGER: Color32 = Color32::from_rgb(0xFF, 0x8A, 0x80);
pub(super) const MUTED: Color32 = Color32::from_rgb(0xA3, 0xAF, 0xC6);
const TEXT: Color32 = Color32::from_rgb(0xEE, 0xF3, 0xFA);
const PANEL: Color32 = Color32::from_rgb(0x14, 0x1A, 0x2B);

/// Points between a panel and the window's edge.
pub(super) const EDGE: f32 = 10.0;
/// Points from the top at which panels clear the top bar.
pub(super) const BELOW_TOP_BAR: f32 = 62.0;

pub(crate) fn install(context: &egui::Context) {
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        for (text_style, size) in
            [(TextStyle::Body, 14.5), (TextStyle::Button, 14.5), (TextStyle::Small, 12.0), (TextStyle::Heading, 19.0)]
        {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.spacing.button_padding = egui::vec2(9.0, 4.0);
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.interact_size.y = 25.0;
        // Beside the text, not over it.
        style.spacing.scroll.floating_allocated_width = 6.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill) = (PANEL, PANEL);
        visuals.window_stroke = Stroke::new(1.0, Color32::from_rgb(0x33, 0x3F, 0x5E));
        visuals.window_corner_radius = CornerRadius::same(9);
        visuals.selection =
            egui::style::Selection { bg_fill: Color32::from_rgb(0x6B, 0x55, 0x1C), stroke: Stroke::new(1.0, ACCENT) };
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke = visuals.window_stroke;
        for (widget, fill) in [
            (&mut widgets.inactive, 0x28),
            (&mut widgets.hovered, 0x38),
            (&mut widgets.active, 0x48),
            (&mut widgets.open, 0x38),
        ] {
            let fill = Color32::from_rgb(fill, fill + 0x0B, fill + 0x26);
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (fill, fill, CornerRadius::same(6));
            widget.fg_stroke.color = TEXT;
        }
    });
}

pub(super) fn frame(context: &egui::Context) -> egui::Frame {
    egui::Frame::window(&context.style()).inner_margin(egui::vec2(10.0, 7.0)).shadow(egui::Shadow::NONE)
}

/// A panel anchored to an edge or a corner of the window.
pub(super) fn card<R>(
    context: &egui::Context,
    name: &str,
    anchor: Align2,
    offset: [f32; 2],
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let area = egui::Area::new(egui::Id::new(name)).anchor(anchor, offset);
    area.show(context, |ui| frame(context).show(ui, contents).inner).inner
}

pub(super) fn muted(text: impl Into<String>) -> egui::RichText {
    egui::RichText::new(text).color(MUTED)
}
