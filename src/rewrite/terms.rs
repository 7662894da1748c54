//! The words with which a rule asks about the world under a cell, or changes it: `+wet`, `+!fire`.

use serde::{Deserialize, Serialize};

use super::RuleSet;

/// A word about the world under one cell of a rule's picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The cell's column and row, from 0.
    pub at: [usize; 2],
    /// In the picture after, the word is made to hold. In the picture before, it is asked about.
    pub is_after: bool,
    /// The name of a [`Word`](super::Word), in lower case.
    pub word: String,
    /// Whether it is the opposite of the word that is meant.
    pub is_negated: bool,
}

impl Term {
    /// Reads what follows a type in a picture, such as `+wet+!fire`.
    pub(super) fn read_all(text: &str, at: [usize; 2], is_after: bool) -> Result<Vec<Self>, String> {
        let mut terms = Vec::<Self>::new();
        for part in text.strip_prefix('+').unwrap_or(text).split('+').filter(|_| !text.is_empty()) {
            let (word, is_negated) = part.strip_prefix('!').map_or((part, false), |word| (word, true));
            let word = word.to_lowercase();
            if !(1..=40).contains(&word.len()) || !word.chars().all(char::is_alphabetic) {
                return Err(format!("`{text}` is not a list of words such as +wet+!fire"));
            }
            if terms.iter().any(|term| term.word == word) {
                return Err(format!("`{text}` has `{word}` twice"));
            }
            terms.push(Self { at, is_after, word, is_negated });
        }
        Ok(terms)
    }
}

impl std::fmt::Display for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "+{}{}", if self.is_negated { "!" } else { "" }, self.word)
    }
}

/// Some terms of one cell, with a bit for each of [`RuleSet::words`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TermBits {
    pub plain: u32,
    pub negated: u32,
}

impl TermBits {
    pub fn of<'a>(terms: impl IntoIterator<Item = &'a Term>, words: &[String]) -> Self {
        let mut bits = Self::default();
        for term in terms {
            let bit = words.binary_search(&term.word).map_or(0, |number| 1 << number);
            *if term.is_negated { &mut bits.negated } else { &mut bits.plain } |= bit;
        }
        bits
    }

    /// Whether all of them are true of a cell. `answers` has a bit for each word that holds there.
    #[inline]
    pub fn hold(self, answers: u32) -> bool {
        (answers & self.plain == self.plain) & (answers & self.negated == 0)
    }
}

impl RuleSet {
    /// The most different words that a rule set can have.
    pub(super) const MOST_WORDS: usize = 32;

    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        self.rules.iter().flat_map(|rule| &rule.terms).chain(self.start.iter().flat_map(|start| &start.on))
    }

    /// Each word that it uses, once, in alphabetical order.
    pub(super) fn words(&self) -> Vec<String> {
        let words: std::collections::BTreeSet<_> = self.terms().map(|term| &term.word).collect();
        words.into_iter().cloned().collect()
    }

    /// Whether it is meant to lie on a landscape: it has words, or types that do something.
    pub fn needs_a_landscape(&self) -> bool {
        self.terms().next().is_some() || self.types.iter().any(|kind| kind.nature != Default::default())
    }
}
