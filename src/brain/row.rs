//! A patch's inputs or outputs, as two sets of lanes.

use crate::engine::lanes::{self, LANES, Lanes};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};

pub(super) const ROW: usize = 2 * LANES;

/// All of a patch's inputs, or all of its outputs. Reads as 32 numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Row(pub [Lanes; 2]);

impl Deref for Row {
    type Target = [f32; ROW];

    #[inline(always)]
    fn deref(&self) -> &[f32; ROW] {
        bytemuck::cast_ref(self)
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32; ROW] {
        bytemuck::cast_mut(self)
    }
}

impl Row {
    /// These values, then zeros.
    pub fn of(values: &[f32]) -> Self {
        let mut row = Self::default();
        row[..values.len()].copy_from_slice(values);
        row
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> [f32x16<S>; 2] {
        [self.0[0].load(simd), self.0[1].load(simd)]
    }

    #[inline(always)]
    pub(super) fn from_halves<S: Simd>([low, high]: [f32x16<S>; 2]) -> Self {
        Self([Lanes(low.to_array()), Lanes(high.to_array())])
    }

    #[inline(always)]
    pub(super) fn plus<S: Simd>(&self, simd: S, other: &Self) -> Self {
        let (a, b) = (self.load(simd), other.load(simd));
        Self::from_halves([a[0] + b[0], a[1] + b[1]])
    }

    /// The difference where a bit of `known` is set, and zero elsewhere.
    #[inline(always)]
    pub(super) fn minus<S: Simd>(&self, simd: S, other: &Self, known: u32) -> Self {
        let (a, b) = (self.load(simd), other.load(simd));
        Self::from_halves([
            lanes::keep(simd, known as u16, a[0] - b[0]),
            lanes::keep(simd, (known >> LANES) as u16, a[1] - b[1]),
        ])
    }

    #[inline(always)]
    pub(super) fn times<S: Simd>(&self, simd: S, factor: f32) -> Self {
        let [low, high] = self.load(simd);
        Self::from_halves([low * factor, high * factor])
    }

    #[inline(always)]
    pub(super) fn length_squared<S: Simd>(&self, simd: S) -> f32 {
        let [low, high] = self.load(simd);
        lanes::sum(low * low + high * high)
    }
}
