//! The one shape that every creature and drop is drawn with.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Flat,
    /// Lit from the north-west, as if it were round.
    Plump,
    /// Fading to nothing at its rim.
    Soft,
    /// Only its rim.
    Ring,
}

/// A line with round ends whose radius goes from one value to another, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub ends: [Vec2; 2],
    pub radii: [f32; 2],
    /// sRGB, and opacity.
    pub colour: Vec4,
    pub finish: Finish,
}
