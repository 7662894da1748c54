//! What is wrong with a scene, and where.

use crate::engine::files::clipped;

#[derive(Debug, thiserror::Error)]
#[error("{origin}: {problem}")]
pub struct SceneError {
    /// A file and line, or a `--set`.
    pub origin: String,
    pub problem: String,
}

impl SceneError {
    pub(crate) fn new(origin: &str, problem: impl Into<String>) -> Self {
        Self { origin: clipped(origin, 300), problem: clipped(&problem.into(), 900) }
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
