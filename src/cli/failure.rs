//! How a command can end badly.

use std::io;
use std::path::Path;
use std::process::ExitCode;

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
    #[error("{0}")]
    Interrupted(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        // A reader such as `head` has all that it wants.
        if matches!(&self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let (word, status) = match self {
            Self::BadInput(_) | Self::Scene(_) => ("error", 2),
            Self::Failed(_) | Self::Output(_) => ("error", 1),
            Self::Interrupted(_) => ("stopped", 130),
        };
        eprintln!("{word}: {self}");
        ExitCode::from(status)
    }
}

/// A file that a command will write when its work is done.
pub(super) struct OutFile<'a>(&'a Path);

impl<'a> OutFile<'a> {
    /// Before any work starts, refuses a path that cannot be written or that is one of the command's `other` files.
    pub fn check(path: &'a Path, others: &[&Path]) -> Result<Self, Failure> {
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        if others.iter().any(|other| real(other) == real(path)) {
            return Err(Failure::BadInput(format!(
                "{} is named twice, and writing it would lose the other",
                path.display()
            )));
        }
        crate::engine::files::check_writable(path)
            .map_err(|error| Failure::BadInput(Self(path).problem(&error)))?;
        Ok(Self(path))
    }

    pub fn write(&self, contents: &[u8]) -> Result<(), Failure> {
        crate::engine::files::write_whole(self.0, contents)
            .map_err(|error| Failure::Failed(self.problem(&error)))
    }

    fn problem(&self, error: &io::Error) -> String {
        format!("cannot write {}: {error}", self.0.display())
    }
}
