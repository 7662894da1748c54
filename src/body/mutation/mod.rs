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
        /// Whether children mutate. If not, each has its parent's genome exactly.
        on: bool = true;
        /// Multiplies every chance of a mutation, those of diet and taste too. At 2 they are twice as common.
        rate: f32 = 1.0, 0.0..=1000.0;
        /// The chance at a birth, for each gene, that it moves to the next higher or lower value in bodies.genes.
        gene: f32 = 0.10, 0.0..=1.0;
        /// The chance at a birth, for each node but the head, that its place in the body shifts.
        move_node: f32 = 0.20, 0.0..=1.0;
        /// The standard deviation of a node's shift, in cells.
        move_size: f32 = 0.2, 0.0..=10.0;
        /// The chance at a birth, for each node, that its grip on the ground changes.
        grip: f32 = 0.12, 0.0..=1.0;
        /// The standard deviation of the logarithm of a grip's change: 0.25 is about 25%.
        grip_size: f32 = 0.25, 0.0..=10.0;
        /// The least share of a push that mutation can leave a node moving by. At 0 a node may stick fast.
        least_grip: f32 = 0.02, 0.0..=1.0;
        /// The chance at a birth that the body gains a node, on a spring from an old one.
        add_node: f32 = 0.12, 0.0..=1.0;
        /// The mean length of a new node's spring, in cells.
        limb: f32 = 1.0, 0.0..=10.0;
        /// The most by which a new node's spring is longer or shorter than that mean, in cells.
        limb_spread: f32 = 0.3, 0.0..=10.0;
        /// The chance that a new node's spring is a muscle.
        limb_muscle: f32 = 0.5, 0.0..=1.0;
        /// The chance that a new node also gets a spring to a second node, which stiffens it.
        brace: f32 = 0.5, 0.0..=1.0;
        /// How near to a new node that second node must be, in cells.
        brace_reach: f32 = 2.2, 0.0..=100.0;
        /// The chance at a birth that a node is copied to the body's other side, with its springs and muscles.
        mirror: f32 = 0.05, 0.0..=1.0;
        /// How far from the body's midline a node must be to be mirrored, in cells.
        off_axis: f32 = 0.25, 0.0..=10.0;
        /// A node is not mirrored if another is already within this many cells of its mirror image.
        twin_reach: f32 = 0.3, 0.0..=10.0;
        /// The chance at a birth that the body loses a node that hangs on one spring.
        remove_node: f32 = 0.06, 0.0..=1.0;
        /// The chance at a birth that one spring becomes a muscle, or stops being one.
        toggle_muscle: f32 = 0.10, 0.0..=1.0;
        /// The chance that a new muscle gets a copy of the neuron that drives another, so that it works at once.
        copy_channel: f32 = 0.5, 0.0..=1.0;
        /// The chance at a birth that a new spring joins two nodes.
        add_spring: f32 = 0.06, 0.0..=1.0;
        /// How near two nodes must be for a new spring to join them, in cells.
        spring_reach: f32 = 2.5, 0.0..=100.0;
        /// The chance at a birth, in each half of the brain, that a cortex starts or stops reading a group of inputs.
        toggle_group: f32 = 0.05, 0.0..=1.0;
        /// The chance at a birth, in each half of the brain, of a new cortex: a set of neurons with the same inputs.
        add_cortex: f32 = 0.05, 0.0..=1.0;
        /// The numbers of channels (neurons) that a new cortex can have. One is chosen at random.
        cortex_sizes: Vec<u32> = vec![4, 8], 1..=64;
        /// The longest memories, in ticks, that a new cortex can have. One is chosen at random.
        memories: Vec<u32> = vec![8, 32, 128], 2..=1_000_000;
        /// The chance at a birth, in each half of the brain, that a cortex is lost. The last one stays.
        remove_cortex: f32 = 0.04, 0.0..=1.0;
        /// The chance at a birth, in each half of the brain, that a cortex gains or loses two channels (neurons).
        resize_cortex: f32 = 0.05, 0.0..=1.0;
        /// The chance at a birth, in each half of the brain, that a cortex divides its neurons and inputs in two.
        split_cortex: f32 = 0.03, 0.0..=1.0;
        /// The size of a new neuron's random weights: their standard deviation is this / the square root of 31.
        fresh_size: f32 = 0.3, 0.0..=10.0;
        /// The chance at a birth, for each weight in the brain, that it changes.
        weight: f32 = 0.02, 0.0..=1.0;
        /// The standard deviation of a mutation in a neuron's input and output weights.
        weight_size: f32 = 0.1, 0.0..=10.0;
        /// The standard deviation of a mutation in a bias, or in a gate weight, which sets how long a neuron remembers.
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
