//! Building and playing an experiment's worlds.

use super::measure::{Measure, Tally};
use super::stop::StopCheck;
use super::{Experiment, Outcome};
use crate::engine::{Crew, Ledger};
use crate::lab::run::Run;
use crate::scene::free_memory;

impl Experiment {
    pub(super) fn start(&self, run: usize) -> Result<Run, String> {
        match &self.fork {
            Some(fork) => self.start_from(fork, run),
            None => {
                let scene = self.scene(run).map_err(|error| error.to_string())?;
                scene.start(Crew::default()).map(Run::from).map_err(|error| error.problem)
            }
        }
    }

    /// The crew, or a smaller one if there is not the memory for a world on each of its threads.
    pub(super) fn crew_within_memory(&self, crew: &Crew) -> Crew {
        let needs = self.first_runs().filter_map(|run| Some(self.scene(run).ok()?.memory_needed()));
        let worlds = free_memory() / needs.fold(1, u64::max);
        if worlds < crew.threads() as u64 { Crew::new(worlds.max(1) as usize) } else { crew.clone() }
    }

    /// Builds a world of each combination, and says what is wrong with those that cannot be built.
    pub fn check(&self, crew: &Crew, progress: impl Fn() + Sync) -> Vec<String> {
        let mut problems = vec![None; self.combinations()];
        self.crew_within_memory(crew).each(self.first_runs().zip(&mut problems), |(run, problem)| {
            let built = match self.fork {
                Some(_) => self.start(run).map(drop),
                None => self
                    .scene(run)
                    .and_then(|it| it.start(Crew::default()))
                    .map(drop)
                    .map_err(|it| it.to_string()),
            };
            *problem =
                built.err().map(|cause| format!("{}: {cause}", self.describe(self.combination_of(run))));
            progress();
        });
        problems.into_iter().flatten().collect()
    }

    /// One whole run on one thread, or `None` if it is cancelled. A run that fails, even by a panic, keeps the rows
    /// that it had.
    pub(super) fn run(&self, run: usize, is_cancelled: &dyn Fn() -> bool) -> Option<Outcome> {
        let mut outcome = Outcome::default();
        let tried = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            self.try_run(run, &mut outcome, is_cancelled)
        }));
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
        (!is_cancelled()).then(|| Outcome { error: tried.unwrap_or_else(panicked).err(), ..outcome })
    }

    fn try_run(
        &self,
        run: usize,
        outcome: &mut Outcome,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), String> {
        let (scene, mut run) = (self.scene(run).map_err(|error| error.to_string())?, self.start(run)?);
        let start = run.world.tick();
        let mut stop_check =
            self.stop.as_ref().map(|stop| StopCheck::new(stop, &scene.acts, start + self.ticks));
        let mut tallies: Vec<_> = self.measures.iter().map(Tally::new).collect();
        let measured: Vec<_> = self.measures.iter().flat_map(Measure::readings).collect();
        while !is_cancelled() {
            let (tick, world) = (run.world.tick() - start, &mut run.world);
            if !tallies.is_empty() {
                let readings = world.some_readings(&|key| measured.contains(&key));
                tallies.iter_mut().for_each(|tally| tally.add(tick, &readings));
            }
            let is_last = tick == self.ticks || stop_check.as_mut().is_some_and(|it| it.should_stop(world));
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
                outcome.measured = tallies.iter().map(Tally::value).collect();
                outcome.digest = world.digest().to_string();
                break;
            }
            run.step()?;
            run.world.resource::<Ledger>().check().map_err(|error| error.to_string())?;
        }
        Ok(())
    }
}
