//! Is it luck? Two sets of acts, each played on from one moment many times with fresh draws.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::json;

use super::run::Run;
use super::statistics::paired_difference;
use super::tasks::{Outcome, Task, Work};
use super::{JobError, Workers};
use crate::engine::StampedAct;
use crate::history::Save;
use crate::scene::Scene;

/// The question of whether two branches differ by more than chance.
#[derive(Clone, Serialize, Deserialize)]
pub struct LuckTest {
    /// The file of a [`Save`] at the fork.
    pub fork: ByteBuf,
    /// Each branch's acts since then.
    pub sides: [Vec<StampedAct>; 2],
    /// How long each run lasts.
    pub ticks: u64,
    /// What is compared at its end.
    pub readings: Vec<String>,
}

/// How far one reading differs between two branches, over many seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The reading's key.
    pub reading: String,
    /// The mean of the second branch's value less the first's.
    pub mean: f64,
    /// Half the width of that mean's 95% interval.
    pub margin: f64,
}

impl Difference {
    /// Whether the interval leaves out 0.
    pub fn is_clear(&self) -> bool {
        self.mean.abs() > self.margin
    }
}

impl LuckTest {
    /// Each side is run with the seeds from 1 to this.
    pub const SEEDS: u64 = 10;
    /// What the two sides are called.
    pub const SIDES: [&str; 2] = ["as_it_was", "what_if"];

    pub(super) async fn run_once(
        &self,
        side: usize,
        seed: u64,
        known: &Scene,
        mut pause: impl AsyncFnMut(),
    ) -> Result<Vec<Option<f64>>, String> {
        let fork = Save::from_bytes(&self.fork).map_err(|error| error.to_string())?;
        let mut run = Run::from_fork(&fork, known, seed, self.sides[side].clone())?;
        for _ in 0..self.ticks {
            run.step()?;
            pause().await;
        }
        let readings = run.world.readings();
        Ok(self.readings.iter().map(|key| readings.get(key)).collect())
    }

    /// It tells `progress` the share that is done. A reading that fewer than two seeds have is left out.
    pub(crate) async fn run(
        self,
        workers: &impl Workers,
        progress: impl Fn(f32) + Sync,
    ) -> Result<Vec<Difference>, JobError> {
        let (test, done) = (Arc::new(self), AtomicUsize::new(0));
        let runs = [0, 1].into_iter().flat_map(|side| (1..=Self::SEEDS).map(move |seed| (side, seed)));
        let tasks: Vec<_> = runs.map(|(side, seed)| Task(Work::Rerun(test.clone(), side, seed))).collect();
        let total = tasks.len();
        let outcomes =
            workers.run(tasks, || progress((done.fetch_add(1, Relaxed) + 1) as f32 / total as f32)).await?;
        let rows: Vec<_> = outcomes.into_iter().map(Outcome::into_readings).collect();
        let difference = |(column, reading): (usize, &String)| {
            let values: Vec<_> = rows.iter().map(|row| row[column]).collect();
            let estimate = paired_difference(&values[..total / 2], &values[total / 2..]);
            (estimate.count > 1).then(|| Difference {
                reading: reading.clone(),
                mean: estimate.mean,
                margin: estimate.margin(0.95),
            })
        };
        Ok(test.readings.iter().enumerate().filter_map(difference).collect())
    }

    /// The same test as a file for `patchvale sweep`. `fork` is a link to the world at the fork, or its save's name.
    pub fn to_experiment(&self, fork: &str) -> String {
        let side = |acts: &Vec<StampedAct>| {
            let with_its_tick = |StampedAct { tick, act }: &StampedAct| {
                let mut act = act.clone();
                act["tick"] = (*tick).into();
                act.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
                act
            };
            json!({ "acts": Vec::from_iter(acts.iter().map(with_its_tick)) })
        };
        let sides = Self::SIDES.into_iter().map(String::from).zip(self.sides.iter().map(side));
        let experiment = json!({
            "about": "Do these two branches differ by more than luck?",
            "ticks": self.ticks,
            "seeds": Self::SEEDS,
            "record": self.readings,
            "scene": fork,
            "cases": { "branch": serde_json::Map::from_iter(sides) },
        });
        toml::to_string(&experiment).expect("acts are plain data")
    }
}
