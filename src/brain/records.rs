//! Records: a table that remembers what the readout got wrong, addressed by a sparse code of the reading.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::layout::{BIAS, INPUTS, MOST_RECORD_CELLS};
use super::patch::MOST_BLOCKS;
use super::wiring::{Units, Wiring};
use super::{BrainLaw, Code, Coder, Patch, Pulse, Row, Window};
use crate::engine::lanes::{self, LANES, Lanes};
use crate::engine::maths::Bounded;

/// A brain's fast memory: a table of what its model got wrong, addressed by a sparse [`Code`] of the situation.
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
        let in_use = &mut bytemuck::cast_slice_mut(&mut scales)[..model.blocks().len() * LANES];
        for (channel, scale) in in_use.iter_mut().enumerate() {
            // With a retention of sigmoid(g), τ is 1 + exp(g).
            let [gate, _] = model.weights_in(BIAS, channel);
            *scale = (1.0 + 2.0 * libm::expf(gate.at_most(20.0))).sqrt();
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

    /// A row of corrections for each record cell.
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

    /// The correction that is stored for a code: its cells' rows, weighted by their strengths.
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
