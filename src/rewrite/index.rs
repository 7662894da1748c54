//! Every place where a rule matches, in a list for each rule that can be drawn from, added to and taken from at once.

use serde::{Deserialize, Serialize};

use super::variants::{OUTSIDE, Types, Variant};
use crate::engine::lanes::set_bits;

/// A variant, and the cell under its north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Match(pub u32, pub u32);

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
    /// By variant and cell, one more than a match's place in its list, or 0.
    slots: Vec<u32>,
    cells: usize,
}

impl Index {
    pub fn new(variants: Vec<(usize, Variant<u32>)>, rules: usize, cells: usize) -> Self {
        let mut watches = vec![Vec::new(); usize::from(OUTSIDE) + 1];
        for ((_, form), variant) in variants.iter().zip(0..) {
            for &(offset, accepts) in &form.tests {
                set_bits(accepts).for_each(|kind| watches[kind].push(Watch { accepts, offset, variant }));
            }
        }
        Self {
            slots: vec![0; variants.len() * cells],
            matches: vec![Vec::new(); rules],
            variants,
            watches,
            cells,
        }
    }

    #[inline]
    fn slot(&mut self, Match(variant, corner): Match) -> &mut u32 {
        &mut self.slots[variant as usize * self.cells + corner as usize]
    }

    #[inline]
    pub fn holds(&self, Match(variant, corner): Match, cells: &[u8]) -> bool {
        let passes = |&(offset, accepts): &(u32, Types)| {
            (accepts >> (cells[(corner + offset) as usize] % 64)) & 1 == 1
        };
        self.variants[variant as usize].1.tests.iter().fold(true, |all, test| all & passes(test))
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
        cells: &[u8],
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
