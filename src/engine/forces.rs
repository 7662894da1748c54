//! The accumulator: anything may push on an entity without knowing what else does.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Cells a tick.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut, Serialize, Deserialize)]
pub struct Velocity(pub Vec2);

#[derive(Component, Clone, Copy, Debug, Deref, Serialize, Deserialize)]
pub struct Mass(pub f32);

/// The sum of this tick's pushes. It is empty between ticks.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Force(Vec2);

impl Force {
    #[inline]
    pub fn add(&mut self, push: Vec2) {
        self.0 += push;
    }

    /// The change of velocity that the pushes make, leaving the accumulator empty.
    #[inline]
    pub fn spend(&mut self, mass: Mass) -> Vec2 {
        std::mem::take(&mut self.0) / mass.0
    }
}
