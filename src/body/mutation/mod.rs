//! What a birth may change. Every mutant of a valid genome is valid.

mod cortices;
mod shape;
mod weights;

pub use shape::mutate_shape;

use super::{Gene, Genome, Ladders};
use crate::engine::Stream;

crate::settings! {
    /// The chance of each change at a birth, and the sizes of the changes.
    pub struct MutationLaw {
        /// Whether births mutate at all.
        on: bool = true;
        /// What every chance of a mutation is multiplied by, those of diet and taste too. At 2 they are twice as common.
        rate: f32 = 1.0, 0.0..=1000.0;
        /// Each gene steps up or down its ladder.
        gene: f32 = 0.10, 0.0..=1.0;
        /// Each node other than the head moves.
        move_node: f32 = 0.20, 0.0..=1.0;
        /// The spread of that move, in cells.
        move_size: f32 = 0.2, 0.0..=10.0;
        /// Each node's grips are scaled.
        grip: f32 = 0.12, 0.0..=1.0;
        /// The spread of the logarithm of that scale.
        grip_size: f32 = 0.25, 0.0..=10.0;
        /// The least that a grip can become.
        least_grip: f32 = 0.02, 0.0..=1.0;
        /// A node is added.
        add_node: f32 = 0.12, 0.0..=1.0;
        /// How far from another node it lies, on average.
        limb: f32 = 1.0, 0.0..=10.0;
        /// How much nearer or further it may lie.
        limb_spread: f32 = 0.3, 0.0..=10.0;
        /// The chance that it hangs on a muscle.
        limb_muscle: f32 = 0.5, 0.0..=1.0;
        /// The chance that it is braced to a second node.
        brace: f32 = 0.5, 0.0..=1.0;
        /// How near that second node must be.
        brace_reach: f32 = 2.2, 0.0..=100.0;
        /// A node is mirrored across the axis, with its springs and muscles.
        mirror: f32 = 0.05, 0.0..=1.0;
        /// How far off the axis that node must be.
        off_axis: f32 = 0.25, 0.0..=10.0;
        /// A node this near to its image counts as its twin.
        twin_reach: f32 = 0.3, 0.0..=10.0;
        /// A leaf node is removed.
        remove_node: f32 = 0.06, 0.0..=1.0;
        /// A spring becomes a muscle, or stops being one.
        toggle_muscle: f32 = 0.10, 0.0..=1.0;
        /// The chance that an added muscle gets a copy of another's channel.
        copy_channel: f32 = 0.5, 0.0..=1.0;
        /// A spring joins two nodes.
        add_spring: f32 = 0.06, 0.0..=1.0;
        /// How near to each other they must be.
        spring_reach: f32 = 2.5, 0.0..=100.0;
        /// In each patch, a cortex starts or stops reading a group.
        toggle_group: f32 = 0.05, 0.0..=1.0;
        /// In each patch, a cortex is added.
        add_cortex: f32 = 0.05, 0.0..=1.0;
        /// The channels that it may have.
        cortex_sizes: Vec<u32> = vec![4, 8], 1..=64;
        /// The slowest memories that it may have, in ticks.
        memories: Vec<u32> = vec![8, 32, 128], 2..=1_000_000;
        /// In each patch, a cortex is removed.
        remove_cortex: f32 = 0.04, 0.0..=1.0;
        /// In each patch, a cortex grows or shrinks by two channels.
        resize_cortex: f32 = 0.05, 0.0..=1.0;
        /// In each patch, a cortex splits its channels and groups in two.
        split_cortex: f32 = 0.03, 0.0..=1.0;
        /// The spread of a new channel's weights, times the square root of 31.
        fresh_size: f32 = 0.3, 0.0..=10.0;
        /// Each weight moves.
        weight: f32 = 0.02, 0.0..=1.0;
        /// The spread of that move for B and C.
        weight_size: f32 = 0.1, 0.0..=10.0;
        /// The spread of that move for gates and biases.
        gate_size: f32 = 0.05, 0.0..=10.0;
    }
}

impl MutationLaw {
    /// A chance of some mutation, times [`rate`](Self::rate).
    pub fn scaled(&self, chance: f32) -> f32 {
        (chance * self.rate).clamp(0.0, 1.0)
    }
}

/// A child's genome.
pub fn mutate(parent: &Genome, law: &MutationLaw, ladders: &Ladders, stream: &mut Stream) -> Genome {
    let mut child = parent.clone();
    if !law.on {
        return child;
    }
    for gene in Gene::ALL.into_iter().filter(|gene| !gene.is_of_appetite()) {
        if stream.chance(law.scaled(law.gene)) {
            gene.set(&mut child, ladders.step(gene, gene.of(parent), stream.chance(0.5)));
        }
    }
    mutate_shape(&mut child, law, stream);
    for patch in [&mut child.policy, &mut child.model] {
        cortices::mutate(patch, law, stream);
        weights::nudge(patch, law, stream);
    }
    child
}
