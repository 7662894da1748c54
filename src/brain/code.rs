//! A sparse code: the sixteen record cells that a reading drives most.

use super::layout::MOST_RECORD_CELLS;
use super::wiring::MOST_CELL_BLOCKS;
use crate::engine::lanes::{self, LANES, Lanes};
use crate::engine::maths::Bounded;
use fearless_simd::{f32x16, i32x16, prelude::*};
use serde::{Deserialize, Serialize};

/// The sixteen most driven cells, with their drives rectified and scaled to unit length.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Code {
    /// The cells, as indices into [`Records::table`](super::Records::table).
    pub cells: [u16; LANES],
    /// The weight of each cell in a read or a write.
    #[serde(with = "crate::engine::packed")]
    pub strengths: [f32; LANES],
}

/// Working memory for finding codes.
pub struct Coder {
    pub(super) drives: [Lanes; MOST_CELL_BLOCKS],
    contenders: [u16; MOST_RECORD_CELLS],
}

impl Default for Coder {
    fn default() -> Self {
        Self { drives: [Lanes::default(); MOST_CELL_BLOCKS], contenders: [0; MOST_RECORD_CELLS] }
    }
}

impl Coder {
    /// The code that these drives give. Their number is a multiple of 16.
    pub fn code_of<S: Simd>(&mut self, simd: S, drives: &[f32]) -> Code {
        bytemuck::cast_slice_mut(&mut self.drives)[..drives.len()].copy_from_slice(drives);
        self.winners(simd, drives.len() / LANES)
    }

    #[inline(always)]
    pub(super) fn winners<S: Simd>(&mut self, simd: S, blocks: usize) -> Code {
        let drives = &self.drives[..blocks];
        let bar = bar_for_sixteen(simd, drives);
        let mut count = 0;
        for (word, four) in drives.chunks(4).enumerate() {
            let mut bits = 0;
            for (block, drives) in four.iter().enumerate() {
                bits |= drives.load(simd).simd_ge(bar).to_bitmask() << (block * LANES);
            }
            for bit in lanes::set_bits(bits) {
                self.contenders[count % MOST_RECORD_CELLS] = (word * 64 + bit) as u16;
                count += 1;
            }
        }

        let drives: &[f32; MOST_RECORD_CELLS] = bytemuck::cast_ref(&self.drives);
        let drive = |cell: u16| drives[usize::from(cell) % MOST_RECORD_CELLS];
        while count > LANES {
            let mut weakest = (0, f32::INFINITY);
            for (place, &cell) in self.contenders[..count].iter().enumerate() {
                weakest =
                    std::hint::select_unpredictable(drive(cell) <= weakest.1, (place, drive(cell)), weakest);
            }
            count -= 1;
            self.contenders[weakest.0] = self.contenders[count];
        }

        let cells: [u16; LANES] = *self.contenders.first_chunk().expect("there is room for sixteen");
        let strengths = f32x16::from_fn(simd, |winner| drive(cells[winner]));
        let strengths = strengths.simd_gt(0.0).select(strengths, lanes::zero(simd));
        let length = lanes::sum(strengths * strengths).sqrt();
        Code { cells, strengths: (strengths / length.at_least(1e-12)).to_array() }
    }
}

/// A drive that at least sixteen cells reach, and seldom many more: the sixteenth highest among each lane's best two.
#[inline(always)]
fn bar_for_sixteen<S: Simd>(simd: S, drives: &[Lanes]) -> f32 {
    let mut best = f32x16::splat(simd, f32::MIN);
    let mut second = best;
    for drives in drives {
        let drives = drives.load(simd);
        second = second.max(best.min(drives));
        best = best.max(drives);
    }
    let (mut above_best, mut above_second) = (i32x16::splat(simd, 0), i32x16::splat(simd, 0));
    for rivals in [best.to_array(), second.to_array()] {
        for rival in rivals {
            above_best -= best.simd_lt(rival).to_vector();
            above_second -= second.simd_lt(rival).to_vector();
        }
    }
    let (sixteen, out) = (LANES as i32, f32x16::splat(simd, f32::MAX));
    above_best
        .simd_lt(sixteen)
        .select(best, out)
        .min(above_second.simd_lt(sixteen).select(second, out))
        .reduce_min()
}
