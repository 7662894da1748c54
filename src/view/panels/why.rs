//! Asking why a lineage won, while play goes on.

use super::theme::{self};
use crate::engine::Crew;
use crate::history::Chronicle;
use crate::lab::why::{Inquiry, Staging};
use crate::view::job::Job;
use crate::view::{Errand, Stage};
use bevy_egui::egui::{ProgressBar, Ui};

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
            let (chronicle, threads) = (chronicle(stage), stage.world.resource::<Crew>().threads());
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
                // One thread is left for play.
                inquiry.conduct_gently(&Crew::new(threads - 1), tell).await?;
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
