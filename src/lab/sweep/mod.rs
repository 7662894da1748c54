//! Experiments: one scene under every combination of some settings, over many seeds.

mod checks;
mod error;
mod factor;
mod file;
mod folder;
mod fork;
mod measure;
mod merge;
mod report;
mod running;
mod sample;
mod stop;
mod summary;
mod values;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use error::{ExperimentError, SweepError};
pub use folder::{Folder, Shard};

use crate::engine::{LAWS_VERSION, Seed};
use crate::scene::{Scene, SceneError};
use factor::Factor;
use fork::Fork;
use measure::Measure;
use stop::Stop;

const MOST_RUNS: usize = 1_000_000;
/// Goes up when an experiment comes to give other rows, so that no folder holds a mixture of old and new.
const RESULTS_VERSION: u32 = 2;

/// One scene under every combination of some settings, over many seeds. A [`Folder`] runs it.
pub struct Experiment {
    /// The path of its file.
    pub name: String,
    about: String,
    scene: Scene,
    /// Where its runs start, if that is not at tick 0.
    fork: Option<Fork>,
    /// Where the files that it names are.
    folder: PathBuf,
    /// What `[set]` gives.
    fixed: Vec<(String, toml::Value)>,
    /// Those that are sampled come last.
    factors: Vec<Factor>,
    seeds: Vec<u64>,
    /// How long each run lasts, unless it is stopped early.
    pub ticks: u64,
    every: u64,
    /// The readings to keep; all of them if it is empty.
    record: Vec<String>,
    measures: Vec<Measure>,
    stop: Option<Stop>,
}

/// A tick, and for each reading a value, if there was something to measure.
type Row = (u64, Vec<Option<f64>>);

/// What one run came to.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    /// Why it failed, if it did.
    pub error: Option<String>,
    digest: String,
    keys: Vec<String>,
    rows: Vec<Row>,
    /// A value for each of the experiment's measures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    measured: Vec<Option<f64>>,
}

impl Experiment {
    /// How many combinations of settings it has.
    pub fn combinations(&self) -> usize {
        self.sizes_from(0).product()
    }

    /// How many points `[sample]` has, or 1 if there is none.
    fn points(&self) -> usize {
        self.factors.last().filter(|factor| factor.is_sampled()).map_or(1, |factor| factor.levels.len())
    }

    /// The numbers of levels that multiply, from one factor on. The sampled factors change together, and count once.
    fn sizes_from(&self, factor: usize) -> impl Iterator<Item = usize> {
        let crossed = self.factors[factor..].iter().filter(|factor| !factor.is_sampled());
        crossed.map(|factor| factor.levels.len()).chain([self.points()])
    }

    /// How many combinations lie between one level of a factor and the next. The last factor changes fastest.
    fn stride(&self, factor: usize) -> usize {
        if self.factors[factor].is_sampled() { 1 } else { self.sizes_from(factor + 1).product() }
    }

    fn level(&self, factor: usize, combination: usize) -> usize {
        combination / self.stride(factor) % self.factors[factor].levels.len()
    }

    /// How many runs it has. They are numbered from 1, with the seeds of one combination together.
    pub fn runs(&self) -> usize {
        self.combinations() * self.seeds.len()
    }

    fn combination_of(&self, run: usize) -> usize {
        (run - 1) / self.seeds.len()
    }

    fn seed_of(&self, run: usize) -> u64 {
        self.seeds[(run - 1) % self.seeds.len()]
    }

    /// Each factor's level in a combination.
    fn levels(&self, combination: usize) -> impl Iterator<Item = usize> {
        (0..self.factors.len()).map(move |factor| self.level(factor, combination))
    }

    fn describe(&self, combination: usize) -> String {
        let settings =
            self.factors.iter().zip(self.levels(combination)).map(|(factor, level)| factor.describe(level));
        Some(settings.collect::<Vec<_>>().join(", "))
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| "the scene".into())
    }

    /// The scene of a run, with its seed.
    pub fn scene(&self, run: usize) -> Result<Scene, SceneError> {
        if let Some(fork) = &self.fork {
            return self.scene_through(fork, run);
        }
        let mut scene = self.scene.clone();
        for (key, value) in self.varied_in(run) {
            scene.put(key, value.clone(), &self.name, Some(&self.folder))?;
        }
        scene.seed = Seed(self.seed_of(run));
        Ok(scene)
    }

    /// The settings that the factors give a run.
    fn varied_in(&self, run: usize) -> impl Iterator<Item = &(String, toml::Value)> {
        let levels = self.factors.iter().zip(self.levels(self.combination_of(run)));
        levels.flat_map(|(factor, level)| &factor.levels[level].settings)
    }

    /// The first run of each combination.
    fn first_runs(&self) -> impl ExactSizeIterator<Item = usize> + Send + use<> {
        (1..self.runs() + 1).step_by(self.seeds.len())
    }

    /// A digest of all that the results depend on. It fails if any combination has a bad setting.
    fn identity(&self) -> Result<String, SceneError> {
        let Self { factors, seeds, ticks, every, record, stop, .. } = self;
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!(
                "{RESULTS_VERSION} {LAWS_VERSION} {} {:?}",
                env!("CARGO_PKG_VERSION"),
                (factors, seeds, ticks, every, record, stop)
            )
            .as_bytes(),
        );
        self.measures.iter().for_each(|measure| _ = hasher.update(measure.name.as_bytes()));
        self.fork.iter().for_each(|fork| _ = hasher.update(fork.save.about.digest.as_bytes()));
        for run in self.first_runs() {
            let mut scene = self.scene(run)?;
            scene.about.clear();
            hasher.update(scene.to_brief_toml().as_bytes());
        }
        Ok(hasher.finalize().to_string())
    }
}

/// Adds those keys that the list does not have yet.
fn add_new(list: &mut Vec<String>, keys: impl IntoIterator<Item = String>) {
    for key in keys {
        if !list.contains(&key) {
            list.push(key);
        }
    }
}
