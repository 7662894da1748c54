//! Planning: imagine a few ticks through the model, and repair the motor toward the drives.

use bevy::math::Vec2;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::layout::*;
use super::{BrainLaw, Coder, Drives, Learner, Patch, Pulse, Records, Row, Window};
use crate::engine::lanes::set_bits;
use crate::engine::maths::Bounded;

/// The muscle commands of each imagined tick.
pub type MuscleCommands = [[f32; MUSCLES]; WINDOW];

impl Drives {
    /// Each prediction that a drive cares about, with its weight and its goal.
    #[inline(always)]
    fn goals(&self) -> [(usize, f32, f32); 5] {
        let Self { food, energy, pain, speed } = *self;
        [
            (SCENT_AHEAD, food, 1.0),
            (FOOD_HERE, food, 1.0),
            (SPEED, speed, 1.0),
            (GAIN, energy, 1.0),
            (PAIN, pain, -1.0),
        ]
    }

    /// ½ mean(weight × (y - goal)²) over one tick's predictions.
    #[inline(always)]
    pub fn cost(&self, predicted: &Row) -> f32 {
        let misses = self
            .goals()
            .map(|(output, weight, goal)| weight * (predicted[output] - goal) * (predicted[output] - goal));
        0.5 * misses.iter().sum::<f32>() / PREDICTIONS as f32
    }
}

/// Everything that one plan starts from.
pub struct Aim<'a> {
    /// The patch that predicts what commands will lead to.
    pub model: &'a Patch,
    /// The model's pulses before this tick.
    pub pulses: &'a [Pulse],
    /// This tick's reading and clock, with the proposed motor.
    pub input: &'a Row,
    /// The clock's turn in one tick, as a unit vector.
    pub clock_step: Vec2,
    /// What the plan is to achieve.
    pub drives: Drives,
    /// How many ticks to imagine.
    pub horizon: usize,
}

/// What a plan came to.
pub(super) struct Plan {
    pub commands: MuscleCommands,
    /// The cost that the model predicts for the first tick of the proposal as it stood.
    pub unrepaired_cost: f32,
    pub passes: u32,
}

/// Working memory for plans, shared by all the brains that one thread runs.
#[derive(Default)]
pub struct Planner {
    imagined: Window,
    record_reads: [Row; WINDOW],
    predictions: [Row; WINDOW],
}

impl Planner {
    /// Projected gradient steps on the commands of the muscles whose bit is set, within `radius` of the proposal.
    #[simd]
    pub(super) fn plan<S: Simd>(
        &mut self,
        simd: S,
        aim: &Aim,
        muscles: u8,
        radius: f32,
        records: Option<(&Records, &mut Coder)>,
        learner: &mut Learner,
        law: &BrainLaw,
    ) -> Plan {
        let proposal: [f32; MUSCLES] = std::array::from_fn(|port| aim.input[MOTOR + port]);
        let mut commands = [proposal; WINDOW];
        self.record_reads[..aim.horizon].fill(Row::default());
        let mut cost = self.imagine(simd, aim, &commands, records);
        let (unrepaired_cost, mut passes) = (aim.drives.cost(&self.predictions[0]), 1);

        'steps: for _ in 0..law.plan_steps {
            let slopes = self.slopes(simd, aim, learner);
            let mut size = law.plan_step;
            for _ in 0..law.plan_tries {
                let (mut tried, mut promised) = (commands, 0.0);
                for (tried, slopes) in tried.iter_mut().zip(&slopes).take(aim.horizon) {
                    for port in set_bits(muscles.into()) {
                        let (least, most) = (
                            (proposal[port] - radius).at_least(-1.0),
                            (proposal[port] + radius).at_most(1.0),
                        );
                        let moved = (tried[port] - size * slopes[port]).at_least(least).at_most(most);
                        promised += slopes[port] * (moved - tried[port]);
                        tried[port] = moved;
                    }
                }
                if promised == 0.0 {
                    break 'steps;
                }
                let tried_cost = self.imagine(simd, aim, &tried, None);
                passes += 1;
                if tried_cost < cost + law.armijo * promised {
                    (commands, cost) = (tried, tried_cost);
                    continue 'steps;
                }
                size *= 0.5;
            }
            break;
        }
        Plan { commands, unrepaired_cost, passes }
    }

    /// One forward pass, and its cost. Without `records`, their reads stay as in the last pass that had them.
    #[simd]
    pub fn imagine<S: Simd>(
        &mut self,
        simd: S,
        aim: &Aim,
        commands: &MuscleCommands,
        records: Option<(&Records, &mut Coder)>,
    ) -> f32 {
        let mut records = records;
        self.imagined.start_from(aim.pulses);
        let (mut input, mut cost) = (*aim.input, 0.0);
        for (tick, commands) in commands.iter().enumerate().take(aim.horizon) {
            input[MOTOR..MOTOR + MUSCLES].copy_from_slice(commands);
            let readout = self.imagined.push(simd, aim.model, &input);
            if let Some((records, coder)) = &mut records {
                self.record_reads[tick] =
                    records.read(simd, &records.code(simd, &input, self.imagined.latest(), coder));
            }
            self.predictions[tick] = readout.plus(simd, &self.record_reads[tick]);
            cost += aim.drives.cost(&self.predictions[tick]);
            input[..READINGS]
                .iter_mut()
                .zip(*self.predictions[tick])
                .for_each(|(reading, change)| *reading += change);
            [input[CLOCK_COS], input[CLOCK_SIN]] =
                aim.clock_step.rotate(Vec2::new(input[CLOCK_COS], input[CLOCK_SIN])).into();
        }
        cost / aim.horizon as f32
    }

    /// The slope of the last pass's cost along each command.
    #[simd]
    pub fn slopes<S: Simd>(&self, simd: S, aim: &Aim, learner: &mut Learner) -> MuscleCommands {
        let share = 1.0 / (aim.horizon * PREDICTIONS) as f32;
        let mut slopes = MuscleCommands::default();
        // A predicted change is part of every later reading, so it answers for all of them.
        let mut later_readings = Row::default();
        learner.start_back();
        for tick in (0..aim.horizon).rev() {
            let mut outputs = later_readings;
            for (output, weight, goal) in aim.drives.goals() {
                outputs[output] += share * weight * (self.predictions[tick][output] - goal);
            }
            learner.pass_back(simd, aim.model, &self.imagined, tick, &outputs);
            let inputs = learner.input_slopes(simd, aim.model, tick);
            slopes[tick].copy_from_slice(&inputs[MOTOR..MOTOR + MUSCLES]);
            later_readings[..READINGS].iter_mut().zip(*inputs).for_each(|(sum, slope)| *sum += slope);
        }
        slopes
    }
}
