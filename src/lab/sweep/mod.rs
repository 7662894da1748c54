//! Experiments: one scene under every combination of some settings, over many seeds.

mod file;
mod folder;
mod merge;
mod report;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use folder::{Folder, Shard};

use crate::engine::{Crew, LAWS_VERSION, Ledger, Readings, Seed};
use crate::scene::Scene;

pub struct Experiment {
    pub name: String,
    about: String,
    scene: Scene,
    /// Where the files that it names are.
    folder: PathBuf,
    factors: Vec<Factor>,
    seeds: Vec<u64>,
    pub ticks: u64,
    every: u64,
    /// The readings to keep; all of them if it is empty.
    record: Vec<String>,
    stop: Option<Stop>,
}

/// Something that varies, and is a column of the results.
#[derive(Debug)]
struct Factor {
    name: String,
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    /// As a cell of the results.
    label: toml::Value,
    settings: Vec<(String, toml::Value)>,
}

#[derive(Debug)]
struct Stop {
    reading: String,
    /// Whether to stop when the reading is below, at and above the bound.
    when: [bool; 3],
    bound: f64,
    every: u64,
}

impl Stop {
    fn is_met(&self, readings: &Readings) -> bool {
        readings
            .get(&self.reading)
            .is_some_and(|value| self.when[(value.total_cmp(&self.bound) as i8 + 1) as usize])
    }
}

/// What one run came to.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    /// Why it failed, if it did.
    pub error: Option<String>,
    digest: String,
    keys: Vec<String>,
    /// A tick, and a value for each key.
    rows: Vec<(u64, Vec<f64>)>,
}

impl Experiment {
    pub fn combinations(&self) -> usize {
        self.factors.iter().map(|factor| factor.levels.len()).product()
    }

    /// They are numbered from 1, with the seeds of one combination together.
    pub fn runs(&self) -> usize {
        self.combinations() * self.seeds.len()
    }

    fn combination_of(&self, run: usize) -> usize {
        (run - 1) / self.seeds.len()
    }

    fn seed_of(&self, run: usize) -> u64 {
        self.seeds[(run - 1) % self.seeds.len()]
    }

    /// Each factor's level in a combination. The last factor changes fastest.
    fn levels(&self, combination: usize) -> Vec<usize> {
        let mut rest = combination;
        let mut levels: Vec<_> = self
            .factors
            .iter()
            .rev()
            .map(|factor| {
                let level = rest % factor.levels.len();
                rest /= factor.levels.len();
                level
            })
            .collect();
        levels.reverse();
        levels
    }

    fn describe(&self, combination: usize) -> String {
        let settings =
            self.factors.iter().zip(self.levels(combination)).map(|(factor, level)| factor.describe(level));
        Some(settings.collect::<Vec<_>>().join(", "))
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| "the scene".into())
    }

    /// The scene of a run, with its seed.
    pub fn scene(&self, run: usize) -> Result<Scene, String> {
        let mut scene = self.scene.clone();
        for (factor, level) in self.factors.iter().zip(self.levels(self.combination_of(run))) {
            for (key, value) in &factor.levels[level].settings {
                scene
                    .put(key, value.clone(), &self.name, Some(&self.folder))
                    .map_err(|error| error.to_string())?;
            }
        }
        scene.seed = Seed(self.seed_of(run));
        Ok(scene)
    }

    fn first_runs(&self) -> impl ExactSizeIterator<Item = usize> + Send + use<> {
        (1..self.runs() + 1).step_by(self.seeds.len())
    }

    /// A digest of all that the results depend on. It fails if any combination has a bad setting.
    fn identity(&self) -> Result<String, String> {
        let Self { factors, seeds, ticks, every, record, stop, .. } = self;
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!(
                "{LAWS_VERSION} {} {:?}",
                env!("CARGO_PKG_VERSION"),
                (factors, seeds, ticks, every, record, stop)
            )
            .as_bytes(),
        );
        for run in self.first_runs() {
            let mut scene = self.scene(run)?;
            scene.about.clear();
            hasher.update(scene.to_brief_toml().as_bytes());
        }
        Ok(hasher.finalize().to_string())
    }

    /// Builds a world of each combination, and says what is wrong with those that cannot be built.
    pub fn check(&self, crew: &Crew, progress: impl Fn() + Sync) -> Vec<String> {
        let problems = std::sync::Mutex::new(std::collections::BTreeMap::new());
        crew.each(self.first_runs(), |run| {
            let built = self
                .scene(run)
                .and_then(|scene| scene.start(Crew::default()).map_err(|error| error.to_string()));
            let problem = built
                .err()
                .map(|problem| (run, format!("{}: {problem}", self.describe(self.combination_of(run)))));
            problems.lock().expect("no check panics with the lock").extend(problem);
            progress();
        });
        problems.into_inner().expect("no check panics with the lock").into_values().collect()
    }

    /// One whole run on one thread. A run that fails, even by a panic, keeps the rows that it had.
    pub fn run(&self, run: usize) -> Outcome {
        let mut outcome = Outcome::default();
        let tried =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.try_run(run, &mut outcome)));
        let panicked = |panic: Box<dyn std::any::Any + Send>| {
            Err(format!(
                "it hit a bug: {}",
                panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref().copied())
                    .unwrap_or("")
            ))
        };
        Outcome { error: tried.unwrap_or_else(panicked).err(), ..outcome }
    }

    fn try_run(&self, run: usize, outcome: &mut Outcome) -> Result<(), String> {
        let mut world = self.scene(run)?.start(Crew::default()).map_err(|error| error.problem)?;
        loop {
            let tick = world.tick();
            let stop = self.stop.as_ref().filter(|stop| tick.is_multiple_of(stop.every));
            let is_last = tick == self.ticks || stop.is_some_and(|stop| stop.is_met(&world.readings()));
            if is_last || tick.is_multiple_of(self.every) {
                let readings = world.readings();
                let kept = readings.iter().filter(|(key, _)| {
                    self.record.is_empty() || self.record.iter().any(|wanted| wanted == key)
                });
                let (keys, values) = kept.map(|(key, reading)| (key.to_owned(), reading.number())).unzip();
                outcome.keys = keys;
                outcome.rows.push((tick, values));
            }
            if is_last {
                outcome.digest = world.digest().to_string();
                return Ok(());
            }
            world.step();
            world.resource::<Ledger>().check()?;
        }
    }
}

impl Factor {
    fn label(&self, level: usize) -> String {
        let label = &self.levels[level].label;
        label.as_str().map_or_else(|| label.to_string(), String::from)
    }

    fn describe(&self, level: usize) -> String {
        format!("{} = {}", self.name, self.label(level))
    }
}
