//! Sixteen numbers side by side. Kernels use this width on every processor, so their sums keep one order.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use serde::{Deserialize, Serialize};

use super::maths::{TANH_REACH, tanh_fraction};

/// How many numbers a kernel works on at once.
pub const LANES: usize = 16;

/// Sixteen numbers in memory, on one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C, align(64))]
pub struct Lanes(#[serde(with = "super::packed")] pub [f32; LANES]);

impl Lanes {
    /// The numbers as a SIMD vector.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    /// Replaces the numbers with those of a SIMD vector.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

/// Zero in every lane.
#[inline(always)]
pub fn zero<S: Simd>(simd: S) -> f32x16<S> {
    f32x16::splat(simd, 0.0)
}

/// `value` in the lanes whose bit is set, and zero in the rest.
#[inline(always)]
pub fn keep<S: Simd>(simd: S, bits: u16, value: f32x16<S>) -> f32x16<S> {
    mask32x16::from_bitmask(simd, bits.into()).select(value, zero(simd))
}

/// True in the first `count` lanes.
#[inline(always)]
pub fn first<S: Simd>(simd: S, count: usize) -> mask32x16<S> {
    i32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]).simd_lt(count as i32)
}

/// The sum of the lanes, folded in halves.
#[inline(always)]
pub fn sum<S: Simd>(value: f32x16<S>) -> f32 {
    let (low, high) = value.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// Makes the two first halves one vector, and the two second halves the other.
#[inline(always)]
pub(crate) fn swap_halves<S: Simd>([a, b]: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
    let (a, b) = (a.split(), b.split());
    [a.0.combine(b.0), a.1.combine(b.1)]
}

/// The hyperbolic tangent of each lane, as [`maths::tanh`](super::maths::tanh) gives it.
#[inline(always)]
pub fn tanh<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Neither bound is a zero, so `min` and `max` agree everywhere.
    tanh_fraction(x.max(-TANH_REACH).min(TANH_REACH))
}

#[inline(always)]
pub(crate) fn sigmoid<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    tanh(x * 0.5) * 0.5 + 0.5
}

/// The positions of a mask's set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Lane `k` of the result is the sum of the lanes of `vector(k)`, folded in neighbouring pairs.
#[inline(always)]
pub(crate) fn sums<S: Simd>(vector: impl Fn(usize) -> f32x16<S>) -> f32x16<S> {
    #[inline(always)]
    fn fold<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
        let (even, odd) = a.deinterleave(b);
        even + odd
    }
    let mut quarters = [vector(0); 4];
    for (quarter, k) in quarters.iter_mut().zip([0, 4, 8, 12]) {
        *quarter = fold(fold(vector(k), vector(k + 1)), fold(vector(k + 2), vector(k + 3)));
    }
    fold(fold(quarters[0], quarters[1]), fold(quarters[2], quarters[3]))
}

/// Asks for memory that will be wanted soon. A world's brains do not fit in the cache, and waiting for
/// them takes longer than the arithmetic does.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, soon: &[T]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_sse2: Sse2, at: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(at);
            }
        );
        (0..size_of_val(soon))
            .step_by(size_of::<Lanes>())
            .for_each(|at| line(sse2, soon.as_ptr().cast::<i8>().wrapping_add(at)));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, soon);
}
