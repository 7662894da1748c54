//! The old pay more to live, which keeps the generations turning.

use bevy::prelude::*;

use crate::body::{BodyLaw, Exposure, Life};
use crate::engine::{Clock, Law, LawError, Phase, Registrar};

crate::settings! {
    /// The price of age.
    pub struct AgeingLaw {
        /// The age, in ticks, from which a body loses energy faster.
        onset: u32 = 600, 0..=1_000_000_000;
        /// Added to a body's chance each tick of losing a unit of energy, for each 1,000 ticks past ageing.onset.
        price: f32 = 0.05, 0.0..=100.0;
    }
}

impl AgeingLaw {
    /// What a body of this age, in ticks, adds to its price.
    pub fn price_at(&self, age: u64) -> f32 {
        self.price * age.saturating_sub(self.onset.into()) as f32 / 1000.0
    }
}

impl Law for AgeingLaw {
    const NAME: &'static str = "ageing";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<BodyLaw>()?;
        law.systems(Phase::Act, charge_the_old);
        Ok(())
    }
}

fn charge_the_old(mut bodies: Query<(&Life, &mut Exposure)>, law: Res<AgeingLaw>, clock: Res<Clock>) {
    for (life, mut exposure) in &mut bodies {
        exposure.surcharge += law.price_at(clock.tick - life.born);
    }
}
