//! A rule set as plain data, and its limits.

use serde::{Deserialize, Serialize};

use super::Term;
use crate::engine::ensure;
use crate::engine::files::FormatError;

/// The types of cell, and the rules that rewrite them. Types and groups are known by their indices here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleSet {
    /// What a cell can be. A new world is filled with the first.
    pub types: Vec<CellType>,
    /// Named sets of types, for rules to match or to draw from.
    pub groups: Vec<Group>,
    /// The rules, whether they are on or not.
    pub rules: Vec<Rule>,
    /// What is laid over a new world, in order.
    pub start: Vec<Scatter>,
}

/// One thing that a cell can be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellType {
    /// One word, which no other type or group has.
    pub name: String,
    /// Red, green and blue, in sRGB.
    pub colour: [u8; 3],
    /// What it does where it lies on a landscape.
    pub nature: Nature,
}

/// What a type does where it lies on a landscape. By default it does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Nature {
    /// Whether creatures cannot enter it. One that is inside can leave.
    pub blocks: bool,
    /// The share of its pace that a creature loses on it, up to [`MOST_SLOWING`](Self::MOST_SLOWING).
    pub slows: f64,
    /// The chance each tick that a body on it loses a unit of energy. Walkers flee from it.
    pub hurts: f64,
    /// Whether it is full fuel, and is gone once it is alight.
    pub burns: bool,
    /// Whether it is drawn as bright by night as by day.
    pub glows: bool,
}

impl Nature {
    /// The most that a type can slow creatures by.
    pub const MOST_SLOWING: f64 = 0.95;
}

/// A named set of types.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// One word, which no other group or type has.
    pub name: String,
    /// Indices into [`RuleSet::types`].
    pub types: Vec<usize>,
    /// Whether it also matches past a wall.
    pub outside: bool,
}

/// What one cell of a rule must be for the rule to match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Before {
    /// It always matches.
    Anything,
    /// The type with this index.
    Type(usize),
    /// Any type of the group with this index.
    Group(usize),
}

/// What one cell of a rule becomes when the rule fires.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum After {
    /// It stays as it is.
    Keep,
    /// The type with this index.
    Type(usize),
    /// A random type of the group with this index.
    Group(usize),
    /// What was in this column and row before.
    Copy(usize, usize),
}

/// A small picture to look for, and what it becomes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// A label for people. It may be empty.
    pub name: String,
    /// Whether it fires at all.
    pub on: bool,
    /// How often each match fires, on average, in a tick.
    pub rate: f64,
    /// Whether it also applies with east and west swapped.
    pub mirror_x: bool,
    /// Whether it also applies with north and south swapped.
    pub mirror_y: bool,
    /// Whether it also applies at each quarter turn.
    pub rotate: bool,
    /// The columns in its picture.
    pub width: usize,
    /// What each cell of its picture must be and what it becomes, row by row.
    pub cells: Vec<(Before, After)>,
    /// What it asks of the world under those cells, and does to it.
    pub terms: Vec<Term>,
}

/// Cells of one type over a part of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scatter {
    /// The index of the type to lay down.
    pub kind: usize,
    /// West, north, east and south, from 0 to 1. It is always at least one cell.
    pub area: [f64; 4],
    /// What must be so of the world under a cell.
    pub on: Vec<Term>,
    /// The chance for each cell.
    pub share: f64,
    /// The most cells to lay, drawn at random.
    pub count: Option<u32>,
}

impl Rule {
    /// The most columns or rows that a rule can have.
    pub const LARGEST_SIDE: usize = 9;
    /// The highest [`rate`](Self::rate).
    pub const MOST_RATE: f64 = 100.0;

    /// A rule of this size that matches anything and changes nothing.
    pub fn blank(name: String, width: usize, height: usize) -> Self {
        let cells = vec![(Before::Anything, After::Keep); width * height];
        let (mirror_x, mirror_y, rotate, terms) = Default::default();
        Self { name, on: true, rate: 1.0, mirror_x, mirror_y, rotate, width, cells, terms }
    }

    /// Puts its terms in the order that reading its file gives.
    pub fn sort_terms(&mut self) {
        self.terms.sort_by_key(|term| (term.at[1], term.at[0], term.is_after));
    }

    /// The terms of one cell of one picture.
    pub fn terms_at(&self, at: [usize; 2], is_after: bool) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(move |term| (term.at, term.is_after) == (at, is_after))
    }

    /// The rows in its picture.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// Adds or cuts columns on the east and rows on the south. A copy of a cell that is cut keeps instead.
    pub fn resize(&mut self, width: usize, height: usize) {
        let cell = |x: usize, y: usize| match self.cells.get(y * self.width + x).filter(|_| x < self.width) {
            Some(&(before, After::Copy(x, y))) if x >= width || y >= height => (before, After::Keep),
            kept => kept.copied().unwrap_or((Before::Anything, After::Keep)),
        };
        self.cells = (0..width * height).map(|index| cell(index % width, index / width)).collect();
        self.width = width;
        self.terms.retain(|term| term.at[0] < width && term.at[1] < height);
    }
}

/// Why a text is not a rule set, or why its rules cannot run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleSetError {
    /// The text is neither a rule set's TOML that this release can read, nor snad's JSON.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// A type, group or rule is malformed, or there are too many. The message says which.
    #[error("{0}")]
    Invalid(String),
}

/// How errors name a rule.
pub(super) fn rule_label(index: usize, name: &str) -> String {
    if name.is_empty() { format!("rule {}", index + 1) } else { format!("rule {} ({name})", index + 1) }
}

impl RuleSet {
    /// The most types that a rule set can have.
    pub const MOST_TYPES: usize = 63;
    /// The most groups that a rule set can have.
    pub const MOST_GROUPS: usize = 64;
    /// The most rules that a rule set can have.
    pub const MOST_RULES: usize = 128;

    pub(super) fn check_counts(types: usize, groups: usize, rules: usize) -> Result<(), String> {
        ensure(types > 0, "it needs at least one type")?;
        let counts = [
            ("types", types, Self::MOST_TYPES),
            ("groups", groups, Self::MOST_GROUPS),
            ("rules", rules, Self::MOST_RULES),
        ];
        counts.into_iter().try_for_each(|(what, count, most)| {
            ensure(count <= most, &format!("it has {count} {what}, and the limit is {most}"))
        })
    }

    /// Says what is wrong, if these rules cannot run.
    pub fn check(&self) -> Result<(), RuleSetError> {
        self.check_parts().map_err(RuleSetError::Invalid)
    }

    fn check_parts(&self) -> Result<(), String> {
        Self::check_counts(self.types.len(), self.groups.len(), self.rules.len())?;
        for (index, name) in self.names().enumerate() {
            let is_word = (1..=40).contains(&name.chars().count()) && word(name) == name;
            ensure(
                is_word,
                &format!("the name {name:?} must be one word of up to 40 letters, digits, - and _"),
            )?;
            ensure(
                !self.names().take(index).any(|other| same_name(name, other)),
                &format!("two types or groups are named `{name}`"),
            )?;
        }
        for CellType { name, nature, .. } in &self.types {
            let most = Nature::MOST_SLOWING;
            ensure(
                (0.0..=most).contains(&nature.slows) && (0.0..=1.0).contains(&nature.hurts),
                &format!("type `{name}`: slows goes from 0 to {most}, and hurts from 0 to 1"),
            )?;
        }
        ensure(self.words().len() <= Self::MOST_WORDS, "it has over 32 different words after a +")?;
        for group in &self.groups {
            group
                .types
                .iter()
                .try_for_each(|&kind| self.check_type(kind))
                .map_err(|problem| format!("group `{}`: {problem}", group.name))?;
        }
        for (index, rule) in self.rules.iter().enumerate() {
            self.check_rule(rule)
                .map_err(|problem| format!("{}: {problem}", rule_label(index, &rule.name)))?;
        }
        ensure(self.start.len() <= 64, "it has over 64 [[start]] tables")?;
        self.start.iter().try_for_each(|Scatter { kind, area, share, .. }| {
            let in_range = area.iter().chain([share]).all(|number| (0.0..=1.0).contains(number));
            self.check_type(*kind)
                .and(ensure(in_range, "in [[start]], the area and the share go from 0 to 1"))
        })
    }

    fn check_type(&self, kind: usize) -> Result<(), String> {
        ensure(kind < self.types.len(), &format!("there is no type {kind}"))
    }

    fn check_rule(&self, rule: &Rule) -> Result<(), String> {
        let (side, most) = (Rule::LARGEST_SIDE, Rule::MOST_RATE);
        ensure(rule.width > 0 && !rule.cells.is_empty(), "its pictures are empty")?;
        ensure(
            rule.width.max(rule.height()) <= side,
            &format!("its pictures are over the limit of {side} x {side}"),
        )?;
        ensure(
            (0.0..=most).contains(&rule.rate),
            &format!("its rate is {}, and may be 0 to {most}", rule.rate),
        )?;
        let check_group = |index: usize, may_be_outside: bool| {
            let Group { name, types, outside } =
                self.groups.get(index).ok_or(format!("there is no group {index}"))?;
            ensure(!types.is_empty() || (*outside && may_be_outside), &format!("the group `{name}` is empty"))
        };
        for &(before, after) in &rule.cells {
            match before {
                Before::Anything => {}
                Before::Type(kind) => self.check_type(kind)?,
                Before::Group(group) => check_group(group, true)?,
            }
            match after {
                After::Type(kind) => self.check_type(kind)?,
                After::Group(group) => check_group(group, false)?,
                After::Copy(x, y) if x >= rule.width || y >= rule.height() => {
                    return Err(format!(
                        "it copies column {}, row {}, which is outside its picture",
                        x.saturating_add(1),
                        y.saturating_add(1)
                    ));
                }
                After::Keep | After::Copy(..) => {}
            }
        }
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.types.iter().map(|kind| &kind.name[..]).chain(self.groups.iter().map(|group| &group.name[..]))
    }

    /// The index of the type with this name, in any letter case.
    pub fn type_named(&self, name: &str) -> Option<usize> {
        self.types.iter().position(|kind| same_name(&kind.name, name))
    }

    /// The nearest thing to `wish` that can name a new type or group.
    pub fn free_name(&self, wish: &str) -> String {
        let stem: String = word(wish).chars().take(32).collect();
        let stem = if stem.is_empty() { "unnamed".into() } else { stem };
        let mut tries = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        tries.find(|name| !self.names().any(|taken| same_name(taken, name))).expect("numbers never run out")
    }
}

pub(super) fn same_name(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

/// A name as one word that cannot be taken for a blank or a copy.
fn word(name: &str) -> String {
    name.trim().replace(
        |letter: char| {
            letter.is_whitespace() || letter.is_control() || (letter.is_ascii_punctuation() && letter != '-')
        },
        "_",
    )
}
