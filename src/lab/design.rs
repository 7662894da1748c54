//! A genome being edited by hand. A change that would make it unsound is refused, and leaves it as it was.

use bevy::prelude::*;

use super::published::untaught;
use crate::body::{Genome, GenomeError, Grip, Node, Spring, founder_in};
use crate::brain::layout::{CLOCK_COS, CLOCK_SIN, Group, MOTORS, MUSCLES};
use crate::brain::{Channel, Cortex};
use crate::engine::Seed;
use crate::history::WEIGHT_STEP;

/// A genome that is being edited, and is always valid. It reads as a [`Genome`].
#[derive(Clone, PartialEq, Deref)]
pub struct Design(Genome);

/// Why a change to a [`Design`] was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DesignError {
    /// No body could be made from the changed genome.
    #[error(transparent)]
    Genome(#[from] GenomeError),
    /// Every port has a muscle already.
    #[error("a body has at most {MUSCLES} muscles")]
    TooManyMuscles,
}

impl Default for Design {
    /// The least body that crawls: a head, a tail, and one muscle that follows the clock.
    fn default() -> Self {
        let nodes = [Vec2::ZERO, Vec2::NEG_X].map(|at| Node { at, grip: Grip::RATCHET });
        let (spring, reflexes) =
            (Spring { a: 0, b: 1, port: Some(0) }, [[0.0, 0.0, 2.0, 0.0, 0.0, 1.0]; MUSCLES]);
        let mut genome = untaught(nodes.into(), vec![spring], &reflexes, &mut Seed(1).stream("design"));
        make_shareable(&mut genome);
        Self(genome)
    }
}

/// Makes a founder's patches short enough to go in a link: the weights are rounded, and the policy's cortex of random
/// weights, which drives nothing yet, becomes the built-in founder's.
pub(super) fn make_shareable(genome: &mut Genome) {
    let founder = founder_in("patchvale", None).expect("the built-in founder is sound");
    for patch in [&mut genome.policy, &mut genome.model] {
        let channels = patch.cortices.iter_mut().flat_map(|cortex| &mut cortex.channels);
        let weights =
            channels.flat_map(|Channel { gate, drive, readout }| gate.iter_mut().chain(drive).chain(readout));
        // Adding zero turns -0 into 0.
        weights
            .chain(&mut patch.bias)
            .for_each(|weight| *weight = (*weight / WEIGHT_STEP).round() * WEIGHT_STEP + 0.0);
    }
    genome.policy.cortices[1..].clone_from_slice(&founder.policy.cortices[1..]);
}

impl Design {
    /// Starts from a genome, if it is valid.
    pub fn of(genome: Genome) -> Result<Self, DesignError> {
        genome.check()?;
        Ok(Self(genome))
    }

    /// Makes any change. If the result is not valid, the design stays as it was.
    pub fn change(&mut self, change: impl FnOnce(&mut Genome)) -> Result<(), DesignError> {
        let mut changed = self.0.clone();
        change(&mut changed);
        Self::of(changed).map(|changed| *self = changed)
    }

    /// Adds a node, on a spring from another.
    pub fn add_node(&mut self, root: usize, at: Vec2) -> Result<(), DesignError> {
        self.change(|genome| {
            genome.springs.push(Spring { a: root as u8, b: genome.nodes.len() as u8, port: None });
            genome.nodes.push(Node { at, ..genome.nodes[root] });
        })
    }

    /// Joins two nodes, or parts them if they are joined.
    pub fn toggle_spring(&mut self, a: usize, b: usize) -> Result<(), DesignError> {
        self.change(|genome| match genome.springs.iter().position(|spring| spring.other_end(a) == Some(b)) {
            Some(spring) => _ = genome.springs.remove(spring),
            None => genome.springs.push(Spring { a: a as u8, b: b as u8, port: None }),
        })
    }

    /// Makes a spring a muscle, with a rhythm if its port has none; or makes a muscle a spring.
    pub fn toggle_muscle(&mut self, spring: usize) -> Result<(), DesignError> {
        if self.springs[spring].port.is_some() {
            return self.change(|genome| genome.springs[spring].port = None);
        }
        let port = self.free_port().ok_or(DesignError::TooManyMuscles)?;
        self.change(|genome| genome.springs[spring].port = Some(port))?;
        if self.rhythm(port) == Vec2::ZERO { self.set_rhythm(port, Vec2::new(2.0, 0.0)) } else { Ok(()) }
    }

    /// The cortex and the channel that hear the clock and most drive a port.
    fn driver(&self, port: u8) -> Option<(usize, usize)> {
        let cortices = self
            .policy
            .cortices
            .iter()
            .enumerate()
            .filter(|(_, cortex)| cortex.reads.contains(&Group::Clock));
        let gains = cortices.flat_map(|(index, cortex)| {
            cortex
                .channels
                .iter()
                .zip(0..)
                .map(move |(channel, number)| (channel.readout[usize::from(port)].abs(), (index, number)))
        });
        gains.filter(|&(gain, _)| gain > 0.3).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
    }

    /// How a muscle follows the clock: the angle is its phase, and the length its strength.
    pub fn rhythm(&self, port: u8) -> Vec2 {
        self.driver(port).map_or(Vec2::ZERO, |(cortex, channel)| {
            let Channel { drive, readout, .. } = &self.policy.cortices[cortex].channels[channel];
            Vec2::new(drive[CLOCK_SIN], drive[CLOCK_COS]) * readout[usize::from(port)].signum()
        })
    }

    /// Sets what [`rhythm`](Self::rhythm) gives, and adds a channel to drive the port if it has none.
    pub fn set_rhythm(&mut self, port: u8, rhythm: Vec2) -> Result<(), DesignError> {
        let driver = self.driver(port);
        self.change(|genome| {
            let cortices = &mut genome.policy.cortices;
            let (cortex, channel) = driver.unwrap_or_else(|| {
                let mut channel = Channel::blank(0.2, MOTORS);
                channel.readout[usize::from(port)] = 1.0;
                cortices.push(Cortex { channels: vec![channel], ..Cortex::empty([Group::Clock], 8) });
                (cortices.len() - 1, 0)
            });
            let Channel { drive, readout, .. } = &mut cortices[cortex].channels[channel];
            [drive[CLOCK_SIN], drive[CLOCK_COS]] = (rhythm * readout[usize::from(port)].signum()).into();
        })
    }
}
