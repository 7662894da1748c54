//! Going back in time: from the nearest keyframe, by playing the same acts again.

use std::collections::BTreeSet;

use serde_json::Value;

use super::save::restore;
use super::{ChronicleLaw, Recorder};
use crate::body::BodyLaw;
use crate::engine::{ActError, Crew, Simulation, StampedAct, State, Trends};
use crate::scene::Scene;

const KEYFRAME_EVERY: u64 = 500;
const MOST_KEYFRAMES: usize = 200;
/// Keyframes this near to the present are the last to be thinned.
const RECENT: u64 = 3500;

struct Keyframe {
    tick: u64,
    /// How many acts had been done.
    acts: usize,
    state: State,
}

/// One way that the world went.
#[derive(Clone, Default)]
struct Branch {
    acts: Vec<StampedAct>,
    /// The acts that only carry on a stroke of the brush.
    continuing: BTreeSet<usize>,
    /// The furthest tick reached.
    end: u64,
}

/// The past and the future of one world. The world's acts are always the first of this branch's.
pub struct Timeline {
    pub scene: Scene,
    /// The most bytes that keyframes may take.
    pub budget: usize,
    /// Whether the scene and the acts lead to this world. If not, the timeline starts at its first keyframe.
    replays: bool,
    branch: Branch,
    /// The branch that was left at the last fork.
    abandoned: Option<Branch>,
    /// In order of tick.
    keyframes: Vec<Keyframe>,
    /// Whether the last keyframe took over half the budget. They are then taken a tenth as often.
    too_large: bool,
}

impl Timeline {
    /// A timeline on which `world` stands, with `acts` as all the acts up to the tick `end`.
    pub(super) fn new(scene: Scene, acts: Vec<StampedAct>, end: u64) -> Self {
        let budget = if cfg!(target_arch = "wasm32") { 256 << 20 } else { 512 << 20 };
        let branch = Branch { acts, end, continuing: BTreeSet::new() };
        Self {
            scene,
            budget,
            replays: true,
            branch,
            abandoned: None,
            keyframes: Vec::new(),
            too_large: false,
        }
    }

    /// The same for a world that has been resumed.
    pub(super) fn resumed(scene: Scene, world: &Simulation, replays: bool) -> Self {
        Self { replays, ..Self::new(scene, world.acts().to_vec(), world.tick()) }
    }

    pub fn replays(&self) -> bool {
        self.replays
    }

    /// The first tick that can be gone back to.
    pub fn start(&self) -> u64 {
        self.keyframes.first().filter(|_| !self.replays).map_or(0, |first| first.tick)
    }

    pub fn end(&self) -> u64 {
        self.branch.end
    }

    /// Every act on this branch, those still to be replayed too.
    pub fn acts(&self) -> &[StampedAct] {
        &self.branch.acts
    }

    pub fn keyframe_bytes(&self) -> usize {
        self.keyframes.iter().map(|keyframe| keyframe.state.bytes.len()).sum()
    }

    /// Runs a tick, and does any acts that this branch has at the new one.
    pub fn step(&mut self, world: &mut Simulation) -> Result<(), ActError> {
        world.step();
        self.branch.end = self.branch.end.max(world.tick());
        if world.tick().is_multiple_of(KEYFRAME_EVERY * if self.too_large { 10 } else { 1 }) {
            self.keep(world);
        }
        self.catch_up(world)
    }

    /// An act that the world refuses, as one from a link may be, is dropped with all that follow it.
    pub(super) fn catch_up(&mut self, world: &mut Simulation) -> Result<(), ActError> {
        while let Some(next) =
            self.branch.acts.get(world.acts().len()).filter(|next| next.tick <= world.tick())
        {
            world.act(next.act.clone()).inspect_err(|_| self.branch.acts.truncate(world.acts().len()))?;
        }
        Ok(())
    }

    /// Takes a keyframe now.
    pub fn keep(&mut self, world: &mut Simulation) {
        let (tick, acts) = (world.tick(), world.acts().len());
        let Err(place) = self.keyframes.binary_search_by_key(&tick, |keyframe| keyframe.tick) else { return };
        if self.budget == 0 {
            return;
        }
        let state = world.state();
        self.too_large = state.bytes.len() > self.budget / 2;
        self.keyframes.insert(place, Keyframe { tick, acts, state });
        while self.keyframe_bytes() > self.budget || self.keyframes.len() > MOST_KEYFRAMES {
            // The further from the present, the longer the replay that a jump may take.
            let loss = |&index: &usize| {
                let tick_of = |index: Option<usize>, otherwise| {
                    index
                        .and_then(|index| self.keyframes.get(index))
                        .map_or(otherwise, |keyframe| keyframe.tick)
                };
                let gap = tick_of(Some(index + 1), self.branch.end) - tick_of(index.checked_sub(1), 0);
                let distance = self.keyframes[index].tick.abs_diff(tick);
                (distance <= RECENT, (gap << 10) / (distance + KEYFRAME_EVERY))
            };
            let Some(dullest) = (usize::from(!self.replays)..self.keyframes.len()).min_by_key(loss) else {
                return;
            };
            self.keyframes.remove(dullest);
        }
    }

    /// Does an act now. In the past, that starts a new branch. Undo takes back an act with those that `continue` it.
    pub fn act(&mut self, world: &mut Simulation, act: Value, continues: bool) -> Result<(), ActError> {
        let done = world.acts().len();
        world.act(act)?;
        self.fork(world.tick(), done);
        self.branch.acts.push(world.acts()[done].clone());
        self.branch.continuing.extend(continues.then_some(done));
        Ok(())
    }

    /// Cuts the branch off at a tick, after this many acts.
    fn fork(&mut self, tick: u64, acts: usize) {
        if tick < self.branch.end || acts < self.branch.acts.len() {
            self.abandoned = Some(self.branch.clone());
        }
        self.branch.acts.truncate(acts);
        self.branch.continuing.retain(|&act| act < acts);
        self.branch.end = tick;
        self.keyframes.retain(|keyframe| keyframe.tick <= tick && keyframe.acts <= acts);
    }

    /// Where the last thing that was done to the world began, if that can be gone back to.
    fn last_deed(&self, world: &Simulation) -> Option<usize> {
        let first = self.keyframes.first().filter(|_| !self.replays).map_or(0, |first| first.acts);
        (first..world.acts().len()).rfind(|act| !self.branch.continuing.contains(act))
    }

    pub fn can_undo(&self, world: &Simulation) -> bool {
        self.last_deed(world).is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.abandoned.is_some()
    }

    /// Forks just before the last thing that was done, and gives the tick to [`approach`](Self::approach).
    pub fn undo(&mut self, world: &Simulation) -> Option<u64> {
        let deed = self.last_deed(world)?;
        self.fork(self.branch.acts[deed].tick, deed);
        Some(self.end())
    }

    /// Swaps to the branch that was left last, and gives the tick to [`approach`](Self::approach).
    pub fn redo(&mut self) -> Option<u64> {
        let other = self.abandoned.take()?;
        let shared = other.acts.iter().zip(&self.branch.acts).take_while(|(a, b)| a == b).count();
        let parting =
            [&other, &self.branch].map(|branch| branch.acts.get(shared).map_or(branch.end, |act| act.tick));
        let left = self.branch.clone();
        self.fork(parting[0].min(parting[1]), shared);
        (self.abandoned, self.branch) = (Some(left), other);
        Some(self.end())
    }

    /// Puts the world at the latest moment that can be had at once, no later than `tick`. Step on from there.
    pub fn approach(&mut self, world: &mut Simulation, tick: u64) -> Result<(), String> {
        let keyframe = self.keyframes.iter().rfind(|keyframe| keyframe.tick <= tick.max(self.start()));
        let is_on_branch = self.branch.acts.starts_with(world.acts())
            && self.branch.acts.get(world.acts().len()).is_none_or(|next| next.tick >= world.tick());
        if !(is_on_branch && (keyframe.map_or(0, |keyframe| keyframe.tick)..=tick).contains(&world.tick())) {
            let (crew, chronicled) = (world.resource::<Crew>().clone(), world.get::<Trends>().is_some());
            *world = match keyframe {
                Some(Keyframe { tick, acts, state }) => {
                    restore(&self.scene, chronicled, state, *tick, &self.branch.acts[..*acts], crew)?
                }
                None => start(&self.scene, chronicled, crew)?,
            };
        }
        self.catch_up(world).map_err(|error| error.to_string())
    }

    /// Goes all the way to a tick.
    pub fn jump(&mut self, world: &mut Simulation, tick: u64) -> Result<(), String> {
        self.approach(world, tick)?;
        (world.tick()..tick).try_for_each(|_| self.step(world)).map_err(|error| error.to_string())
    }
}

pub(super) fn start(scene: &Scene, chronicled: bool, crew: Crew) -> Result<Simulation, String> {
    let mut world = scene.start(crew).map_err(|error| error.to_string())?;
    keep_a_chronicle(&mut world, chronicled);
    Ok(world)
}

/// Starts the trends, and a chronicle if the world has bodies, unless it keeps them already.
pub(super) fn keep_a_chronicle(world: &mut Simulation, wanted: bool) {
    if wanted {
        world.keep_trends();
    }
    if wanted && world.get::<BodyLaw>().is_some() && world.get::<Recorder>().is_none() {
        world.add(ChronicleLaw::default()).expect("the world has bodies");
    }
}
