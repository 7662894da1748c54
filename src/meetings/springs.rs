//! Springs break out under storms.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::{Clock, Law, LawError, Phase, Registrar, Space, Stream};
use crate::ground::{Terrain, TerrainLaw};
use crate::rain::{RainLaw, Weather};

crate::settings! {
    /// Springs under storms. The terrain says how long they run, and how fast their floods drain.
    pub struct SpringsLaw {
        /// The chance each tick that a storm at full strength opens a spring, which floods the land below it.
        chance: f32 = 0.001, 0.0..=1.0;
    }
}

#[derive(Resource, Serialize, Deserialize)]
struct SpringChance(Stream);

impl Law for SpringsLaw {
    const NAME: &'static str = "springs";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<RainLaw>()?;
        law.needs::<TerrainLaw>()?;
        let chance = SpringChance(law.stream());
        law.state(chance)
            .named("chance")
            .reseeds(|chance: &mut SpringChance| &mut chance.0)
            .systems(Phase::Touch, break_out);
        Ok(())
    }
}

fn break_out(
    mut terrain: ResMut<Terrain>,
    mut chance: ResMut<SpringChance>,
    weather: Res<Weather>,
    (law, terrain_law): (Res<SpringsLaw>, Res<TerrainLaw>),
    space: Res<Space>,
    clock: Res<Clock>,
) {
    for place in
        weather.storms().filter_map(|storm| storm.chance_place(law.chance, 0.7, *space, &mut chance.0))
    {
        terrain.open_spring(place.cell, clock.tick, &terrain_law);
    }
}
