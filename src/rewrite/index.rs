//! Every place where a rule matches, in a list for each rule that can be drawn from, added to and taken from at once.

use serde::{Deserialize, Serialize};

use super::terms::TermBits;
use super::variants::{OUTSIDE, Types, Variant};
use crate::engine::lanes::set_bits;

/// A variant, and the cell under its north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Match(pub u32, pub u32);

/// What the rules are matched against, by place on the board.
pub(super) struct Layers {
    pub types: Vec<u8>,
    /// A bit for each word that holds. It is empty if the rules ask about none.
    pub answers: Vec<u32>,
}

/// One test of one variant.
#[derive(Clone, Copy)]
struct Watch {
    accepts: Types,
    offset: u32,
    variant: u32,
}

pub(super) struct Index {
    /// Each with the number of its rule.
    pub variants: Vec<(usize, Variant<u32>)>,
    /// By rule.
    pub matches: Vec<Vec<Match>>,
    /// By type, the tests that accept it.
    watches: Vec<Vec<Watch>>,
    /// What each variant asks of the world under it, with the offset and the variant's number.
    questions: Vec<(TermBits, u32, u32)>,
    /// By variant and cell, one more than a match's place in its list, or 0.
    slots: Vec<u32>,
    cells: usize,
}

impl Index {
    pub fn new(variants: Vec<(usize, Variant<u32>)>, rules: usize, cells: usize) -> Self {
        let mut watches = vec![Vec::new(); usize::from(OUTSIDE) + 1];
        let mut questions = Vec::new();
        for ((_, form), variant) in variants.iter().zip(0..) {
            questions.extend(form.questions.iter().map(|&(offset, terms)| (terms, offset, variant)));
            for &(offset, accepts) in &form.tests {
                set_bits(accepts).for_each(|kind| watches[kind].push(Watch { accepts, offset, variant }));
            }
        }
        Self {
            slots: vec![0; variants.len() * cells],
            matches: vec![Vec::new(); rules],
            variants,
            watches,
            questions,
            cells,
        }
    }

    #[inline]
    fn slot(&mut self, Match(variant, corner): Match) -> &mut u32 {
        &mut self.slots[variant as usize * self.cells + corner as usize]
    }

    #[inline]
    pub fn holds(&self, Match(variant, corner): Match, cells: &Layers) -> bool {
        let passes = |&(offset, accepts): &(u32, Types)| {
            (accepts >> (cells.types[(corner + offset) as usize] % 64)) & 1 == 1
        };
        let form = &self.variants[variant as usize].1;
        let is_so =
            |&(offset, terms): &(u32, TermBits)| terms.hold(cells.answers[(corner + offset) as usize]);
        form.tests.iter().fold(true, |all, test| all & passes(test)) & form.questions.iter().all(is_so)
    }

    #[inline]
    pub fn add(&mut self, found: Match) {
        if *self.slot(found) == 0 {
            let list = &mut self.matches[self.variants[found.0 as usize].0];
            list.push(found);
            *self.slot(found) = list.len() as u32;
        }
    }

    #[inline]
    fn remove(&mut self, lost: Match) {
        let Some(place) = std::mem::take(self.slot(lost)).checked_sub(1) else { return };
        let list = &mut self.matches[self.variants[lost.0 as usize].0];
        list.swap_remove(place as usize);
        if let Some(&moved) = list.get(place as usize) {
            *self.slot(moved) = place + 1;
        }
    }

    /// Looks again at the tests that a cell's change has turned, and says how many cells that took.
    #[inline]
    pub fn mend(
        &mut self,
        cell: u32,
        [old, new]: [u8; 2],
        cells: &Layers,
        may_start_at: impl Fn(u32) -> bool,
    ) -> usize {
        let (watches, mut effort) = (std::mem::take(&mut self.watches), 0);
        let turned = |from: u8, to: u8| {
            let turned =
                watches[usize::from(from)].iter().filter(move |watch| (watch.accepts >> (to % 64)) & 1 == 0);
            turned.map(|watch| Match(watch.variant, cell - watch.offset))
        };
        turned(old, new).for_each(|lost| self.remove(lost));
        for candidate in turned(new, old) {
            effort += self.variants[candidate.0 as usize].1.tests.len();
            if self.holds(candidate, cells) && may_start_at(candidate.1) {
                self.add(candidate);
            }
        }
        effort += watches[usize::from(old)].len() + watches[usize::from(new)].len();
        self.watches = watches;
        effort
    }

    /// Like [`mend`](Self::mend), for a change in the words that hold in a cell.
    pub fn mend_answers(
        &mut self,
        cell: u32,
        [old, new]: [u32; 2],
        cells: &Layers,
        may_start_at: impl Fn(u32) -> bool,
    ) -> usize {
        let questions = std::mem::take(&mut self.questions);
        for &(terms, offset, variant) in questions.iter().filter(|(it, ..)| it.hold(old) != it.hold(new)) {
            let candidate = Match(variant, cell - offset);
            if !terms.hold(new) {
                self.remove(candidate);
            } else if self.holds(candidate, cells) && may_start_at(candidate.1) {
                self.add(candidate);
            }
        }
        self.questions = questions;
        self.questions.len()
    }

    /// Puts the lists in another order, if those are the same matches.
    pub fn reorder(&mut self, lists: Vec<Vec<Match>>) {
        let sorted = |list: &Vec<Match>| {
            let mut list = list.clone();
            list.sort_unstable();
            list
        };
        if lists.iter().map(sorted).eq(self.matches.iter().map(sorted)) {
            lists
                .iter()
                .flat_map(|list| list.iter().zip(1..))
                .for_each(|(&found, slot)| *self.slot(found) = slot);
            self.matches = lists;
        }
    }
}
