//! The Story tab: whom to look at, what has happened, and the charts.

use bevy_egui::egui::Ui;

use super::theme::{self, count, faint, section};
use super::{charts, why};
use crate::engine::Place;
use crate::history::Happening;
use crate::runner::details::StoryEvent;
use crate::runner::{Choice, Export, Notable, Request, Snapshot};
use crate::view::Stage;

const NOTABLE: [Notable; 5] =
    [Notable::Eldest, Notable::Biggest, Notable::Fastest, Notable::Planner, Notable::Hunter];

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    jumps(ui, stage, &snapshot);
    if snapshot.world.has_bodies {
        let chart = snapshot.details.charts.lineages.as_ref().filter(|_| !snapshot.world.has_species);
        chart
            .and_then(|chart| charts::show(ui, chart)?.choice)
            .into_iter()
            .for_each(|choice| stage.find(choice));
        events(ui, stage, &snapshot);
        why::show(ui, stage, None);
        ui.button("Export chronicle").clicked().then(|| stage.send(Request::Export(Export::Chronicle)));
    }
    snapshot.details.charts.trends.iter().for_each(|chart| _ = charts::show(ui, chart));
}

fn jumps(ui: &mut Ui, stage: &mut Stage, snapshot: &Snapshot) {
    let (bodies, walkers) = (snapshot.world.has_bodies, snapshot.world.has_walkers);
    if bodies || walkers {
        section(ui, "Jump to", "");
    }
    ui.horizontal_wrapped(|ui| {
        for notable in NOTABLE.into_iter().filter(|notable| bodies && ui.button(notable.label()).clicked()) {
            stage.find(Choice::Notable(notable));
        }
        if walkers && ui.button("a walker").clicked() {
            stage.find(Choice::NextWalker);
        }
    });
}

fn events(ui: &mut Ui, stage: &mut Stage, snapshot: &Snapshot) {
    const AT_FIRST: usize = 12;
    section(ui, "Events", "click one to go there");
    let past = || snapshot.details.events.iter().rev().filter(|event| event.tick <= snapshot.status.tick);
    let shown = AT_FIRST + stage.panels.more_events;
    for event in past().take(shown) {
        let colour = event.colour.map_or(theme::TEXT, theme::colour);
        theme::link_row(ui, &event.words, colour, &count(event.tick))
            .on_hover_text(&event.words)
            .clicked()
            .then(|| go_to(stage, event));
    }
    match past().count() {
        0 => _ = ui.label(faint("Nothing notable yet.")),
        all if all > shown && ui.button(format!("Earlier events ({})", all - shown)).clicked() => {
            stage.panels.more_events += 50
        }
        _ => {}
    }
}

/// Goes to the body that an event tells of if that is alive, and otherwise back to its tick.
fn go_to(stage: &mut Stage, &StoryEvent { tick, what, .. }: &StoryEvent) {
    let choice = match what {
        Happening::FirstKill { killer, .. } => Some(Choice::Body(killer)),
        Happening::FireBrokeOut { cell } => {
            stage.following = false;
            stage.look_at(Place::centre(cell));
            None
        }
        _ => what.lineage().map(Choice::BestOf).or(what.species().map(Choice::MemberOf)),
    };
    match choice {
        Some(choice) => stage.send(Request::Find { choice, or_seek: Some(tick) }),
        None => stage.seek(tick),
    }
}
