//! The Story tab: whom to look at, what has happened, the charts, and why a lineage won.

use bevy_egui::egui::{Label, ProgressBar, Sense, Ui};

use super::charts;
use super::theme::{self, count, faint, section};
use crate::body::{Census, Frame, Life, Lineage, Mind};
use crate::engine::{Crew, Place};
use crate::herd::HerdLaw;
use crate::history::{Chronicle, Event, Happening, Recorder};
use crate::lab::why::{Inquiry, Staging};
use crate::view::job::Job;
use crate::view::{Errand, Stage};

const NOTABLE: [(&str, fn(&Frame, &Life, &Mind) -> Option<f32>); 5] = [
    ("the eldest", |_, life, _| Some(-(life.born as f32))),
    ("the biggest", |frame, life, _| Some(1e4 * frame.nodes().len() as f32 + life.energy as f32)),
    ("the fastest", |frame, _, _| Some(frame.speed.abs())),
    ("a planner", |_, _, mind| mind.temperament.plans().then_some(mind.repairs_confirmed as f32)),
    ("a hunter", |_, life, _| (life.deeds.bites > 0).then_some(life.deeds.bites as f32)),
];

#[derive(Default)]
pub(super) struct Why {
    job: Option<Job<Result<Answer, String>>>,
    answer: Option<Answer>,
}

struct Answer {
    summary: String,
    html: String,
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    jumps(ui, stage);
    let clicked = stage
        .world
        .get()
        .zip(stage.world.get())
        .and_then(|(recorder, census)| charts::lineages(ui, recorder, census));
    clicked.into_iter().for_each(|lineage| _ = visit(stage, lineage));
    if stage.world.get::<Recorder>().is_some() {
        why(ui, stage);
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

fn why(ui: &mut Ui, stage: &mut Stage) {
    match Job::finish(&mut stage.desk.why.job) {
        Some(Ok(answer)) => stage.desk.why.answer = Some(answer),
        Some(Err(problem)) => stage.warn(format!("There is no answer: {problem}")),
        None => {}
    }
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        let chronicle = |stage: &Stage| {
            Chronicle::of(&stage.world, &stage.scene_now()).expect("the world has a recorder")
        };
        if let Some(job) = &stage.desk.why.job {
            ui.add(ProgressBar::new(job.progress()).desired_width(230.0).text("Staging contests"));
            stage.desk.why.job.take_if(|_| ui.button("Cancel").clicked());
        } else if ui
            .button("Why did this lineage win?")
            .on_hover_text(
                "Sets the leader against its rivals in fresh worlds. It takes minutes, and play goes on.",
            )
            .clicked()
        {
            let chronicle = chronicle(stage);
            stage.desk.why.job = Some(Job::start(async move |progress| {
                let mut inquiry = Inquiry::open(&chronicle, Staging::USUAL)?;
                // The second round is known only after the first, and is about three times as long.
                let first_round = std::sync::OnceLock::new();
                let tell = |done, total| {
                    progress.set(
                        done as f32
                            / (if *first_round.get_or_init(|| total) == total { 4 * total } else { total })
                                as f32,
                    )
                };
                inquiry.conduct_gently(&Crew::default(), tell).await?;
                Ok(Answer { summary: inquiry.summary(), html: inquiry.to_html() })
            }));
        }
        if ui.button("Export chronicle").clicked() {
            stage.errands.push(Errand::Export {
                name: stage.file_name("json"),
                bytes: chronicle(stage).to_json().into(),
            });
        }
    });
    if let Some(answer) = &stage.desk.why.answer {
        ui.label(theme::label(&answer.summary).color(theme::TEXT));
        if ui.button("Export the full report").clicked() {
            stage
                .errands
                .push(Errand::Export { name: stage.file_name("html"), bytes: answer.html.clone().into() });
        }
    }
}
