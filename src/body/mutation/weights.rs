//! Changes to inherited weights.

use bevy::prelude::*;

use super::MutationLaw;
use crate::body::Genome;
use crate::brain::PatchGenes;
use crate::brain::layout::{BIAS, CLOCK_COS, CLOCK_SIN, MOST_CHANNELS, SCENT_SIDE, STRAINS};
use crate::engine::Stream;

/// Moves each weight inside the masks with the law's chance.
pub(super) fn nudge(patch: &mut PatchGenes, law: &MutationLaw, stream: &mut Stream) {
    // Counting down to the next weight that moves takes one draw in place of fifty.
    let mut until_next = stream.misses(law.scaled(law.weight));
    let mut visit = |weights: &mut [f32], mask: u32, size: f32| {
        while until_next < weights.len() {
            if mask & (1 << until_next) != 0 {
                weights[until_next] = (weights[until_next] + stream.normal() * size).clamp(-1e4, 1e4);
            }
            until_next = (until_next + 1).saturating_add(stream.misses(law.scaled(law.weight)));
        }
        until_next -= weights.len();
    };
    for cortex in &mut patch.cortices {
        let mask = cortex.mask();
        for channel in &mut cortex.channels {
            visit(&mut channel.gate, mask, law.gate_size);
            visit(&mut channel.drive[..BIAS], mask, law.weight_size);
            visit(&mut channel.drive[BIAS..], u32::MAX, law.gate_size);
            visit(&mut channel.readout, u32::MAX, law.weight_size);
        }
    }
    visit(&mut patch.bias, u32::MAX, law.gate_size);
}

/// How a copied channel differs from its original.
pub(super) enum Twist {
    /// Its clock weights are turned by this unit vector.
    Phase(Vec2),
    /// The scent's side is reversed.
    Mirror,
}

/// Drives the muscle on port `to` with a copy of the channel that most drives port `from`, and lets both
/// patches treat its strain as they treat that one's.
pub(super) fn copy_muscle_channel(genome: &mut Genome, from: u8, to: u8, twist: Twist) {
    let (from, to) = (usize::from(from), usize::from(to));
    for channel in genome.policy.channels_mut().chain(genome.model.channels_mut()) {
        channel.gate[STRAINS + to] = channel.gate[STRAINS + from];
        channel.drive[STRAINS + to] = channel.drive[STRAINS + from];
    }
    genome
        .model
        .channels_mut()
        .for_each(|channel| channel.readout[STRAINS + to] = channel.readout[STRAINS + from]);
    genome.model.bias[STRAINS + to] = genome.model.bias[STRAINS + from];

    let policy = &mut genome.policy;
    let channels = policy
        .cortices
        .iter()
        .enumerate()
        .flat_map(|(index, cortex)| cortex.channels.iter().map(move |channel| (index, channel)));
    let driver = channels.max_by(|a, b| a.1.readout[from].abs().total_cmp(&b.1.readout[from].abs()));
    let Some((cortex, driver)) = driver.filter(|_| policy.width() < MOST_CHANNELS) else { return };
    let (mut copy, gain) = (driver.clone(), driver.readout[from]);
    copy.readout.fill(0.0);
    copy.readout[to] = gain;
    for weights in [&mut copy.gate, &mut copy.drive] {
        match twist {
            Twist::Phase(turn) => {
                [weights[CLOCK_SIN], weights[CLOCK_COS]] =
                    turn.rotate(Vec2::new(weights[CLOCK_SIN], weights[CLOCK_COS])).into()
            }
            Twist::Mirror => weights[SCENT_SIDE] = -weights[SCENT_SIDE],
        }
    }
    policy.channels_mut().for_each(|channel| channel.readout[to] = 0.0);
    policy.bias[to] = policy.bias[from];
    policy.cortices[cortex].channels.push(copy);
}
