//! The laws that give bodies different ways to make a living: flavours, hunting and ageing. Habitats are a law of the
//! ground, and `foraging` is where they, flavours and diets meet.

mod ageing;
mod biting;
mod carrion;
mod flavour_map;
mod flavours;
mod foraging;
mod hunting;
mod rivalry;
mod smelling;

use bevy::prelude::*;

pub use ageing::AgeingLaw;
pub use biting::Stomach;
pub use carrion::Carrion;
pub use flavour_map::Flavours;
pub use flavours::{FlavoursLaw, Palate};
pub(crate) use foraging::BitterMouthfuls;
pub(super) use foraging::{Foraging, register as register_foraging};
pub use hunting::HuntingLaw;
pub(crate) use smelling::scents_ahead;

use super::{Appetite, BodyLaw, Heredity, Life};
use crate::engine::{Clock, Stream};

/// Each child of this tick, for a law to mutate its appetite. No frame or brain depends on an appetite, so it can
/// change after the child is built.
#[derive(bevy::ecs::system::SystemParam)]
struct Children<'w, 's> {
    bodies: Query<'w, 's, (&'static Life, &'static mut Heredity, &'static mut Stream)>,
    law: Res<'w, BodyLaw>,
    clock: Res<'w, Clock>,
}

impl Children<'_, '_> {
    fn mutate(&mut self, change: impl Fn(&mut Appetite, &mut Stream)) {
        if !self.law.mutation.on {
            return;
        }
        for (life, mut genome, mut stream) in &mut self.bodies {
            if life.born == self.clock.tick && life.descent.parent.is_some() {
                change(&mut std::sync::Arc::make_mut(&mut genome.0).appetite, &mut stream);
            }
        }
    }
}
