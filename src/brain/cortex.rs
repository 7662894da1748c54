//! A patch as it is inherited: a list of cortices, in a form that is easy to read and to mutate.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::layout::{BIAS, Group, INPUTS, MOST_CHANNELS};
use crate::engine::Stream;

/// The inherited structure and weights of a [`Patch`](super::Patch).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PatchGenes {
    /// `c`: a bias for each output.
    pub bias: Vec<f32>,
    /// Its channels, in blocks that read the same inputs.
    pub cortices: Vec<Cortex>,
}

/// A block of channels that read only some groups of the inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cortex {
    /// The groups of inputs that it reads. Its weights on all others are zero.
    pub reads: BTreeSet<Group>,
    /// The longest memory that a new channel is given, in ticks.
    pub slowest: u32,
    /// The channels that it holds.
    pub channels: Vec<Channel>,
}

/// The weights of one recurrent unit. The letters are those of the equations at [`Patch`](super::Patch).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Channel {
    /// The weights on its gate: its row of `G`, then its `g`.
    #[serde(with = "crate::engine::packed")]
    pub gate: [f32; INPUTS + 1],
    /// The weights on its drive: its row of `B`, then its `b`.
    #[serde(with = "crate::engine::packed")]
    pub drive: [f32; INPUTS + 1],
    /// Its weight on each output: its column of `C`.
    pub readout: Vec<f32>,
}

/// Why some [`PatchGenes`] give no patch. The message names the cortex and the channel at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct PatchError(String);

impl Channel {
    /// A channel that reads nothing, drives nothing, and keeps this share of its context each tick.
    pub fn blank(retention: f32, outputs: usize) -> Self {
        let mut gate = [0.0; INPUTS + 1];
        gate[BIAS] = libm::logf(retention / (1.0 - retention));
        Self { gate, drive: [0.0; INPUTS + 1], readout: vec![0.0; outputs] }
    }
}

impl Cortex {
    /// A cortex with no channels yet.
    pub fn empty(reads: impl IntoIterator<Item = Group>, slowest: u32) -> Self {
        Self { reads: reads.into_iter().collect(), slowest, channels: Vec::new() }
    }

    /// Adds channels that drive nothing, with time scales log-spaced from 2 to the slowest, and
    /// weights of normal × `size` / √31.
    pub fn grow(&mut self, count: usize, outputs: usize, size: f32, stream: &mut Stream) {
        for rank in 0..count {
            let scale = 2.0 * libm::powf(self.slowest as f32 / 2.0, rank as f32 / (count - 1).max(1) as f32);
            let mut channel = Channel::blank(1.0 - 1.0 / scale, outputs);
            for input in self.inputs() {
                channel.drive[input] = stream.normal() * size / (INPUTS as f32).sqrt();
            }
            self.channels.push(channel);
        }
    }

    /// The inputs that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.reads.iter().flat_map(|group| group.inputs())
    }

    /// A bit for each input whose weights may be other than zero, the bias among them.
    pub fn mask(&self) -> u32 {
        self.inputs().fold(1 << BIAS, |mask, input| mask | (1 << input))
    }

    /// Zeroes the weights on the inputs that it does not read.
    pub fn enforce_mask(&mut self) {
        let mask = self.mask();
        for channel in &mut self.channels {
            for input in (0..INPUTS).filter(|input| mask & (1 << input) == 0) {
                (channel.gate[input], channel.drive[input]) = (0.0, 0.0);
            }
        }
    }
}

impl PatchGenes {
    /// Every channel of every cortex, in order.
    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.cortices.iter().flat_map(|cortex| &cortex.channels)
    }

    /// Every channel of every cortex, in order, for changing.
    pub fn channels_mut(&mut self) -> impl Iterator<Item = &mut Channel> {
        self.cortices.iter_mut().flat_map(|cortex| &mut cortex.channels)
    }

    /// How many channels it has.
    pub fn width(&self) -> usize {
        self.cortices.iter().map(|cortex| cortex.channels.len()).sum()
    }

    /// Every slow weight, masked ones too.
    pub(crate) fn weight_count(&self) -> usize {
        self.width() * (2 * (INPUTS + 1) + self.bias.len()) + self.bias.len()
    }

    /// Says what is wrong, if this is not a sound patch with this many outputs.
    pub fn check(&self, outputs: usize) -> Result<(), PatchError> {
        self.check_parts(outputs).map_err(PatchError)
    }

    fn check_parts(&self, outputs: usize) -> Result<(), String> {
        if !(1..=MOST_CHANNELS).contains(&self.width()) {
            return Err(format!("it has {} channels, and may have 1 to {MOST_CHANNELS}", self.width()));
        }
        check_weights("its bias", &self.bias, outputs)?;
        for (cortex, number) in self.cortices.iter().zip(1..) {
            cortex.check(outputs).map_err(|problem| format!("cortex {number}: {problem}"))?;
        }
        Ok(())
    }
}

impl Cortex {
    fn check(&self, outputs: usize) -> Result<(), String> {
        if self.reads.is_empty() || self.channels.is_empty() {
            return Err("it needs a group to read and a channel".into());
        }
        if !(2..=1_000_000).contains(&self.slowest) {
            return Err(format!("slowest is {}, and may be 2 to 1000000", self.slowest));
        }
        let mask = self.mask();
        for (channel, number) in self.channels.iter().zip(1..) {
            let at_fault = |problem| format!("channel {number}: {problem}");
            check_weights("its gate", &channel.gate, INPUTS + 1).map_err(at_fault)?;
            check_weights("its drive", &channel.drive, INPUTS + 1).map_err(at_fault)?;
            check_weights("its readout", &channel.readout, outputs).map_err(at_fault)?;
            let stray = |&input: &usize| {
                mask & (1 << input) == 0 && (channel.gate[input], channel.drive[input]) != (0.0, 0.0)
            };
            if let Some(input) = (0..INPUTS).find(stray) {
                let name = super::layout::INPUT_NAMES[input];
                return Err(at_fault(format!(
                    "it has a weight on \"{name}\", which the cortex does not read"
                )));
            }
        }
        Ok(())
    }
}

fn check_weights(what: &str, weights: &[f32], count: usize) -> Result<(), String> {
    const LARGEST: f32 = 1e4;
    if weights.len() != count {
        return Err(format!("{what} has {} weights, and needs {count}", weights.len()));
    }
    match weights.iter().find(|weight| !(-LARGEST..=LARGEST).contains(*weight)) {
        Some(weight) => Err(format!("{what} holds {weight}; a weight is a number within ±{LARGEST}")),
        None => Ok(()),
    }
}
