//! An experiment's file.

use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::factor::settings;
use super::values::{Count, seeds};
use super::{Experiment, ExperimentError, Factor, Fork, MOST_RUNS, Measure, Stop, add_new, sample};
use crate::engine::ensure;
use crate::engine::files::{read_text, toml_problem};
use crate::history::Opening;
use crate::scene::built_in_scene;

const MOST_ROWS: u64 = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    about: String,
    scene: String,
    ticks: Count,
    seeds: Value,
    every: Option<Count>,
    #[serde(default)]
    record: Vec<String>,
    #[serde(default)]
    measure: Vec<Measure>,
    stop: Option<Stop>,
    samples: Option<Count>,
    #[serde(default)]
    sample: Table,
    #[serde(default)]
    set: Table,
    #[serde(default)]
    vary: Table,
    #[serde(default)]
    cases: Table,
}

impl Experiment {
    /// Reads an experiment's file, and checks its settings and readings.
    pub fn open(path: &Path) -> Result<Self, ExperimentError> {
        let name = path.display().to_string();
        let text = read_text(path).map_err(|error| ExperimentError::Io { name: name.clone(), error })?;
        Self::read(&name, &text, path.parent().unwrap_or(path)).map_err(|problem| {
            let problem = problem.trim_start_matches(&format!("{name}: ")).into();
            ExperimentError::Invalid { name, problem }
        })
    }

    fn read(name: &str, text: &str, folder: &Path) -> Result<Self, String> {
        let file: File = toml::from_str(text).map_err(|error| toml_problem(&error, text))?;
        let path = folder.join(&file.scene).display().to_string();
        let world = built_in_scene(file.scene.trim()).map_or(&path[..], |(name, _)| name);
        let fixed = settings(&file.set)?;
        let (scene, fork) = match Opening::named(world).map_err(|error| error.to_string())? {
            Opening::Scene(mut scene) => {
                for (key, value) in &fixed {
                    scene.put(key, value.clone(), name, Some(folder)).map_err(|error| error.to_string())?;
                }
                (scene, None)
            }
            stored => Fork::open(&stored).map(|(scene, fork)| (scene, Some(fork)))?,
        };

        let Count(ticks) = file.ticks;
        let every = file.every.map_or(ticks.div_ceil(20).max(1), |Count(every)| every);
        ensure(
            every > 0 && ticks / every <= MOST_ROWS,
            &format!("`every` must be at least 1, and give a run at most {MOST_ROWS} rows"),
        )?;
        let mut record = Vec::new();
        add_new(&mut record, file.record.iter().map(|key| key.trim().to_lowercase()));
        let mut measures = Vec::<Measure>::new();
        for measure in file.measure {
            if measures.iter().all(|other| other.name != measure.name) {
                measures.push(measure);
            }
        }
        let sampled = sample::factors(&file.sample, file.samples.map(|Count(points)| points), &scene)?;
        let experiment = Self {
            name: name.into(),
            scene,
            fork,
            folder: folder.into(),
            fixed,
            factors: Factor::read_all(&file.vary, &file.cases, sampled)?,
            measures,
            seeds: seeds(&file.seeds)?,
            ticks,
            every,
            record,
            stop: file.stop,
            about: file.about,
        };
        let runs = experiment.sizes_from(0).try_fold(experiment.seeds.len(), usize::checked_mul);
        ensure(
            runs.is_some_and(|runs| runs <= MOST_RUNS),
            &format!("it has over the limit of {MOST_RUNS} runs"),
        )?;
        match experiment.fork {
            Some(_) => experiment.first_runs().try_for_each(|run| experiment.start(run).map(drop))?,
            None => experiment.check_settings()?,
        }
        experiment.check_readings().map(|()| experiment)
    }
}
