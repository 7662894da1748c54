//! Why a world cannot be opened, resumed or shared.

use std::io;

use crate::engine::files::FormatError;
use crate::engine::{ActError, StateError};
use crate::scene::SceneError;

/// Why a world cannot be built again from a save, a link, an autosave or its own timeline.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResumeError {
    /// What was stored is unreadable, or its parts disagree with each other.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// Its scene has a law or a setting that this program lacks.
    #[error("it may come from a newer Patchvale, or from a program with laws of its own: {0}")]
    UnknownSetting(SceneError),
    /// Its scene cannot be read or started, for any other reason.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A law finds its saved state impossible.
    #[error("its contents are impossible: {0}")]
    State(StateError),
    /// The world refused one of the acts that were being played again.
    #[error(transparent)]
    Act(#[from] ActError),
}

/// Why an [`Opening`](super::Opening) cannot be read, or gives no world.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// A save's file cannot be read.
    #[error("{name}: {error}")]
    Io {
        /// The file's path.
        name: String,
        /// What the system said.
        error: io::Error,
    },
    /// A file is neither a save nor text.
    #[error("{name} is not a save, and {error}")]
    NotText {
        /// The file's name.
        name: String,
        /// Why it cannot be taken as text.
        error: io::Error,
    },
    /// A save or a link is damaged, too large, or from a newer release.
    #[error("{name}: {error}")]
    Format {
        /// The file's name, or `"the link"`.
        name: String,
        /// What is wrong with it.
        error: FormatError,
    },
    /// A scene cannot be read or started.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A save was read, and its world cannot be built.
    #[error("the save: {0}")]
    Save(ResumeError),
    /// A link was read, and its world cannot be built.
    #[error("the link: {0}")]
    Link(ResumeError),
}

/// Why a link cannot be made, or did not lead to the world that was shared.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// The scene and the acts no longer lead to this world.
    #[error("this world began under older laws, so a link cannot replay it; share it as a save")]
    OlderLaws,
    /// The link would be over one of the format's limits.
    #[error("this world's history or maps are too long for a link; share it as a save")]
    TooLong,
    /// The scene cannot be written in a link's form.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The replay reached another digest than the link's.
    #[error(
        "the world came out differently from the one that was shared: its digest is {found}, and the link's is {expected:.16}"
    )]
    Diverged {
        /// The first 16 hex digits of the world's digest.
        found: String,
        /// Those that the link holds.
        expected: String,
    },
}
