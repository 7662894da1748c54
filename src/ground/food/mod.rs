//! Soil grows into food under the sun, food decays into soil, and soil wanders.

mod cycle;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use self::cycle::{Cycle, exits, turn};
use super::{Light, Reshaped, SunLaw, Terrain, TerrainLaw};
use crate::engine::{BuildProgress, Sheet, Tool, ensure};
use crate::engine::{Cell, Crew, Disc, Grid, Influence, Law, LawError, Ledger, Phase, Registrar};

crate::settings! {
    /// The cycle of soil and food.
    pub struct FoodLaw {
        /// Units of soil that each cell but rock starts with. Food is made of soil, so more feeds more bodies.
        soil: u32 = 6, 0..=30;
        /// Ticks that food grows for before tick 0, so that the world does not start bare.
        settling: u32 = 400, 0..=100_000;
        /// The chance each tick that a fertile cell in full light turns one unit of soil into food.
        growth: f32 = 0.05, 0.0..=1.0;
        /// The units of soil at which a cell grows food fastest. With less, growth slows in proportion.
        fertile: u32 = 4, 1..=1000;
        /// The most units of food that a cell holds.
        most: u8 = 8, 1..=250;
        /// The chance each tick that a cell turns one unit of its food back into soil.
        decay: f32 = 0.01, 0.0..=1.0;
        /// The chance each tick that a cell passes one unit of soil to a neighbour, which evens out the ground.
        diffusion: f32 = 0.05, 0.0..=1.0;
    }
}

/// The units of soil on each cell.
#[derive(Resource, Deref, DerefMut, Serialize, Deserialize)]
pub struct Soil(pub Sheet<u32>);

/// The units of food on each cell.
#[derive(Resource, Deref, DerefMut, Serialize, Deserialize)]
pub struct Food(pub Sheet<u8>);

/// What each cell's chance of growing food is multiplied by this tick. Other laws scale it in [`Phase::Act`].
#[derive(Resource, Deref, DerefMut)]
pub struct Fertility(pub Influence);

impl Law for FoodLaw {
    const NAME: &'static str = "food";
    const FIXED: &'static [&'static str] = &["soil", "settling"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<TerrainLaw>()?;
        law.needs::<SunLaw>()?;
        let (space, settling) = (law.space(), if law.is_resuming() { 0 } else { self.settling });
        let fertility = Fertility(Influence::new(space));
        let world = law.world();
        let (terrain, sun, crew) =
            (world.resource::<Terrain>(), world.resource::<SunLaw>(), world.resource());
        let mut cycle = Cycle::new(*world.resource(), terrain);
        let mut soil = Soil(
            Grid::from_fn(space, |cell| if terrain.tile(cell).is_rock() { 0 } else { self.soil }).into(),
        );
        let mut food = Food(Grid::filled(space, 0).into());
        let mut light = Light::new(sun, space.width);
        for tick in 1 - i64::from(settling)..=0 {
            if let Some(progress) = world.get_resource::<BuildProgress>() {
                progress
                    .report(format!("food, settling for tick {} of {settling}", tick + i64::from(settling)));
            }
            light.set(sun, tick);
            cycle.post(self, (&soil, &food), terrain, (&light, &fertility), tick as u64, crew);
            cycle.collect(&mut soil, &mut food, crew);
        }

        let count_soil = |soil: Res<Soil>, crew: Res<Crew>| soil.total(&crew);
        let count_food = |food: Res<Food>, crew: Res<Crew>| food.total(&crew);
        law.sheet(soil)
            .named("soil")
            .sheet(food)
            .named("food")
            .derived(cycle)
            .derived(fertility)
            .brush("food", feed)
            .upon(reshape)
            .on_resume(resume);
        law.systems(Phase::Act, |mut fertility: ResMut<Fertility>| fertility.reset())
            .systems(Phase::Sweep, turn);
        law.mass("soil", count_soil)
            .mass("food", count_food)
            .reading("soil", count_soil)
            .reading("food", count_food);
        law.tool(Tool::brush("food", 4, "Lay down food"));
        law.overlay("soil", "units", 0.0..=8.0, |soil: &Soil, cell| Some(soil.at(cell)? as f32));
        law.overlay("food", "units", 0.0..=8.0, |food: &Food, cell| Some(food.at(cell)?.into()));
        Ok(())
    }
}

fn resume(world: &mut World) -> Result<(), String> {
    let (terrain, soil, food) =
        (world.resource::<Terrain>(), world.resource::<Soil>(), world.resource::<Food>());
    let is_bare = |cell| (soil.at(cell), food.at(cell)) == (Some(0), Some(0));
    ensure(terrain.tiles().find(|tile| tile.is_rock()).all(is_bare), "there is soil or food in rock")?;
    ensure(
        soil.count(|units| units >= 1 << 31) + food.count(|units| units > 250) == 0,
        "a cell holds too much",
    )?;
    let cycle = Cycle::new(*world.resource(), terrain);
    world.insert_resource(cycle);
    Ok(())
}

/// What lies under new rock leaves the world.
fn reshape(world: &mut World, reshaped: &Reshaped) {
    for cell in reshaped.and_neighbours(*world.resource()) {
        let (ways, is_rock) =
            (exits(world.resource(), cell), world.resource::<Terrain>().tile(cell).is_rock());
        if let Some(now) = world.resource_mut::<Cycle>().exits.at_mut(cell) {
            *now = ways;
        }
        if is_rock {
            let soil = world.resource_mut::<Soil>().touch(cell).map_or(0, std::mem::take);
            let food = world.resource_mut::<Food>().touch(cell).map_or(0, std::mem::take);
            world.resource_mut::<Ledger>().book("soil", -i64::from(soil));
            world.resource_mut::<Ledger>().book("food", -i64::from(food));
        }
    }
}

/// Lays a unit of food on a cell that is not rock. Past the most that a cell holds, it becomes soil.
pub fn drop_food(cell: Cell, food: &mut Food, soil: &mut Soil, law: &FoodLaw) {
    match food.touch(cell).expect("food falls in the world") {
        food if *food < law.most => *food += 1,
        _ => soil.add(cell),
    }
}

impl Food {
    /// Turns all of a cell's food into soil.
    pub fn rot(&mut self, cell: Cell, soil: &mut Soil) {
        if let Some((food, soil)) = self.touch(cell).zip(soil.touch(cell)) {
            *soil += u32::from(std::mem::take(food));
        }
    }

    /// Takes a unit from a cell, if it has one.
    pub fn take(&mut self, cell: Cell) -> bool {
        self.touch(cell).is_some_and(|units| std::mem::replace(units, units.saturating_sub(1)) > 0)
    }
}

impl Soil {
    /// Adds a unit to a cell that is not rock.
    pub fn add(&mut self, cell: Cell) {
        *self.touch(cell).expect("soil falls in the world") += 1;
    }
}

/// Fills the land within a disc with food.
fn feed(disc: Disc, world: &mut World) {
    let most = world.resource::<FoodLaw>().most;
    for cell in disc.cells(world) {
        if world.resource::<Terrain>().tile(cell).is_land() {
            let before = world.resource_mut::<Food>().touch(cell).map(|food| std::mem::replace(food, most));
            world.resource_mut::<Ledger>().book("food", i64::from(most) - i64::from(before.unwrap_or(most)));
        }
    }
}
