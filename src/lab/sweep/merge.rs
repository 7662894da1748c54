//! The runs' files as tables and a report. One run is in memory at a time.

use std::io;

use super::report::Report;
use super::summary::{Summary, number};
use super::{Experiment, Folder, Outcome, Row, Shard, SweepError, add_new};
use crate::engine::LAWS_VERSION;
use crate::engine::files::{CsvFile, write_whole};
use crate::lab::statistics::paired_difference;
use crate::lab::tables::text_cell;
use crate::lab::{Margins, Moments};

/// The columns of the three tables that are neither factors nor readings.
const OWN_COLUMNS: &str = "run seed status tick version digest scene error reading runs mean low high";

impl Folder<'_> {
    /// Writes `results.csv`, `runs.csv`, `summary.csv` and `report.html`; for two combinations `difference.csv`; and
    /// for a sample `correlations.csv`. If it cannot, it names the runs that are missing.
    ///
    /// It gives the measures as a table in plain text, if there are any and it is short.
    pub fn merge(&self) -> Result<String, SweepError> {
        let (mut keys, mut missing) = (self.experiment.record.clone(), Vec::<[usize; 2]>::new());
        for run in self.runs(Shard::WHOLE) {
            match (self.outcome(run), missing.last_mut()) {
                (Some(outcome), _) => add_new(&mut keys, outcome.keys),
                (None, Some([_, last])) if *last + 1 == run => *last = run,
                (None, _) => missing.push([run; 2]),
            }
        }
        if !missing.is_empty() {
            let spans: Vec<_> = missing
                .iter()
                .map(
                    |[first, last]| if first == last { first.to_string() } else { format!("{first}-{last}") },
                )
                .collect();
            return Err(SweepError::Unfinished(spans.join(", ")));
        }
        self.write(&keys).map_err(|error| SweepError::WriteFolder { path: self.path.clone(), error })
    }

    fn write(&self, keys: &[String]) -> io::Result<String> {
        let experiment = self.experiment;
        let outcomes: Vec<_> =
            keys.iter().chain(experiment.measures.iter().map(|it| &it.name)).cloned().collect();
        let factors: Vec<_> = experiment.columns(&outcomes).iter().map(|name| text_cell(name)).collect();
        let start = [words("run seed"), factors.clone()].concat();
        let mut results = self
            .table("results.csv", [&start, &words("tick"), keys, &words("version digest scene")].concat())?;
        let mut runs = self.table(
            "runs.csv",
            [start, words("status tick"), outcomes.clone(), words("version digest scene error")].concat(),
        )?;
        let mut summary =
            self.table("summary.csv", [factors, words("reading runs mean low high")].concat())?;

        let (mut report, mut margins) = (Report::new(experiment, &outcomes), Margins::default());
        let version = format!("{} laws {LAWS_VERSION}", env!("CARGO_PKG_VERSION"));
        // For each outcome, the value of every run, if there are two combinations to compare.
        let mut ends = vec![Vec::new(); if experiment.combinations() == 2 { outcomes.len() } else { 0 }];
        for first in experiment.first_runs() {
            let levels = experiment.cells(experiment.combination_of(first));
            let mut finals = vec![Moments::default(); outcomes.len()];
            for run in first..first + experiment.seeds.len() {
                let outcome =
                    self.outcome(run).ok_or_else(|| io::Error::other(format!("run {run} has gone")))?;
                let rows = outcome.by(keys);
                let start =
                    [vec![run.to_string(), experiment.seed_of(run).to_string()], levels.clone()].concat();
                let end = vec![version.clone(), outcome.digest.clone(), Self::scene_of(run)];
                let cells = |tick: Option<u64>, values: &[Option<f64>]| -> Vec<_> {
                    [tick.map(|tick| tick as f64)].iter().chain(values).copied().map(number).collect()
                };
                for (tick, values) in &rows {
                    results.row([&start[..], &cells(Some(*tick), values), &end].concat())?;
                }
                let status = match (&outcome.error, rows.last()) {
                    (None, Some((tick, _))) if *tick < experiment.ticks => "stopped",
                    (None, Some(_)) => "finished",
                    _ => "failed",
                };
                let mut last = rows.last().map_or(vec![None; keys.len()], |(_, values)| values.clone());
                last.extend(
                    (0..experiment.measures.len()).map(|it| outcome.measured.get(it).copied().flatten()),
                );
                let error = vec![text_cell(outcome.error.as_deref().unwrap_or(""))];
                runs.row(
                    [start, words(status), cells(rows.last().map(|row| row.0), &last), end, error].concat(),
                )?;

                for (column, (moments, value)) in finals.iter_mut().zip(last).enumerate() {
                    let value = value.filter(|_| outcome.error.is_none());
                    value.into_iter().for_each(|value| moments.add(value));
                    if let Some(values) = ends.get_mut(column) {
                        values.push(value);
                    }
                }
                report.add_run(run, &rows, outcome.error.as_deref());
            }
            let summaries: Vec<_> =
                finals.iter().map(Moments::estimate).map(|it| Summary::of(it, margins.of(&it))).collect();
            for (name, outcome) in outcomes.iter().zip(&summaries) {
                summary.row(levels.iter().chain([name]).chain(&outcome.cells()))?;
            }
            report.summaries.push(summaries);
        }
        if !ends.is_empty() {
            let mut differences = self.table("difference.csv", words("reading runs mean low high"))?;
            for (name, values) in outcomes.iter().zip(&ends) {
                let (first, second) = values.split_at(experiment.seeds.len());
                let estimate = paired_difference(first, second);
                differences
                    .row([name].into_iter().chain(&Summary::of(estimate, margins.of(&estimate)).cells()))?;
            }
            differences.finish()?;
        }
        if experiment.points() > 1 {
            self.write_correlations(&outcomes, &report.summaries)?;
        }
        [results, runs, summary].into_iter().try_for_each(CsvFile::finish)?;
        write_whole(&self.path.join("report.html"), report.to_html(&mut margins).as_bytes())?;
        Ok(report.to_text())
    }

    /// A row for each sampled setting and outcome, within each combination of the settings that are not sampled.
    fn write_correlations(&self, outcomes: &[String], summaries: &[Vec<Summary>]) -> io::Result<()> {
        let experiment = self.experiment;
        let crossed = experiment.factors.iter().filter(|factor| !factor.is_sampled()).count();
        let columns = experiment.columns(outcomes).into_iter().take(crossed).map(|name| text_cell(&name));
        let mut table = self.table(
            "correlations.csv",
            columns.chain(words("setting reading points rho low high")).collect(),
        )?;
        for first in (0..experiment.combinations()).step_by(experiment.points()) {
            for (outcome, name) in outcomes.iter().enumerate() {
                for factor in crossed..experiment.factors.len() {
                    let found = experiment.correlation((factor, outcome), summaries, first);
                    let end = |side: usize| found.and_then(|it| Some(it.interval?[side]));
                    let figures = [found.map(|it| it.points as f64), found.map(|it| it.rho), end(0), end(1)]
                        .map(number);
                    let names = [experiment.factors[factor].name.clone(), name.clone()];
                    table
                        .row(experiment.cells(first).into_iter().take(crossed).chain(names).chain(figures))?;
                }
            }
        }
        table.finish()
    }

    fn table(&self, name: &str, heading: Vec<String>) -> io::Result<CsvFile> {
        let mut table = CsvFile::create(&self.path.join(name))?;
        table.row(heading).map(|()| table)
    }
}

fn words(words: &str) -> Vec<String> {
    words.split(' ').map(String::from).collect()
}

impl Experiment {
    /// A name for each factor that no other column has, in any letter case.
    pub(super) fn columns(&self, readings: &[String]) -> Vec<String> {
        let mut columns: Vec<String> = Vec::new();
        for factor in &self.factors {
            let others = || readings.iter().chain(&columns).map(String::as_str).chain(OWN_COLUMNS.split(' '));
            columns.push(factor.column(|name| others().any(|other| other.eq_ignore_ascii_case(name.trim()))));
        }
        columns
    }

    fn cells(&self, combination: usize) -> Vec<String> {
        let cell = |(factor, level): (&super::Factor, usize)| match factor.levels[level].label {
            toml::Value::String(_) => text_cell(&factor.label(level)),
            // R takes only capitals for truth.
            toml::Value::Boolean(_) => factor.label(level).to_uppercase(),
            _ => factor.label(level),
        };
        self.factors.iter().zip(self.levels(combination)).map(cell).collect()
    }
}

impl Outcome {
    /// Its rows under these keys. A reading whose law was off has no value.
    fn by(&self, keys: &[String]) -> Vec<Row> {
        let columns: Vec<_> = keys.iter().map(|key| self.keys.iter().position(|own| own == key)).collect();
        self.rows
            .iter()
            .map(|(tick, values)| {
                (*tick, columns.iter().map(|column| column.and_then(|column| values[column])).collect())
            })
            .collect()
    }
}
