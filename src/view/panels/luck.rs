//! "Is it luck?": rerunning two branches with fresh draws, while play goes on.

use bevy_egui::egui::{Label, RichText, Ui};

use super::meters;
use super::theme::{self, count, faint};
use crate::lab::{Difference, LuckTest};
use crate::runner::{Job, JobResult, Request};
use crate::scene::Scene;
use crate::view::job::{self, RunningJob};
use crate::view::{Errand, Stage};

#[derive(Default)]
pub(in crate::view) struct Luck {
    /// The latest test, and a link to its fork.
    asked: Option<(Box<LuckTest>, Option<String>)>,
    /// The two branches that it is about. The answer goes when they are others.
    subject: Vec<usize>,
    job: Option<RunningJob>,
    answer: Vec<Difference>,
}

impl Luck {
    pub fn begin(&mut self, test: Box<LuckTest>, link: Option<String>, known: &Scene) {
        self.job = Some(job::start(Job::Luck(test.clone()), known));
        (self.asked, self.answer) = (Some((test, link)), Vec::new());
    }
}

/// It leads with the answer for `reading`.
pub(super) fn show(ui: &mut Ui, stage: &mut Stage, reading: &str) {
    let snapshot = stage.snapshot();
    let pair = snapshot.details.history.branches.iter().filter(|row| row.is_compared || row.is_current);
    let subject: Vec<_> = pair.map(|row| row.end.branch).collect();
    if stage.panels.luck.subject != subject {
        stage.panels.luck = Luck { subject, ..Luck::default() };
    }
    if let Some(result) = stage.panels.luck.job.as_mut().and_then(RunningJob::result) {
        stage.panels.luck.job = None;
        match result {
            Ok(JobResult::Differences(answer)) => stage.panels.luck.answer = answer,
            Ok(_) => {}
            Err(problem) => stage.warn(format!("There is no answer: {problem}")),
        }
    }
    let luck = &mut stage.panels.luck;
    if let Some(job) = &luck.job {
        let is_cancelled =
            ui.horizontal_wrapped(|ui| meters::job_bar(ui, "Playing both again", job.progress())).inner;
        luck.job.take_if(|_| is_cancelled);
        return;
    }
    let answer = luck.answer.iter().find(|difference| difference.reading == reading);
    if let Some((difference, (test, _))) = answer.zip(luck.asked.as_ref()) {
        ui.add(Label::new(RichText::new(verdict(difference)).color(theme::BRIGHT)).wrap());
        let method = format!(
            "Each side was played {} times with fresh draws, for {} ticks from the fork, and read at the end.",
            LuckTest::SEEDS,
            count(test.ticks)
        );
        ui.add(Label::new(faint(method)).wrap());
    }
    ui.horizontal_wrapped(|ui| {
        let meaning = "One pair of worlds proves little. This plays both again from the fork, many times.";
        if ui.button("Is it luck?").on_hover_text(meaning).clicked() {
            stage.send(Request::LuckTest { page: stage.page.clone() });
        }
        let meaning = "A file that patchvale sweep runs to the same numbers";
        if !stage.panels.luck.answer.is_empty()
            && ui.button("Export experiment").on_hover_text(meaning).clicked()
        {
            export(stage);
        }
    });
}

fn verdict(difference: &Difference) -> String {
    let Difference { reading, mean, margin } = difference;
    let [low, high] = [mean - margin, mean + margin];
    let figures = format!(
        "With the change, “{reading}” is {mean:+.1} on average; the 95% interval is {low:+.1} to {high:+.1}."
    );
    match difference.is_clear() {
        true => format!("It is not luck. {figures}"),
        false if *margin == 0.0 => {
            format!("The change made no difference to where “{reading}” ended, in any run.")
        }
        false => format!("It could be luck. {figures}"),
    }
}

/// A fork that fits in no link goes in a save beside the experiment.
fn export(stage: &mut Stage) {
    let (snapshot, Some((test, link))) = (stage.snapshot(), &stage.panels.luck.asked) else { return };
    let save = format!("fork-{}.save", &blake3::hash(&test.fork).to_hex()[..8]);
    let experiment = test.to_experiment(link.as_ref().unwrap_or(&save));
    stage.errands.extend(link.is_none().then(|| Errand::Export { name: save, bytes: test.fork.to_vec() }));
    let name = format!("what-if-{}", snapshot.world.file_name(snapshot.status.tick, "toml"));
    stage.errands.push(Errand::Export { name, bytes: experiment.into() });
}
