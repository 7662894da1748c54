//! Records: a table that remembers what the readout got wrong, addressed by a sparse code of the reading.

use fearless_simd::{f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::layout::{BIAS, INPUTS, MOST_RECORD_CELLS};
use super::patch::MOST_BLOCKS;
use super::wiring::{MOST_CELL_BLOCKS, Units, Wiring};
use super::{BrainLaw, Patch, Pulse, Row, Window};
use crate::engine::lanes::{self, LANES, Lanes};
use crate::engine::maths::Bounded;

/// The sixteen most driven cells, with their drives rectified and scaled to unit length.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Code {
    pub cells: [u16; LANES],
    #[serde(with = "crate::engine::packed")]
    pub strengths: [f32; LANES],
}

/// Working memory for finding codes.
pub struct Coder {
    drives: [Lanes; MOST_CELL_BLOCKS],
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
    fn winners<S: Simd>(&mut self, simd: S, blocks: usize) -> Code {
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

#[derive(Clone, Serialize, Deserialize)]
pub struct Records {
    table: Vec<Row>,
    /// `√(2τ - 1)` for each channel, which brings slow and fast channels to one size.
    scales: [Lanes; MOST_BLOCKS],
    mean: Units,
    norm: f32,
    seen: u32,
    channels: usize,
}

impl Records {
    /// An empty table for a newborn model. `cells` is a multiple of 16.
    pub fn new(cells: usize, model: &Patch) -> Self {
        let mut scales = [Lanes::default(); MOST_BLOCKS];
        for (scales, block) in scales.iter_mut().zip(&model.blocks) {
            // With a retention of sigmoid(g), τ is 1 + exp(g).
            scales.0 = block.gate[BIAS].0.map(|gate| (1.0 + 2.0 * libm::expf(gate.at_most(20.0))).sqrt());
        }
        let (table, mean) = (vec![Row::default(); cells], Units::default());
        Self { table, scales, mean, norm: 1.0, seen: 0, channels: model.channels() }
    }

    pub(super) fn fits(&self, model: &Patch, codes: &[Code]) -> bool {
        let cells = self.table.len();
        (LANES..=MOST_RECORD_CELLS).contains(&cells)
            && cells.is_multiple_of(LANES)
            && self.channels == model.channels()
            && self.norm > 0.0
            && codes.iter().flat_map(|code| code.cells).all(|cell| usize::from(cell) < cells)
    }

    pub fn table(&self) -> &[Row] {
        &self.table
    }

    /// The code of a reading and the context that it left.
    #[simd]
    pub fn code<S: Simd>(&self, simd: S, input: &Row, pulses: &[Pulse], coder: &mut Coder) -> Code {
        let (units, blocks) = (self.units(simd, input, pulses), self.table.len() / LANES);
        Wiring::of(self.channels).drive(simd, &units, &mut coder.drives[..blocks]);
        coder.winners(simd, blocks)
    }

    /// `[u √31 / n, h s] - mean`
    #[inline(always)]
    fn units<S: Simd>(&self, simd: S, input: &Row, pulses: &[Pulse]) -> Units {
        let mut units = Units::default();
        let gain = (INPUTS as f32).sqrt() / self.norm;
        for (index, half) in input.0.iter().enumerate() {
            units[index].store(half.load(simd) * gain - self.mean[index].load(simd));
        }
        for (index, (pulse, scales)) in (2..).zip(pulses.iter().zip(&self.scales)) {
            units[index].store(pulse.context.load(simd) * scales.load(simd) - self.mean[index].load(simd));
        }
        units
    }

    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(&self, simd: S, code: &Code) {
        code.cells.iter().for_each(|&cell| lanes::prefetch(simd, &self.table[usize::from(cell)].0));
    }

    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, code: &Code) -> Row {
        let mut sum = [lanes::zero(simd); 2];
        for (&cell, &strength) in code.cells.iter().zip(&code.strengths) {
            let [low, high] = self.table[usize::from(cell)].load(simd);
            sum = [sum[0] + low * strength, sum[1] + high * strength];
        }
        Row::from_halves(sum)
    }

    /// Moves this code's read toward `residual`, in the outputs that are known.
    #[simd]
    pub fn write<S: Simd>(&mut self, simd: S, code: &Code, residual: &Row, known: u32, rate: f32) {
        let change = residual.minus(simd, &self.read(simd, code), known).times(simd, rate);
        for (&cell, &strength) in code.cells.iter().zip(&code.strengths) {
            let row = &mut self.table[usize::from(cell)];
            *row = row.plus(simd, &change.times(simd, strength));
        }
    }

    /// Writes each moment of a window, in order, into the cells that it read.
    #[inline(always)]
    pub(super) fn write_window<S: Simd>(&mut self, simd: S, window: &Window, codes: &[Code], rate: f32) {
        for ((moment, &known), code) in window.moments.iter().zip(&window.known).zip(codes) {
            self.write(simd, code, &moment.error.times(simd, -1.0), known, rate);
        }
    }

    /// Brings the running mean and norm up to date with a window's moments.
    #[simd]
    pub(super) fn adapt<S: Simd>(&mut self, simd: S, window: &Window, law: &BrainLaw) {
        let mut norm = self.norm;
        for (index, moment) in window.moments.iter().enumerate() {
            let pulses = window.pulses(index + 1);
            let deviations = self.units(simd, &moment.input, pulses);
            self.seen = self.seen.saturating_add(1);
            let rate = (1.0 / self.seen as f32).at_least(law.mean_rate);
            for (mean, deviation) in self.mean.iter_mut().zip(&deviations).take(2 + pulses.len()) {
                mean.store(mean.load(simd) + deviation.load(simd) * rate);
            }
            // The bias is no part of the reading.
            norm += law.norm_rate * ((moment.input.length_squared(simd) - 1.0).at_least(1e-6).sqrt() - norm);
        }
        self.norm = norm;
    }
}
