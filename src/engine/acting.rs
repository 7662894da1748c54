//! When a player's act is done: always between two ticks, because that is where a replay does it.

use bevy::ecs::error::ErrorContext;
use bevy::prelude::*;
use serde_json::Value;

use super::ActError;
use super::registry::Registry;

/// Lets an ordinary system act on the simulation in its world.
pub trait ActCommands {
    /// Queues an act such as `{"act": "fire", "x": 10, "y": 1}`. If it is refused, Bevy's error handler gets the
    /// [`ActError`] as a warning.
    fn act(&mut self, act: Value);
}

impl ActCommands for Commands<'_, '_> {
    fn act(&mut self, act: Value) {
        self.queue(|world: &mut World| submit_or_warn(world, act));
    }
}

/// Does an act now, or as soon as the tick or the act that is under way has ended.
pub(super) fn submit(world: &mut World, act: Value) -> Result<(), ActError> {
    if let Some(waiting) = &mut world.resource_mut::<Registry>().waiting_acts {
        waiting.push(act);
        return Ok(());
    }
    deferring_acts(world, |world| {
        Registry::scope(world, |registry| &mut registry.acts, |acts, world| acts.submit(act, world))
    })
}

/// Runs `work`, and only then does the acts that were asked for during it.
pub(super) fn deferring_acts<R>(world: &mut World, work: impl FnOnce(&mut World) -> R) -> R {
    world.resource_mut::<Registry>().waiting_acts = Some(Vec::new());
    let result = work(world);
    let waiting = world.resource_mut::<Registry>().waiting_acts.take();
    waiting.into_iter().flatten().for_each(|act| submit_or_warn(world, act));
    result
}

fn submit_or_warn(world: &mut World, act: Value) {
    if let Err(error) = submit(world, act) {
        let context = ErrorContext::Command { name: "act".into() };
        world.fallback_error_handler()(BevyError::warning(error), context);
    }
}
