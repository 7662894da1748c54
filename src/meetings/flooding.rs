//! Water stops fire, turns flooded food to soil, and leaves the ground wet.

use bevy::prelude::*;

use crate::engine::{Cell, Law, LawError, Phase, Registrar};
use crate::ground::{Burn, Fire, Food, Moisture, Soil, Terrain, TerrainLaw, Tile};

crate::settings! {
    /// What a flood does to the ground under it.
    pub struct FloodingLaw {
        /// Whether a flood puts fire out, and keeps the cells under it from catching.
        stops_fire: bool = true;
        /// Whether a flood turns the food under it into soil.
        rots_food: bool = true;
        /// The moisture that a flooded cell gains each tick, where 1 is soaked.
        wetness: f32 = 0.1, 0.0..=1.0;
    }
}

impl Law for FloodingLaw {
    const NAME: &'static str = "flooding";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<TerrainLaw>()?;
        law.systems(Phase::Touch, (stop_fire, rot_food, wet_the_ground).chain());
        Ok(())
    }
}

fn stop_fire(
    mut fire: If<ResMut<Fire>>,
    terrain: Res<Terrain>,
    law: Res<FloodingLaw>,
    mut under: Local<Vec<Cell>>,
) {
    if law.stops_fire {
        for cell in terrain.tiles().find(Tile::is_flooded) {
            // Ash stays ash, so that a flood does not bring burnt fuel back.
            match fire.states().at(cell) {
                Some(Burn::Dry) => fire.set(cell, Burn::Wet),
                Some(Burn::Flame | Burn::Ember) => fire.set(cell, Burn::Ash),
                _ => {}
            }
        }
    }
    under.extend(fire.states().find(|state| state == Burn::Wet).filter(|&cell| terrain.tile(cell).is_land()));
    under.drain(..).for_each(|cell| fire.set(cell, Burn::Dry));
}

fn rot_food(
    mut food: If<ResMut<Food>>,
    mut soil: If<ResMut<Soil>>,
    terrain: Res<Terrain>,
    law: Res<FloodingLaw>,
) {
    if law.rots_food {
        terrain.tiles().find(Tile::is_flooded).for_each(|cell| food.rot(cell, &mut soil));
    }
}

fn wet_the_ground(mut moisture: If<ResMut<Moisture>>, terrain: Res<Terrain>, law: Res<FloodingLaw>) {
    terrain.tiles().find(Tile::is_flooded).for_each(|cell| moisture.wet(cell, law.wetness));
}
