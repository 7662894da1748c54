//! Going on from a state that was reached elsewhere: in a save, or in another ECS world.

use std::borrow::BorrowMut;

use bevy::prelude::*;

use super::registry::Registry;
use super::simulation::add_engine;
use super::tuning::Set;
use super::{Act, Crew, Ledger, Seed, Simulation, Space, StampedAct, State, Trends, ensure};

/// A saved state that the scene's laws could not have reached. The message names the law or the part at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct StateError(pub(super) String);

impl Simulation {
    /// An empty simulation that is about to load a save. The laws that are added to it skip their set-up, and
    /// [`restore`](Self::restore) then loads the state.
    pub(crate) fn to_resume(space: Space, seed: Seed, crew: Crew) -> Self {
        let mut simulation = Self::new(space, seed, crew);
        simulation.registry_mut().resuming = true;
        simulation
    }

    /// Loads the state that these acts led to at a tick, or says what is impossible about it.
    pub(crate) fn restore(
        mut self,
        state: &State,
        tick: u64,
        acts: &[StampedAct],
    ) -> Result<Self, StateError> {
        self.load(state, tick, acts).map(|()| self).map_err(StateError)
    }

    /// Moves this simulation into an app's world. Systems cannot pass from one ECS world to another, so the laws are
    /// built again there, and the state is loaded as a save's is.
    pub(crate) fn move_into(mut self, world: &mut World) -> Result<(), String> {
        add_engine(world, *self.resource(), *self.resource(), self.resource::<Crew>().clone());
        let (mut moved, state) = (Simulation::of(world), self.state());
        moved.registry_mut().resuming = true;
        for build in &self.resource::<Registry>().laws {
            build(moved.world_mut()).map_err(|error| error.to_string())?;
        }
        for act in &self.resource::<Registry>().scene_acts {
            moved.schedule(act).map_err(|error| error.to_string())?;
        }
        if self.get::<Trends>().is_some() {
            moved.keep_trends();
        }
        moved.load(&state, self.tick(), self.acts())
    }
}

impl<W: BorrowMut<World>> Simulation<W> {
    fn load(&mut self, state: &State, tick: u64, acts: &[StampedAct]) -> Result<(), String> {
        let world = self.world_mut();
        change_settings_again(world, tick, acts)?;
        Registry::scope(world, |registry| &mut registry.parts, |parts, world| parts.restore(world, state))?;
        ensure(self.tick() == tick, "its clock disagrees with its tick")?;
        Registry::scope(
            self.world_mut(),
            |registry| &mut registry.resume_hooks,
            |resume_hooks, world| {
                resume_hooks.iter().try_for_each(|(law, resume)| {
                    resume(world).map_err(|problem| format!("{law}: {problem}"))
                })
            },
        )?;
        let ledger = self.resource::<Ledger>();
        let (counted, expected) = (ledger.counted(), ledger.expected());
        ensure(counted == expected, &format!("its mass adds up to {counted}, and should be {expected}"))?;
        let registry = self.registry_mut();
        (registry.acts.history, registry.resuming) = (acts.to_vec(), false);
        Ok(())
    }
}

/// Settings are not state, so each change up to this tick is made again: at one tick, the player's before the scene's.
fn change_settings_again(world: &mut World, tick: u64, acts: &[StampedAct]) -> Result<(), String> {
    let scheduled = world.resource::<Registry>().acts.scheduled_before(tick);
    let mut changes: Vec<_> = acts.iter().cloned().chain(scheduled).collect();
    changes.retain(|stamped| stamped.act["act"] == Set::NAME);
    changes.sort_by_key(|stamped| stamped.tick);
    for stamped in changes {
        let change = world.resource::<Registry>().acts.prepare(&stamped.act, world);
        change.map_err(|error| error.to_string())?(world);
    }
    Ok(())
}
