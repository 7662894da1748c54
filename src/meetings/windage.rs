//! The wind pushes on walkers and on drops.

use bevy::prelude::*;

use crate::engine::{Columns, Crew, Force, Law, LawError, Place, Registrar};
use crate::ground::{Wind, WindLaw};
use crate::herd::Walker;
use crate::rain::Raindrop;

crate::settings! {
    /// The force of a wind of 1.
    pub struct WindageLaw {
        /// The speed that a wind of 1 adds to a walker each tick, in cells a tick. It cannot pass herd.speed.
        walkers: f32 = 0.0004, 0.0..=1.0;
        /// The sideways speed that a wind of 1 adds to a raindrop each tick, in cells a tick.
        drops: f32 = 0.04, 0.0..=1.0;
    }
}

impl Law for WindageLaw {
    const NAME: &'static str = "windage";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<WindLaw>()?;
        law.force("wind", (push_walkers, push_drops).chain());
        Ok(())
    }
}

fn push_walkers(
    mut walkers: Query<(&Place, &mut Force), With<Walker>>,
    wind: Res<Wind>,
    law: Res<WindageLaw>,
    crew: Res<Crew>,
) {
    crew.each_entity(&mut walkers, 128, |(&place, force)| force.add(wind.at(place) * law.walkers));
}

fn push_drops(
    mut pool: Query<(&Raindrop, &Place, &mut Force)>,
    wind: Res<Wind>,
    law: Res<WindageLaw>,
    crew: Res<Crew>,
) {
    let (wind, share) = (&*wind, law.drops);
    for table in pool.contiguous_iter_mut().expect("drops are stored in tables") {
        crew.each(table.batches(Raindrop::BATCH), |drops| {
            crew.vectorised(
                #[inline(always)]
                || {
                    for (drop, &place, force) in drops {
                        if drop.falling {
                            force.add(wind.at(place) * share);
                        }
                    }
                },
            );
        });
    }
}
