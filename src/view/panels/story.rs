//! The Story tab: whom to look at, what has happened, and the charts.

use bevy_egui::egui::{Label, Sense, Ui};

use super::theme::{count, faint, section};
use super::{charts, why};
use crate::body::{Census, Frame, Life, Lineage, Mind};
use crate::engine::Place;
use crate::herd::HerdLaw;
use crate::history::{Event, Happening, Recorder};
use crate::view::Stage;

const NOTABLE: [(&str, fn(&Frame, &Life, &Mind) -> Option<f32>); 5] = [
    ("the eldest", |_, life, _| Some(-(life.born as f32))),
    ("the biggest", |frame, life, _| Some(1e4 * frame.nodes().len() as f32 + life.energy as f32)),
    ("the fastest", |frame, _, _| Some(frame.speed.abs())),
    ("a planner", |_, _, mind| mind.temperament.plans().then_some(mind.repairs_confirmed as f32)),
    ("a hunter", |_, life, _| (life.deeds.bites > 0).then_some(life.deeds.bites as f32)),
];

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    jumps(ui, stage);
    charts::lineages(ui, stage).into_iter().for_each(|lineage| _ = visit(stage, lineage));
    if stage.world.get::<Recorder>().is_some() {
        why::show(ui, stage);
        ticker(ui, stage);
    }
    charts::trends(ui, &stage.world);
}

fn jumps(ui: &mut Ui, stage: &mut Stage) {
    let (bodies, walkers) = (stage.world.get::<Census>().is_some(), stage.world.get::<HerdLaw>().is_some());
    if bodies || walkers {
        section(ui, "Jump to", "");
    }
    ui.horizontal_wrapped(|ui| {
        for (label, rank) in NOTABLE.into_iter().filter(|&(label, _)| bodies && ui.button(label).clicked()) {
            if stage.select_best(|_, frame, life, mind| rank(frame, life, mind)) {
                stage.go_to_selected()
            } else {
                stage.say(format!("No living body is {label}."))
            }
        }
        if walkers && ui.button("a walker").clicked() {
            stage.select_another_walker();
            stage.go_to_selected();
        }
    });
}

/// Goes to a lineage's best-fed body, and says whether it has one.
fn visit(stage: &mut Stage, lineage: Lineage) -> bool {
    let found =
        stage.select_best(|_, _, life, _| (life.descent.lineage == lineage).then_some(life.energy as f32));
    found.then(|| stage.go_to_selected()).is_some()
}

fn ticker(ui: &mut Ui, stage: &mut Stage) {
    section(ui, "Events", "click one to go there");
    let latest: Vec<Event> =
        stage.world.resource::<Recorder>().events().iter().rev().take(6).copied().collect();
    if latest.is_empty() {
        ui.label(faint("Nothing notable yet."));
    }
    for Event { tick, what } in latest {
        let mut words = what.to_string();
        if let Some((lineage, name)) =
            what.lineage().and_then(|lineage| stage.world.resource::<Census>().names.get_key_value(&lineage))
        {
            words = words.replace(&format!("lineage {lineage}"), name);
        }
        let link = |ui: &mut Ui| {
            ui.add(Label::new(words).truncate().sense(Sense::click()))
                .on_hover_cursor(bevy_egui::egui::CursorIcon::PointingHand)
        };
        if !bevy_egui::egui::Sides::new()
            .height(15.0)
            .shrink_left()
            .show(ui, link, |ui| ui.label(faint(count(tick))))
            .0
            .clicked()
        {
            continue;
        }
        match what {
            Happening::FireBrokeOut { cell } => {
                stage.following = false;
                stage.look_at(Place::centre(cell));
                stage.seek(tick);
            }
            Happening::FirstKill { killer, .. } if stage.select_id(killer) => stage.go_to_selected(),
            _ if what.lineage().is_some_and(|lineage| visit(stage, lineage)) => {}
            _ => stage.seek(tick),
        }
    }
}
