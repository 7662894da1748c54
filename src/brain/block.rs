//! How a patch's weights lie in memory. Fetching them takes longer than the arithmetic, so those that are always zero
//! are left out, and the rest lie in the order that a step uses them.

use std::ops::Range;

use super::dense::DenseBlock;
use super::row::ROW;
use crate::engine::lanes::{LANES, Lanes, set_bits};

/// The channels in half of a block.
pub(super) const HALF: usize = LANES / 2;

/// The weights on four inputs, or from four channels. They are kept or left out together.
pub(super) type Quad = [Lanes; 4];

/// Where the weights of up to sixteen channels are among their patch's quads.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// For each half of the channels, a bit for each four inputs that it has weights on.
    kept: [u8; 2],
    /// Where the quads of each half begin, then those of each half of the outputs, and then the next block's.
    starts: [u8; 5],
}

impl Block {
    /// Adds a block's weights to a patch's quads.
    pub fn pack(
        dense: &DenseBlock,
        reads: &[u16; ROW],
        (channels, outputs): (usize, usize),
        quads: &mut Vec<Quad>,
    ) -> Self {
        let mut block = Self::default();
        for half in 0..2 {
            block.starts[half] = quads.len() as u8;
            for (number, first) in (0..ROW).step_by(4).enumerate() {
                let quad: Quad = std::array::from_fn(|offset| {
                    let parts = [&dense.gate, &dense.drive].map(|part| halves(&part[first + offset])[half]);
                    bytemuck::cast(parts)
                });
                let is_read = reads[first..first + 4].iter().any(|readers| readers.to_le_bytes()[half] != 0);
                // A weight that nothing reads may still be -0, which a digest tells from 0.
                if is_read || bytemuck::cast::<_, [u64; 2 * LANES]>(quad) != [0; 2 * LANES] {
                    block.kept[half] |= 1 << number;
                    quads.push(quad);
                }
            }
        }
        for (half, readout) in dense.readout.iter().enumerate() {
            block.starts[2 + half] = quads.len() as u8;
            if outputs > half * LANES {
                quads.extend(readout.as_chunks().0.iter().take(channels.div_ceil(4)));
            }
        }
        block.starts[4] = quads.len() as u8;
        block
    }

    /// Writes its weights into a block of zeros.
    pub fn unpack(&self, quads: &[Quad], dense: &mut DenseBlock) {
        for half in 0..2 {
            for (first, quad) in self.first_inputs(half).zip(&quads[self.inputs(half)]) {
                for (weights, input) in quad.iter().zip(first..) {
                    for (part, weights) in
                        [&mut dense.gate, &mut dense.drive].into_iter().zip(halves(weights))
                    {
                        part[input].0[half * HALF..][..HALF].copy_from_slice(weights);
                    }
                }
            }
            let readout = quads[self.readout(half)].as_flattened();
            dense.readout[half][..readout.len()].copy_from_slice(readout);
        }
    }

    /// The quads on the inputs of half of its channels. Each set of lanes has those channels' gates, then their drives.
    #[inline(always)]
    pub fn inputs(&self, half: usize) -> Range<usize> {
        self.starts[half].into()..self.starts[half + 1].into()
    }

    /// The first input of each of those quads.
    #[inline(always)]
    pub fn first_inputs(&self, half: usize) -> impl Iterator<Item = usize> + use<> {
        set_bits(self.kept[half].into()).map(|quad| 4 * (quad % (ROW / 4)))
    }

    /// The quads from its channels to half of the outputs, with an output in each lane.
    #[inline(always)]
    pub fn readout(&self, half: usize) -> Range<usize> {
        self.starts[2 + half].into()..self.starts[3 + half].into()
    }
}

fn halves(lanes: &Lanes) -> &[[f32; HALF]; 2] {
    bytemuck::cast_ref(lanes)
}
