//! Food is the fire's fuel. Burnt food becomes soil on the spot, and ash turns dry again once food has regrown.

use bevy::prelude::*;

use crate::engine::maths::Bounded;
use crate::engine::{Cell, Crew, Law, LawError, Phase, Registrar};
use crate::ground::{Burn, Fire, FireLaw, Food, FoodLaw, Soil, Tinder};

crate::settings! {
    /// Food as fuel.
    pub struct FuellingLaw {
        /// The food at which a cell catches as readily as it can. With none, it cannot catch.
        full: f32 = 2.0, 0.1..=250.0;
        /// The food at which ash is dry ground again.
        regrown: u8 = 3, 1..=250;
    }
}

impl Law for FuellingLaw {
    const NAME: &'static str = "fuel";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<FireLaw>()?;
        law.needs::<FoodLaw>()?;
        law.systems(Phase::Act, feed_the_fire).systems(Phase::Touch, (burn_food, regrow).chain());
        Ok(())
    }
}

fn feed_the_fire(mut tinder: ResMut<Tinder>, food: Res<Food>, law: Res<FuellingLaw>, crew: Res<Crew>) {
    let per_unit = 1.0 / law.full;
    tinder.scale(&crew, |y| food.row(y).iter().map(move |&units| (f32::from(units) * per_unit).at_most(1.0)));
}

fn burn_food(fire: Res<Fire>, mut food: ResMut<Food>, mut soil: ResMut<Soil>) {
    fire.states().find(Burn::is_alight).for_each(|cell| food.rot(cell, &mut soil));
}

fn regrow(mut fire: ResMut<Fire>, food: Res<Food>, law: Res<FuellingLaw>, mut regrown: Local<Vec<Cell>>) {
    regrown.extend(
        fire.states().find(|state| state == Burn::Ash).filter(|&cell| food.at(cell) >= Some(law.regrown)),
    );
    regrown.drain(..).for_each(|cell| fire.set(cell, Burn::Dry));
}
