//! Why an autosave cannot be kept, opened or deleted.

use std::io;

use crate::engine::files::FormatError;
use crate::history::ResumeError;

/// Why storage could not do what it was asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct StorageError {
    /// The system's sort of error, or `Other` for storage that has none, such as a browser's.
    pub kind: io::ErrorKind,
    /// The cause, in a few words.
    pub message: String,
}

impl StorageError {
    /// An error that has only a message.
    pub fn other(message: impl Into<String>) -> Self {
        Self { kind: io::ErrorKind::Other, message: message.into() }
    }
}

impl From<io::Error> for StorageError {
    fn from(error: io::Error) -> Self {
        Self { kind: error.kind(), message: error.to_string() }
    }
}

/// Why an autosaved world cannot be continued or deleted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AutosaveError {
    /// Its file has been removed since it was listed.
    #[error("it is no longer there")]
    Gone,
    /// Storage could not read its save.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// Its journal or its save is unreadable, or gives no world.
    #[error(transparent)]
    Resume(#[from] ResumeError),
    /// Its acts no longer lead to it, and it has no save.
    #[error("it began under older laws, and the save that it starts from is gone")]
    OlderLaws,
    /// Storage could not remove its files.
    #[error("It cannot be deleted: {0}.")]
    CannotDelete(StorageError),
}

impl From<FormatError> for AutosaveError {
    fn from(error: FormatError) -> Self {
        Self::Resume(error.into())
    }
}

/// The error for a file that a decoder has refused.
pub(super) fn damaged(error: impl std::fmt::Display) -> FormatError {
    FormatError::Damaged(format!("it is damaged ({error})"))
}
