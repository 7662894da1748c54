//! Everything that was ever played in one world, as a tree of acts. Nothing is ever taken out of it.
//!
//! Acts are numbered from 1 in the order that they were made, and each follows an earlier one or the world's start,
//! which is number 0. A branch is known by the number of its last act.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::strokes::{PackedActs, PlayedAct};
use crate::engine::files::FormatError;

/// A tick on a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    /// The number of the branch's last act, or 0 for the branch with no acts.
    pub branch: usize,
    /// How many ticks have been run.
    pub tick: u64,
}

/// Where an act belongs, unless it simply follows the one that was made before it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Fork {
    follows: usize,
    /// The branch that the player was on, which undoing the act goes back to.
    made_on: usize,
}

/// The shape of the tree and the player's place in it, without the acts themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    forks: BTreeMap<usize, Fork>,
    /// For each branch, the furthest tick played.
    ends: BTreeMap<usize, u64>,
    here: Position,
    /// Where each undo left from, the latest last.
    undone: Vec<Position>,
}

impl Outline {
    fn move_to(&mut self, tick: u64) {
        self.here.tick = tick;
        let end = self.ends.entry(self.here.branch).or_default();
        *end = tick.max(*end);
    }
}

/// The tree as saves and journals hold it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredBranches {
    pub(crate) outline: Outline,
    pub(crate) acts: Vec<PackedActs>,
}

impl StoredBranches {
    /// The branch that the player was on.
    pub(super) fn branch(&self) -> usize {
        self.outline.here.branch
    }
}

/// Every act that was ever made in one world, as a tree, and the player's place in it.
///
/// Acts are numbered from 1 in the order that they were made. A branch is known by the number of its last act.
#[derive(Clone, Debug, PartialEq)]
pub struct Branches {
    acts: Vec<PlayedAct>,
    outline: Outline,
}

impl Branches {
    /// The most that the acts may take as JSON.
    const MOST_BYTES: u64 = 128 << 20;

    /// One branch that was played up to `end`, with the player at `tick`.
    pub(super) fn straight(acts: Vec<PlayedAct>, tick: u64, end: u64) -> Self {
        let (branch, outline) = (acts.len(), Outline::default());
        Self {
            acts,
            outline: Outline { ends: [(branch, end)].into(), here: Position { branch, tick }, ..outline },
        }
    }

    /// With the player at this tick of their branch.
    pub(super) fn pack_at(&self, tick: u64) -> StoredBranches {
        let mut outline = self.outline.clone();
        outline.move_to(tick);
        StoredBranches { outline, acts: vec![PackedActs::of(&self.acts)] }
    }

    pub(crate) fn unpack(stored: &StoredBranches) -> Result<Self, FormatError> {
        let (mut acts, mut allowance) = (Vec::new(), Self::MOST_BYTES);
        stored.acts.iter().try_for_each(|packed| packed.unpack_into(&mut acts, &mut allowance))?;
        let branches = Self { acts, outline: stored.outline.clone() };
        FormatError::damaged_unless(branches.is_sound(), "its branches are out of order").map(|()| branches)
    }

    fn is_sound(&self) -> bool {
        let (Outline { forks, ends, here, undone }, count) = (&self.outline, self.acts.len());
        let is_in_tree = |at: Position| at.branch <= count && at.tick < 1 << 53;
        forks.iter().all(|(&act, fork)| act <= count && fork.follows.max(fork.made_on) < act)
            && (1..=count).all(|act| self.tick_of(self.fork(act).follows) <= self.tick_of(act))
            && self.ends().chain(undone.iter().copied()).all(is_in_tree)
            && self.ends().all(|end| self.tick_of(end.branch) <= end.tick)
            && ends.get(&here.branch).is_some_and(|&end| here.tick <= end)
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Every act on every branch, in the order that they were made.
    pub fn acts(&self) -> &[PlayedAct] {
        &self.acts
    }

    /// The act with this number.
    pub fn act(&self, number: usize) -> &PlayedAct {
        &self.acts[number - 1]
    }

    /// Where the player is.
    pub fn here(&self) -> Position {
        self.outline.here
    }

    /// The furthest tick played on the player's branch.
    pub fn end(&self) -> u64 {
        self.outline.ends[&self.outline.here.branch]
    }

    /// Each branch, with the furthest tick played on it.
    pub fn ends(&self) -> impl DoubleEndedIterator<Item = Position> + ExactSizeIterator {
        self.outline.ends.iter().map(|(&branch, &tick)| Position { branch, tick })
    }

    /// The numbers of a branch's acts, in order.
    pub fn line(&self, branch: usize) -> Vec<usize> {
        let before = |&act: &usize| Some(self.fork(act).follows).filter(|&act| act > 0);
        let mut line: Vec<_> = std::iter::successors((branch > 0).then_some(branch), before).collect();
        line.reverse();
        line
    }

    fn fork(&self, act: usize) -> Fork {
        self.outline.forks.get(&act).copied().unwrap_or(Fork { follows: act - 1, made_on: act - 1 })
    }

    fn tick_of(&self, act: usize) -> u64 {
        if act == 0 { 0 } else { self.act(act).stamped.tick }
    }

    /// Moves the player along the branch that they are on.
    pub(super) fn move_to(&mut self, tick: u64) {
        self.outline.move_to(tick);
    }

    /// Moves the player to any branch.
    pub(super) fn visit(&mut self, to: Position) {
        let left = std::mem::replace(&mut self.outline.here.branch, to.branch);
        self.move_to(to.tick.max(self.tick_of(to.branch)));
        self.move_to(to.tick);
        if left != to.branch {
            self.merge_if_continued(left);
        }
    }

    /// A branch that another has carried on from its very end is now a part of that one.
    fn merge_if_continued(&mut self, branch: usize) {
        let Some(&end) = self.outline.ends.get(&branch) else { return };
        let next = Some(branch + 1).filter(|&act| act <= self.acts.len());
        let mut candidates = self.outline.forks.range(branch + 1..).map(|(&act, _)| act).chain(next);
        if candidates.any(|act| self.fork(act).follows == branch && self.tick_of(act) >= end) {
            self.outline.ends.remove(&branch);
        }
    }

    /// Adds an act after the one numbered `follows`, moves the player to it, and gives its number.
    pub(super) fn add(&mut self, follows: usize, act: PlayedAct) -> usize {
        let (number, made_on, tick) = (self.acts.len() + 1, self.outline.here.branch, act.stamped.tick);
        self.acts.push(act);
        if (follows, made_on) != (number - 1, number - 1) {
            self.outline.forks.insert(number, Fork { follows, made_on });
        }
        self.visit(Position { branch: number, tick });
        self.outline.undone.clear();
        number
    }

    /// Moves the player to where they were just before they made an act.
    pub(super) fn undo(&mut self, act: usize) {
        self.outline.undone.push(self.here());
        self.visit(Position { branch: self.fork(act).made_on, tick: self.tick_of(act) });
    }

    /// Whether there is an undo to reverse.
    pub fn can_redo(&self) -> bool {
        !self.outline.undone.is_empty()
    }

    /// Moves the player to where the last undo left from, and says whether there was one.
    pub(super) fn redo(&mut self) -> bool {
        self.outline.undone.pop().map(|left| self.visit(left)).is_some()
    }

    pub(super) fn forget_undos(&mut self) {
        self.outline.undone.clear();
    }
}
