//! A body outside any ECS world, for work that needs thousands of short lives: the test pen and the founder search.

use std::slice::{from_mut, from_ref};

use super::thought::{Decision, Sensed, think_in_turn};
use super::tick::{STEPS, Step};
use super::{BodyLaw, Newborn, Surroundings};
use crate::engine::{Crew, Grid};
use crate::ground::{Light, Scent, Terrain};

impl Newborn {
    /// One tick with no other creature near, through the functions that a world's systems call. It senses, thinks,
    /// moves, eats and pays, but does not grow, split or die. Afterwards [`Life::ate`](super::Life::ate) says whether
    /// it took a unit from `food`.
    pub fn tick_alone(
        &mut self,
        terrain: &Terrain,
        food: &mut Grid<u8>,
        scent: &Scent,
        light: &Light,
        law: &BodyLaw,
        crew: &Crew,
    ) {
        let Self { frame, life, mind, genome, stream } = self;
        let (mut sensed, mut decision) = (Sensed::default(), Decision::default());
        let footing = |cell| terrain.hindered_footing(cell);
        for (_, step) in STEPS {
            match step {
                Step::Sense => {
                    sensed.0 = Surroundings { terrain, food, scent: Some(scent), light }
                        .sense(frame, life, genome, false, law)
                }
                Step::Think => {
                    let (minds, streams) = (from_mut(mind), from_mut(stream));
                    think_in_turn(
                        from_ref(&sensed),
                        minds,
                        streams,
                        from_mut(&mut decision),
                        false,
                        &law.brain,
                        crew,
                    );
                }
                Step::Flex => frame.flex(&decision.motor, &law.physics, footing),
                Step::Move => frame.move_alone(&law.physics, food.space(), footing),
                Step::EatAndPay => {
                    let meal =
                        food.at_mut(frame.head().cell).filter(|units| **units > 0).map(|units| *units -= 1);
                    life.eat_and_pay(meal.is_some(), frame, &decision.effort, &law.prices, stream);
                }
                Step::FindNeighbours | Step::Bite | Step::Die | Step::GrowAndSplit => {}
            }
        }
    }
}
