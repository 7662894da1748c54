//! An experiment's report: each reading over time, as a mean and its 95% band for each setting.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::Experiment;
use super::chart::{DISTINCT_COLOURS, Line, chart};
use crate::lab::markup::{page, table};
use crate::lab::{Estimate, Margins, Moments};

const MOST_LINES: usize = 32;
const MOST_POINTS: u64 = 100;
const MOST_TABLE_ROWS: usize = 300;

pub(super) struct Report<'a> {
    experiment: &'a Experiment,
    keys: &'a [String],
    /// By chart and line, and then by tick and reading.
    lines: BTreeMap<(usize, usize), BTreeMap<u64, Vec<Moments>>>,
    finals: Vec<Vec<String>>,
    failures: Vec<Vec<String>>,
    failed: usize,
}

impl<'a> Report<'a> {
    pub fn new(experiment: &'a Experiment, keys: &'a [String]) -> Self {
        let heading = [&experiment.columns(keys), keys].concat();
        let failures = vec![["run", "settings", "cause"].map(String::from).into()];
        Self { experiment, keys, lines: BTreeMap::new(), finals: vec![heading], failures, failed: 0 }
    }

    /// With few combinations, one chart has a line for each. With more, each factor has a chart.
    fn is_pooled(&self) -> bool {
        self.experiment.combinations() > DISTINCT_COLOURS.len()
    }

    pub fn add_run(&mut self, run: usize, rows: &[(u64, Vec<Option<f64>>)], error: Option<&str>) {
        let (Experiment { factors, ticks, every, .. }, combination) =
            (self.experiment, self.experiment.combination_of(run));
        if let Some(error) = error {
            self.failed += 1;
            self.failures.extend(
                (self.failed <= MOST_TABLE_ROWS)
                    .then(|| vec![run.to_string(), self.experiment.describe(combination), error.into()]),
            );
            return;
        }
        let is_drawn = |&(factor, level): &(usize, usize)| is_drawn(level, factors[factor].levels.len());
        let lines: Vec<_> = if self.is_pooled() {
            self.experiment.levels(combination).into_iter().enumerate().filter(is_drawn).collect()
        } else {
            vec![(0, combination)]
        };
        let spacing = every * (ticks / every).div_ceil(MOST_POINTS).max(1);
        for line in lines {
            for (tick, values) in
                rows.iter().filter(|(tick, _)| tick.is_multiple_of(spacing) || tick == ticks)
            {
                let moments = self
                    .lines
                    .entry(line)
                    .or_default()
                    .entry(*tick)
                    .or_insert_with(|| vec![Moments::default(); values.len()]);
                moments
                    .iter_mut()
                    .zip(values)
                    .for_each(|(moments, value)| value.iter().for_each(|&value| moments.add(value)));
            }
        }
    }

    pub fn add_finals(&mut self, combination: usize, finals: &[(Estimate, Option<f64>)]) {
        let cell = |(estimate, margin): &(Estimate, Option<f64>)| {
            let decimals = if estimate.mean.abs() >= 100.0 {
                0
            } else if estimate.mean.abs() >= 1.0 {
                1
            } else {
                4
            };
            let margin = margin.map(|margin| format!(" ± {margin:.decimals$}")).unwrap_or_default();
            match estimate.count {
                0 => String::new(),
                runs if runs < self.experiment.seeds.len() => {
                    format!("{:.decimals$}{margin} (n = {runs})", estimate.mean)
                }
                _ => format!("{:.decimals$}{margin}", estimate.mean),
            }
        };
        let labels = self
            .experiment
            .factors
            .iter()
            .zip(self.experiment.levels(combination))
            .map(|(factor, level)| factor.label(level));
        self.finals
            .extend((combination < MOST_TABLE_ROWS).then(|| labels.chain(finals.iter().map(cell)).collect()));
    }

    pub fn to_html(&self, margins: &mut Margins) -> String {
        let experiment @ Experiment { about, scene, seeds, ticks, factors, .. } = self.experiment;
        let title =
            if about.is_empty() { format!("An experiment on {}", scene.title()) } else { about.clone() };
        let charts = if self.is_pooled() {
            (0..factors.len()).filter(|&factor| factors[factor].levels.len() > 1).collect()
        } else {
            vec![0]
        };
        let body = html! {
            p.note {
                "Patchvale " (env!("CARGO_PKG_VERSION")) " · " (scene.title()) " · "
                (experiment.runs()) " runs of " (ticks) " ticks, on " (seeds.len()) " seeds"
            }
            h1 { (title) }
            h2 { "At the end of each run" }
            p.note {
                "Means with 95% intervals, over the runs that had something to measure; n is given where that is not all. "
                (shortened(experiment.combinations(), "combinations", "summary.csv"))
            }
            div.wide { (table(&self.finals)) }
            @if self.failed > 0 {
                h2 { (self.failed) " runs failed" }
                p.note { "They are in no mean. " (shortened(self.failed, "failures", "runs.csv")) }
                (table(&self.failures))
            }
            p.note {
                "Below, each line is a mean over the runs still going, in its 95% band."
                @if self.is_pooled() { " It pools the other settings, so their spread is in the band too." }
            }
            @for (column, key) in self.keys.iter().enumerate() {
                h2 { (key) }
                @for &number in &charts {
                    (chart(key, &self.lines(number, column, margins), *ticks))
                    @if let Some(factor) = factors.get(number).filter(|factor| factor.levels.len() > MOST_LINES) {
                        p.note {
                            "This draws " (MOST_LINES) " of the " (factor.levels.len()) " levels of " (factor.name)
                            ", evenly spaced. results.csv has them all."
                        }
                    }
                }
            }
        };
        page(&title, body)
    }

    /// The lines of one chart, for one reading.
    fn lines(&self, chart: usize, column: usize, margins: &mut Margins) -> Vec<Line> {
        let line = |(&(_, line), ticks): (&(usize, usize), &BTreeMap<u64, Vec<Moments>>)| {
            let points = ticks
                .iter()
                .map(|(&tick, moments)| (tick, moments[column].estimate()))
                .filter(|(_, estimate)| estimate.count > 0)
                .map(|(tick, estimate)| [tick as f64, estimate.mean, margins.of(&estimate).unwrap_or(0.0)]);
            let name = if self.is_pooled() {
                self.experiment.factors[chart].describe(line)
            } else {
                self.experiment.describe(line)
            };
            Line { name, points: points.collect() }
        };
        self.lines.range((chart, 0)..(chart + 1, 0)).map(line).collect()
    }
}

/// Whether a level is among [`MOST_LINES`] that are evenly spaced from the first to the last.
fn is_drawn(level: usize, levels: usize) -> bool {
    (0..MOST_LINES).any(|line| line * (levels - 1) / (MOST_LINES - 1) == level)
}

/// Says so, if a table leaves rows out.
fn shortened(rows: usize, things: &str, file: &str) -> Markup {
    html! {
        @if rows > MOST_TABLE_ROWS {
            "These are the first " (MOST_TABLE_ROWS) " of " (rows) " " (things) "; " (file) " has them all."
        }
    }
}
