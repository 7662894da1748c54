//! Why an experiment cannot be read, or its results cannot be gathered.

use std::io;
use std::path::PathBuf;

use crate::scene::SceneError;

/// Why an experiment's file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExperimentError {
    /// The file cannot be read.
    #[error("{name}: {error}")]
    Io {
        /// The file's path.
        name: String,
        /// What the system said.
        error: io::Error,
    },
    /// It is malformed, or its scene, a setting or a reading that it names is wrong.
    #[error("{name}: {problem}")]
    Invalid {
        /// The file's path.
        name: String,
        /// What is wrong, and where.
        problem: String,
    },
}

/// Why a [`Folder`](super::Folder) of results cannot be claimed, filled or merged. A run that fails is no such error:
/// its [`Outcome`](super::Outcome) holds the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// A combination of settings gives no scene.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The folder holds results that this experiment did not give.
    #[error("{} holds the results of another experiment, or of another version of Patchvale; choose a new folder", .0.display())]
    OtherExperiment(PathBuf),
    /// The folder holds files, and none says which experiment they belong to.
    #[error("{} is not empty, and is not this experiment's; choose a new folder", .0.display())]
    NotEmpty(PathBuf),
    /// The folder, or the merged tables in it, cannot be written.
    #[error("cannot write in {}: {error}", path.display())]
    WriteFolder {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// One run's file cannot be written.
    #[error("cannot write {}: {error}", path.display())]
    WriteRun {
        /// The file.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// This machine lacks the memory for a run, which is left for another try.
    #[error("run {run}: {}", error.problem)]
    OutOfMemory {
        /// The run's number, from 1.
        run: usize,
        /// How much it needs, and how much is free.
        error: SceneError,
    },
    /// Some runs have no results yet, so there is nothing to merge. The text lists them, as in `3, 7-9`.
    #[error("nothing is merged, because these runs are missing: {0}")]
    Unfinished(String),
}
