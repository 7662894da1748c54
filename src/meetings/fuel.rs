//! Food and grass are the fire's fuel. Burnt food becomes soil on the spot, and ash turns dry again once fuel has regrown.

use bevy::prelude::*;

use crate::engine::maths::Bounded;
use crate::engine::{Cell, Crew, Law, LawError, Phase, Registrar};
use crate::ground::{Burn, Fire, FireLaw, Food, FoodLaw, Grass, Soil, Tinder};

crate::settings! {
    /// Food and grass as fuel, counted in units of food.
    pub struct FuellingLaw {
        /// The fuel, in units of food, at which a cell catches most readily. With half, it has half the chance.
        full: f32 = 2.0, 0.1..=250.0;
        /// The fuel, in units of food, that must regrow on ash before it can burn again.
        regrown: f32 = 3.0, 0.1..=250.0;
        /// The fuel in a cell that is all grass, in units of food. It adds to the cell's own food.
        grass: f32 = 1.5, 0.0..=250.0;
    }
}

impl Law for FuellingLaw {
    const NAME: &'static str = "fuel";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<FireLaw>()?;
        law.needs::<FoodLaw>()?;
        law.systems(Phase::Touch, feed_the_fire.run_if(Tinder::is_wanted))
            .systems(Phase::Touch, (consume, regrow).chain());
        Ok(())
    }
}

impl FuellingLaw {
    #[inline(always)]
    fn fuel(&self, food: u8, grass: Option<&Grass>, cell: Cell) -> f32 {
        f32::from(food) + grass.map_or(0.0, |grass| self.grass * grass.cover(cell))
    }
}

fn feed_the_fire(
    mut tinder: ResMut<Tinder>,
    food: Res<Food>,
    grass: Option<Res<Grass>>,
    law: Res<FuellingLaw>,
    crew: Res<Crew>,
) {
    let (law, grass) = (&*law, grass.as_deref());
    tinder.scale(&crew, |y| {
        food.row(y)
            .iter()
            .zip(0..)
            .map(move |(&units, x)| (law.fuel(units, grass, Cell::new(x, y)) / law.full).at_most(1.0))
    });
}

fn consume(
    fire: Res<Fire>,
    mut food: ResMut<Food>,
    mut soil: ResMut<Soil>,
    mut grass: Option<ResMut<Grass>>,
) {
    for cell in fire.states().find(Burn::is_alight) {
        food.rot(cell, &mut soil);
        grass.iter_mut().for_each(|grass| grass.strip(cell));
    }
}

fn regrow(
    mut fire: ResMut<Fire>,
    food: Res<Food>,
    grass: Option<Res<Grass>>,
    law: Res<FuellingLaw>,
    mut regrown: Local<Vec<Cell>>,
) {
    let has_fuel = |&cell: &Cell| law.fuel(food.at(cell).unwrap_or(0), grass.as_deref(), cell) >= law.regrown;
    regrown.extend(fire.states().find(|state| state == Burn::Ash).filter(has_fuel));
    regrown.drain(..).for_each(|cell| fire.set(cell, Burn::Dry));
}
