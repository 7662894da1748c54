//! A body outside any ECS world, for work that needs thousands of short lives: the test pen and the founder search.

use std::slice::from_mut;

use bevy::prelude::default;

use super::thought::{Decision, Sensed, think_in_turn};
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
        let sensed =
            Sensed(Surroundings { terrain, food, scent, light }.sense(frame, life, genome, false, law));
        let mut decision: Decision = default();
        think_in_turn(&[sensed], from_mut(mind), from_mut(stream), from_mut(&mut decision), &law.brain, crew);
        frame.crawl(&decision.motor, &law.physics, food.space(), |cell| terrain.footing(cell));
        let meal = food.at_mut(frame.head().cell).filter(|units| **units > 0).map(|units| *units -= 1);
        life.eat_and_pay(meal.is_some(), frame, &decision.effort, &law.prices, stream);
    }
}
