//! What is wrong with a scene, and where.

use crate::engine::files::clipped;

/// Why a scene cannot be read, changed or started.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{origin}: {problem}")]
pub struct SceneError {
    /// A file and line, or a `--set`.
    pub origin: String,
    /// What is wrong there, in words for a user.
    pub problem: String,
    /// The sort of problem, for a program to match on.
    pub kind: SceneErrorKind,
}

/// The sorts of [`SceneError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneErrorKind {
    /// It names a law, a setting or a built-in scene that this program does not have.
    UnknownName,
    /// A scene's file cannot be read.
    Io,
    /// The world would be too crowded, or too large for the free memory.
    TooLarge,
    /// The text is malformed, a value is not allowed, or settings contradict each other.
    Invalid,
}

impl SceneError {
    /// An error of the kind `Invalid`.
    pub(crate) fn new(origin: &str, problem: impl Into<String>) -> Self {
        Self {
            origin: clipped(origin, 300),
            problem: clipped(&problem.into(), 900),
            kind: SceneErrorKind::Invalid,
        }
    }

    pub(super) fn with_kind(self, kind: SceneErrorKind) -> Self {
        Self { kind, ..self }
    }
}

/// Why one key cannot have its value. It becomes a [`SceneError`] once the key's origin is known.
pub(super) struct KeyError {
    kind: SceneErrorKind,
    problem: String,
}

impl KeyError {
    pub fn unknown_name(problem: String) -> Self {
        Self { kind: SceneErrorKind::UnknownName, problem }
    }

    /// Puts the key in front of the message.
    pub fn within(self, key: &str) -> Self {
        Self { problem: format!("{key}: {}", self.problem), ..self }
    }

    pub fn at(self, origin: &str) -> SceneError {
        SceneError::new(origin, self.problem).with_kind(self.kind)
    }
}

impl From<String> for KeyError {
    fn from(problem: String) -> Self {
        Self { kind: SceneErrorKind::Invalid, problem }
    }
}

/// Says that `word` is not a known `kind`, with the likeliest slip and all that is allowed.
pub(super) fn unknown(kind: &str, word: &str, allowed: &[String]) -> String {
    let word = clipped(word, 60);
    let likeness = |known: &String| strsim::normalized_damerau_levenshtein(&word.to_lowercase(), known);
    let likeliest = allowed
        .iter()
        .filter(|known| likeness(known) > 0.6)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = likeliest.map(|known| format!(" (did you mean `{known}`?)")).unwrap_or_default();
    format!("unknown {kind} `{word}`{hint}; allowed: {}", allowed.join(", "))
}
