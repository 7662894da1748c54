//! What the laws registered, kept as a resource so that any ECS world can hold a simulation.

use bevy::prelude::*;

use super::acts::Acts;
use super::readings::ReadingSystems;
use super::state::Parts;
use super::{LawError, Phase, StampedAct};

/// Checks a loaded state, and renews what is derived from it.
type ResumeHook = Box<dyn Fn(&mut World) -> Result<(), String> + Send + Sync>;

/// Adds one law to a world, with the settings that it was first added with.
type LawBuilder = Box<dyn Fn(&mut World) -> Result<(), LawError> + Send + Sync>;

#[derive(Resource, Default)]
pub(super) struct Registry {
    /// The phase of each group of systems, in the order that they were added.
    pub system_groups: Vec<Phase>,
    pub parts: Parts,
    pub readings: ReadingSystems,
    pub acts: Acts,
    pub notices: Vec<fn(&World) -> Option<String>>,
    /// Whether a saved state is about to be loaded.
    pub resuming: bool,
    /// Each with the name of its law.
    pub resume_hooks: Vec<(&'static str, ResumeHook)>,
    /// The laws and the scene's own acts, from which the same scene can be built in another world.
    pub laws: Vec<LawBuilder>,
    pub scene_acts: Vec<StampedAct>,
    /// `Some` while a tick or an act is under way. It holds the acts that were asked for meanwhile.
    pub waiting_acts: Option<Vec<serde_json::Value>>,
}

impl Registry {
    /// Takes one field out of the world for a moment, so that `work` can change both.
    pub fn scope<Field: Default, R>(
        world: &mut World,
        field: impl Fn(&mut Self) -> &mut Field,
        work: impl FnOnce(&mut Field, &mut World) -> R,
    ) -> R {
        let mut taken = std::mem::take(field(&mut world.resource_mut::<Self>()));
        let result = work(&mut taken, world);
        *field(&mut world.resource_mut::<Self>()) = taken;
        result
    }
}
