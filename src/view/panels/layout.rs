//! Where the panels go. On any screen they leave at least half of it to the world, unless the player enlarges one.

use bevy_egui::egui::{Align2, Context, Id, Rect, Ui, pos2, vec2};

use super::card::{self, Card};
use super::state::Tray;
use super::{Tab, bar, body_card, inspect, lessons, theme, walker_card, welcome, world_card};
use crate::runner::details::LessonPage;
use crate::runner::{Selected, Snapshot};
use crate::view::Stage;

const GAP: f32 = 10.0;
const CARD_WIDTH: f32 = 368.0;

/// Whether a screen has room for only one panel at a time.
pub(super) fn is_compact(screen: Rect) -> bool {
    screen.width() < 760.0 || screen.height() < 480.0
}

/// A bar along the bottom, the world card on the left and a creature's on the right. It gives the room between them.
pub(super) fn roomy(ctx: &Context, stage: &mut Stage, snapshot: &Snapshot) -> Rect {
    let (screen, scale) = (ctx.viewport_rect(), stage.panels.text_size.scale());
    let whole = screen.shrink(GAP);
    let bar = Card::new("bar", whole, Align2::LEFT_BOTTOM, 880.0 * scale).padded(9.0).show_plain(
        ctx,
        stage,
        &mut bar::roomy,
    );
    let room = whole.with_max_y(bar.top() - GAP);

    let selected = snapshot.selected.as_ref().filter(|_| stage.is_card_open());
    let is_inspecting = stage.panels.inspecting && matches!(selected, Some(Selected::Body(_)));
    let right_width = match selected {
        Some(_) if is_inspecting => (0.46 * screen.width()).max(CARD_WIDTH),
        Some(Selected::Body(_)) => CARD_WIDTH * scale,
        Some(Selected::Walker(_)) => 254.0 * scale,
        None => 0.0,
    };
    let left_width = match stage.panels.tab {
        _ if is_inspecting => 0.0,
        Some(Tab::Workshop) if selected.is_none() => {
            (640.0 * scale).min(0.5 * screen.width()).max(CARD_WIDTH)
        }
        Some(_) => (CARD_WIDTH * scale).min(room.width() - right_width - GAP),
        None if snapshot.details.lesson.is_some() => {
            (CARD_WIDTH * scale).min(room.width() - right_width - GAP)
        }
        None => 280.0 * scale,
    };
    let tallest = (screen.area() / 2.0 - bar.area()) / (left_width + right_width);
    let capped = |room: Rect| room.with_max_y(room.bottom().min(room.top() + tallest));

    let right = selected.map(|selected| {
        let room = if whole.right() - bar.right() >= right_width + GAP { whole } else { room };
        creature(
            ctx,
            stage,
            selected,
            Card::new("creature", capped(room), Align2::RIGHT_TOP, right_width),
            tallest.min(room.height()),
        )
    });
    let left = (!is_inspecting).then(|| {
        let card = Card::new("world", capped(room), Align2::LEFT_TOP, left_width).about(tab_subject(stage));
        card.show(ctx, stage, &mut world_card::heading, &mut world_card::contents)
    });
    let between = room
        .with_min_x(left.map_or(room.left(), |card| card.right() + GAP))
        .with_max_x(right.map_or(room.right(), |card| card.left() - GAP));
    let Some(page) = Option::as_ref(&snapshot.details.lesson) else { return between };
    // Under the world card while that is short, and otherwise along the bottom of the world.
    let under = left.map(|card| {
        Rect::from_min_max(card.left_bottom() + vec2(0.0, GAP), pos2(card.right(), room.bottom()))
    });
    if let Some(under) = under.filter(|_| stage.panels.tab.is_none()) {
        lesson(ctx, stage, page, Card::new("lesson", under, Align2::LEFT_TOP, under.width()));
        return between;
    }
    let lower = between.with_min_y(between.center().y);
    let card = lesson(ctx, stage, page, Card::new("lesson", lower, Align2::CENTER_BOTTOM, 560.0 * scale));
    between.with_max_y(card.top() - GAP)
}

fn lesson(ctx: &Context, stage: &mut Stage, page: &LessonPage, card: Card) -> Rect {
    let mut heading = |ui: &mut Ui, stage: &mut Stage| lessons::heading(ui, stage, page);
    card.about(Id::new(page.step))
        .show(ctx, stage, &mut heading, &mut |ui, stage| lessons::show(ui, stage, page))
}

/// A bar of six buttons, and one sheet: over the bar on an upright screen, and down the right of one on its side. It
/// gives the room that is left.
pub(super) fn compact(ctx: &Context, stage: &mut Stage, snapshot: &Snapshot) -> Rect {
    let screen = ctx.viewport_rect();
    let is_upright = screen.height() >= screen.width();
    let bar_width = if is_upright { screen.width() } else { 300.0 };
    let bar = Card::new("bar", screen, Align2::LEFT_BOTTOM, bar_width).padded(5.0).show_plain(
        ctx,
        stage,
        &mut bar::compact,
    );
    let (open, spare) = (screen.with_max_y(bar.top()), screen.area() / 2.0 - bar.area());
    let room = match (is_upright, stage.panels.is_enlarged) {
        (true, true) => open.with_min_y(open.top() + GAP),
        (true, false) => open.with_min_y(open.bottom() - spare / screen.width()),
        (false, true) => screen.with_min_x(bar.right()),
        (false, false) => screen.with_min_x(screen.right() - (spare / screen.height()).min(CARD_WIDTH)),
    };

    let selected = snapshot.selected.as_ref().filter(|_| stage.is_card_open());
    let (tray, tab, page) = (stage.panels.tray, stage.panels.tab, Option::as_ref(&snapshot.details.lesson));
    let is_open =
        tray.is_some() || selected.is_some() || tab.is_some() || page.is_some() || welcome::is_due(stage);
    let risen =
        ctx.animate_bool_with_time(Id::new("sheet"), is_open, if stage.reduces_motion { 0.0 } else { 0.15 });
    if !is_open {
        stage.panels.is_enlarged = false;
        let summary = Card::new("summary", open.shrink(6.0), Align2::LEFT_TOP, 320.0).padded(8.0);
        return open
            .with_min_y(summary.show_plain(ctx, stage, &mut world_card::summary).bottom())
            .shrink(6.0);
    }
    let corner = if is_upright { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
    let card =
        Card::new("sheet", room.translate(vec2(0.0, 60.0 * (1.0 - risen))), corner, room.width()).padded(9.0);
    let covered = match (tray, selected, tab) {
        (Some(tray), ..) => {
            let (title, mut contents): (_, fn(&mut Ui, &mut Stage)) = match tray {
                Tray::Tools => ("Tools", bar::tool_tray),
                Tray::Time => ("Time and speed", bar::time_tray),
                Tray::Menu => (&snapshot.world.title[..], world_card::menu),
            };
            let mut heading = |ui: &mut Ui, stage: &mut Stage| {
                if sheet_title(ui, stage, title) {
                    stage.panels.tray = None;
                }
            };
            card.about(Id::new(title)).show(ctx, stage, &mut heading, &mut contents)
        }
        (_, Some(selected), _) => creature(ctx, stage, selected, card, room.height()),
        (.., Some(tab)) => {
            let mut heading = |ui: &mut Ui, stage: &mut Stage| {
                if sheet_title(ui, stage, &tab.label()) {
                    stage.panels.tab = None;
                }
            };
            card.about(tab_subject(stage)).show(ctx, stage, &mut heading, &mut world_card::contents)
        }
        _ if let Some(page) = page => lesson(ctx, stage, page, card),
        _ => card.show_plain(ctx, stage, &mut welcome::show),
    };
    if is_upright { open.with_max_y(covered.top()) } else { open.with_max_x(covered.left()) }.shrink(6.0)
}

/// Says whether Close was pressed.
fn sheet_title(ui: &mut Ui, stage: &mut Stage, title: &str) -> bool {
    card::title(ui, stage, title, theme::faint(""), &mut |_, _| {})
}

fn tab_subject(stage: &Stage) -> Id {
    Id::new((stage.panels.tab.map(|tab| tab as u8), stage.panels.guide.page.map(|species| species.0)))
}

fn creature(ctx: &Context, stage: &mut Stage, selected: &Selected, card: Card, height: f32) -> Rect {
    match selected {
        Selected::Body(body) => {
            let mut contents = |ui: &mut Ui, stage: &mut Stage| match stage.panels.inspecting {
                true => inspect::show(ui, stage, body, height),
                false => body_card::show(ui, stage, body),
            };
            let card = card.about(Id::new((body.id.0, stage.panels.inspecting)));
            card.show(ctx, stage, &mut |ui, stage| body_card::heading(ui, stage, body), &mut contents)
        }
        Selected::Walker(walker) => card.about(Id::new(walker.id.0)).show(
            ctx,
            stage,
            &mut |ui, stage| walker_card::heading(ui, stage, walker),
            &mut |ui, _| walker_card::show(ui, walker),
        ),
    }
}
