//! Scent is the food, blurred: what a head can smell from a few cells away.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bytemuck::Pod;

use super::{Food, FoodLaw};
use crate::engine::{Blur, Crew, Grid, Law, LawError, Phase, Registrar, Space};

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

/// The smell of food on each cell, in units of food. It reads as a [`Grid`]. With a [`Vec4`] in each cell, it is four
/// smells that spread side by side.
#[derive(Resource, Deref)]
pub struct Scent<T: Send + Sync + 'static = f32> {
    #[deref]
    strength: Grid<T>,
    blur: Blur,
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
}

impl<T: Pod + Send + Sync> Scent<T> {
    /// No scent anywhere.
    pub(crate) fn blank(space: Space) -> Self {
        Self { strength: Grid::filled(space, T::zeroed()), blur: Blur::default() }
    }

    /// Becomes the blur of whatever `source` gives for each row.
    pub(crate) fn spread<I: Iterator<Item = T>>(
        &mut self,
        passes: u32,
        crew: &Crew,
        source: impl Fn(i32) -> I + Sync,
    ) {
        self.blur.fill(&mut self.strength, passes, crew, source);
    }
}
