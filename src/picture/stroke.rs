//! The one shape that every creature and drop is drawn with.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

/// How a stroke is filled. It is a number because `strokes.wgsl` reads it from a texture.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Finish(f32);

impl Finish {
    /// In one colour.
    pub const FLAT: Self = Self(0.0);
    /// Lit from the north-west, as if it were round.
    pub const PLUMP: Self = Self(1.0);
    /// Fading to nothing at its rim.
    pub const SOFT: Self = Self(2.0);
    /// Only its rim.
    pub const RING: Self = Self(3.0);
}

/// A line with round ends whose radius goes from one value to another, in pixels. In memory it is the three texels
/// that `strokes.wgsl` reads.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    /// Its start and its end.
    pub ends: [Vec2; 2],
    /// Its radius at each of those.
    pub radii: [f32; 2],
    /// How it is filled.
    pub finish: Finish,
    padding: f32,
    /// sRGB, and opacity.
    pub colour: Vec4,
}

impl Stroke {
    pub(super) fn new(ends: [Vec2; 2], radii: [f32; 2], colour: Vec4, finish: Finish) -> Self {
        Self { ends, radii, finish, padding: 0.0, colour }
    }
}
