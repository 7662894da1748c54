//! Asking why a lineage or a species won, while play goes on.

use bevy_egui::egui::Ui;

use super::{meters, theme};
use crate::runner::{Job, JobResult, Request, Snapshot};
use crate::scene::Scene;
use crate::view::job::{self, RunningJob};
use crate::view::{Errand, Stage};

#[derive(Default)]
pub(in crate::view) struct Why {
    /// Set from the click until the answer, or Cancel. The job begins once the runner has sent its chronicle.
    asked: Option<Question>,
    job: Option<RunningJob>,
    /// The summary, and the full report.
    answer: Option<(String, String)>,
}

struct Question {
    name: String,
    is_of_a_species: bool,
}

impl Question {
    /// About this species, or else the largest where there are several, or else the largest lineage.
    fn about(species: Option<&str>, snapshot: &Snapshot) -> Self {
        let residents = &snapshot.details.residents;
        let has_several = snapshot.world.has_species && residents.groups.len() > 1;
        let largest = residents.groups.iter().filter(|_| has_several).max_by_key(|species| species.members);
        match species.or(largest.map(|species| &species.name[..])) {
            Some(name) => Self { name: name.into(), is_of_a_species: true },
            None => Self { name: residents.leading_lineage.clone(), is_of_a_species: false },
        }
    }

    fn words(&self) -> String {
        let name = theme::clipped(&self.name, 20);
        if self.is_of_a_species { format!("Why does {name} thrive?") } else { format!("Why did {name} win?") }
    }
}

impl Why {
    pub fn begin(&mut self, chronicle: Vec<u8>, known: &Scene) {
        self.job = self.asked.as_ref().map(|question| {
            let species = question.is_of_a_species.then(|| question.name.clone());
            job::start(Job::Why { chronicle, species }, known)
        });
    }

    fn stop(&mut self) {
        (self.asked, self.job) = (None, None);
    }
}

impl Stage {
    /// Begins to find out why the largest species or lineage won. The Story tab shows how far that has come, and the answer.
    pub fn ask_why(&mut self) {
        self.ask(Question::about(None, &self.snapshot()));
    }

    fn ask(&mut self, question: Question) {
        self.panels.why.asked = self.snapshot().world.has_bodies.then_some(question);
        self.send(Request::Chronicle);
    }
}

/// It asks about `species`, or else about whoever leads.
pub(super) fn show(ui: &mut Ui, stage: &mut Stage, species: Option<&str>) {
    if let Some(result) = stage.panels.why.job.as_mut().and_then(RunningJob::result) {
        stage.panels.why.stop();
        match result {
            Ok(JobResult::Why { summary, html }) => stage.panels.why.answer = Some((summary, html)),
            Ok(_) => {}
            Err(problem) => stage.warn(format!("There is no answer: {problem}")),
        }
    }
    ui.add_space(4.0);
    let (question, why) = (Question::about(species, &stage.snapshot()), &mut stage.panels.why);
    let meaning = "Tests it and each of its traits in fresh worlds. It takes minutes, and play goes on.";
    if let Some(asked) = &why.asked {
        let (words, share) = (asked.words(), why.job.as_ref().map_or(0.0, RunningJob::progress));
        ui.horizontal_wrapped(|ui| meters::job_bar(ui, &words, share)).inner.then(|| why.stop());
        if let Some(news) = why.job.as_ref().and_then(RunningJob::news) {
            ui.label(theme::label(&news).color(theme::TEXT));
        }
    } else if !question.name.is_empty() && ui.button(question.words()).on_hover_text(meaning).clicked() {
        stage.ask(question);
    }
    if let Some((summary, html)) = &stage.panels.why.answer {
        ui.label(theme::label(summary).color(theme::TEXT));
        if ui.button("Export the full report").clicked() {
            let snapshot = stage.snapshot();
            let name = snapshot.world.file_name(snapshot.status.tick, "html");
            stage.errands.push(Errand::Export { name, bytes: html.clone().into() });
        }
    }
}
