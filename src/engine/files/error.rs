//! Why a file cannot be read.

use std::io;

use crate::engine::LAWS_VERSION;

/// Why the contents of a save, link, chronicle, genome, rule set or autosave cannot be used. The message calls the
/// file "it", so that a caller can put the file's name in front.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// A later release wrote it, in a version of the format that this one does not know.
    #[error(
        "it comes from a newer Patchvale: it is in version {found} of the {kind} format, and this one reads up to version {latest}"
    )]
    Newer {
        /// The format, such as `"save"`.
        kind: &'static str,
        /// The file's version.
        found: u32,
        /// The last version that this release reads.
        latest: u32,
    },
    /// A later release wrote it, whose laws give other worlds than these do.
    #[error(
        "it comes from a newer Patchvale: it was made under version {found} of the laws, and this one has version {LAWS_VERSION}"
    )]
    NewerLaws {
        /// The file's version of the laws, which is above [`LAWS_VERSION`].
        found: u32,
    },
    /// It is some other sort of file.
    #[error("{0}")]
    OtherFormat(String),
    /// It is cut short, altered or malformed.
    #[error("{0}")]
    Damaged(String),
    /// It is over one of the format's limits.
    #[error("{0}")]
    TooLarge(String),
}

impl FormatError {
    /// `Damaged`, unless `sound` is true.
    pub(crate) fn damaged_unless(sound: bool, problem: &str) -> Result<(), Self> {
        if sound { Ok(()) } else { Err(Self::Damaged(problem.into())) }
    }

    /// `TooLarge`, unless `fits` is true.
    pub(crate) fn too_large_unless(fits: bool, problem: &str) -> Result<(), Self> {
        if fits { Ok(()) } else { Err(Self::TooLarge(problem.into())) }
    }
}

/// Why a genome or a rule set cannot be loaded by name. `E` says what is wrong with a text that was found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError<E> {
    /// Nothing built in has this name, and there is no folder to look in. The message lists the built-in names.
    #[error("{0}")]
    NotBuiltIn(String),
    /// Nothing built in has this name, and no file of this name can be read.
    #[error("{not_built_in}, and cannot be read as a file: {error}")]
    Io {
        /// The message that [`NotBuiltIn`](Self::NotBuiltIn) would have.
        not_built_in: String,
        /// Why the file cannot be read.
        error: io::Error,
    },
    /// The text was found, and is not valid.
    #[error("{}{error}", name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default())]
    Invalid {
        /// The name that it was found by, or `None` if the text itself was given.
        name: Option<String>,
        /// What is wrong with the text.
        error: E,
    },
}
