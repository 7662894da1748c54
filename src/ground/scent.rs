//! Scent is the food, blurred: what a head can smell from a few cells away.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

use super::{Food, FoodLaw};
use crate::engine::{Crew, Grid, Halo, Law, LawError, Phase, Registrar, Space};

crate::settings! {
    /// The smell of food.
    pub struct ScentLaw {
        /// How far food can be smelt, in passes of a blur. Each carries the scent two cells further.
        passes: u32 = 4, 0..=32;
    }
}

impl Law for ScentLaw {
    const NAME: &'static str = "scent";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<FoodLaw>()?;
        let world = law.world();
        let scent = Scent::new(self, world.resource::<Food>(), world.resource());
        law.derived(scent).systems(Phase::Act, renew);
        law.on_resume(|world| world.run_system_once(renew).map_err(|error| error.to_string()));
        law.overlay("scent", "units of food", 0.0..=4.0, |scent: &Scent, cell| scent.at(cell));
        Ok(())
    }
}

fn renew(mut scent: ResMut<Scent>, law: Res<ScentLaw>, food: Res<Food>, crew: Res<Crew>) {
    scent.renew(&law, &food, &crew);
}

/// The smell of food on each cell, in units of food. It reads as a [`Grid`].
#[derive(Resource, Deref)]
pub struct Scent {
    #[deref]
    strength: Grid<f32>,
    blurred: Halo<f32>,
    blurred_across: Halo<f32>,
}

impl Scent {
    /// The scent that this food gives off.
    pub fn new(law: &ScentLaw, food: &Grid<u8>, crew: &Crew) -> Self {
        let mut scent = Self::blank(food.space());
        scent.renew(law, food, crew);
        scent
    }

    pub(crate) fn renew(&mut self, law: &ScentLaw, food: &Grid<u8>, crew: &Crew) {
        self.spread(law.passes, crew, |y| food.row(y).iter().map(|&units| f32::from(units)));
    }

    /// No scent anywhere.
    pub(crate) fn blank(space: Space) -> Self {
        Self {
            strength: Grid::filled(space, 0.0),
            blurred: Halo::new(space, 2),
            blurred_across: Halo::new(space, 2),
        }
    }

    /// Becomes the blur of whatever `source` gives for each row.
    pub(crate) fn spread<I: Iterator<Item = f32>>(
        &mut self,
        passes: u32,
        crew: &Crew,
        source: impl Fn(i32) -> I + Sync,
    ) {
        let Self { strength, blurred, blurred_across } = self;
        blurred.fill(crew, source);
        for _ in 0..passes {
            blurred_across.fill(
                crew,
                #[inline(always)]
                |y| mean_of_five(blurred, y, IVec2::X),
            );
            blurred.fill(
                crew,
                #[inline(always)]
                |y| mean_of_five(blurred_across, y, IVec2::Y),
            );
        }
        strength.fill(crew, |y| blurred.row(y, 0).iter().copied());
    }
}

#[inline(always)]
fn mean_of_five(halo: &Halo<f32>, y: i32, along: IVec2) -> impl Iterator<Item = f32> {
    let row = |steps: i32| halo.row(y + steps * along.y, steps * along.x);
    let five = row(-2).iter().zip(row(-1)).zip(row(0)).zip(row(1)).zip(row(2));
    five.map(|((((a, b), c), d), e)| ((a + b) + (d + e) + c) * 0.2)
}
