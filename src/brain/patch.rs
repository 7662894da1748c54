//! A patch's slow weights, and one step forward.

use bytemuck::Zeroable;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize, Serializer};

use super::block::{Block, HALF, Quad};
use super::dense::{DenseBlock, DensePatch};
use super::layout::MOST_CHANNELS;
use super::row::ROW;
use super::{PatchGenes, Row};
use crate::engine::lanes::{self, LANES, Lanes};

pub(super) const MOST_BLOCKS: usize = MOST_CHANNELS / LANES;

/// A block has eight quads for each half of its channels, and four for each half of the outputs.
pub(super) const MOST_QUADS: usize = MOST_BLOCKS * 24;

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
#[derive(Clone, Deserialize)]
#[serde(try_from = "DensePatch")]
pub struct Patch {
    pub(super) quads: Vec<Quad>,
    blocks: [Block; MOST_BLOCKS],
    /// By block and input, a bit for each channel that reads it.
    pub(super) reads: Vec<[u16; ROW]>,
    pub(super) bias: Row,
    channels: usize,
    outputs: usize,
}

impl TryFrom<DensePatch> for Patch {
    type Error = &'static str;

    fn try_from(dense: DensePatch) -> Result<Self, Self::Error> {
        let DensePatch { blocks: dense, reads, bias, channels, outputs } = dense;
        if channels > MOST_CHANNELS || [dense.len(), reads.len()] != [channels.div_ceil(LANES); 2] {
            return Err("a brain's weights do not fit its channels");
        }
        let (mut quads, mut blocks) = (Vec::with_capacity(MOST_QUADS), [Block::default(); MOST_BLOCKS]);
        for (index, (dense, reads)) in dense.iter().zip(&reads).enumerate() {
            blocks[index] = Block::pack(dense, reads, (channels - index * LANES, outputs), &mut quads);
        }
        Ok(Self { quads: quads[..].into(), blocks, reads, bias, channels, outputs })
    }
}

impl Serialize for Patch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.unpack().serialize(serializer)
    }
}

impl Patch {
    /// A patch with the inherited weights. Panics if the genes have over [`MOST_CHANNELS`] channels.
    pub fn new(genes: &PatchGenes) -> Self {
        DensePatch::of(genes).try_into().expect("the genes have been checked")
    }

    fn unpack(&self) -> DensePatch {
        let mut blocks = vec![DenseBlock::zeroed(); self.reads.len()];
        self.blocks.iter().zip(&mut blocks).for_each(|(block, dense)| block.unpack(&self.quads, dense));
        let Self { bias, channels, outputs, .. } = *self;
        DensePatch { blocks, reads: self.reads.clone(), bias, channels, outputs }
    }

    /// Writes the weights as they now stand into the genes that this patch was made from.
    pub fn copy_into(&self, genes: &mut PatchGenes) {
        self.unpack().copy_into(genes);
    }

    /// Moves every weight this share of the way to that of another patch from the same genes.
    pub(crate) fn blend_toward(&mut self, other: &Self, share: f32) {
        let own = bytemuck::cast_slice_mut::<_, f32>(&mut self.quads).iter_mut().chain(self.bias.iter_mut());
        let theirs = bytemuck::cast_slice::<_, f32>(&other.quads).iter().chain(other.bias.iter());
        own.zip(theirs).for_each(|(own, theirs)| *own += share * (theirs - *own));
    }

    /// Whether it has the shape of these genes.
    pub(super) fn fits(&self, genes: &PatchGenes) -> bool {
        (self.channels, self.outputs) == (genes.width(), genes.bias.len())
    }

    /// How many channels it has.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// How many outputs it has.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks[..self.reads.len()]
    }

    /// The weights from an input to a channel: on its gate, and on its drive.
    pub fn weights_in(&self, input: usize, channel: usize) -> [f32; 2] {
        let (block, half) = (&self.blocks[channel / LANES], channel / HALF % 2);
        let mut quads = block.first_inputs(half).zip(&self.quads[block.inputs(half)]);
        let weights = quads.find(|(first, _)| first / 4 == input / 4).map(|(_, quad)| quad[input % 4]);
        [0, HALF].map(|part| weights.unwrap_or_default().0[part + channel % HALF])
    }

    /// The weight from a channel to an output.
    pub fn weight_out(&self, channel: usize, output: usize) -> f32 {
        let quads = &self.quads[self.blocks[channel / LANES].readout(output / LANES)];
        quads.as_flattened()[channel % LANES].0[output % LANES]
    }

    /// Moves the context on from `before` into `after`, and gives the readout.
    #[simd]
    pub(super) fn step<S: Simd>(&self, simd: S, input: &Row, before: &[Pulse], after: &mut [Pulse]) -> Row {
        let mut output = self.bias;
        for ((block, before), after) in self.blocks().iter().zip(before).zip(after) {
            let [gate, drive] = lanes::swap_halves([
                weighted(simd, &self.quads[block.inputs(0)], block.first_inputs(0), input),
                weighted(simd, &self.quads[block.inputs(1)], block.first_inputs(1), input),
            ]);
            let (retention, candidate) = (lanes::sigmoid(gate), lanes::tanh(drive));
            after.retention.store(retention);
            after.candidate.store(candidate);
            after.context.store(retention * before.context.load(simd) + (-retention + 1.0) * candidate);
            for (half, output) in output.0.iter_mut().enumerate().take(self.outputs.div_ceil(LANES)) {
                let quads = &self.quads[block.readout(half)];
                output.store(output.load(simd) + weighted(simd, quads, [0, 4, 8, 12], &after.context.0));
            }
        }
        output
    }
}

/// The sum of each set of lanes times its factor, in four chains so that the additions overlap. `firsts` says where
/// each quad's factors begin.
#[inline(always)]
fn weighted<S: Simd, const N: usize>(
    simd: S,
    quads: &[Quad],
    firsts: impl IntoIterator<Item = usize>,
    factors: &[f32; N],
) -> f32x16<S> {
    let mut chains = [lanes::zero(simd); 4];
    for (quad, first) in quads.iter().zip(firsts) {
        for (offset, chain) in chains.iter_mut().enumerate() {
            *chain += quad[offset].load(simd) * factors[first + offset];
        }
    }
    (chains[0] + chains[1]) + (chains[2] + chains[3])
}
