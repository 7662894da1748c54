//! A board as it is saved and hashed.

use serde::{Deserialize, Serialize, Serializer};

use super::Board;
use crate::engine::{Grid, Stream, ensure};
use crate::rewrite::RuleSet;
use crate::rewrite::index::Match;

/// The order of the matches is state, because events are drawn by their place in it.
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    rules: String,
    cells: Grid<u8>,
    matches: Vec<Vec<Match>>,
    stream: Stream,
    rewrites: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    answers: Vec<u32>,
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            rules: self.rules.to_toml(),
            cells: self.grid(),
            matches: self.index.matches.clone(),
            stream: self.stream.clone(),
            rewrites: self.rewrites,
            answers: self.answers(),
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<Saved> for Board {
    type Error = String;

    fn try_from(saved: Saved) -> Result<Self, String> {
        let rules = RuleSet::read(&saved.rules).map_err(|error| error.to_string())?;
        Self::check_size(&rules, saved.cells.space())?;
        ensure(
            saved.cells.count(|kind| usize::from(kind) >= rules.types.len()) == 0,
            "a cell's type is out of range",
        )?;
        let asks = rules.terms().any(|term| !term.is_after);
        ensure(
            saved.answers.len() == if asks { saved.cells.cells().len() } else { 0 },
            "what its rules know of the ground is not the size of the world",
        )?;
        let board = Self::indexed(rules, &saved.cells, &saved.answers, saved.stream, false);
        Ok(Self { rewrites: saved.rewrites, saved_order: Some(saved.matches), ..board })
    }
}
