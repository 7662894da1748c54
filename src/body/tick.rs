//! The steps of a body's tick, in the one order that both a world and a test pen follow.

use super::{birth, crowd, life, physics, thought};
use crate::engine::{Phase, Registrar};

#[derive(Clone, Copy)]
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
            Step::FindNeighbours => law.systems(phase, crowd::gather),
            Step::Sense => law.systems(phase, thought::sense),
            Step::Think => law.systems(phase, thought::think),
            Step::Flex => law.systems(phase, physics::flex),
            Step::Move => law.systems(phase, physics::move_all),
            Step::EatAndPay => law.systems(phase, life::eat_and_pay),
            Step::Bite => law.systems(phase, life::bite),
            Step::Die => law.systems(phase, life::die),
            Step::GrowAndSplit => law.systems(phase, birth::grow_and_split),
        };
    }
}
