//! The accumulator: anything may push on an entity without knowing what else does.

use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Phase, Registrar};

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

/// One entity's forces in the last tick, by name.
#[derive(Resource)]
pub struct Watched {
    pub entity: Entity,
    pub pushes: Vec<(&'static str, Vec2)>,
}

impl Registrar<'_> {
    /// Adds a system that pushes on entities, under a name that a card can show.
    pub fn force<M>(
        &mut self,
        name: &'static str,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let note = move |mut watched: ResMut<Watched>, forces: Query<&Force>| {
            let earlier: Vec2 = watched.pushes.iter().map(|&(_, push)| push).sum();
            let push = forces.get(watched.entity).map(|force| (name, force.0 - earlier));
            watched.pushes.extend(push);
        };
        self.systems(Phase::Push, (system, note.run_if(resource_exists::<Watched>)).chain())
    }
}
