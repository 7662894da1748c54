//! The folder of an experiment's results. Each run is a file that is whole or absent, so a sweep can be killed at
//! any moment, and any number of machines can share the folder with no lock.

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;

use super::{Experiment, Outcome, SweepError};
use crate::engine::Crew;
use crate::engine::files::{read_bytes, read_text, write_whole};

const MARKER: &str = "experiment.id";

/// One machine's share of an experiment's runs. It is parsed from `I/N`, which means every Nth run from the Ith.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl Shard {
    /// Every run.
    pub const WHOLE: Self = Self { number: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(number, of)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("a shard is I/N, with I from 1 to N")
    }
}

/// The folder of one experiment's results. [`claim`](Self::claim) it, [`fill`](Self::fill) it, and then
/// [`merge`](Self::merge).
pub struct Folder<'a> {
    pub(super) experiment: &'a Experiment,
    pub(super) path: PathBuf,
}

impl<'a> Folder<'a> {
    /// Takes a folder that is new, empty or already this experiment's, and refuses any other.
    pub fn claim(path: &Path, experiment: &'a Experiment) -> Result<Self, SweepError> {
        let (identity, marker) = (experiment.identity()?, path.join(MARKER));
        let unwritable = |error| SweepError::WriteFolder { path: path.into(), error };
        std::fs::create_dir_all(path).map_err(unwritable)?;
        // A hidden file may be another shard's marker on its way.
        let is_empty = path
            .read_dir()
            .map_err(unwritable)?
            .flatten()
            .all(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
        if is_empty {
            let mut file = crate::engine::files::temporary_beside(&marker).map_err(unwritable)?;
            io::Write::write_all(&mut file, identity.as_bytes())
                .and_then(|()| file.as_file().sync_all())
                .map_err(unwritable)?;
            let _ = file.persist_noclobber(&marker);
        }
        match read_text(&marker) {
            Ok(found) if found.trim() == identity => {}
            Ok(_) => return Err(SweepError::OtherExperiment(path.into())),
            Err(_) => return Err(SweepError::NotEmpty(path.into())),
        }
        std::fs::create_dir_all(path.join("runs")).map_err(unwritable)?;
        Ok(Self { experiment, path: path.into() })
    }

    /// The scene that opens as a run, within the folder.
    pub(super) fn scene_of(run: usize) -> String {
        format!("runs/{run}.toml")
    }

    fn file_of(&self, run: usize) -> PathBuf {
        self.path.join(format!("runs/{run}.json"))
    }

    /// A run's result, or `None` if it has not been run or its file has since been damaged.
    pub fn outcome(&self, run: usize) -> Option<Outcome> {
        let outcome: Outcome = serde_json::from_slice(&read_bytes(&self.file_of(run), 1 << 30).ok()?).ok()?;
        outcome.rows.iter().all(|(_, values)| values.len() == outcome.keys.len()).then_some(outcome)
    }

    /// The numbers of a shard's runs.
    pub fn runs(&self, shard: Shard) -> impl ExactSizeIterator<Item = usize> + Send + use<> {
        (shard.number..self.experiment.runs() + 1).step_by(shard.of)
    }

    /// Runs whichever of a shard's runs are missing, one to a thread, and calls `finished` after each.
    pub fn fill(&self, shard: Shard, crew: &Crew, finished: impl Fn() + Sync) -> Result<(), SweepError> {
        self.fill_until(|| false, shard, crew, finished)
    }

    /// Like [`fill`](Self::fill), but once `is_cancelled` gives true, the runs under way are dropped and no more are
    /// begun.
    pub fn fill_until(
        &self,
        is_cancelled: impl Fn() -> bool + Sync,
        shard: Shard,
        crew: &Crew,
        finished: impl Fn() + Sync,
    ) -> Result<(), SweepError> {
        let failure = OnceLock::new();
        self.experiment.crew_within_memory(crew).each(self.runs(shard), |run| {
            if failure.get().is_none() && !is_cancelled() && self.outcome(run).is_none() {
                self.run(run, &is_cancelled).map_or_else(|problem| _ = failure.set(problem), |()| finished());
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn run(&self, run: usize, is_cancelled: &dyn Fn() -> bool) -> Result<(), SweepError> {
        let write = |path: &Path, bytes: &[u8]| {
            write_whole(path, bytes).map_err(|error| SweepError::WriteRun { path: path.into(), error })
        };
        let scene = self.experiment.scene(run)?;
        write(&self.path.join(Self::scene_of(run)), scene.to_brief_toml().as_bytes())?;
        // This is the machine's fault and not the run's, so the run is left for another try.
        scene.check_memory(scene.memory_needed()).map_err(|error| SweepError::OutOfMemory { run, error })?;
        let Some(outcome) = self.experiment.run(run, is_cancelled) else { return Ok(()) };
        write(&self.file_of(run), &serde_json::to_vec(&outcome).expect("an outcome is plain data"))
    }
}
