//! The founder published with Bernhard Mueller's Patch World, from its table of figures.

use bevy::prelude::*;

use super::teach;
use crate::body::{Appetite, Genome, Grip, MutationLaw, Node, Spring};
use crate::brain::layout::*;
use crate::brain::{Channel, Cortex, Drives, PatchGenes, Temperament};
use crate::engine::{Seed, Stream};

/// x, y, and the grip along, across and back.
const NODES: [[f32; 5]; 4] = [
    [0.0, 0.0, 0.884, 0.407, 0.145],
    [-1.142, 0.405, 0.755, 0.070, 0.203],
    [-1.027, -0.372, 1.0, 0.039, 0.101],
    [-1.850, 0.028, 1.0, 0.171, 0.161],
];

const SPRINGS: [(u8, u8, Option<u8>); 5] =
    [(0, 1, Some(0)), (0, 2, Some(1)), (1, 3, Some(2)), (2, 3, Some(3)), (1, 2, None)];

/// The inputs that a reflex has weights on.
const REFLEX_INPUTS: [usize; 5] = [SCENT_SIDE, SCENT_AHEAD, CLOCK_SIN, CLOCK_COS, BIAS];

/// For each port, its channel's weights on those inputs, and then its gain.
#[expect(clippy::approx_constant, reason = "2.718 is a weight that the search found")]
const REFLEXES: [[f32; 6]; MUSCLES] = [
    [-3.768, 0.255, -0.526, -3.426, 0.511, 2.445],
    [-0.525, -0.263, 2.604, 3.114, 0.106, 1.658],
    [-4.338, 0.232, 0.548, -1.896, -0.094, 1.761],
    [1.612, 0.495, -0.348, 0.262, -0.999, 1.465],
    [0.988, 0.911, -0.705, 2.718, -1.103, 0.832],
    [-0.765, -0.361, -0.715, -1.125, 0.305, 3.353],
    [1.538, 0.406, -2.119, 1.446, 0.854, 1.372],
    [-1.284, -0.281, -0.501, 0.122, 0.969, 0.944],
];

/// The published body and reflexes, with a model taught afresh.
pub fn published_founder(seed: Seed) -> Genome {
    let nodes =
        NODES.map(|[x, y, along, side, back]| Node { at: Vec2::new(x, y), grip: Grip { along, side, back } });
    let springs = SPRINGS.map(|(a, b, port)| Spring { a, b, port });
    let mut genome = untaught(nodes.into(), springs.into(), &REFLEXES, &mut seed.stream("founder"));
    teach(&mut genome, seed);
    genome
}

/// A body with the founders' genes and cortices. Policy channel `k` drives port `k` alone.
pub(super) fn untaught(
    nodes: Vec<Node>,
    springs: Vec<Spring>,
    reflexes: &[[f32; 6]; MUSCLES],
    stream: &mut Stream,
) -> Genome {
    let mut reflex = Cortex::empty([Group::Scent, Group::Clock], 8);
    for (port, [weights @ .., gain]) in reflexes.iter().enumerate() {
        let mut channel = Channel::blank(0.2, MOTORS);
        REFLEX_INPUTS.iter().zip(weights).for_each(|(&input, &weight)| channel.drive[input] = weight);
        channel.readout[port] = *gain;
        reflex.channels.push(channel);
    }
    let mut watchful = |channels, outputs, size| {
        let mut cortex = Cortex::empty(Group::ALL, 128);
        cortex.grow(channels, outputs, size, stream);
        cortex
    };
    let temperament = Temperament {
        clock_rate: 0.25,
        motor_noise: 0.03,
        horizon: 0,
        plan_radius: 0.5,
        record_cells: 256,
        record_rate: 0.5,
        slow_rate: 0.3,
        sleep: false,
        drives: Drives { food: 1.0, energy: 0.5, pain: 0.5, speed: 0.25 },
    };
    let policy = PatchGenes { bias: vec![0.0; MOTORS], cortices: vec![reflex, watchful(8, MOTORS, 1.0)] };
    let model = PatchGenes {
        bias: vec![0.0; PREDICTIONS],
        cortices: vec![watchful(16, PREDICTIONS, MutationLaw::default().fresh_size)],
    };
    Genome { split_at: 32, temperament, nodes, springs, policy, model, appetite: Appetite::GRAZER }
}
