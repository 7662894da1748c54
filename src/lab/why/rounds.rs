//! Running the fresh worlds of several tests, and dropping those that are going nowhere.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::lab::Estimate;
use crate::lab::tasks::{JobError, Outcome, Task, Workers};

/// With fewer worlds than this, half of them say too little to drop a test on.
const FEWEST_TO_HALVE: usize = 8;

/// Runs tests, each of which is a list of worlds, and tells how many are done.
pub(super) struct Rounds<'a, W> {
    workers: &'a W,
    progress: &'a (dyn Fn(u64, u64) + Sync),
    done: AtomicU64,
    /// The worlds that are done or expected.
    total: u64,
}

impl<'a, W: Workers> Rounds<'a, W> {
    pub fn new(workers: &'a W, progress: &'a (dyn Fn(u64, u64) + Sync)) -> Self {
        Self { workers, progress, done: AtomicU64::new(0), total: 0 }
    }

    /// Adds tests to the work that progress is measured against.
    pub fn expect(&mut self, tests: &[Vec<Task>]) {
        self.total += tests.iter().map(Vec::len).sum::<usize>() as u64;
        (self.progress)(self.done.load(Relaxed), self.total);
    }

    /// Each test's result in each of its worlds.
    pub async fn run(&self, tests: Vec<Vec<Task>>) -> Result<Vec<Vec<f64>>, JobError> {
        let (lengths, progress, done, total) =
            (Vec::from_iter(tests.iter().map(Vec::len)), self.progress, &self.done, self.total);
        let tasks = tests.into_iter().flatten().collect();
        let outcomes = self.workers.run(tasks, || progress(done.fetch_add(1, Relaxed) + 1, total)).await?;
        let mut numbers = outcomes.iter().map(Outcome::number);
        Ok(lengths.into_iter().map(|length| numbers.by_ref().take(length).collect()).collect())
    }

    /// Like [`run`](Self::run), but a test that is hopeless after half of its worlds is spared the rest. Those count as
    /// done.
    pub async fn run_while_hopeful(&self, mut tests: Vec<Vec<Task>>) -> Result<Vec<Vec<f64>>, JobError> {
        let half = |worlds: usize| if worlds < FEWEST_TO_HALVE { worlds } else { worlds.div_ceil(2) };
        let mut rests: Vec<_> = tests.iter_mut().map(|test| test.split_off(half(test.len()))).collect();
        let mut results = self.run(tests).await?;
        for (so_far, rest) in results.iter().zip(&mut rests).filter(|(_, rest)| !rest.is_empty()) {
            if Estimate::of(so_far).is_hopeless(so_far.len() + rest.len(), results.len()) {
                self.done.fetch_add(std::mem::take(rest).len() as u64, Relaxed);
            }
        }
        (self.progress)(self.done.load(Relaxed), self.total);
        results.iter_mut().zip(self.run(rests).await?).for_each(|(first, rest)| first.extend(rest));
        Ok(results)
    }
}
