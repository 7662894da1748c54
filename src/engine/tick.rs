//! The tick: one schedule, with its phases chained here and nowhere else.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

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

/// How many ticks have begun.
#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Clock {
    pub tick: u64,
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Tick;

pub(super) fn schedule() -> Schedule {
    use Phase::*;
    let mut schedule = strict_schedule(Tick);
    schedule.configure_sets((Act, Think, Push, Move, Touch, Feel, Sweep, Record).chain());
    schedule
}

/// A schedule in which an undecided order is an error. Its systems run one at a time, because most
/// take less time than waking a thread does; the large ones share their work out through the crew.
pub(super) fn strict_schedule(label: impl ScheduleLabel) -> Schedule {
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
    schedule
}
