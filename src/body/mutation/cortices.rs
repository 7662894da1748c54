//! Changes to who reads what. New structure drives nothing, so it costs before it can help.

use super::MutationLaw;
use crate::brain::layout::{Group, MOST_CHANNELS};
use crate::brain::{Cortex, PatchGenes};
use crate::engine::Stream;

pub(super) fn mutate(patch: &mut PatchGenes, law: &MutationLaw, stream: &mut Stream) {
    let changes: [(f32, fn(&mut PatchGenes, usize, &MutationLaw, &mut Stream)); 5] = [
        (law.toggle_group, toggle_group),
        (law.add_cortex, add),
        (law.remove_cortex, remove),
        (law.resize_cortex, resize),
        (law.split_cortex, split),
    ];
    for (chance, change) in changes {
        if stream.chance(law.scaled(chance)) {
            change(patch, stream.below(patch.cortices.len()), law, stream);
        }
    }
}

fn any_group(stream: &mut Stream) -> Group {
    Group::ALL[stream.below(Group::ALL.len())]
}

fn toggle_group(patch: &mut PatchGenes, chosen: usize, _: &MutationLaw, stream: &mut Stream) {
    let (cortex, group) = (&mut patch.cortices[chosen], any_group(stream));
    if !cortex.reads.insert(group) && cortex.reads.len() > 1 {
        cortex.reads.remove(&group);
        cortex.enforce_mask();
    }
}

fn add(patch: &mut PatchGenes, _: usize, law: &MutationLaw, stream: &mut Stream) {
    let (Some(size), Some(slowest)) = (stream.pick(&law.cortex_sizes), stream.pick(&law.memories)) else {
        return;
    };
    if patch.width() + size as usize <= MOST_CHANNELS {
        let surely = any_group(stream);
        let mut cortex = Cortex::empty(
            Group::ALL.into_iter().filter(|&group| group == surely || stream.chance(0.5)),
            slowest,
        );
        cortex.grow(size as usize, patch.bias.len(), law.fresh_size, stream);
        patch.cortices.push(cortex);
    }
}

fn remove(patch: &mut PatchGenes, chosen: usize, _: &MutationLaw, _: &mut Stream) {
    if patch.cortices.len() > 1 {
        patch.cortices.remove(chosen);
    }
}

fn resize(patch: &mut PatchGenes, chosen: usize, law: &MutationLaw, stream: &mut Stream) {
    let (room, outputs) = (MOST_CHANNELS - patch.width(), patch.bias.len());
    let cortex = &mut patch.cortices[chosen];
    match stream.chance(0.5) {
        true if room >= 2 => cortex.grow(2, outputs, law.fresh_size, stream),
        false if cortex.channels.len() > 2 => cortex.channels.truncate(cortex.channels.len() - 2),
        _ => {}
    }
}

fn split(patch: &mut PatchGenes, chosen: usize, _: &MutationLaw, stream: &mut Stream) {
    let cortex = &mut patch.cortices[chosen];
    if cortex.channels.len() < 2 || cortex.reads.len() < 2 {
        return;
    }
    let mut groups: Vec<_> = cortex.reads.iter().copied().collect();
    stream.shuffle(&mut groups);
    let mut half = Cortex::empty(groups.split_off(groups.len() / 2), cortex.slowest);
    half.channels = cortex.channels.split_off(cortex.channels.len() / 2);
    cortex.reads = groups.into_iter().collect();
    cortex.enforce_mask();
    half.enforce_mask();
    patch.cortices.insert(chosen + 1, half);
}
