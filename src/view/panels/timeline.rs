//! The whole run as a track to scrub along, marked with its acts, its events and the branches that part from it.

use bevy_egui::egui::{
    Align, Button, EventFilter, Key, Layout, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::theme::{self, count};
use crate::history::Happening;
use crate::picture::palette;
use crate::runner::Status;
use crate::runner::details::StoryEvent;
use crate::view::Stage;

const MOST_FIRES: usize = 5;

/// A small screen's bar has an Undo of its own.
pub(super) fn show(ui: &mut Ui, stage: &mut Stage, with_undo: bool) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (can_undo, can_redo) = (stage.can_undo(), stage.can_redo());
        if ui.add_enabled(can_redo, Button::new("Redo")).on_hover_text("Bring back what you undid").clicked()
        {
            stage.redo();
        }
        if with_undo
            && ui
                .add_enabled(can_undo, Button::new("Undo"))
                .on_hover_text("Go back to just before the last thing that you did")
                .clicked()
        {
            stage.undo();
        }
        ui.add_space(6.0);
        track(ui, stage);
    });
}

fn track(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let (Status { tick: now, start, end, .. }, history) = (&snapshot.status, &snapshot.details.history);
    let (now, start, end) = (*now, *start, (*end).max(start + 1));
    let events = || snapshot.details.events.iter().filter(|event| event.tick <= end);

    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width().max(20.0), ui.spacing().interact_size.y.max(22.0)),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::slider(true, now as f64, "Timeline"));
    let (span, painter) = (rect.x_range().shrink(7.0), ui.painter());
    let x = |tick: u64| {
        span.min + span.span() * (tick.saturating_sub(start) as f64 / (end - start) as f64) as f32
    };
    let tick_at = |x: f32| {
        start
            + (f64::from(((x - span.min) / span.span()).clamp(0.0, 1.0)) * (end - start) as f64).round()
                as u64
    };
    let rail = Rect::from_x_y_ranges(span, rect.center().y - 2.0..=rect.center().y + 2.0);
    // The latest of the other branches, each from where it parts from this one.
    let parted = history.branches.iter().filter_map(|row| Some((row, row.parting?)));
    for ((row, parting), below) in parted.take(3).zip([5.0, 8.0, 11.0]) {
        let (from, y) = (x(parting.min(end)), rail.center().y + below);
        let to = x(row.end.tick.min(end)).max(from + 6.0);
        painter.line(
            vec![pos2(from, rail.center().y), pos2(from + 3.0, y), pos2(to, y)],
            (1.2, super::branches::colour(row)),
        );
    }
    painter.rect_filled(rail, 2, theme::LINE);
    painter.rect_filled(rail.with_max_x(x(now)), 2, theme::ACCENT);

    for at in spaced(history.acts.iter().map(|&(tick, _)| x(tick)), 1.0) {
        painter.vline(at, rail.bottom() + 2.0..=rail.bottom() + 9.0, Stroke::new(1.5, theme::TEXT));
    }
    let (fires, others): (Vec<&StoryEvent>, _) =
        events().partition(|event| matches!(event.what, Happening::FireBrokeOut { .. }));
    let dot = |at, radius, colour| {
        _ = painter.circle_filled(pos2(at, rail.top() - 5.5), radius, theme::colour(colour))
    };
    // A long run has so many fires that they would hide all else. Story lists every one.
    fires.iter().rev().take(MOST_FIRES).for_each(|fire| dot(x(fire.tick), 1.8, palette::EMBER));
    for event in others {
        dot(x(event.tick), 2.8, event.colour.unwrap_or(palette::ROCK));
    }
    let goal = stage.panels.scrubbing.unwrap_or(stage.goal());
    painter.circle(
        pos2(x(goal.min(end)), rail.center().y),
        6.0,
        theme::BRIGHT,
        Stroke::new(1.0, theme::PANEL),
    );

    if response.has_focus() {
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(
                response.id,
                EventFilter { horizontal_arrows: true, ..Default::default() },
            )
        });
        let presses = ui.input(|input| {
            input.num_presses(Key::ArrowRight) as i64 - input.num_presses(Key::ArrowLeft) as i64
        });
        (presses != 0).then(|| {
            stage.seek(goal.saturating_add_signed(presses * (end - start).div_ceil(50) as i64).min(end))
        });
    }
    let pointed = response.interact_pointer_pos().map(|at| tick_at(at.x));
    if response.clicked() || response.drag_stopped() {
        pointed.or(stage.panels.scrubbing).into_iter().for_each(|tick| stage.seek(tick));
    }
    stage.panels.scrubbing = pointed.filter(|_| response.dragged());
    if let Some(at) = response.hover_pos().or(response.interact_pointer_pos()) {
        let tell = |ui: &mut Ui| {
            ui.label(format!("Go to tick {}", count(tick_at(at.x))));
            for event in events().filter(|event| (x(event.tick) - at.x).abs() < 4.0).take(4) {
                ui.label(theme::faint(&event.words));
            }
            let act = history.acts.iter().find(|&&(tick, _)| (x(tick) - at.x).abs() < 4.0);
            act.map(|(_, act)| ui.label(theme::faint(format!("your act: {act}"))));
        };
        bevy_egui::egui::Tooltip::for_widget(&response).at_pointer().show(tell);
    }
}

/// Leaves out each place that is within `gap` of the last one kept.
fn spaced(places: impl Iterator<Item = f32>, gap: f32) -> impl Iterator<Item = f32> {
    let mut last = f32::MIN;
    places.filter(move |&at| {
        let is_clear = at > last + gap;
        last = if is_clear { at } else { last };
        is_clear
    })
}
