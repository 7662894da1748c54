//! A second world that plays another branch of the same history.

use super::{Branches, ResumeError, Timeline};
use crate::engine::{ActError, Simulation};

/// One branch of a [`Timeline`], as a world of its own that nobody acts on.
pub struct Alongside {
    /// It holds only this branch's acts.
    pub timeline: Timeline,
    /// The world on that branch.
    pub world: Simulation,
    /// The numbers that those acts have in the main tree.
    line: Vec<usize>,
}

impl Alongside {
    /// The branch's world at the nearest state to `tick` that `main` has kept. [`step`](Self::step) it from there. It
    /// has the threads and the chronicle of `like`.
    pub fn new(main: &Timeline, branch: usize, tick: u64, like: &Simulation) -> Result<Self, ResumeError> {
        let line = main.branches().line(branch);
        let acts = line.iter().map(|&act| main.branches().act(act).clone()).collect();
        let mut timeline =
            Timeline::new(main.scene.clone(), Branches::straight(acts, 0, tick), main.replays());
        timeline.budget = main.budget / 4;
        [main.start(), tick].into_iter().for_each(|tick| timeline.borrow_keyframe(main, &line, tick));
        let world = timeline.world_near(tick, like)?;
        Ok(Self { timeline, world, line })
    }

    /// The number of its branch in the main tree.
    pub fn branch(&self) -> usize {
        self.line.last().copied().unwrap_or(0)
    }

    /// Like [`Timeline::approach`], with the help of the states that `main` has kept.
    pub fn approach(&mut self, main: &Timeline, tick: u64) -> Result<(), ResumeError> {
        self.timeline.borrow_keyframe(main, &self.line, tick);
        self.timeline.approach(&mut self.world, tick)
    }

    /// Runs a tick, and does the branch's acts at the new one.
    pub fn step(&mut self) -> Result<(), ActError> {
        self.timeline.step(&mut self.world)
    }
}
