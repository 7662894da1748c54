//! One look for all panels.

use bevy::math::Vec3;
use bevy_egui::egui::{self, Color32, Context, CornerRadius, FontId, RichText, Stroke, TextStyle, Ui, vec2};

use crate::picture::palette;

pub const PADDING: f32 = 12.0;
const BODY_SIZE: f32 = 13.5;
pub const PANEL: Color32 = Color32::from_rgb(21, 26, 33);
pub const WELL: Color32 = Color32::from_rgb(36, 43, 53);
pub const LINE: Color32 = Color32::from_rgb(66, 76, 90);
pub const TEXT: Color32 = Color32::from_rgb(214, 220, 228);
pub const FAINT: Color32 = Color32::from_rgb(146, 157, 172);
pub const BRIGHT: Color32 = Color32::WHITE;
pub const ACCENT: Color32 = Color32::from_rgb(62, 116, 166);
pub const GROUND: Color32 = Color32::from_rgb(74, 104, 68);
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
    egui::Sides::new().height(15.0).shrink_left().truncate().show(
        ui,
        |ui| ui.label(left),
        |ui| ui.label(right),
    );
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(FAINT)
}

/// The name beside a value.
pub fn label(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

/// A sentence that says what the things under it are.
pub fn explain(ui: &mut Ui, words: &str) {
    ui.add_space(4.0);
    ui.add(egui::Label::new(label(words)).wrap());
}

/// A button with a word or a sign that may be too short to make it as wide as a finger.
pub fn short_button<'a>(ui: &Ui, label: &'a str) -> egui::Button<'a> {
    egui::Button::new(label).min_size(egui::Vec2::splat(ui.spacing().interact_size.y))
}

/// Rings a part of the world, and gives the painter that draws under the panels.
pub fn ring(ctx: &Context, at: egui::Pos2, radius: f32) -> egui::Painter {
    let painter = ctx.layer_painter(egui::LayerId::background());
    painter.circle_stroke(at, radius - 1.0, (4.0, Color32::from_black_alpha(90)));
    painter.circle_stroke(at, radius, (2.0, BRIGHT));
    painter
}

/// A row to click, with a faint note on its right.
pub fn link_row(ui: &mut Ui, words: &str, colour: Color32, note: &str) -> egui::Response {
    let button = egui::Button::new(RichText::new(words).color(colour)).right_text(faint(note)).truncate();
    let response = ui.add(button.frame_when_inactive(false).min_size(vec2(ui.available_width(), 0.0)));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, words));
    response
}

/// A font of this size at the usual size of text, and larger if the player has asked for that.
pub fn font(ui: &Ui, size: f32) -> FontId {
    FontId::proportional(size * ui.style().text_styles[&TextStyle::Body].size / BODY_SIZE)
}

/// A player's name for something, cut short if it is long.
pub fn clipped(name: &str, most_letters: usize) -> String {
    if name.chars().count() > most_letters { format!("{name:.0$}…", most_letters - 1) } else { name.into() }
}

/// A whole number with its thousands marked.
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// Sets the size of text, and makes every control large enough for a finger or small enough for a pointer.
pub fn resize(ctx: &Context, scale: f32, is_for_fingers: bool) {
    let target = if is_for_fingers { vec2(44.0, 44.0) } else { vec2(40.0, 15.0) };
    let style = ctx.global_style();
    if (style.text_styles[&TextStyle::Body].size, style.spacing.interact_size) == (BODY_SIZE * scale, target)
    {
        return;
    }
    ctx.global_style_mut(|style| {
        use TextStyle::*;
        for (text, size) in [(Heading, 19.0), (Body, BODY_SIZE), (Button, BODY_SIZE), (Small, 11.5)] {
            style.text_styles.insert(text, FontId::proportional(size * scale));
        }
        style.spacing.interact_size = target;
        style.spacing.button_padding.x = if is_for_fingers { 16.0 } else { 8.0 };
    });
}

pub fn is_applied(ctx: &Context) -> bool {
    ctx.global_style().visuals.window_fill == PANEL
}

pub fn apply(ctx: &Context) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.scroll = egui::style::ScrollStyle {
            bar_width: 5.0,
            bar_inner_margin: 5.0,
            foreground_color: true,
            ..egui::style::ScrollStyle::solid()
        };
        style.spacing.slider_width = 120.0;
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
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
}
