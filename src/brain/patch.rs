//! A patch's slow weights, and one step forward.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::layout::MOST_CHANNELS;
use super::row::ROW;
use super::{PatchGenes, Row};
use crate::engine::lanes::{self, LANES, Lanes};

pub(super) const MOST_BLOCKS: usize = MOST_CHANNELS / LANES;

/// The weights of sixteen channels.
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Block {
    /// By input, a channel in each lane.
    pub gate: [Lanes; ROW],
    pub drive: [Lanes; ROW],
    /// By half of the outputs and then by channel, an output in each lane.
    pub readout: [[Lanes; LANES]; 2],
}

impl Block {
    #[inline(always)]
    pub fn lanes(&self) -> &[Lanes] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}

/// What sixteen channels did at one moment.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pulse {
    /// `l`: the share of its context that each channel kept.
    pub retention: Lanes,
    /// `z`: the value that each channel moved toward.
    pub candidate: Lanes,
    /// `h`: each channel's new context.
    pub context: Lanes,
}

/// A small recurrent network, whose weights learn slowly. With inputs `u`, context `h` and outputs `y`, one step is:
///
/// ```text
/// l = sigmoid(g + G u)    z = tanh(B u + b)    h = l h_before + (1 - l) z    y = C h + c
/// ```
///
/// Each number of `h` is one *channel*.
#[derive(Clone, Serialize, Deserialize)]
pub struct Patch {
    pub(super) blocks: Vec<Block>,
    /// By block and input, a bit for each channel that reads it.
    pub(super) reads: Vec<[u16; ROW]>,
    pub(super) bias: Row,
    channels: usize,
    outputs: usize,
}

impl Patch {
    /// A patch with the inherited weights.
    pub fn new(genes: &PatchGenes) -> Self {
        let (channels, outputs) = (genes.width(), genes.bias.len());
        let mut blocks = vec![Block::zeroed(); channels.div_ceil(LANES)];
        let mut reads = vec![[0; ROW]; blocks.len()];
        let masked = genes
            .cortices
            .iter()
            .flat_map(|cortex| cortex.channels.iter().zip(std::iter::repeat(cortex.mask())));
        for (index, (channel, mask)) in masked.enumerate() {
            let (block, reads, lane) = (&mut blocks[index / LANES], &mut reads[index / LANES], index % LANES);
            for (input, readers) in reads.iter_mut().enumerate() {
                block.gate[input].0[lane] = channel.gate[input];
                block.drive[input].0[lane] = channel.drive[input];
                *readers |= (((mask >> input) & 1) as u16) << lane;
            }
            [block.readout[0][lane], block.readout[1][lane]] = Row::of(&channel.readout).0;
        }
        Self { blocks, reads, bias: Row::of(&genes.bias), channels, outputs }
    }

    /// Writes the weights as they now stand into the genes that this patch was made from.
    pub fn copy_into(&self, genes: &mut PatchGenes) {
        genes.bias.copy_from_slice(&self.bias[..self.outputs]);
        for (index, channel) in genes.channels_mut().enumerate() {
            let (block, lane) = (&self.blocks[index / LANES], index % LANES);
            channel.gate = block.gate.map(|weights| weights.0[lane]);
            channel.drive = block.drive.map(|weights| weights.0[lane]);
            channel
                .readout
                .copy_from_slice(&Row([block.readout[0][lane], block.readout[1][lane]])[..self.outputs]);
        }
    }

    /// Moves every weight this share of the way to that of another patch of the same shape.
    pub(crate) fn blend_toward(&mut self, other: &Self, share: f32) {
        let own = bytemuck::cast_slice_mut::<_, f32>(&mut self.blocks).iter_mut().chain(self.bias.iter_mut());
        let theirs = bytemuck::cast_slice::<_, f32>(&other.blocks).iter().chain(other.bias.iter());
        own.zip(theirs).for_each(|(own, theirs)| *own += share * (theirs - *own));
    }

    /// Whether it has the shape of these genes.
    pub(super) fn fits(&self, genes: &PatchGenes) -> bool {
        let blocks = genes.width().div_ceil(LANES);
        (self.channels, self.outputs, self.blocks.len(), self.reads.len())
            == (genes.width(), genes.bias.len(), blocks, blocks)
    }

    /// How many channels it has.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// How many outputs it has.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The weights from an input to a channel: on its gate, and on its drive.
    pub fn weights_in(&self, input: usize, channel: usize) -> [f32; 2] {
        let block = &self.blocks[channel / LANES];
        [block.gate[input], block.drive[input]].map(|weights| weights.0[channel % LANES])
    }

    /// The weight from a channel to an output.
    pub fn weight_out(&self, channel: usize, output: usize) -> f32 {
        self.blocks[channel / LANES].readout[output / LANES][channel % LANES].0[output % LANES]
    }

    /// The halves of a row that hold outputs.
    #[inline(always)]
    pub(super) fn halves(&self) -> usize {
        if self.outputs > LANES { 2 } else { 1 }
    }

    /// Asks for the first of the weights. The processor follows on from there faster than it can be asked.
    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(&self, simd: S) {
        lanes::prefetch(simd, &self.blocks[0].gate[..4]);
    }

    /// How many of a block's lanes hold weights.
    #[inline(always)]
    pub(super) fn lanes_used(&self) -> usize {
        2 * ROW + self.halves() * LANES
    }

    /// Moves the context on from `before` into `after`, and gives the readout.
    #[simd]
    pub(super) fn step<S: Simd>(&self, simd: S, input: &Row, before: &[Pulse], after: &mut [Pulse]) -> Row {
        let mut output = self.bias;
        for ((block, before), after) in self.blocks.iter().zip(before).zip(after) {
            let retention = lanes::sigmoid(weighted(simd, &block.gate, input));
            let candidate = lanes::tanh(weighted(simd, &block.drive, input));
            after.retention.store(retention);
            after.candidate.store(candidate);
            after.context.store(retention * before.context.load(simd) + (-retention + 1.0) * candidate);
            for (output, readout) in output.0.iter_mut().zip(&block.readout).take(self.halves()) {
                output.store(output.load(simd) + weighted(simd, readout, &after.context.0));
            }
        }
        output
    }
}

/// The sum of each vector times its factor, in four chains so that the additions overlap.
#[inline(always)]
fn weighted<S: Simd, const N: usize>(simd: S, vectors: &[Lanes; N], factors: &[f32; N]) -> f32x16<S> {
    let mut chains = [lanes::zero(simd); 4];
    for start in (0..N).step_by(4) {
        for (offset, chain) in chains.iter_mut().enumerate() {
            *chain += vectors[start + offset].load(simd) * factors[start + offset];
        }
    }
    (chains[0] + chains[1]) + (chains[2] + chains[3])
}
