//! The settings of a running world.

use serde::{Deserialize, Serialize};
use toml::Value;

use crate::engine::{Dial, Simulation};

/// A value that is longer than this as text, such as a map or a genome, is left out.
const LONGEST_TEXT: usize = 34;

/// One row of the Settings tab.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// Its dotted name.
    pub key: String,
    /// What it does.
    pub meaning: String,
    /// Its value, unless that is too long to show.
    pub value: Option<Value>,
    /// The least and the most that a number can be.
    pub limits: [f64; 2],
    /// The words that it can be, if it is a choice.
    pub words: Vec<String>,
    /// False if it is used only when a world starts.
    pub live: bool,
}

impl Setting {
    /// Each law that is on, with its settings.
    pub(super) fn all(world: &Simulation) -> Vec<(String, Vec<Self>)> {
        let of = |Dial { key, meaning, limits, value, words, live }| Self {
            key,
            meaning: meaning.into(),
            value: Some(value).filter(|value| {
                !(value.is_str() || value.is_array()) || value.to_string().len() <= LONGEST_TEXT
            }),
            limits: [limits.least, limits.most],
            words: words.iter().map(|&word| word.into()).collect(),
            live,
        };
        world.laws().map(|law| (law.into(), world.dials(law).into_iter().map(of).collect())).collect()
    }
}
