//! The panels. Each is a plain function of a `Ui` and data, so tests can find things in them by label.

mod autosaves;
mod bar;
mod body_card;
mod branches;
mod card;
mod cell_card;
mod charts;
mod collection;
mod diagram;
mod family;
mod fields;
mod fonts;
mod forces;
mod guide;
mod help;
mod icons;
mod inspect;
mod layout;
mod legend;
mod lessons;
mod luck;
mod meters;
mod notices;
mod patches;
mod pen;
mod readings;
mod rule_draft;
mod rule_editor;
mod rule_pictures;
mod rule_words;
mod settings;
mod shape;
mod sketch;
mod state;
mod story;
mod tab;
mod theme;
mod timeline;
mod view_tab;
mod walker_card;
mod welcome;
mod what_if;
mod why;
mod workshop;
mod world_card;
mod worlds;

use bevy::math::Vec2;
use bevy_egui::egui::{self, Context, Pos2, Rect, Ui};

pub(super) use cell_card::cell_card;
pub use diagram::{Diagram, Neuron, Wire};
pub(super) use fields::was_typing;
pub(super) use state::SharedLink;
pub use state::{PanelState, TextSize};
pub use tab::Tab;
pub use workshop::Workshop;

use super::{Errand, Stage};
use crate::runner::Wanted;

/// Sets up the fonts and the theme. It says whether they are ready, which is from the frame after the first call.
pub(super) fn prepare(ctx: &Context, stage: &mut Stage) -> bool {
    let is_ready = theme::is_applied(ctx);
    if !is_ready {
        fonts::install(ctx, None);
        theme::apply(ctx);
    }
    #[cfg(target_arch = "wasm32")]
    fonts::fetch_when_needed(ctx, stage);
    stage.panels.is_compact = layout::is_compact(ctx.viewport_rect());
    let is_for_fingers = stage.panels.is_compact || ctx.input(|input| input.has_touch_screen());
    theme::resize(ctx, stage.panels.text_size.scale(), is_for_fingers);
    is_ready
}

/// One frame of every panel.
pub(super) fn show(ctx: &Context, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    stage.panels.file_buttons.clear();
    stage.panels.editor.shown = None;
    let lay_out = if stage.panels.is_compact { layout::compact } else { layout::roomy };
    let clearing = lay_out(ctx, stage, &snapshot);
    stage.use_the_clearing(bevy::math::Rect { min: pixel(clearing.min), max: pixel(clearing.max) });
    what_if::label_the_panes(ctx, stage);
    lessons::mark_the_area(ctx, stage);
    notices::show(ctx, clearing, stage);
    notices::caption(ctx, clearing, stage);
    legend::show(ctx, clearing, stage);
    stage.panels.helping.then(|| help::show(ctx, stage));
    mark_the_focus(ctx);
    workshop::settle(ctx, stage);
    fields::end_frame(ctx).into_iter().for_each(|complaint| stage.warn(complaint));
}

/// Outlines the control that the keyboard is on.
fn mark_the_focus(ctx: &Context) {
    if let Some(focused) = ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id)) {
        let painter = ctx.layer_painter(focused.layer_id);
        painter.rect_stroke(focused.interact_rect, 5, (1.5, theme::BRIGHT), egui::StrokeKind::Inside);
    }
}

/// A button that asks for a file. The page is told where it is, since some browsers open a picker only within the click.
fn file_button(ui: &mut Ui, stage: &mut Stage, label: &str, wanted: Wanted) -> egui::Response {
    let button = ui.button(label);
    let Rect { min, max } = button.interact_rect;
    if ui.ctx().layer_id_at(min.lerp(max, 0.5)) == Some(ui.layer_id()) {
        stage.panels.file_buttons.push((bevy::math::Rect { min: pixel(min), max: pixel(max) }, wanted));
    }
    stage.errands.extend(button.clicked().then_some(Errand::Import(wanted)));
    button
}

pub(super) fn pixel(point: Pos2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

fn point(pixel: Vec2) -> Pos2 {
    Pos2::new(pixel.x, pixel.y)
}

/// From a point to a line between two others.
fn distance(point: Pos2, [a, b]: [Pos2; 2]) -> f32 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_sq(b).max(1e-6)).clamp(0.0, 1.0)))
}
