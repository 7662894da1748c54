//! Giving a running world fresh draws, so that the same moment can go on in many ways.

use bevy::prelude::*;
use serde::Deserialize;

use super::{Act, Clock, Seed, Stream, announce};

/// The act that changes every draw from now on. It reaches the streams of entities, rolls of [`Clock::draw`], and each
/// stream that a law has named to [`Registrar::reseeds`](super::Registrar::reseeds).
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reseed {
    /// The same number gives the same draws.
    pub seed: u64,
}

impl Act for Reseed {
    const NAME: &'static str = "reseed";

    fn check(&self, _: &World) -> Result<(), String> {
        Ok(())
    }

    fn apply(self, world: &mut World) {
        let mut clock = world.resource_mut::<Clock>();
        clock.luck = Seed(self.seed).dice(Self::NAME).stream(super::Id(clock.draw())).bits();
        world.query::<&mut Stream>().iter_mut(world).for_each(|mut stream| stream.refresh(self.seed));
        announce(world, &self);
    }
}
