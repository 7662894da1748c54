//! The panels. Each is a plain function of a `Ui` and data, so tests can find things in them by label.

mod autosaves;
mod bar;
mod brain_card;
mod charts;
mod diagram;
mod family;
mod feeding;
mod fields;
mod forces;
mod help;
mod inspect;
mod legend;
mod looks;
mod meters;
mod notices;
mod patches;
mod pen;
mod rule_draft;
mod rule_editor;
mod rule_pictures;
mod settings;
mod shape;
mod small_cards;
mod state;
mod story;
mod theme;
mod timeline;
mod why;
mod workshop;
mod world_card;
mod worlds;

use bevy::math::Vec2;
use bevy_egui::egui::{self, Align2, Area, Context, Pos2, Rect, Ui, vec2};

pub use diagram::{Diagram, Neuron, Wire};
pub(super) use fields::was_typing;
pub(super) use small_cards::cell_card;
pub(super) use state::SharedLink;
pub use state::{PanelState, Tab};
pub(super) use theme::apply as apply_theme;
pub use workshop::Workshop;

use super::{Errand, Stage};
use crate::runner::{Selected, Wanted};

const GAP: f32 = 10.0;
const CARD_WIDTH: f32 = 344.0;
/// Below this width, one card shows at a time.
const NARROW: f32 = 760.0;

/// One frame of every panel.
pub(super) fn show(ctx: &Context, stage: &mut Stage) {
    let (screen, snapshot) = (ctx.viewport_rect(), stage.snapshot());
    stage.panels.file_buttons.clear();
    stage.panels.editor.shown = None;
    stage.panels.has_selected |= snapshot.body().is_some();

    let (mut room, narrow) = (screen.shrink(GAP), screen.width() < NARROW);
    let bar = card(ctx, "bar", room, Align2::LEFT_BOTTOM, room.width().min(880.0), |ui| {
        bar::show(ui, stage, narrow)
    });
    let beside_the_bar =
        Some(room).filter(|room| room.right() - bar.right() >= CARD_WIDTH + 2.0 * theme::PADDING + GAP);
    room.max.y = bar.top() - GAP;
    // On a phone, a card spans the top and leaves the rest to the world.
    let cards = if narrow { room.with_max_y(room.top() + 0.62 * room.height()) } else { room };
    let width = |usual: f32| if narrow { room.width() } else { usual + 2.0 * theme::PADDING };

    let right = snapshot.selected.as_ref().filter(|_| stage.is_card_open()).map(|selected| match selected {
        Selected::Body(body) if stage.panels.inspecting => {
            card(ctx, "inspect", cards, Align2::RIGHT_TOP, width(0.62 * room.width()), |ui| {
                inspect::show(ui, stage, body, cards.height())
            })
        }
        Selected::Body(body) => {
            card(ctx, "brain", beside_the_bar.unwrap_or(cards), Align2::RIGHT_TOP, width(CARD_WIDTH), |ui| {
                brain_card::show(ui, stage, body)
            })
        }
        Selected::Walker(walker) => card(ctx, "walker", cards, Align2::RIGHT_TOP, width(230.0), |ui| {
            small_cards::walker_card(ui, stage, walker)
        }),
    });
    let left = (!(right.is_some() && (narrow || stage.panels.inspecting))).then(|| {
        let usual = if stage.panels.tab.is_some() { CARD_WIDTH } else { 214.0 };
        card(ctx, "world", cards, Align2::LEFT_TOP, width(usual), |ui| world_card::show(ui, stage, narrow))
    });

    let clearing = match (left, right) {
        _ if narrow => room.with_min_y(left.or(right).map_or(room.top(), |card| card.bottom() + GAP)),
        _ => room
            .with_min_x(left.map_or(room.left(), |card| card.right() + GAP))
            .with_max_x(right.map_or(room.right(), |card| card.left() - GAP)),
    };
    stage.panels.clearing = Some(pixel(clearing.center()));
    stage.fit_into(bevy::math::Rect { min: pixel(clearing.min), max: pixel(clearing.max) });
    notices::show(ctx, clearing, stage);
    legend::show(ctx, clearing, stage);
    stage.panels.helping = stage.panels.helping && help::show(ctx);
    workshop::settle(ctx, stage);
    fields::end_frame(ctx).into_iter().for_each(|complaint| stage.warn(complaint));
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

/// A panel in a corner of some room, which scrolls if it is taller than that.
fn card(
    ctx: &Context,
    name: &str,
    room: Rect,
    corner: Align2,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    let area = Area::new(egui::Id::new(name))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&room))
        .constrain(false)
        .fade_in(false);
    let shown = area.show(ctx, |ui| {
        theme::card().show(ui, |ui| {
            let inside =
                (vec2(width, room.height()) - egui::Vec2::splat(2.0 * theme::PADDING)).max(vec2(120.0, 20.0));
            ui.set_width(inside.x);
            ui.set_max_height(inside.y);
            egui::ScrollArea::vertical()
                .max_height(inside.y)
                .min_scrolled_height(20.0)
                .auto_shrink([false, true])
                .show(ui, contents);
        });
    });
    shown.response.rect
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
