//! The numbers that govern a brain: those that it inherits, and those that all brains share.

use serde::{Deserialize, Serialize};

/// The genes of a brain, apart from its weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Temperament {
    /// How fast its clock turns, in radians a tick.
    pub clock_rate: f32,
    /// The standard deviation of the noise on each muscle's command.
    pub motor_noise: f32,
    /// The ticks that it imagines ahead.
    pub horizon: u32,
    /// How far a plan may take a command from the proposal.
    pub plan_radius: f32,
    /// The rows in its table of records, as a multiple of 16. At 0 it keeps none.
    pub record_cells: u32,
    /// The share of an error that one write to the records corrects.
    pub record_rate: f32,
    /// The learning rate of the patches' weights. At 0 they never change.
    pub slow_rate: f32,
    /// Whether it has the gene for sleeping at night.
    pub sleep: bool,
    /// What its plans aim for.
    pub drives: Drives,
}

/// How much a planner cares about each thing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drives {
    /// For smelling food, and being on it.
    pub food: f32,
    /// For gaining energy.
    pub energy: f32,
    /// For avoiding pain.
    pub pain: f32,
    /// For moving forward.
    pub speed: f32,
}

impl Temperament {
    /// Whether its weights or its records change in its life.
    pub fn learns(&self) -> bool {
        self.slow_rate > 0.0 || self.record_cells > 0
    }

    /// Whether it has both a horizon and something to aim for.
    pub fn plans(&self) -> bool {
        let Drives { food, energy, pain, speed } = self.drives;
        self.horizon > 0 && food + energy + pain + speed > 0.0
    }

    /// Whether it sleeps, which takes both the gene and weights that learn.
    pub fn sleeps(&self) -> bool {
        self.sleep && self.slow_rate > 0.0
    }
}

crate::settings! {
    /// What all brains share.
    pub struct BrainLaw {
        /// The largest gradient norm in one step of learning. Less makes learning slower and steadier.
        clip: f32 = 5.0, 0.0..=100.0;
        /// The share of the way, for each tick learnt from, that records adapt to the overall size of their inputs.
        norm_rate: f32 = 0.01, 0.0..=0.5;
        /// The least share of the way, for each tick learnt from, that records adapt to the mean of their inputs.
        mean_rate: f32 = 0.00001, 0.0..=1.0;
        /// The most times that a body improves its plan in one tick. Each try costs bodies.prices.pass.
        plan_steps: u32 = 4, 0..=64;
        /// The size of the first try at improving a plan, as a multiple of the gradient.
        plan_step: f32 = 2.0, 0.0..=1000.0;
        /// The most tries at each improvement of a plan. Each is half the size of the last.
        plan_tries: u32 = 4, 0..=32;
        /// The share of its expected gain that a try must deliver to be kept. More rejects more tries.
        armijo: f32 = 0.0001, 0.0..=1.0;
        /// How many stretches of 8 ticks a sleeper keeps from its day, to dream about at night.
        cues: u32 = 32, 1..=256;
        /// How many times each dream is written into a sleeper's records at dawn.
        dawn_writes: u32 = 2, 0..=16;
    }
}
