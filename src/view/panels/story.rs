//! The Story tab: whom to look at, what has happened, and the charts.

use bevy_egui::egui::{CursorIcon, Label, RichText, Sense, Sides, Ui};

use super::theme::{self, count, faint, section};
use super::{charts, why};
use crate::engine::Place;
use crate::history::Happening;
use crate::runner::details::StoryEvent;
use crate::runner::{Choice, Notable, Request, Snapshot};
use crate::view::Stage;

const NOTABLE: [Notable; 5] =
    [Notable::Eldest, Notable::Biggest, Notable::Fastest, Notable::Planner, Notable::Hunter];

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    jumps(ui, stage, &snapshot);
    let clicked = snapshot.details.charts.lineages.as_ref().and_then(|chart| charts::show(ui, chart)?.choice);
    clicked.into_iter().for_each(|choice| stage.find(choice));
    if snapshot.world.has_bodies {
        why::show(ui, stage);
        species(ui, stage, &snapshot);
        events(ui, stage, &snapshot);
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

fn species(ui: &mut Ui, stage: &mut Stage, snapshot: &Snapshot) {
    if !snapshot.details.species.is_empty() {
        section(ui, "Living species", "click one to meet it");
    }
    for species in snapshot.details.species.iter() {
        let name = RichText::new(&species.name).color(theme::colour(species.colour));
        let link = |ui: &mut Ui| {
            ui.add(Label::new(name).truncate().sense(Sense::click()))
                .on_hover_cursor(CursorIcon::PointingHand)
        };
        let (link, _) = Sides::new()
            .height(15.0)
            .shrink_left()
            .show(ui, link, |ui| ui.label(count(species.members.into())));
        ui.label(faint(&species.description));
        link.clicked().then(|| stage.find(Choice::MemberOf(species.id)));
    }
}

fn events(ui: &mut Ui, stage: &mut Stage, snapshot: &Snapshot) {
    section(ui, "Events", "click one to go there");
    let past = snapshot.details.events.iter().rev().filter(|event| event.tick <= snapshot.status.tick);
    let mut latest = past.take(6).peekable();
    if latest.peek().is_none() {
        ui.label(faint("Nothing notable yet."));
    }
    for event in latest {
        let link = |ui: &mut Ui| {
            ui.add(Label::new(&event.words).truncate().sense(Sense::click()))
                .on_hover_cursor(CursorIcon::PointingHand)
        };
        let (link, _) =
            Sides::new().height(15.0).shrink_left().show(ui, link, |ui| ui.label(faint(count(event.tick))));
        link.clicked().then(|| go_to(stage, event));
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
