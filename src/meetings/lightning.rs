//! Storms bring lightning, which lights dry ground.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::{Clock, Law, LawError, Phase, Place, Registrar, Space, Stream, ensure};
use crate::ground::{Fire, FireLaw, Tinder};
use crate::rain::{RainLaw, Weather};

crate::settings! {
    /// Lightning.
    pub struct LightningLaw {
        /// The chance each tick that a storm at full strength strikes. A strike may light dry ground.
        chance: f32 = 0.008, 0.0..=1.0;
        /// How far from a storm's middle it can strike, in storm radii. Past 1 it hits ground with no rain on it.
        reach: f32 = 1.6, 0.0..=100.0;
    }
}

/// The strikes so far.
#[derive(Resource, Serialize, Deserialize)]
pub struct Lightning {
    /// The last strike, and its tick.
    pub latest: Option<(Place, u64)>,
    /// How many there have been.
    pub strikes: u64,
    stream: Stream,
}

impl Law for LightningLaw {
    const NAME: &'static str = "lightning";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<RainLaw>()?;
        law.needs::<FireLaw>()?;
        let lightning = Lightning { latest: None, strikes: 0, stream: law.stream() };
        law.state(lightning).named("strikes").reseeds(|lightning: &mut Lightning| &mut lightning.stream);
        law.systems(Phase::Touch, strike.run_if(Tinder::is_wanted)).on_resume(|world| {
            let (space, now) = (world.resource::<Space>(), world.resource::<Clock>().tick);
            let latest = world.resource::<Lightning>().latest;
            ensure(
                latest.is_none_or(|(place, tick)| space.holds(place) && tick <= now),
                "its last strike is impossible",
            )
        });
        Ok(())
    }
}

fn strike(
    lightning: ResMut<Lightning>,
    mut fire: ResMut<Fire>,
    weather: Res<Weather>,
    tinder: Res<Tinder>,
    (law, fire_law): (Res<LightningLaw>, Res<FireLaw>),
    space: Res<Space>,
    clock: Res<Clock>,
) {
    let Lightning { latest, strikes, stream } = lightning.into_inner();
    // It strikes only when the fire sweeps, so each chance stands for all the ticks since the last.
    let chance = law.chance * fire_law.every as f32;
    for storm in weather.storms() {
        let Some(place) = storm.chance_place(chance, law.reach, *space, stream) else { continue };
        (*latest, *strikes) = (Some((place, clock.tick)), *strikes + 1);
        if stream.chance(tinder.at(place.cell)) {
            fire.light(place.cell);
        }
    }
}
