//! Sick walkers foul the ground, and fouled ground sickens the well. Neither the herd nor the taint knows.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::{Clock, Dice, Id, Law, LawError, Phase, Place, Registrar};
use crate::ground::{Taint, TaintLaw};
use crate::herd::Walker;

crate::settings! {
    /// A sickness that passes through the ground.
    pub struct SicknessLaw {
        /// How many walkers are sick at the start.
        first_cases: u32 = 1, 0..=1_000_000;
        /// The chance each tick that a well walker on fouled ground falls sick.
        catch: f32 = 0.2, 0.0..=1.0;
        /// Ticks that it stays sick.
        duration: u32 = 60, 1..=1_000_000_000;
        /// Ticks that it is then immune for. At 0 it is immune for good.
        immunity: u32 = 0, 0..=1_000_000_000;
        /// The chance each tick that a well walker falls sick on clean ground.
        new_cases: f32 = 0.0, 0.0..=1.0;
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Health {
    Well,
    Sick { until: u64 },
    Over { since: u64 },
}

impl Health {
    pub fn is_sick(self) -> bool {
        matches!(self, Self::Sick { .. })
    }
}

impl Law for SicknessLaw {
    const NAME: &'static str = "sickness";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<TaintLaw>()?;
        let dice = SicknessDice(law.seed().dice(Self::NAME));
        let world = law.world();
        let mut walkers = world.query_filtered::<(Entity, &Id), With<Walker>>();
        let health = |id: &Id| {
            if id.0 <= self.first_cases.into() {
                Health::Sick { until: self.duration.into() }
            } else {
                Health::Well
            }
        };
        let healths: Vec<_> = walkers.iter(world).map(|(walker, id)| (walker, health(id))).collect();
        world.insert_batch(healths);

        let count = |matches: fn(&&Health) -> bool| {
            move |healths: Query<&Health>| healths.iter().filter(matches).count()
        };
        law.derived(dice).column::<Walker, Health>().systems(Phase::Touch, foul).systems(Phase::Feel, sicken);
        law.reading("well", count(|health| **health == Health::Well));
        law.reading("sick", count(|health| health.is_sick()));
        law.reading("over", count(|health| matches!(health, Health::Over { .. })));
        Ok(())
    }
}

#[derive(Resource)]
struct SicknessDice(Dice);

fn foul(walkers: Query<(&Health, &Place)>, mut taint: ResMut<Taint>, law: Res<TaintLaw>) {
    for (_, place) in walkers.iter().filter(|(health, _)| health.is_sick()) {
        taint.foul(place.cell, &law);
    }
}

fn sicken(
    mut walkers: Query<(&Id, &Place, &mut Health)>,
    taint: Res<Taint>,
    law: Res<SicknessLaw>,
    dice: Res<SicknessDice>,
    clock: Res<Clock>,
) {
    let (now, roll) = (clock.tick, dice.0.roll(clock.tick));
    for (id, place, mut health) in &mut walkers {
        let risk = if taint.is_fouled(place.cell) { law.catch } else { law.new_cases };
        *health = match *health {
            Health::Well if roll.unit(id.0 as u32) < risk => {
                Health::Sick { until: now + u64::from(law.duration) }
            }
            Health::Sick { until } if now >= until => Health::Over { since: now },
            Health::Over { since } if law.immunity > 0 && now >= since + u64::from(law.immunity) => {
                Health::Well
            }
            unchanged => unchanged,
        };
    }
}
