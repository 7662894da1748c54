//! A whole brain, and the order of its work in one tick.

use bevy::math::Vec2;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::layout::*;
use super::{
    Aim, BrainLaw, Code, Coder, Learner, Patch, PatchGenes, Planner, Records, Row, Sleep, Surprise,
    Temperament, Window,
};
use crate::engine::Stream;
use crate::engine::lanes::{prefetch, set_bits};
use crate::engine::maths::direction;

/// What a body tells its brain each tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Percept {
    /// The senses and strains, in the order of [`layout`](super::layout).
    pub reading: [f32; READINGS],
    /// What its own meals, bites and price did to its energy in the last tick.
    pub gain: f32,
    /// A bit for each port that has a grown muscle.
    pub muscles: u8,
    /// Whether it is dark enough for a sleeper to sleep.
    pub night: bool,
}

/// What a brain has and does that costs something.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Effort {
    /// The inputs that each cortex reads, summed over both patches.
    pub inputs_read: u32,
    /// The channels of both patches.
    pub channels: u32,
    /// The rows in its table of records.
    pub record_cells: u32,
    /// The slow weights that can move this tick.
    pub learning_weights: u32,
    /// Forward passes of the planner, and dreams.
    pub passes: u32,
    /// The moments that a sleeper is keeping to dream.
    pub kept_moments: u32,
}

/// Working memory, shared by all the brains that one thread runs.
#[derive(Default)]
pub struct Scratch {
    /// For gradients.
    pub learner: Learner,
    /// For finding the record cells of a reading.
    pub coder: Coder,
    pub(super) planner: Planner,
    pub(super) dreamt: Window,
}

/// A body's brain: a policy that acts, a model that predicts, and whatever records, plans and sleep its genes give it.
/// The fields are public to be read. Only [`Brain::think`] should change them, and [`Brain::forecast`] gives
/// what the model predicts.
#[derive(Clone, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Brain {
    /// The model's input: this tick's reading and clock, and the motor being executed.
    pub input: Row,
    pub(super) prediction: Row,
    pub(super) expected: Row,
    /// How the senses changed over the last tick.
    pub outcome: Row,
    /// The patch that turns senses into motor commands.
    pub policy: Patch,
    /// The patch that predicts how the senses will change.
    pub model: Patch,
    /// The policy's latest moments.
    pub policy_window: Window,
    pub(super) model_window: Window,
    /// The fast memory that corrects the model, if its genes give it one.
    pub records: Option<Box<Records>>,
    /// What it keeps to dream, if it is a sleeper.
    pub sleep: Option<Sleep>,
    /// The record cells that each moment of the window read.
    pub(super) codes: Box<[Code; WINDOW]>,
    /// Its genes, as the world's settings let them act.
    pub temperament: Temperament,
    /// The policy's motor with its noise, before any plan repaired it.
    pub proposal: [f32; MOTORS],
    /// A planner's muscle commands for this tick and those that it imagined after it.
    pub plan: Vec<[f32; MUSCLES]>,
    /// What it is charged for this tick.
    pub effort: Effort,
    pub(super) surprise: Surprise,
    /// Whether it is asleep now.
    pub asleep: bool,
    /// How many times a plan changed the motor, and the outcome was better for it.
    pub repairs_confirmed: u32,
    /// If the last motor was repaired, the cost that its outcome has to beat.
    cost_to_beat: Option<f32>,
    /// The muscles when the prediction was made.
    muscles: u8,
    clock: Vec2,
    clock_step: Vec2,
    policy_weights: u32,
    model_weights: u32,
}

impl Brain {
    /// A newborn brain with these inherited weights. `stream` draws the phase of its clock.
    pub fn new(
        policy: &PatchGenes,
        model: &PatchGenes,
        temperament: Temperament,
        law: &BrainLaw,
        stream: &mut Stream,
    ) -> Self {
        let effort = Effort {
            inputs_read: policy
                .cortices
                .iter()
                .chain(&model.cortices)
                .map(|cortex| cortex.inputs().count() as u32)
                .sum(),
            channels: (policy.width() + model.width()) as u32,
            record_cells: temperament.record_cells,
            ..Effort::default()
        };
        let (policy_weights, model_weights) = (policy.weight_count() as u32, model.weight_count() as u32);
        let (policy, model) = (Patch::new(policy), Patch::new(model));
        let mut input = Row::default();
        input[BIAS] = 1.0;
        Self {
            input,
            prediction: Row::default(),
            expected: Row::default(),
            outcome: Row::default(),
            policy_window: Window::new(&policy),
            model_window: Window::new(&model),
            records: (temperament.record_cells > 0)
                .then(|| Box::new(Records::new(temperament.record_cells as usize, &model))),
            sleep: temperament.sleeps().then(|| Sleep::new(law)),
            policy,
            model,
            codes: Default::default(),
            temperament,
            proposal: [0.0; MOTORS],
            plan: vec![[0.0; MUSCLES]; if temperament.plans() { temperament.horizon as usize } else { 0 }],
            effort,
            surprise: Surprise::default(),
            asleep: false,
            repairs_confirmed: 0,
            cost_to_beat: None,
            muscles: 0,
            clock: stream.direction(),
            clock_step: direction(temperament.clock_rate),
            policy_weights,
            model_weights,
        }
    }

    /// Whether a brain that has been read could have grown from these genes.
    pub(crate) fn fits(&self, policy: &PatchGenes, model: &PatchGenes) -> bool {
        self.policy.fits(policy)
            && self.model.fits(model)
            && self.policy_window.fits(&self.policy)
            && self.model_window.fits(&self.model)
            && self.policy_window.len() == self.model_window.noted()
            && self.records.as_ref().is_none_or(|records| records.fits(&self.model, &*self.codes))
            && self.temperament.horizon as usize <= WINDOW
            && self.temperament.plan_radius >= 0.0
    }

    /// The motor being executed.
    pub fn motor(&self) -> &[f32; MOTORS] {
        self.input[MOTOR..].first_chunk().expect("the input holds the motor")
    }

    /// A bit for each prediction that the body can check.
    pub fn known(&self) -> u32 {
        known_predictions(self.muscles)
    }

    /// One tick: learn from what followed the last prediction, then either sleep or choose a motor.
    pub fn think<S: Simd>(
        &mut self,
        simd: S,
        percept: &Percept,
        stream: &mut Stream,
        law: &BrainLaw,
        scratch: &mut Scratch,
    ) {
        self.decide(simd, percept, stream, law, scratch);
        self.catch_up(simd, &mut scratch.coder);
    }

    /// Like [`Brain::think`], but it puts off the predictions that no plan needs.
    #[simd]
    pub(crate) fn decide<S: Simd>(
        &mut self,
        simd: S,
        percept: &Percept,
        stream: &mut Stream,
        law: &BrainLaw,
        scratch: &mut Scratch,
    ) {
        self.effort.passes = 0;
        if self.model_window.noted() > 0 {
            self.learn_outcome(simd, percept);
        }
        if self.model_window.noted() == WINDOW {
            self.close_window(simd, law, scratch);
        }
        self.input[..READINGS].copy_from_slice(&percept.reading);
        self.muscles = percept.muscles;
        self.follow_the_sun(simd, percept.night, law, scratch);
        if !self.asleep {
            self.propose(simd, stream);
            if self.temperament.plans() {
                self.repair(simd, law, scratch);
            }
            self.model_window.note(&self.input);
            if self.temperament.plans() {
                self.catch_up(simd, &mut scratch.coder);
            }
        }

        let model_learns = self.sleep.is_none() || (self.asleep && self.effort.passes > 0);
        let weights = self.policy_weights + if model_learns { self.model_weights } else { 0 };
        self.effort.learning_weights = if self.temperament.slow_rate > 0.0 { weights } else { 0 };
        self.effort.kept_moments =
            self.sleep.as_ref().map_or(0, |sleep| (sleep.cues().len() * WINDOW) as u32);
    }

    #[inline(always)]
    fn learn_outcome<S: Simd>(&mut self, simd: S, percept: &Percept) {
        let known = self.known();
        self.outcome = Row::of(&percept.reading).minus(simd, &self.input, known & !(1 << GAIN));
        self.outcome[GAIN] = percept.gain.clamp(-1.0, 1.0);
        self.model_window.note_target(&self.outcome, known);
        if self.model_window.waiting() == 0 {
            self.judge_prediction(simd, self.model_window.len() - 1);
        }

        // An imagined improvement is not a fact, so the policy learns only a repair that paid.
        if self.cost_to_beat.take().is_some_and(|cost| self.temperament.drives.cost(&self.outcome) < cost) {
            self.policy_window.teach(simd, &Row::of(self.motor()), self.muscles.into());
            self.repairs_confirmed += 1;
        }
    }

    #[inline(always)]
    fn close_window<S: Simd>(&mut self, simd: S, law: &BrainLaw, scratch: &mut Scratch) {
        self.catch_up(simd, &mut scratch.coder);
        let Temperament { slow_rate, record_rate, .. } = self.temperament;
        if let Some(records) = &mut self.records {
            records.write_window(simd, &self.model_window, &*self.codes, record_rate);
            records.adapt(simd, &self.model_window, law);
        }
        if let Some(sleep) = &mut self.sleep {
            sleep.keep(&self.model_window, law);
        } else if slow_rate > 0.0 {
            scratch.learner.learn(simd, &mut self.model, &self.model_window, slow_rate, law.clip);
        }
        if slow_rate > 0.0 && self.policy_window.is_taught() {
            scratch.learner.learn(simd, &mut self.policy, &self.policy_window, slow_rate, law.clip);
        }
        self.policy_window.roll();
        self.model_window.roll();
    }

    #[inline(always)]
    fn follow_the_sun<S: Simd>(&mut self, simd: S, night: bool, law: &BrainLaw, scratch: &mut Scratch) {
        if night && self.sleep.is_some() && !self.asleep {
            self.catch_up(simd, &mut scratch.coder);
        }
        let Some(sleep) = &mut self.sleep else { return };
        if night && !self.asleep {
            // The unfinished window is let go, since the weights that made it are about to move.
            self.policy_window.roll();
            self.model_window.roll();
            self.proposal = [0.0; MOTORS];
            self.input[MOTOR..INPUTS].fill(0.0);
            sleep.dusk(simd, &self.model, self.records.as_deref(), scratch);
        }
        if night {
            self.effort.passes +=
                u32::from(sleep.dream(simd, &mut self.model, self.temperament.slow_rate, law, scratch));
        } else if self.asleep {
            sleep.dawn(
                simd,
                &self.model,
                self.records.as_deref_mut(),
                self.temperament.record_rate,
                law,
                scratch,
            );
        }
        self.asleep = night;
    }

    #[inline(always)]
    fn propose<S: Simd>(&mut self, simd: S, stream: &mut Stream) {
        self.clock = self.clock_step.rotate(self.clock).normalize();
        [self.input[CLOCK_COS], self.input[CLOCK_SIN]] = self.clock.into();
        let mut noise = [0.0; MOTORS];
        if self.temperament.motor_noise > 0.0 {
            let mut ports = set_bits(self.muscles.into());
            while let Some(port) = ports.next() {
                let pair = stream.normals() * self.temperament.motor_noise;
                noise[port] = pair.x;
                ports.next().into_iter().for_each(|port| noise[port] = pair.y);
            }
        }
        let readout = self.policy_window.push(simd, &self.policy, &self.input);
        self.proposal = std::array::from_fn(|port| (readout[port] + noise[port]).clamp(-1.0, 1.0));
        self.input[MOTOR..INPUTS].copy_from_slice(&self.proposal);
    }

    #[inline(always)]
    fn repair<S: Simd>(&mut self, simd: S, law: &BrainLaw, scratch: &mut Scratch) {
        let Scratch { planner, learner, coder, .. } = scratch;
        let aim = Aim {
            model: &self.model,
            pulses: self.model_window.latest(),
            input: &self.input,
            clock_step: self.clock_step,
            drives: self.temperament.drives,
            horizon: self.temperament.horizon as usize,
        };
        let records = self.records.as_deref().map(|records| (records, coder));
        let plan =
            planner.plan(simd, &aim, self.muscles, self.temperament.plan_radius, records, learner, law);
        self.effort.passes += plan.passes;
        self.plan.iter_mut().zip(plan.commands).for_each(|(kept, commands)| *kept = commands);
        self.cost_to_beat = (plan.commands[0] != self.proposal[..MUSCLES]).then_some(plan.unrepaired_cost);
        self.input[MOTOR..MOTOR + MUSCLES].copy_from_slice(&plan.commands[0]);
    }

    /// Asks for the memory that this brain's next tick will need. `prompt` is whether it will put nothing off.
    #[inline(always)]
    pub(crate) fn prefetch<S: Simd>(&self, simd: S, prompt: bool) {
        let closes = self.model_window.noted() == WINDOW;
        if !self.asleep {
            self.model_window.prefetch(simd, closes);
            self.policy_window.prefetch(simd, false);
            prefetch(simd, &self.policy.quads);
        }
        if prompt || closes || self.asleep || self.temperament.plans() {
            prefetch(simd, &self.model.quads);
            prefetch(simd, self.records.as_deref().map_or(&[], std::slice::from_ref));
        }
    }
}
