//! Long work as rounds of independent tasks, which threads or Web Workers share out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use bevy::tasks::block_on;
use bevy::tasks::futures_lite::future::{or, poll_fn, yield_now};
use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::invasion::Invasion;
use super::teaching::teach_with_pauses;
use super::{Bearings, LuckTest, score};
use crate::body::Genome;
use crate::engine::{Crew, Seed};
use crate::scene::Scene;

/// Why long work gave no result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum JobError {
    /// It was told to stop.
    #[error("it was cancelled")]
    Cancelled,
    /// What it was given cannot be worked on, for this reason.
    #[error("{0}")]
    Failed(String),
}

/// One piece of work. It is plain data, and gives the same outcome wherever it runs.
#[derive(Serialize, Deserialize)]
pub(crate) struct Task(pub(super) Work);

#[derive(Serialize, Deserialize)]
pub(super) enum Work {
    Contest(Contest),
    Invasion(Box<Invasion>),
    /// Scores a gait as the search does.
    Score(Arc<Genome>, Seed),
    /// Scores a gait on bearings that no search uses.
    Judge(Arc<Genome>, Seed),
    Teach(Box<Genome>, Seed),
    /// One side of a test of luck, with one seed.
    Rerun(Arc<LuckTest>, usize, u64),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Outcome {
    Number(f64),
    Genome(Box<Genome>),
    Readings(Vec<Option<f64>>),
}

impl Outcome {
    pub fn number(&self) -> f64 {
        let Self::Number(number) = self else { unreachable!("the task gives something else") };
        *number
    }

    pub fn into_genome(self) -> Genome {
        let Self::Genome(genome) = self else { unreachable!("the task gives something else") };
        *genome
    }

    pub fn into_readings(self) -> Vec<Option<f64>> {
        let Self::Readings(readings) = self else { unreachable!("the task gives something else") };
        readings
    }
}

impl Task {
    /// It awaits `pause` every few milliseconds, and can be stopped there by dropping it. `known` is any scene that
    /// knows the laws of other crates.
    pub async fn run(&self, known: &Scene, mut pause: impl AsyncFnMut()) -> Result<Outcome, JobError> {
        pause().await;
        Ok(match &self.0 {
            Work::Contest(contest) => {
                Outcome::Number(contest.run(known, pause).await.map_err(JobError::Failed)?)
            }
            Work::Invasion(invasion) => {
                Outcome::Number(invasion.run(known, pause).await.map_err(JobError::Failed)?)
            }
            Work::Rerun(test, side, seed) => {
                Outcome::Readings(test.run_once(*side, *seed, known, pause).await.map_err(JobError::Failed)?)
            }
            Work::Score(genome, seed) => Outcome::Number(score(genome, Bearings::SEARCHED, 1, *seed).into()),
            Work::Judge(genome, seed) => Outcome::Number(score(genome, Bearings::UNSEEN, 2, *seed).into()),
            Work::Teach(genome, seed) => {
                let mut taught = genome.clone();
                teach_with_pauses(&mut taught, *seed, pause).await;
                Outcome::Genome(taught)
            }
        })
    }
}

/// Wherever tasks are run.
pub(crate) trait Workers {
    /// Gives the outcomes in the order of the tasks. It calls `finished` as each one ends.
    async fn run(&self, tasks: Vec<Task>, finished: impl Fn() + Sync) -> Result<Vec<Outcome>, JobError>;
}

/// Runs tasks on a crew's threads, until `cancelled` is set.
pub(crate) struct Threads<'a> {
    pub crew: &'a Crew,
    pub known: &'a Scene,
    pub cancelled: &'a AtomicBool,
}

impl Workers for Threads<'_> {
    async fn run(&self, tasks: Vec<Task>, finished: impl Fn() + Sync) -> Result<Vec<Outcome>, JobError> {
        let mut outcomes: Vec<_> = tasks.iter().map(|_| Err(JobError::Cancelled)).collect();
        self.crew.each(tasks.iter().zip(&mut outcomes), |(task, outcome)| {
            let cancellation = poll_fn(|_| match self.cancelled.load(Ordering::Relaxed) {
                true => Poll::Ready(Err(JobError::Cancelled)),
                false => Poll::Pending,
            });
            *outcome = block_on(or(cancellation, task.run(self.known, async || yield_now().await)));
            if outcome.is_ok() {
                finished();
            }
        });
        outcomes.into_iter().collect()
    }
}

impl Threads<'_> {
    /// Does a job that is never cancelled.
    pub fn finish<T>(crew: &Crew, known: &Scene, job: impl AsyncFnOnce(&Threads) -> T) -> T {
        block_on(job(&Threads { crew, known, cancelled: &AtomicBool::new(false) }))
    }
}
