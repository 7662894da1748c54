//! The tick: one schedule, with its phases chained here and nowhere else.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::acting::deferring_acts;
use super::forces::Recording;
use super::registry::Registry;
use super::{Ledger, Simulation, Trends, Watched};

/// The parts of a tick, in the order that they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// The acts of this tick have been done; the sun moves, and what is derived is renewed.
    Act,
    /// Bodies sense and decide.
    Think,
    /// Each force adds into accumulators.
    Push,
    /// Accumulators become motion, and are cleared.
    Move,
    /// Entities write to cells and to each other.
    Touch,
    /// Entities read their cells, and write none.
    Feel,
    /// Each grid law reads its front sheet, writes its back sheet and swaps them.
    Sweep,
    /// Mass is counted and history is kept.
    Record,
}

impl Phase {
    /// Puts the phases in order, for a schedule's `configure_sets`.
    pub(crate) fn in_order() -> impl IntoScheduleConfigs<bevy::ecs::schedule::InternedSystemSet, ()> {
        use Phase::*;
        (Act, Think, Push, Move, Touch, Feel, Sweep, Record).chain()
    }
}

/// The simulation's own time.
#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Clock {
    /// How many ticks have begun.
    pub tick: u64,
    /// It is 0, and in no digest, until the world is [reseeded](super::Reseed).
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) luck: u64,
}

fn is_zero(luck: &u64) -> bool {
    *luck == 0
}

impl Clock {
    /// What to [roll](super::Dice::roll) for this tick's chance.
    pub fn draw(&self) -> u64 {
        self.tick ^ self.luck
    }
}

/// The schedule that runs once a tick. An app adds its own systems to it, and orders them by [`Phase`].
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SimulationTick;

/// The world's tick schedule, which is made if it is not there yet.
pub(super) fn schedule(world: &mut World) -> &mut Schedule {
    world.get_resource_or_init::<Schedules>().into_inner().entry(SimulationTick)
}

/// Systems run one at a time, because most take less time than waking a thread does. The large ones share their
/// work out through the crew.
pub(super) fn prepare(world: &mut World) {
    schedule(world)
        .set_executor(SingleThreadedExecutor::new())
        .configure_sets(Phase::in_order())
        .configure_sets(Recording.run_if(resource_exists::<Watched>));
}

/// Makes it an error for two systems to share data with no order between them.
pub(super) fn refuse_ambiguity(world: &mut World) {
    schedule(world)
        .set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
}

/// One whole tick.
pub(super) fn run(world: &mut World) {
    deferring_acts(world, |world| {
        Registry::scope(world, |registry| &mut registry.acts, |acts, world| acts.apply_due(world));
        if let Some(mut watched) = world.get_resource_mut::<Watched>() {
            *watched = Watched::new(watched.entity);
        }
        let tick = world.resource::<Clock>().tick + 1;
        world.resource_mut::<Clock>().tick = tick;
        world.run_schedule(SimulationTick);
        world.resource_mut::<Ledger>().audit(tick);
        note_trends(world, tick);
    });
}

pub(super) fn note_trends(world: &mut World, tick: u64) {
    if world.get_resource::<Trends>().is_some_and(|trends| trends.is_due(tick)) {
        let readings = Simulation::of(world).readings();
        world.resource_mut::<Trends>().note(tick, &readings);
    }
}
