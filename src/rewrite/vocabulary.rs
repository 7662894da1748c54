//! What rules can ask of the world under them, and do to it. The words are given from outside, so this module knows
//! no other law.

use bevy::prelude::*;

use super::rules::rule_label;
use super::terms::TermBits;
use super::{Nature, RuleSet, Term};
use crate::engine::{Cell, Grid, Space};

/// Something that can be true of a cell, or be done to it.
pub struct Word {
    /// How it is written in a rule.
    pub name: &'static str,
    /// The law that has to be on.
    pub law: &'static str,
    /// Its colour in the editor.
    pub colour: [u8; 3],
    /// How it is asked about.
    pub question: Option<Question>,
    /// What it does in a picture after, and what its opposite does.
    pub effects: [Option<Effect>; 2],
}

/// A word in a picture before.
pub struct Question {
    /// What it asks, as in "the cell ...".
    pub meaning: &'static str,
    pub(crate) answer: fn(&World, &mut Survey),
    /// Whether answering it for one cell takes a look at every creature.
    pub(crate) is_slow: bool,
}

/// A word in a picture after.
pub struct Effect {
    /// What it does, as in "it ...".
    pub meaning: &'static str,
    pub(crate) apply: fn(&mut World, Cell) -> Reach,
}

/// What an effect has touched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// The ground of its own cell at most.
    Cell,
    /// Creatures, or other cells too.
    Beyond,
}

/// Takes down the answers to one question, for a rectangle of cells.
pub(crate) struct Survey<'a> {
    corner: Cell,
    width: usize,
    answers: &'a mut [u32],
    bit: u32,
}

impl Survey<'_> {
    /// The answer is yes where a sheet's value passes a test.
    pub fn of_sheet<T: Copy>(&mut self, sheet: &Grid<T>, test: impl Fn(T) -> bool) {
        for (answers, y) in self.answers.chunks_mut(self.width).zip(self.corner.y..) {
            for (answer, &value) in answers.iter_mut().zip(&sheet.row(y)[self.corner.x as usize..]) {
                *answer |= if test(value) { self.bit } else { 0 };
            }
        }
    }

    /// The answer is yes where a cell passes a test.
    pub fn of_cells(&mut self, test: impl Fn(Cell) -> bool) {
        for (answers, y) in self.answers.chunks_mut(self.width).zip(self.corner.y..) {
            for (answer, x) in answers.iter_mut().zip(self.corner.x..) {
                *answer |= if test(Cell::new(x, y)) { self.bit } else { 0 };
            }
        }
    }

    /// The answer is yes in this cell of the world.
    pub fn mark(&mut self, cell: Cell) {
        let [x, y] = (cell - self.corner).as_uvec2().to_array().map(|step| step as usize);
        if x < self.width && y < self.answers.len() / self.width {
            self.answers[y * self.width + x] |= self.bit;
        }
    }
}

/// The words of one world.
#[derive(Resource, Default)]
pub(crate) struct Vocabulary {
    /// Effects on one cell are applied in this order.
    pub words: &'static [Word],
    /// The laws that are on.
    pub laws: Vec<&'static str>,
    /// For each thing that a type can do: a test for it, its name, and the law that it needs.
    pub natures: &'static [(fn(&Nature) -> bool, &'static str, &'static str)],
}

impl Vocabulary {
    /// Says why a rule set cannot run in this world, if it cannot.
    pub(super) fn check(&self, set: &RuleSet) -> Result<(), String> {
        for (index, rule) in set.rules.iter().enumerate() {
            let checked = rule.terms.iter().try_for_each(|term| self.check_term(term));
            checked.map_err(|problem| format!("{}: {problem}", rule_label(index, &rule.name)))?;
        }
        let mut beginnings = set.start.iter().flat_map(|start| &start.on);
        beginnings.try_for_each(|term| self.check_term(term)).map_err(|it| format!("[[start]]: {it}"))?;
        for kind in &set.types {
            for (_, name, law) in self.natures.iter().filter(|(has, ..)| has(&kind.nature)) {
                self.check_law(law).map_err(|problem| format!("type `{}`: `{name}` {problem}", kind.name))?;
            }
        }
        Ok(())
    }

    fn check_term(&self, term: &Term) -> Result<(), String> {
        let fits = |word: &&Word| match term.is_after {
            true => word.effects[usize::from(term.is_negated)].is_some(),
            false => word.question.is_some(),
        };
        let Some(word) = self.words.iter().filter(fits).find(|word| word.name == term.word) else {
            let written = |word: &Word| Term { word: word.name.into(), ..*term }.to_string();
            let known: Vec<_> = self.words.iter().filter(fits).map(written).collect();
            let picture = if term.is_after { "after" } else { "before" };
            return Err(format!("a picture {picture} cannot have `{term}`; it can have {}", known.join(" ")));
        };
        self.check_law(word.law).map_err(|problem| format!("`{term}` {problem}"))
    }

    fn check_law(&self, law: &str) -> Result<(), String> {
        let is_on = self.laws.contains(&law);
        is_on.then_some(()).ok_or_else(|| format!("needs the law [{law}], which is off in this world"))
    }
}

/// The words of one rule set, each with its bit.
#[derive(Default)]
pub(super) struct WordsInUse {
    all: Vec<(u32, &'static Word)>,
    /// The bits of those that are asked about.
    asked: u32,
}

impl WordsInUse {
    pub fn of(set: &RuleSet, vocabulary: &Vocabulary) -> Self {
        let names = set.words();
        let bit = |word: &Word| Some(1 << names.iter().position(|name| name == word.name)?);
        let asked = TermBits::of(set.terms().filter(|term| !term.is_after), &names);
        let all = vocabulary.words.iter().filter_map(|word| Some((bit(word)?, word))).collect();
        Self { all, asked: asked.plain | asked.negated }
    }

    fn questions(&self) -> impl Iterator<Item = (u32, &Question)> {
        let asked = self.all.iter().filter(|(bit, _)| bit & self.asked != 0);
        asked.filter_map(|(bit, word)| Some((*bit, word.question.as_ref()?)))
    }

    /// Gives the answers for every cell in row order, or none at all if nothing is asked.
    pub fn ask_everywhere(&self, world: &World, answers: &mut Vec<u32>) {
        let space = *world.resource::<Space>();
        answers.clear();
        answers.resize(if self.asked == 0 { 0 } else { space.area() as usize }, 0);
        for (bit, question) in self.questions() {
            let width = space.width as usize;
            (question.answer)(world, &mut Survey { corner: Cell::ZERO, width, answers, bit });
        }
    }

    /// Applies effects to a cell, and brings its answers up to date.
    pub fn apply(&self, world: &mut World, cell: Cell, effects: TermBits, answers: &mut u32) -> Reach {
        let mut reach = Reach::Cell;
        for (bit, word) in &self.all {
            for (effect, wanted) in word.effects.iter().zip([effects.plain, effects.negated]) {
                if let Some(effect) = effect.as_ref().filter(|_| wanted & bit != 0) {
                    reach = reach.max((effect.apply)(world, cell));
                }
            }
        }
        for (bit, question) in self.questions().filter(|(_, it)| reach == Reach::Beyond || !it.is_slow) {
            *answers &= !bit;
            let answers = std::slice::from_mut(answers);
            (question.answer)(world, &mut Survey { corner: cell, width: 1, answers, bit });
        }
        reach
    }
}
