//! A patch's weights with every zero written out. It is the form that saves and digests have.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::row::ROW;
use super::{PatchGenes, Row};
use crate::engine::lanes::{LANES, Lanes};

/// The weights of sixteen channels.
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct DenseBlock {
    /// By input, a channel in each lane.
    pub gate: [Lanes; ROW],
    pub drive: [Lanes; ROW],
    /// By half of the outputs and then by channel, an output in each lane.
    pub readout: [[Lanes; LANES]; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct DensePatch {
    pub blocks: Vec<DenseBlock>,
    /// By block and input, a bit for each channel that reads it.
    pub reads: Vec<[u16; ROW]>,
    pub bias: Row,
    pub channels: usize,
    pub outputs: usize,
}

impl DensePatch {
    pub fn of(genes: &PatchGenes) -> Self {
        let (channels, outputs) = (genes.width(), genes.bias.len());
        let mut blocks = vec![DenseBlock::zeroed(); channels.div_ceil(LANES)];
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
}
