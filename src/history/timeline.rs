//! Moving a world about its tree of branches: from the nearest keyframe, by playing the same acts again.

use serde_json::Value;

use super::keyframes::{Checkpoint, Compressed, KEYFRAME_EVERY, Keyframe, Keyframes};
use super::resuming::{restore, start};
use super::strokes::guess_strokes;
use super::{Branches, PlayedAct, Position, ResumeError, StoredBranches};
use crate::engine::files::FormatError;
use crate::engine::{ActError, Crew, Simulation, StampedAct, Trends};
use crate::scene::Scene;

/// One world's history: every branch of acts, the branch that the player is on, and states kept along the way. Step the
/// world and act on it through its timeline, so that both stay in step.
pub struct Timeline {
    /// The scene that the world started from.
    pub scene: Scene,
    /// The most bytes that keyframes may take.
    pub budget: usize,
    /// Whether the scene and the acts lead to this world. If not, the timeline starts at its first keyframe.
    replays: bool,
    branches: Branches,
    /// The acts of the player's branch, and their numbers in the tree.
    acts: Vec<StampedAct>,
    numbers: Vec<usize>,
    keyframes: Keyframes,
    /// Whether the last keyframe took over half the budget. They are then taken a tenth as often.
    too_large: bool,
}

impl Timeline {
    pub(crate) fn new(scene: Scene, branches: Branches, replays: bool) -> Self {
        let budget = if cfg!(target_arch = "wasm32") { 80 << 20 } else { 150 << 20 };
        let (acts, numbers, keyframes, too_large) = Default::default();
        let mut timeline = Self { scene, budget, replays, branches, acts, numbers, keyframes, too_large };
        timeline.change_branch();
        timeline
    }

    /// Whether the scene and the acts lead to this world. They do not if it began under older laws.
    pub fn replays(&self) -> bool {
        self.replays
    }

    /// The tree of every act, and the player's place in it.
    pub fn branches(&self) -> &Branches {
        &self.branches
    }

    /// The tree, to name, delete and compare its branches.
    pub fn branches_mut(&mut self) -> &mut Branches {
        &mut self.branches
    }

    /// The first tick that can be gone back to.
    pub fn start(&self) -> u64 {
        self.origin().map_or(0, |origin| origin.at.tick)
    }

    /// The state that a world which does not replay was opened at.
    fn origin(&self) -> Option<&Keyframe> {
        self.keyframes.on_branch.first().filter(|_| !self.replays)
    }

    /// The furthest tick played on this branch.
    pub fn end(&self) -> u64 {
        self.branches.end()
    }

    /// Every act on this branch, those still to be replayed too.
    pub fn acts(&self) -> &[StampedAct] {
        &self.acts
    }

    /// The acts that a world has done, with their strokes.
    pub(crate) fn played(&self, world: &Simulation) -> Vec<PlayedAct> {
        if !self.knows_the_acts_of(world) {
            return guess_strokes(world.acts());
        }
        self.numbers.iter().take(world.acts().len()).map(|&act| self.branches.act(act).clone()).collect()
    }

    /// A timeline of only the acts that led to a world, standing at tick 0. It takes no keyframes.
    pub(crate) fn leading_to(&self, world: &Simulation) -> Self {
        let branches = Branches::straight(self.played(world), 0, world.tick());
        Self { budget: 0, ..Self::new(self.scene.clone(), branches, self.replays) }
    }

    /// False if a program has acted on the world directly, and not through the timeline.
    pub(crate) fn knows_the_acts_of(&self, world: &Simulation) -> bool {
        self.acts.starts_with(world.acts()) && self.passes(world.acts().len(), world.tick())
    }

    /// The tree for a save, unless the world has left it. It takes in any ticks that the world was run directly.
    pub(super) fn pack(&self, world: &Simulation) -> Option<StoredBranches> {
        self.knows_the_acts_of(world).then(|| self.branches.pack_at(self.goal(world)))
    }

    /// The memory that keyframes take now. A keyframe is a state that is kept so that a jump has less to replay.
    pub fn keyframe_bytes(&self) -> usize {
        self.keyframes.bytes()
    }

    /// Runs a tick, and does any acts that this branch has at the new one.
    pub fn step(&mut self, world: &mut Simulation) -> Result<(), ActError> {
        world.step();
        self.branches.move_to(self.goal(world));
        if world.tick().is_multiple_of(KEYFRAME_EVERY * if self.too_large { 10 } else { 1 }) {
            self.keep(world);
        }
        self.catch_up(world)
    }

    /// The world's tick, or during a jump the one that it is on its way to.
    fn goal(&self, world: &Simulation) -> u64 {
        self.branches.here().tick.max(world.tick())
    }

    /// Gives up a jump, and stays where the world has come to.
    pub fn stay(&mut self, world: &Simulation) {
        self.branches.move_to(world.tick());
    }

    /// If the world refuses an act, as it may one from a link, play goes on along a branch without it.
    pub(super) fn catch_up(&mut self, world: &mut Simulation) -> Result<(), ActError> {
        while let Some(next) = self.acts.get(world.acts().len()).filter(|next| next.tick <= world.tick()) {
            if let Err(refusal) = world.act(next.act.clone()) {
                self.visit(Position { branch: self.last_of(world.acts().len()), tick: world.tick() });
                return Err(refusal);
            }
        }
        Ok(())
    }

    /// The number of the last of this branch's first `count` acts.
    fn last_of(&self, count: usize) -> usize {
        self.numbers.iter().take(count).next_back().copied().unwrap_or(0)
    }

    /// Takes a keyframe now.
    pub fn keep(&mut self, world: &mut Simulation) {
        let (tick, on_branch) = (world.tick(), &self.keyframes.on_branch);
        let Err(place) = on_branch.binary_search_by_key(&tick, |keyframe| keyframe.at.tick) else { return };
        if self.budget > 0 {
            let keyframe = Keyframe { at: self.checkpoint(world), state: Compressed::new(world.state()) };
            self.too_large = keyframe.state.bytes() > self.budget / 2;
            self.keyframes.on_branch.insert(place, keyframe);
            self.keyframes.thin(self.budget, tick, self.end(), !self.replays);
        }
    }

    /// Copies the latest keyframe of `main` up to `tick` that suits this timeline, if it has none as late. `line` is
    /// the numbers that this one's acts have there.
    pub(super) fn borrow_keyframe(&mut self, main: &Self, line: &[usize], tick: u64) {
        let suits = |Keyframe { at, .. }: &&Keyframe| {
            at.tick <= tick
                && self.passes(at.acts, at.tick)
                && line[..at.acts].last().copied().unwrap_or(0) == at.last_act
        };
        let best = main.keyframes.all().filter(suits).max_by_key(|keyframe| keyframe.at.tick);
        let own = self.keyframe_before(tick).map(|keyframe| keyframe.at.tick);
        if let Some(Keyframe { at, state }) = best.filter(|best| Some(best.at.tick) > own) {
            let at = Checkpoint { last_act: self.last_of(at.acts), ..*at };
            self.keyframes.on_branch.push(Keyframe { at, state: state.clone() });
            self.partition_keyframes();
        }
    }

    fn keyframe_before(&self, tick: u64) -> Option<&Keyframe> {
        self.keyframes.on_branch.iter().rfind(|keyframe| keyframe.at.tick <= tick)
    }

    /// A new world at the nearest kept state at or before `tick`.
    pub(super) fn world_near(&mut self, tick: u64, like: &Simulation) -> Result<Simulation, ResumeError> {
        let mut world = self.world_at(self.keyframe_before(tick), like)?;
        self.catch_up(&mut world).map(|()| world).map_err(ResumeError::Act)
    }

    /// Takes in a world that was resumed at some place in the tree. It becomes a keyframe, if it will be needed as one.
    pub(super) fn adopt(&mut self, world: &mut Simulation, at: Position) -> Result<(), FormatError> {
        let (acts, mut line) = (world.acts().len(), self.branches.line(at.branch));
        line.truncate(acts);
        let is_on_line = line.iter().map(|&act| &self.branches.act(act).stamped).eq(world.acts());
        FormatError::damaged_unless(is_on_line, "its state is not part of its history")?;
        if !self.replays || at != self.branches.here() {
            let last_act = line.last().copied().unwrap_or(0);
            self.keyframes.on_branch.push(Keyframe {
                at: Checkpoint { tick: at.tick, acts, last_act },
                state: Compressed::new(world.state()),
            });
            self.partition_keyframes();
        }
        Ok(())
    }

    /// Does an act now. In the past, that starts a new branch. Undo takes back an act with those that `continue` it.
    pub fn act(&mut self, world: &mut Simulation, act: Value, continues: bool) -> Result<(), ActError> {
        let done = world.acts().len();
        world.act(act)?;
        self.stay(world);
        let stamped = world.acts()[done].clone();
        let number = self.branches.add(self.last_of(done), PlayedAct { stamped: stamped.clone(), continues });
        self.acts.truncate(done);
        self.numbers.truncate(done);
        self.acts.push(stamped);
        self.numbers.push(number);
        self.partition_keyframes();
        Ok(())
    }

    /// Follows the tree to the branch that the player is now on.
    fn change_branch(&mut self) {
        let numbers = self.branches.line(self.branches.here().branch);
        let shared = numbers.iter().zip(&self.numbers).take_while(|(new, old)| new == old).count();
        self.acts.truncate(shared);
        self.acts.extend(numbers[shared..].iter().map(|&act| self.branches.act(act).stamped.clone()));
        self.numbers = numbers;
        self.partition_keyframes();
    }

    fn partition_keyframes(&mut self) {
        let mut keyframes = std::mem::take(&mut self.keyframes);
        keyframes.partition(|keyframe| self.is_on_branch(keyframe.at));
        self.keyframes = keyframes;
    }

    pub(crate) fn checkpoint(&self, world: &Simulation) -> Checkpoint {
        let acts = world.acts().len();
        Checkpoint { tick: world.tick(), acts, last_act: self.last_of(acts) }
    }

    fn is_on_branch(&self, at: Checkpoint) -> bool {
        self.last_of(at.acts) == at.last_act && self.passes(at.acts, at.tick)
    }

    /// Whether playing on from a state leads to where the player is.
    pub(crate) fn has_passed(&self, at: Checkpoint) -> bool {
        self.is_on_branch(at) && at.tick <= self.branches.here().tick
    }

    /// Whether this branch can stand at a tick with only this many of its acts done.
    fn passes(&self, acts: usize, tick: u64) -> bool {
        acts <= self.acts.len() && self.acts.get(acts).is_none_or(|next| next.tick >= tick)
    }

    /// The number of the act that began the last stroke, if that can be gone back to.
    fn last_stroke(&self, world: &Simulation) -> Option<usize> {
        let (first, goal) = (self.origin().map_or(0, |origin| origin.at.acts), self.goal(world));
        let done = self.numbers.get(first..self.acts.partition_point(|act| act.tick <= goal))?;
        done.iter().copied().rfind(|&act| !self.branches.act(act).continues)
    }

    /// Whether there is a stroke to take back.
    pub fn can_undo(&self, world: &Simulation) -> bool {
        self.last_stroke(world).is_some()
    }

    /// Whether there is an undo to reverse.
    pub fn can_redo(&self) -> bool {
        self.branches.can_redo()
    }

    /// Goes to just before the last stroke, and gives the tick to [`approach`](Self::approach).
    pub fn undo(&mut self, world: &Simulation) -> Option<u64> {
        let stroke = self.last_stroke(world)?;
        self.branches.move_to(self.goal(world));
        self.branches.undo(stroke);
        self.change_branch();
        Some(self.branches.here().tick)
    }

    /// Goes back to where the last undo left from, and gives the tick to [`approach`](Self::approach).
    pub fn redo(&mut self) -> Option<u64> {
        self.branches.redo().then(|| {
            self.change_branch();
            self.branches.here().tick
        })
    }

    /// Leaves nothing to redo. What was undone is still there, as branches.
    pub fn forget_undos(&mut self) {
        self.branches.forget_undos();
    }

    /// Goes to a tick of one of the tree's branches. [`approach`](Self::approach) that tick next.
    pub fn visit(&mut self, to: Position) {
        self.branches.visit(to);
        self.change_branch();
    }

    /// Moves the world to the nearest kept state at or before `tick`, unless it is nearer already. [`step`](Self::step)
    /// it from there to reach the tick.
    pub fn approach(&mut self, world: &mut Simulation, tick: u64) -> Result<(), ResumeError> {
        let tick = tick.max(self.start());
        self.branches.move_to(tick.min(self.end()));
        let keyframe = self.keyframe_before(tick);
        let is_on_branch = self.knows_the_acts_of(world);
        if !(is_on_branch && (keyframe.map_or(0, |keyframe| keyframe.at.tick)..=tick).contains(&world.tick()))
        {
            *world = self.world_at(keyframe, world)?;
        }
        self.catch_up(world).map_err(ResumeError::Act)
    }

    /// The world at a keyframe or else at its start, with the threads and the chronicle that `like` has.
    fn world_at(&self, keyframe: Option<&Keyframe>, like: &Simulation) -> Result<Simulation, ResumeError> {
        let (crew, chronicled) = (like.resource::<Crew>().clone(), like.get::<Trends>().is_some());
        match keyframe {
            Some(Keyframe { at, state }) => {
                restore(&self.scene, chronicled, &state.expand(), at.tick, &self.acts[..at.acts], crew)
            }
            None => Ok(start(&self.scene, chronicled, crew)?),
        }
    }

    /// If some of the history can be reached only from the state that the world was opened at, the world in that state.
    pub(super) fn needed_origin(&self, world: &Simulation) -> Option<Simulation> {
        let origin = self.origin().filter(|_| self.branches.ends().len() > 1)?;
        self.world_at(Some(origin), world).ok()
    }

    /// Goes all the way to a tick.
    pub fn jump(&mut self, world: &mut Simulation, tick: u64) -> Result<(), ResumeError> {
        self.approach(world, tick)?;
        (world.tick()..tick).try_for_each(|_| self.step(world)).map_err(ResumeError::Act)
    }
}
