//! Wet ground dries, and faster in the light.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Light, Location, Raster, SunLaw};
use crate::engine::maths::Bounded;
use crate::engine::{Cell, Crew, Grid, Law, LawError, Phase, Registrar, Sheet};

crate::settings! {
    /// How wet the ground is, from 0 to 1.
    pub struct MoistureLaw {
        /// The moisture that a cell loses each tick, day or night. Moisture runs from 0 (dry) to 1 (soaked).
        drying: f32 = 0.0004, 0.0..=1.0;
        /// The further moisture that a cell loses each tick in full light.
        sun_drying: f32 = 0.002, 0.0..=1.0;
        /// An ESRI ASCII grid or grey PNG of the moisture at the start, from 0 to 1. With none, the ground is dry.
        map: String = String::new();
    }
}

/// How wet each cell is, from 0 to 1.
#[derive(Resource, Deref, DerefMut, Serialize, Deserialize)]
pub struct Moisture(pub Sheet<f32>);

impl Law for MoistureLaw {
    const NAME: &'static str = "moisture";
    const FIXED: &'static [&'static str] = &["map"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<SunLaw>()?;
        let (space, place) =
            (law.dense_space()?, law.world().get_resource::<Location>().and_then(|it| it.0.clone()));
        let given = Raster::over(&self.map, space, place.as_ref());
        let cells =
            given.and_then(|map| map.map_or_else(|| Ok(Grid::filled(space, 0.0)), |map| map.shares(space)));
        let moisture = Moisture(cells.map_err(|problem| law.refuse("map", problem))?.into());
        law.sheet(moisture).named("cells").systems(Phase::Sweep, dry);
        law.overlay("moisture", "share of soaked", 0.0..=1.0, |moisture: &Moisture, cell| moisture.at(cell));
        Ok(())
    }
}

impl Moisture {
    /// Adds moisture to a cell, up to 1.
    pub fn wet(&mut self, cell: Cell, amount: f32) {
        if let Some(moisture) = self.touch(cell) {
            *moisture = (*moisture + amount).at_most(1.0);
        }
    }
}

fn dry(mut moisture: ResMut<Moisture>, law: Res<MoistureLaw>, light: Res<Light>, crew: Res<Crew>) {
    let MoistureLaw { drying, sun_drying, .. } = *law;
    moisture.sweep_rows(
        &crew,
        |_| light.columns().iter(),
        move |wet, light| (wet - drying - sun_drying * light).at_least(0.0),
    );
}
