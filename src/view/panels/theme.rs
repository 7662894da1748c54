//! One look for all panels.

use bevy::math::Vec3;
use bevy_egui::egui::{self, Color32, Context, CornerRadius, FontId, RichText, Stroke, TextStyle, Ui, vec2};

use crate::picture::palette;

pub const PADDING: f32 = 12.0;
pub const PANEL: Color32 = Color32::from_rgb(21, 26, 33);
pub const WELL: Color32 = Color32::from_rgb(36, 43, 53);
pub const LINE: Color32 = Color32::from_rgb(66, 76, 90);
pub const TEXT: Color32 = Color32::from_rgb(214, 220, 228);
pub const FAINT: Color32 = Color32::from_rgb(146, 157, 172);
pub const BRIGHT: Color32 = Color32::WHITE;
pub const ACCENT: Color32 = Color32::from_rgb(62, 116, 166);
pub const GOOD: Color32 = Color32::from_rgb(143, 209, 128);
pub const BAD: Color32 = Color32::from_rgb(255, 122, 107);

pub fn colour(srgb: Vec3) -> Color32 {
    let [r, g, b] = palette::to_bytes(srgb);
    Color32::from_rgb(r, g, b)
}

/// Warm above zero and cool below.
pub fn signed(value: f32) -> Color32 {
    colour(if value >= 0.0 { palette::WARM.lerp(palette::WHITE, 0.15) } else { palette::COOL })
}

pub fn card() -> egui::Frame {
    let shadow = egui::Shadow { offset: [0, 2], blur: 12, spread: 0, color: Color32::from_black_alpha(70) };
    egui::Frame::new()
        .fill(PANEL)
        .corner_radius(10)
        .stroke(Stroke::new(1.0, WELL))
        .inner_margin(PADDING - 1.0)
        .shadow(shadow)
}

/// A section's title, and a faint note on its right.
pub fn section(ui: &mut Ui, title: &str, note: &str) {
    ui.add_space(5.0);
    sides(ui, RichText::new(title).color(BRIGHT), faint(note));
}

/// One text on the left of a row, and one on its right.
pub fn sides(ui: &mut Ui, left: impl Into<egui::WidgetText>, right: impl Into<egui::WidgetText>) {
    egui::Sides::new().height(15.0).show(ui, |ui| ui.label(left), |ui| ui.label(right));
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(FAINT)
}

/// The name beside a value.
pub fn label(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

/// A card's title with a Close button, and more buttons beside that. It says whether Close was pressed.
pub fn title(ui: &mut Ui, title: String, more: impl FnOnce(&mut Ui)) -> bool {
    let buttons = |ui: &mut Ui| {
        let close = ui.button("Close").clicked();
        more(ui);
        close
    };
    egui::Sides::new()
        .height(22.0)
        .show(ui, |ui| ui.label(RichText::new(title).heading().color(BRIGHT)), buttons)
        .1
}

/// A whole number with its thousands marked.
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// Says whether the look is in place, which it is from the frame after the first call.
pub fn apply(ctx: &Context) -> bool {
    if ctx.global_style().visuals.window_fill == PANEL {
        return true;
    }
    // One font of egui's four, which saves the page half a megabyte.
    let mut fonts = egui::FontDefinitions::empty();
    fonts
        .font_data
        .insert("Ubuntu".into(), egui::FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT).into());
    fonts.families.values_mut().for_each(|family| family.push("Ubuntu".into()));
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.global_style_mut(|style| {
        for (text, size) in [
            (TextStyle::Heading, 19.0),
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 11.5),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 15.0;
        style.spacing.scroll = egui::style::ScrollStyle {
            bar_width: 5.0,
            bar_inner_margin: 5.0,
            foreground_color: true,
            ..egui::style::ScrollStyle::solid()
        };
        style.spacing.slider_width = 120.0;
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, BRIGHT);
        visuals.slider_trailing_fill = true;
        // Blinking would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        visuals.hyperlink_color = TEXT;
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut widgets.noninteractive, WELL),
            (&mut widgets.inactive, WELL),
            (&mut widgets.hovered, LINE),
            (&mut widgets.active, LINE),
        ] {
            (widget.weak_bg_fill, widget.bg_fill, widget.corner_radius) = (fill, fill, CornerRadius::same(5));
            widget.fg_stroke.color = TEXT;
        }
    });
    false
}
