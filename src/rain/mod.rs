//! Storms drift across the world, and let fall drops from a pool that is made once.

mod drops;
mod storms;

use bevy::prelude::*;

pub use drops::Raindrop;
pub use storms::{Storm, Weather};

use crate::engine::{Id, Law, LawError, Phase, Place, Registrar, Tool, Velocity, ensure};
use crate::ground::MoistureLaw;

crate::settings! {
    /// Storms and their drops.
    pub struct RainLaw {
        /// The most drops in the air at once. More makes every storm heavier.
        drops: u32 = 6000, 0..=1_000_000;
        /// The most storms at once. They share the drops equally.
        storms: u32 = 2, 0..=1000;
        /// The mean ticks from the end of a storm to the start of the one that replaces it.
        calm: u32 = 1200, 0..=1_000_000_000;
        /// The mean ticks that a storm lasts.
        duration: u32 = 1100, 2..=1_000_000_000;
        /// A storm's mean radius, in cells. A wider storm spreads the same rain more thinly.
        radius: f32 = 17.0, 0.5..=10_000.0;
        /// How fast storms drift, roughly eastward, in cells a tick.
        drift: f32 = 0.05, 0.0..=10.0;
        /// The height that drops fall from, in cells. From higher up, the wind carries them further.
        height: f32 = 8.0, 0.1..=1000.0;
        /// The speed that a falling drop gains each tick, in cells a tick.
        gravity: f32 = 0.06, 0.001..=10.0;
        /// The share of its speed that a drop loses each tick. It falls at gravity / drag at most.
        drag: f32 = 0.15, 0.001..=1.0;
        /// The moisture that one drop adds to its cell, where 1 is soaked.
        wetness: f32 = 0.05, 0.0..=1.0;
    }
}

impl Law for RainLaw {
    const NAME: &'static str = "rain";
    const FIXED: &'static [&'static str] = &["drops", "storms"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<MoistureLaw>()?;
        let pool = (0..self.drops).map(|number| (Id(number.into()), Raindrop::default()));
        let pool = drops::Pool(law.world().spawn_batch(pool).collect());
        let weather = Weather::new(self, law.space(), law.stream());
        law.state(weather)
            .named("weather")
            .reseeds(|weather: &mut Weather| &mut weather.stream)
            .derived(pool)
            .act::<storms::CallRain>()
            .on_resume(resume);
        law.column::<Raindrop, Raindrop>().named("drops").column::<Raindrop, Place>().named("places");
        law.column::<Raindrop, Velocity>().named("velocities");
        law.systems(Phase::Act, (storms::drift, storms::release).chain());
        law.systems(Phase::Push, (drops::gravity, drops::drag).chain());
        law.systems(Phase::Move, drops::fall).systems(Phase::Touch, drops::land);
        law.reading("drops", |drops: Query<&Raindrop>| drops.iter().filter(|drop| drop.falling).count());
        law.tool(Tool::stamp("rain", 14, "Call a storm"));
        Ok(())
    }
}

fn resume(world: &mut World) -> Result<(), String> {
    let mut drops = world.query_filtered::<(Entity, &Id), With<Raindrop>>();
    let pool: Vec<_> = drops.iter(world).sort::<&Id>().map(|(drop, _)| drop).collect();
    ensure(
        pool.len() == world.resource::<RainLaw>().drops as usize,
        "its pool is not the size that its scene gives",
    )?;
    world.insert_resource(drops::Pool(pool));
    ensure(world.resource::<Weather>().is_sound(world.resource(), *world.resource()), "a storm is impossible")
}
