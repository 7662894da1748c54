//! Everything that was ever played in one world, as a tree of acts. Deleting a branch hides it, and keeps its acts' numbers.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};

use super::strokes::{PackedActs, PlayedAct};
use crate::engine::files::FormatError;

/// A tick on a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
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
    /// What the player has called some branches.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    names: BTreeMap<usize, String>,
    /// The branch that is shown beside the player's, and the tick from which the two are compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    compared: Option<Position>,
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
/// Acts are numbered from 1 in the order that they were made, and each follows an earlier one or the world's start,
/// which is number 0. A branch is known by the number of its last act.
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

    /// Two branches that are being compared from the tick `fork`, and were played up to `end`. The other one has the
    /// first `shared` of the player's acts, and then `others`. The player is at tick 0.
    pub(super) fn pair(
        mut acts: Vec<PlayedAct>,
        shared: usize,
        others: Vec<PlayedAct>,
        fork: u64,
        end: u64,
    ) -> Self {
        let (other, has_own) = (shared + others.len(), acts.len() > shared);
        acts.splice(shared..shared, others);
        let here = Position { branch: if has_own { acts.len() } else { shared }, tick: 0 };
        let outline = Outline {
            forks: has_own
                .then_some((other + 1, Fork { follows: shared, made_on: other }))
                .into_iter()
                .collect(),
            ends: [(other, end), (here.branch, end)].into(),
            here,
            compared: Some(Position { branch: other, tick: fork }),
            ..Outline::default()
        };
        Self { acts, outline }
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
        let (Outline { forks, ends, here, undone, names, compared }, count) =
            (&self.outline, self.acts.len());
        let is_in_tree = |at: Position| at.branch <= count && at.tick < 1 << 53;
        forks.iter().all(|(&act, fork)| act <= count && fork.follows.max(fork.made_on) < act)
            && (1..=count).all(|act| self.tick_of(self.fork(act).follows) <= self.tick_of(act))
            && self.ends().chain(undone.iter().copied()).all(is_in_tree)
            && self.ends().all(|end| self.tick_of(end.branch) <= end.tick)
            && names.keys().chain(compared.iter().map(|it| &it.branch)).all(|it| ends.contains_key(it))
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

    /// What the player has called a branch.
    pub fn name(&self, branch: usize) -> Option<&str> {
        self.outline.names.get(&branch).map(String::as_str)
    }

    /// Gives a branch a name of up to 40 letters, or with an empty one takes its name away.
    pub fn rename(&mut self, branch: usize, name: &str) {
        let name: String = name.trim().chars().filter(|letter| !letter.is_control()).take(40).collect();
        self.outline.names.remove(&branch);
        if !name.is_empty() && self.has(branch) {
            self.outline.names.insert(branch, name);
        }
    }

    /// Whether there is a branch with this number.
    pub fn has(&self, branch: usize) -> bool {
        self.outline.ends.contains_key(&branch)
    }

    /// Deletes a branch, unless the player is on it. Neither undo nor redo leads back to it.
    pub fn delete(&mut self, branch: usize) {
        let Outline { forks, ends, here, undone, names, compared } = &mut self.outline;
        if here.branch != branch {
            ends.remove(&branch);
            names.remove(&branch);
            compared.take_if(|it| it.branch == branch);
            undone.retain(|left| left.branch != branch);
            forks.values_mut().filter(|fork| fork.made_on == branch).for_each(|it| it.made_on = it.follows);
        }
    }

    /// The branch that is shown beside the player's, and the tick from which the two are compared.
    pub fn compared(&self) -> Option<Position> {
        let Position { branch, tick } = self.outline.compared?;
        Some(Position {
            branch,
            tick: self.parting(branch, self.here().branch).map_or(tick, |it| it.min(tick)),
        })
    }

    /// Shows a branch beside the player's from this tick on, or none.
    pub fn compare_with(&mut self, other: Option<Position>) {
        self.outline.compared = other.filter(|other| self.has(other.branch));
    }

    /// Notes that a branch has been played as far as this.
    pub(crate) fn extend(&mut self, Position { branch, tick }: Position) {
        self.outline.ends.entry(branch).and_modify(|end| *end = tick.max(*end));
    }

    /// Changes when a branch is added, deleted, named or compared.
    pub(crate) fn arrangement(&self) -> u64 {
        let Outline { ends, names, compared, .. } = &self.outline;
        BuildHasherDefault::<DefaultHasher>::default().hash_one((ends.len(), names, compared))
    }

    /// The tick of the first act that only one of two branches has. `None` if they are the same branch.
    pub fn parting(&self, one: usize, other: usize) -> Option<u64> {
        let (mut earlier, mut later, mut tick) = (one.min(other), one.max(other), None::<u64>);
        while earlier != later {
            // Back over a whole run of acts that each follow the one before.
            let first =
                self.outline.forks.range(..=later).next_back().map_or(1, |(&act, _)| act).max(earlier + 1);
            tick = Some(tick.map_or(self.tick_of(first), |tick| tick.min(self.tick_of(first))));
            let before = self.fork(first).follows;
            (earlier, later) = (earlier.min(before), earlier.max(before));
        }
        tick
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

    /// A branch that another has carried on from its very end is now a part of that one, unless it has a name
    /// or is being compared.
    fn merge_if_continued(&mut self, branch: usize) {
        let is_kept = self.name(branch).is_some() || self.is_compared(branch);
        let Some(&end) = self.outline.ends.get(&branch).filter(|_| !is_kept) else { return };
        let next = Some(branch + 1).filter(|&act| act <= self.acts.len());
        let mut candidates = self.outline.forks.range(branch + 1..).map(|(&act, _)| act).chain(next);
        if candidates.any(|act| self.fork(act).follows == branch && self.tick_of(act) >= end) {
            self.outline.ends.remove(&branch);
        }
    }

    fn is_compared(&self, branch: usize) -> bool {
        self.outline.compared.is_some_and(|it| it.branch == branch)
    }

    /// Adds an act after the one numbered `follows`, moves the player to it, and gives its number.
    pub(super) fn add(&mut self, follows: usize, act: PlayedAct) -> usize {
        let (number, made_on, tick) = (self.acts.len() + 1, self.outline.here.branch, act.stamped.tick);
        self.acts.push(act);
        if (follows, made_on) != (number - 1, number - 1) {
            self.outline.forks.insert(number, Fork { follows, made_on });
        }
        // A branch that simply goes on keeps its name.
        if follows == made_on && tick >= self.end() && !self.is_compared(made_on) {
            let names = &mut self.outline.names;
            if let Some(name) = names.remove(&made_on) {
                names.insert(number, name);
            }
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
