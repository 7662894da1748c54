//! An experiment's report: each outcome against the settings, then each reading over time, and the runs.

mod axis;
mod chart;
mod courses;
mod layout;
mod outcomes;

use maud::{Markup, html};

use self::axis::rounded;
use self::courses::Courses;
use super::summary::Summary;
use super::{Experiment, Folder, Row};
use crate::engine::files::clipped;
use crate::lab::Margins;
use crate::lab::markup::{page, table, text_table};

const MOST_TABLE_ROWS: usize = 300;
const MOST_TEXT_ROWS: usize = 40;
const MOST_LINKS: usize = 10_000;

pub(super) struct Report<'a> {
    experiment: &'a Experiment,
    /// The readings, which count by their last values, and then the measures.
    outcomes: &'a [String],
    /// By combination and outcome.
    pub summaries: Vec<Vec<Summary>>,
    courses: Courses<'a>,
    /// For each reading, whether it has changed within any run.
    changes: Vec<bool>,
    failures: Vec<Vec<String>>,
    failed: usize,
}

impl<'a> Report<'a> {
    pub fn new(experiment: &'a Experiment, outcomes: &'a [String]) -> Self {
        let failures = vec![["run", "settings", "cause"].map(String::from).into()];
        let (courses, changes) =
            (Courses::new(experiment), vec![false; outcomes.len() - experiment.measures.len()]);
        Self { experiment, outcomes, summaries: Vec::new(), courses, changes, failures, failed: 0 }
    }

    pub fn add_run(&mut self, run: usize, rows: &[Row], error: Option<&str>) {
        let combination = self.experiment.combination_of(run);
        if let Some(error) = error {
            self.failed += 1;
            let row = || vec![run.to_string(), self.experiment.describe(combination), error.into()];
            return self.failures.extend((self.failed <= MOST_TABLE_ROWS).then(row));
        }
        for (reading, changes) in self.changes.iter_mut().enumerate() {
            *changes |= rows.iter().any(|(_, values)| values[reading] != rows[0].1[reading]);
        }
        self.courses.add_run(combination, rows);
    }

    /// The outcomes that are worth showing, with the measures first. A measure always is.
    fn shown(&self) -> Vec<usize> {
        let differs = |&outcome: &usize| {
            let all = || self.summaries.iter().map(|row| row[outcome]);
            let first = all().find_map(|it| it.value());
            all().any(|it| it.margin > Some(0.0) || it.value().is_some_and(|mean| Some(mean) != first))
        };
        let readings = (0..self.changes.len())
            .filter(|it| differs(it) || (self.changes[*it] && self.experiment.runs() == 1));
        (self.changes.len()..self.outcomes.len()).chain(readings).collect()
    }

    fn title(&self, outcome: usize) -> String {
        format!("{}{}", self.outcomes[outcome], if outcome < self.changes.len() { " at the end" } else { "" })
    }

    pub fn to_html(&self, margins: &mut Margins) -> String {
        let experiment @ Experiment { about, scene, seeds, ticks, .. } = self.experiment;
        let title =
            if about.is_empty() { format!("An experiment on {}", scene.title()) } else { about.clone() };
        let (shown, readings) = (self.shown(), self.outcomes.iter().zip(&self.changes).enumerate());
        let steady = readings.clone().filter(|(it, (_, changes))| !**changes && !shown.contains(it));
        let steady: Vec<_> = steady.map(|(_, (name, _))| &name[..]).collect();
        let body = html! {
            p.note {
                "Patchvale " (env!("CARGO_PKG_VERSION")) " · " (scene.title()) " · "
                (experiment.runs()) " runs of " (ticks) " ticks, on " (seeds.len()) " seeds"
            }
            h1 { (title) }
            @if self.failed > 0 {
                h2 { (self.failed) " runs failed" }
                p.note { "They are in no mean. " (shortened(self.failed, "failures", "runs.csv")) }
                (table(&self.failures))
            }
            @if experiment.combinations() > 1 && !shown.is_empty() {
                h2 { "Outcome against setting" }
                p.note {
                    "Each point is the mean over the seeds of one combination of settings. "
                    @if experiment.points() > 1 { "Each rank correlation has its 95% interval." } @else { "Bands and bars are 95% intervals." }
                }
                @for &outcome in &shown { h3 { (self.title(outcome)) } (self.outcome(outcome)) }
            }
            h2 { "The figures" }
            p.note {
                "Means with 95% intervals, over the runs that had something to measure; n is given where that is not all. "
                (shortened(experiment.combinations(), "combinations", "summary.csv"))
            }
            div.wide { (table(&self.figures(&shown))) }
            @if self.changes.contains(&true) {
                h2 { "Over time" }
                p.note { "Each line is a mean over the runs still going, in its 95% band." }
                (self.courses.omissions())
                @for (reading, (name, _)) in readings.filter(|(_, (_, changes))| **changes) {
                    h3 { (name) } (self.courses.charts(reading, name, margins))
                }
            }
            h2 { "What was fixed" }
            (table(&self.fixed()))
            @if !steady.is_empty() { p.note { "These never changed, and are left out: " (steady.join(", ")) "." } }
            h2 { "The runs" }
            (self.runs())
        };
        page(&title, body)
    }

    /// The measures of each combination, or for a plain sample their rank correlations. It is empty if that is long.
    pub fn to_text(&self) -> String {
        let (experiment, measures) =
            (self.experiment, Vec::from_iter(self.changes.len()..self.outcomes.len()));
        let correlations = |factor: usize| {
            let found = measures
                .iter()
                .map(move |&outcome| experiment.correlation((factor, outcome), &self.summaries, 0));
            let cells = found.map(|it| it.map(|it| it.to_string()).unwrap_or_default());
            [experiment.factors[factor].name.clone()].into_iter().chain(cells).collect()
        };
        let rows = if experiment.points() > 1 && experiment.points() == experiment.combinations() {
            let heading = ["rank correlation".into()]
                .into_iter()
                .chain(measures.iter().map(|&it| self.outcomes[it].clone()));
            [heading.collect()]
                .into_iter()
                .chain(experiment.charted_factors().into_iter().map(correlations))
                .collect()
        } else {
            self.figures(&measures)
        };
        if measures.is_empty() || rows.len() > 1 + MOST_TEXT_ROWS { String::new() } else { text_table(&rows) }
    }

    fn figures(&self, shown: &[usize]) -> Vec<Vec<String>> {
        let Experiment { factors, seeds, .. } = self.experiment;
        let cell = |summary: Summary| {
            let (mean, margin) = rounded(summary.mean, summary.margin);
            let margin = margin.map(|margin| format!(" ± {margin}")).unwrap_or_default();
            match summary.runs {
                0 => String::new(),
                runs if runs < seeds.len() => format!("{mean}{margin} (n = {runs})"),
                _ => format!("{mean}{margin}"),
            }
        };
        let row = |(combination, summaries): (usize, &Vec<Summary>)| {
            let labels =
                factors.iter().zip(self.experiment.levels(combination)).map(|(it, level)| it.label(level));
            labels.chain(shown.iter().map(|&outcome| cell(summaries[outcome]))).collect()
        };
        let heading = self
            .experiment
            .columns(self.outcomes)
            .into_iter()
            .chain(shown.iter().map(|&it| self.outcomes[it].clone()));
        let rows = self.summaries.iter().enumerate().take(MOST_TABLE_ROWS).map(row);
        std::iter::once(heading.collect()).chain(rows).collect()
    }

    fn fixed(&self) -> Vec<Vec<String>> {
        let Experiment { scene, fork, fixed, ticks, stop, .. } = self.experiment;
        let own = [
            ("what".into(), "is".into()),
            ("scene".into(), scene.title()),
            ("ticks".into(), ticks.to_string()),
        ];
        let fork = fork.iter().map(|fork| ("starting from tick".into(), fork.save.about.tick.to_string()));
        let stop = stop.iter().map(|stop| ("stopping when".into(), stop.text.clone()));
        let settings = fixed.iter().map(|(key, value)| (key.clone(), clipped(&value.to_string(), 200)));
        own.into_iter()
            .chain(fork)
            .chain(stop)
            .chain(settings)
            .map(|row| <[String; 2]>::from(row).into())
            .collect()
    }

    fn runs(&self) -> Markup {
        let (experiment, seeds) = (self.experiment, self.experiment.seeds.len());
        let listed = experiment.runs().min(MOST_LINKS);
        html! {
            p.note {
                "Each link is the scene of one run, by its seed. To watch run 1, give " code { "patchvale" } " the file "
                (Folder::scene_of(1)) "."
                @if listed < experiment.runs() { " These are the first " (listed) "; runs.csv names them all." }
            }
            table {
                @for first in (1..=listed).step_by(seeds) {
                    tr {
                        td { (experiment.describe(experiment.combination_of(first))) }
                        td { @for run in first..(first + seeds).min(listed + 1) { a href=(Folder::scene_of(run)) { (experiment.seed_of(run)) } " " } }
                    }
                }
            }
        }
    }
}

/// Says so, if a table leaves rows out.
fn shortened(rows: usize, things: &str, file: &str) -> Markup {
    html! {
        @if rows > MOST_TABLE_ROWS {
            "These are the first " (MOST_TABLE_ROWS) " of " (rows) " " (things) "; " (file) " has them all."
        }
    }
}
