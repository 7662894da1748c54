//! Asking why a lineage or a species won, while play goes on.

use bevy_egui::egui::Ui;

use super::{meters, theme};
use crate::runner::{Export, Job, JobResult, Request};
use crate::scene::Scene;
use crate::view::job::{self, RunningJob};
use crate::view::{Errand, Stage};

#[derive(Default)]
pub(in crate::view) struct Why {
    /// Set from the click until the answer, or Cancel. The job begins once the runner has sent its chronicle.
    is_asked: bool,
    job: Option<RunningJob>,
    /// The summary, and the full report.
    answer: Option<(String, String)>,
}

impl Why {
    pub fn begin(&mut self, chronicle: Vec<u8>, known: &Scene) {
        self.job = self.is_asked.then(|| job::start(Job::Why(chronicle), known));
    }

    fn stop(&mut self) {
        (self.is_asked, self.job) = (false, None);
    }
}

impl Stage {
    /// Begins to find out why the largest species or lineage won. The Story tab shows how far that has come, and the answer.
    pub fn ask_why(&mut self) {
        self.panels.why.is_asked = self.snapshot().world.has_bodies;
        self.send(Request::Chronicle);
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    if let Some(result) = stage.panels.why.job.as_mut().and_then(RunningJob::result) {
        stage.panels.why.stop();
        match result {
            Ok(JobResult::Why { summary, html }) => stage.panels.why.answer = Some((summary, html)),
            Ok(_) => {}
            Err(problem) => stage.warn(format!("There is no answer: {problem}")),
        }
    }
    ui.add_space(4.0);
    let question = match stage.snapshot().details.species.len() {
        0 | 1 => "Why did this lineage win?",
        _ => "Why does the largest thrive?",
    };
    ui.horizontal_wrapped(|ui| {
        let why = &mut stage.panels.why;
        if why.is_asked {
            meters::job_bar(ui, "Staging contests", why.job.as_ref().map_or(0.0, RunningJob::progress))
                .then(|| why.stop());
        } else if ui
            .button(question)
            .on_hover_text(
                "Tests the leader and each of its traits in fresh worlds. It takes minutes, and play goes on.",
            )
            .clicked()
        {
            stage.ask_why();
        }
        if ui.button("Export chronicle").clicked() {
            stage.send(Request::Export(Export::Chronicle));
        }
    });
    if let Some((summary, html)) = &stage.panels.why.answer {
        ui.label(theme::label(summary).color(theme::TEXT));
        if ui.button("Export the full report").clicked() {
            let snapshot = stage.snapshot();
            let name = snapshot.world.file_name(snapshot.status.tick, "html");
            stage.errands.push(Errand::Export { name, bytes: html.clone().into() });
        }
    }
}
