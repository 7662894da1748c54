//! Arithmetic that gives the same bits on every platform.

use std::ops::{Add, Div, Mul};

use bevy::math::{IVec2, Vec2};

/// `min` and `max` by compare and select, whose zeros keep the same sign everywhere.
pub trait Bounded {
    /// The lesser of the two.
    fn at_most(self, most: Self) -> Self;
    /// The greater of the two.
    fn at_least(self, least: Self) -> Self;
}

impl Bounded for f32 {
    #[inline(always)]
    fn at_most(self, most: Self) -> Self {
        if self < most { self } else { most }
    }

    #[inline(always)]
    fn at_least(self, least: Self) -> Self {
        if self > least { self } else { least }
    }
}

/// The cell that an offset of under four million falls in. `f32::floor` is a library call on plain x86-64.
#[inline(always)]
pub fn floor(offset: Vec2) -> IVec2 {
    // Adding 1.5 × 2²³ rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let floor = |value: f32| {
        let rounded = value + ROUNDER;
        rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32 - i32::from(rounded - ROUNDER > value)
    };
    IVec2::new(floor(offset.x), floor(offset.y))
}

/// The unit vector at an angle from east.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// A vector shortened to `most`, if it is longer.
#[inline(always)]
pub fn capped(vector: Vec2, most: f32) -> Vec2 {
    vector * (most / vector.length().at_least(1e-12)).at_most(1.0)
}

/// Past this, tanh is within 1e-5 of ±1.
pub(super) const TANH_REACH: f32 = 6.25;

/// Lambert's continued fraction for tanh, cut off after nine terms, for one number or for lanes.
#[inline(always)]
pub(super) fn tanh_fraction<T>(x: T) -> T
where
    T: Copy + Mul<Output = T> + Div<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>,
{
    let square = x * x;
    let above = (((square + 990.0) * square + 135_135.0) * square + 4_729_725.0) * square + 34_459_425.0;
    let below =
        (((square * 45.0 + 13_860.0) * square + 945_945.0) * square + 16_216_200.0) * square + 34_459_425.0;
    x * above / below
}

/// The hyperbolic tangent, to about five decimal places.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    tanh_fraction(x.clamp(-TANH_REACH, TANH_REACH))
}
