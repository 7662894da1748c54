//! The runs' files as tables and a report. One run is in memory at a time.

use std::io;

use super::report::Report;
use super::{Experiment, Folder, Outcome, Shard, SweepError, add_new};
use crate::engine::LAWS_VERSION;
use crate::engine::files::{CsvFile, write_whole};
use crate::lab::luck::paired_difference;
use crate::lab::tables::text_cell;
use crate::lab::{Estimate, Margins, Moments};

/// The columns of the three tables that are neither factors nor readings.
const OWN_COLUMNS: &str = "run seed status tick version digest scene error reading runs mean low high";

impl Folder<'_> {
    /// Writes `results.csv`, `runs.csv`, `summary.csv` and `report.html`, and for two combinations `difference.csv`. If it
    /// cannot, it names the runs that are missing.
    pub fn merge(&self) -> Result<(), SweepError> {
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

    fn write(&self, keys: &[String]) -> io::Result<()> {
        let experiment = self.experiment;
        let [results, runs, summary] =
            ["results.csv", "runs.csv", "summary.csv"].map(|name| CsvFile::create(&self.path.join(name)));
        let (mut results, mut runs, mut summary) = (results?, runs?, summary?);
        let words = |words: &str| words.split(' ').map(String::from).collect::<Vec<_>>();
        let factors: Vec<_> = experiment.columns(keys).iter().map(|name| text_cell(name)).collect();
        results.row(
            [&words("run seed"), &factors, &words("tick"), keys, &words("version digest scene")].concat(),
        )?;
        runs.row(
            [&words("run seed"), &factors, &words("status tick"), keys, &words("version digest scene error")]
                .concat(),
        )?;
        summary.row([factors, words("reading runs mean low high")].concat())?;

        let (mut report, mut margins) = (Report::new(experiment, keys), Margins::default());
        let version = format!("{} laws {LAWS_VERSION}", env!("CARGO_PKG_VERSION"));
        // For each key, the last value of every run, if there are two combinations to compare.
        let mut ends = vec![Vec::new(); if experiment.combinations() == 2 { keys.len() } else { 0 }];
        for first in experiment.first_runs() {
            let (combination, mut finals) =
                (experiment.combination_of(first), vec![Moments::default(); keys.len()]);
            let levels = experiment.cells(combination);
            for run in first..first + experiment.seeds.len() {
                let outcome =
                    self.outcome(run).ok_or_else(|| io::Error::other(format!("run {run} has gone")))?;
                let rows = outcome.by(keys);
                let start =
                    [vec![run.to_string(), experiment.seed_of(run).to_string()], levels.clone()].concat();
                let end = vec![version.clone(), outcome.digest.clone(), Self::scene_of(run)];
                let middle = |row: Option<&(u64, Vec<Option<f64>>)>| match row {
                    Some((tick, values)) => {
                        std::iter::once(tick.to_string()).chain(values.iter().copied().map(number)).collect()
                    }
                    None => vec![String::new(); 1 + keys.len()],
                };
                rows.iter()
                    .try_for_each(|row| results.row([&start[..], &middle(Some(row)), &end].concat()))?;
                let status = match (&outcome.error, rows.last()) {
                    (None, Some((tick, _))) => {
                        if *tick < experiment.ticks {
                            "stopped"
                        } else {
                            "finished"
                        }
                    }
                    _ => "failed",
                };
                runs.row(
                    [
                        start,
                        words(status),
                        middle(rows.last()),
                        end,
                        vec![text_cell(outcome.error.as_deref().unwrap_or(""))],
                    ]
                    .concat(),
                )?;

                let last = rows.last().filter(|_| outcome.error.is_none());
                for (column, moments) in finals.iter_mut().enumerate() {
                    let value = last.and_then(|(_, values)| values[column]);
                    value.into_iter().for_each(|value| moments.add(value));
                    ends.get_mut(column).into_iter().for_each(|values| values.push(value));
                }
                report.add_run(run, &rows, outcome.error.as_deref());
            }
            let finals: Vec<_> = finals
                .iter()
                .map(Moments::estimate)
                .map(|estimate| (estimate, margins.of(&estimate)))
                .collect();
            for (key, (estimate, margin)) in keys.iter().zip(&finals) {
                summary.row([levels.clone(), interval(key, estimate, *margin)].concat())?;
            }
            report.add_finals(combination, &finals);
        }
        if !ends.is_empty() {
            let mut differences = CsvFile::create(&self.path.join("difference.csv"))?;
            differences.row(words("reading runs mean low high"))?;
            for (key, values) in keys.iter().zip(&ends) {
                let (first, second) = values.split_at(experiment.seeds.len());
                let estimate = paired_difference(first, second);
                differences.row(interval(key, &estimate, margins.of(&estimate)))?;
            }
            differences.finish()?;
        }
        [results, runs, summary].into_iter().try_for_each(CsvFile::finish)?;
        write_whole(&self.path.join("report.html"), report.to_html(&mut margins).as_bytes())
    }
}

/// The cells under `reading runs mean low high`.
fn interval(key: &str, estimate: &Estimate, margin: Option<f64>) -> Vec<String> {
    let bounds = [(estimate.count > 0).then_some(0.0), margin.map(|margin| -margin), margin]
        .map(|off| number(off.map(|off| estimate.mean + off)));
    [key.into(), estimate.count.to_string()].into_iter().chain(bounds).collect()
}

fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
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
    fn by(&self, keys: &[String]) -> Vec<(u64, Vec<Option<f64>>)> {
        let columns: Vec<_> = keys.iter().map(|key| self.keys.iter().position(|own| own == key)).collect();
        self.rows
            .iter()
            .map(|(tick, values)| {
                (*tick, columns.iter().map(|column| column.and_then(|column| values[column])).collect())
            })
            .collect()
    }
}
