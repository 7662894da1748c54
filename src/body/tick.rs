//! The steps of a body's tick, in the one order that both a world and a test pen follow.

use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

use super::{birth, crowd, experiments, life, physics, thought};
use crate::engine::{Phase, Registrar, SimulationTick};

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    FindNeighbours,
    Sense,
    Think,
    Flex,
    Move,
    EatAndPay,
    Bite,
    Die,
    GrowAndSplit,
}

/// Each step, with the phase that it has in a world.
pub(super) const STEPS: [(Phase, Step); 9] = [
    (Phase::Think, Step::FindNeighbours),
    (Phase::Think, Step::Sense),
    (Phase::Think, Step::Think),
    (Phase::Push, Step::Flex),
    (Phase::Move, Step::Move),
    (Phase::Touch, Step::EatAndPay),
    (Phase::Touch, Step::Bite),
    (Phase::Touch, Step::Die),
    (Phase::Touch, Step::GrowAndSplit),
];

/// Adds the system that does each step for all of a world's bodies.
pub(super) fn register(law: &mut Registrar) {
    assert!(STEPS.is_sorted_by_key(|&(phase, _)| phase as u8), "a world would run them in another order");
    for (phase, step) in STEPS {
        match step {
            Step::FindNeighbours => law.systems(phase, crowd::gather.in_set(step)),
            Step::Sense => law.systems(phase, thought::sense.in_set(step)),
            Step::Think => law.systems(phase, (experiments::silence, thought::think).chain().in_set(step)),
            Step::Flex => law.systems(phase, physics::flex.in_set(step)),
            Step::Move => law.systems(phase, physics::move_all.in_set(step)),
            Step::EatAndPay => law.systems(phase, life::eat_and_pay.in_set(step)),
            Step::Bite => law.systems(phase, life::bite.in_set(step)),
            Step::Die => law.systems(phase, life::die.in_set(step)),
            Step::GrowAndSplit => law.systems(phase, birth::grow_and_split.in_set(step)),
        };
    }
}

/// Adds another law's systems straight after a step, and before the next. Each step has room for one such call.
pub(super) fn add_after<M>(
    law: &mut Registrar,
    step: Step,
    systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
) {
    let ((phase, _), (next_phase, next)) = (STEPS[step as usize], STEPS[step as usize + 1]);
    assert_eq!(phase, next_phase, "after a phase's last step, a law adds its systems to the phase");
    let systems = systems.in_set(phase).after(step).before(next);
    law.world().resource_mut::<Schedules>().add_systems(SimulationTick, systems);
}
