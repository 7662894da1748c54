//! How a command can end badly.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::console::say;
use crate::engine::files::clipped;
use crate::scene::SceneError;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{0}")]
    BadInput(String),
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The input was sound, and the work could not be done.
    #[error("{0}")]
    Failed(String),
    #[error("{words}")]
    Interrupted { signal: u8, words: String },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    /// Reports an error as the user's mistake, which exits with 2.
    pub fn bad_input(error: impl ToString) -> Self {
        Self::BadInput(error.to_string())
    }

    /// Reports what is wrong with a file that the user named.
    pub fn bad_file(path: &Path, problem: impl Display) -> Self {
        Self::BadInput(format!("{}: {problem}", path.display()))
    }

    /// Reports an error as work that could not be done, which exits with 1.
    pub fn failed(error: impl ToString) -> Self {
        Self::Failed(error.to_string())
    }

    pub fn report(self) -> ExitCode {
        // A reader such as `head` has all that it wants.
        if matches!(&self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let (word, status) = match self {
            Self::BadInput(_) | Self::Scene(_) => ("error", 2),
            Self::Failed(_) | Self::Output(_) => ("error", 1),
            Self::Interrupted { signal, .. } => ("stopped", 128 + signal),
        };
        format!("{word}: {self}").lines().for_each(|line| say(clipped(line, 1200)));
        ExitCode::from(status)
    }
}
