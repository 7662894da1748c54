//! An experiment's file.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::{Experiment, Factor, Level, Stop};
use crate::engine::files::read_text;
use crate::engine::{Crew, ensure};
use crate::scene::{Scene, built_in_scene};

const MOST_RUNS: usize = 1_000_000;
const MOST_ROWS: u64 = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    about: String,
    scene: String,
    ticks: u64,
    seeds: Value,
    every: Option<u64>,
    #[serde(default)]
    record: Vec<String>,
    stop: Option<StopText>,
    #[serde(default)]
    set: Table,
    #[serde(default)]
    vary: Table,
    #[serde(default)]
    cases: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StopText {
    when: String,
    every: Option<u64>,
}

impl Experiment {
    pub fn open(path: &Path) -> Result<Self, String> {
        let name = path.display().to_string();
        let text = read_text(path).map_err(|error| format!("{name}: {error}"))?;
        Self::read(&name, &text, path.parent().unwrap_or(path))
            .map_err(|problem| format!("{name}: {}", problem.trim_start_matches(&format!("{name}: "))))
    }

    fn read(name: &str, text: &str, folder: &Path) -> Result<Self, String> {
        let file: File = toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())?;
        let path = folder.join(&file.scene).display().to_string();
        let world = built_in_scene(file.scene.trim()).map_or(&path[..], |(name, _)| name);
        let mut scene = Scene::open(world).map_err(|error| error.to_string())?;
        for (key, value) in settings(&file.set, "") {
            scene.put(&key, value, name, Some(folder)).map_err(|error| error.to_string())?;
        }

        let every = file.every.unwrap_or(file.ticks.div_ceil(20)).max(u64::from(file.every.is_none()));
        ensure(
            every > 0 && file.ticks / every <= MOST_ROWS,
            &format!("`every` must be at least 1, and give a run at most {MOST_ROWS} rows"),
        )?;
        let experiment = Self {
            name: name.into(),
            scene,
            folder: folder.into(),
            factors: factors(&file)?,
            seeds: seeds(&file.seeds)?,
            ticks: file.ticks,
            every,
            record: file.record.iter().map(|key| key.trim().to_lowercase()).collect(),
            stop: file.stop.as_ref().map(stop).transpose()?,
            about: file.about,
        };
        let runs = experiment
            .factors
            .iter()
            .try_fold(experiment.seeds.len(), |runs, factor| runs.checked_mul(factor.levels.len()));
        ensure(
            runs.is_some_and(|runs| runs <= MOST_RUNS),
            &format!("it has over the limit of {MOST_RUNS} runs"),
        )?;
        experiment.identity()?;
        experiment.check_readings().map(|()| experiment)
    }

    /// Each reading that it names must be one of some combination's.
    fn check_readings(&self) -> Result<(), String> {
        let mut unseen: BTreeSet<_> = self
            .record
            .iter()
            .chain(self.stop.iter().map(|stop| &stop.reading))
            .map(String::as_str)
            .collect();
        let (mut known, mut tried) = (BTreeSet::new(), BTreeSet::<Vec<_>>::new());
        for run in self.first_runs() {
            let scene = self.scene(run)?;
            if unseen.is_empty() {
                break;
            }
            if !tried.contains(&scene.laws_on().collect::<Vec<_>>())
                && let Ok(mut world) = scene.prepare_to_resume(Crew::default())
            {
                tried.insert(scene.laws_on().collect());
                known.extend(world.readings().iter().map(|(key, _)| key));
                unseen.retain(|key| !known.contains(key));
            }
        }
        let known: Vec<_> = known.into_iter().collect();
        unseen.first().filter(|_| !tried.is_empty()).map_or(Ok(()), |key| {
            Err(format!("there is no reading `{key}`; this scene has {}", known.join(", ")))
        })
    }
}

/// Dotted keys with their values. A range is a value.
fn settings(table: &Table, prefix: &str) -> Vec<(String, Value)> {
    let entry = |(key, value): (&String, &Value)| match value {
        Value::Table(inner) if !inner.is_empty() && !inner.contains_key("from") => {
            settings(inner, &format!("{prefix}{key}."))
        }
        _ => vec![(format!("{prefix}{}", key.trim()), value.clone())],
    };
    table.iter().flat_map(entry).collect()
}

fn factors(file: &File) -> Result<Vec<Factor>, String> {
    let mut factors = Vec::new();
    for (name, given) in settings(&file.vary, "") {
        let level = |label: Value| Level { settings: vec![(name.clone(), label.clone())], label };
        factors.push(Factor { levels: values(&given, &name)?.into_iter().map(level).collect(), name });
    }
    for (name, cases) in &file.cases {
        let level = |(label, case): (&String, &Value)| {
            Some(Level { label: label.as_str().into(), settings: settings(case.as_table()?, "") })
        };
        let levels = cases
            .as_table()
            .filter(|cases| !cases.is_empty())
            .and_then(|cases| cases.iter().map(level).collect());
        factors.push(Factor {
            name: name.clone(),
            levels: levels
                .ok_or(format!("[cases.{name}] must name one or more cases, each a table of settings"))?,
        });
    }
    // Otherwise a column would give a value that the run did not have.
    let mut taken: BTreeSet<_> =
        ["seed", "run", "tick", "digest", "version", "status", "error", "scene", "runs"]
            .map(String::from)
            .into();
    for factor in &factors {
        let keys: BTreeSet<_> = factor
            .levels
            .iter()
            .flat_map(|level| &level.settings)
            .map(|(key, _)| key)
            .chain([&factor.name])
            .collect();
        if let Some(key) = keys.into_iter().find(|&key| !taken.insert(key.clone())) {
            return Err(format!("`{key}` is varied twice, or is a column that the results have already"));
        }
    }
    Ok(factors)
}

/// A list, or `{ from, to, step }` with both ends included.
fn values(given: &Value, key: &str) -> Result<Vec<Value>, String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Range {
        from: f64,
        to: f64,
        step: Option<f64>,
    }
    let malformed = format!(
        "{key} must be a list that is not empty and has no value twice, or a range such as {{ from = 1, to = 9, step = 2 }}"
    );
    if let Value::Array(list) = given {
        let distinct: BTreeSet<_> = list.iter().map(Value::to_string).collect();
        return ensure(!list.is_empty() && distinct.len() == list.len(), &malformed).map(|()| list.clone());
    }
    let Range { from, to, step } = given.clone().try_into().map_err(|_| &malformed)?;
    let (step, steps) = (step.unwrap_or(1.0), (to - from) / step.unwrap_or(1.0) + 1e-9);
    ensure(steps >= 0.0 && from.abs().max(to.abs()) < 1e12, &malformed)?;
    ensure(steps < MOST_RUNS as f64, &format!("{key} has over the limit of {MOST_RUNS} values"))?;
    let value = |number: f64| match from.fract() == 0.0 && step.fract() == 0.0 {
        true => Value::Integer(number as i64),
        // Rounded, so that three steps of 0.1 are 0.3.
        false => Value::Float(format!("{number:.12}").parse().expect("a number parses as it prints")),
    };
    Ok((0..=steps as u32).map(|taken| value(from + step * f64::from(taken))).collect())
}

fn seeds(given: &Value) -> Result<Vec<u64>, String> {
    let counted = given.as_integer().map(|count| {
        Value::Table(Table::from_iter([("from".into(), 1.into()), ("to".into(), count.into())]))
    });
    let seeds = values(counted.as_ref().unwrap_or(given), "seeds, unless it is a count from 1 up,")?;
    seeds
        .iter()
        .map(|seed| seed.as_integer()?.try_into().ok())
        .collect::<Option<_>>()
        .ok_or("each seed is a whole number from 0 up".into())
}

fn stop(text: &StopText) -> Result<Stop, String> {
    let signs = [
        ("<=", [true, true, false]),
        (">=", [false, true, true]),
        ("==", [false, true, false]),
        ("<", [true, false, false]),
        (">", [false, false, true]),
    ];
    let read = |(sign, when): (&str, [bool; 3])| {
        let (reading, bound) = text.when.split_once(sign)?;
        let bound = bound.trim().parse::<f64>().ok().filter(|bound| bound.is_finite())? + 0.0;
        Some(Stop {
            reading: reading.trim().to_lowercase(),
            when,
            bound,
            every: Some(text.every.unwrap_or(10)).filter(|&every| every > 0)?,
        })
    };
    signs.into_iter().find_map(read).ok_or("stop.when is a reading, one of < <= == >= >, and a number, such as \"bodies == 0\"; stop.every is at least 1".into())
}
