//! A whole brain on one tick as neurons and weights, laid out in a unit square.

use bevy::math::Vec2;

use crate::brain::layout::*;
use crate::brain::{Brain, Patch, PatchGenes, Window};

/// What Inspect draws.
#[derive(Default)]
pub struct Diagram {
    /// The inputs, the motor, the predictions, and then the channels of the policy and of the model.
    pub neurons: Vec<Neuron>,
    /// Every weight that is not zero.
    pub wires: Vec<Wire>,
}

/// An input, an output or a channel.
pub struct Neuron {
    /// What its tooltip calls it.
    pub name: String,
    /// Its place in the unit square.
    pub at: Vec2,
    /// Its value on this tick.
    pub activity: f32,
    /// Which side its name is written on, if it is: -1 or 1.
    pub side: f32,
    /// Whether it is drawn. What belongs to a muscle that the body lacks is not, nor are the weights to and from it.
    pub is_shown: bool,
    /// The room that it has, as a share of the height.
    pub room: f32,
}

/// A weight between two neurons.
pub struct Wire {
    /// The index of the neuron that it reads.
    pub from: usize,
    /// The index of the neuron that it leads to.
    pub to: usize,
    /// What it multiplies by.
    pub weight: f32,
    /// The weight times what went into it on this tick.
    pub signal: f32,
    /// Whether it leads to a channel's gate, and not to its drive.
    pub is_gate: bool,
}

impl Diagram {
    /// Each column's title, and where it stands.
    pub const COLUMNS: [(&str, f32); 5] =
        [("Senses", 0.0), ("Policy", 0.27), ("Muscles", 0.5), ("Model", 0.75), ("Prediction", 1.0)];

    /// Lays out a brain, whose genes say which cortex each channel is in.
    pub fn of(brain: &Brain, policy: &PatchGenes, model: &PatchGenes) -> Self {
        let (mut diagram, forecast) = (Self::default(), brain.forecast());
        let has = |input: usize| match input {
            STRAINS..READINGS => brain.known() & (1 << input) != 0,
            MOTOR.. if input < MOTOR + MUSCLES => brain.known() & (1 << (input - MOTOR + STRAINS)) != 0,
            _ => true,
        };
        let named = |inputs: std::ops::Range<usize>| {
            inputs.map(|input| (INPUT_NAMES[input].to_owned(), brain.input[input], has(input))).collect()
        };
        let senses = diagram.column(0, [0.0, 1.0], -1.0, named(0..MOTOR));
        let motor = diagram.column(2, [0.0, 0.45], 1.0, named(MOTOR..INPUTS));
        let predictions = diagram.column(
            4,
            [0.0, 1.0],
            1.0,
            (0..PREDICTIONS)
                .map(|output| {
                    (prediction_name(output).to_owned(), forecast.prediction()[output], has(output))
                })
                .collect(),
        );
        let inputs: Vec<_> = senses.into_iter().chain(motor.clone()).collect();
        diagram.patch((1, [0.0, 0.62]), policy, &brain.policy, &brain.policy_window, &inputs, &motor);
        diagram.patch((3, [0.22, 1.0]), model, &brain.model, forecast.window(), &inputs, &predictions);
        diagram
    }

    /// Adds a column of neurons, and gives their indices. More than 24 are staggered in two or three lines.
    fn column(
        &mut self,
        column: usize,
        [top, bottom]: [f32; 2],
        side: f32,
        neurons: Vec<(String, f32, bool)>,
    ) -> Vec<usize> {
        let (first, files) = (self.neurons.len(), neurons.len().div_ceil(24));
        let room = (bottom - top) / neurons.iter().filter(|neuron| neuron.2).count().div_ceil(files) as f32;
        let mut index = 0;
        for (name, activity, is_shown) in neurons {
            let aside = 0.04 * ((index % files) as f32 - (files - 1) as f32 / 2.0);
            let at = Vec2::new(Self::COLUMNS[column].1 + aside, top + room * ((index / files) as f32 + 0.5));
            self.neurons.push(Neuron { name, at, activity, side, is_shown, room });
            index += usize::from(is_shown);
        }
        (first..self.neurons.len()).collect()
    }

    fn patch(
        &mut self,
        (column, span): (usize, [f32; 2]),
        genes: &PatchGenes,
        patch: &Patch,
        window: &Window,
        inputs: &[usize],
        outputs: &[usize],
    ) {
        let contexts: Vec<_> = window.latest().iter().flat_map(|pulse| pulse.context.0).collect();
        let cortices = genes
            .cortices
            .iter()
            .zip(1..)
            .flat_map(|(cortex, number)| std::iter::repeat_n(number, cortex.channels.len()));
        let names = cortices.zip(1..).map(|(cortex, channel): (u32, u32)| {
            format!("{} channel {channel}, in cortex {cortex}", Self::COLUMNS[column].0.to_lowercase())
        });
        // A sleeper's window is empty, and no signal flows.
        let heard = window.latest_moment().map(|(input, _)| input);
        for (channel, neuron) in self
            .column(
                column,
                span,
                0.0,
                names.zip(&contexts).map(|(name, &context)| (name, context, true)).collect(),
            )
            .into_iter()
            .enumerate()
        {
            for (input, &from) in inputs.iter().enumerate() {
                let value = heard.map_or(0.0, |heard| heard[input]);
                let weights = patch.weights_in(input, channel).into_iter().zip([true, false]);
                self.wires.extend(weights.map(|(weight, is_gate)| Wire {
                    from,
                    to: neuron,
                    weight,
                    signal: weight * value,
                    is_gate,
                }));
            }
            for (output, &to) in outputs.iter().enumerate() {
                let weight = patch.weight_out(channel, output);
                self.wires.push(Wire {
                    from: neuron,
                    to,
                    weight,
                    signal: heard.map_or(0.0, |_| weight * contexts[channel]),
                    is_gate: false,
                });
            }
        }
        self.wires.retain(|wire| wire.weight != 0.0);
    }
}

/// What one of the model's outputs predicts.
pub(super) fn prediction_name(output: usize) -> &'static str {
    if output == GAIN { "energy gain" } else { INPUT_NAMES[output] }
}
