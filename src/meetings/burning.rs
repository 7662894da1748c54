//! Walkers flee from fire. A body in flames feels pain, and loses energy to the soil.

use bevy::prelude::*;

use crate::body::{BodyLaw, Frame, Life};
use crate::engine::{Cell, Clock, Dice, Id, Law, LawError, Phase, Place, Registrar, Space};
use crate::ground::{Burn, Fire, FireLaw, Soil};
use crate::herd::Walker;

crate::settings! {
    /// What fire does to creatures.
    pub struct BurningLaw {
        /// Walkers flee from fire that is within this many cells.
        alarm: f32 = 5.0, 0.0..=32.0;
        /// The chance each tick that a body with a node on a burning cell loses a unit of energy.
        harm: f32 = 0.25, 0.0..=1.0;
    }
}

#[derive(Resource)]
struct HarmDice(Dice);

impl Law for BurningLaw {
    const NAME: &'static str = "burning";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<FireLaw>()?;
        let (dice, burning) =
            (HarmDice(law.seed().dice(Self::NAME)), |fire: Res<Fire>| fire.may_be_burning());
        law.derived(dice)
            .systems(Phase::Touch, scorch.run_if(burning))
            .systems(Phase::Feel, take_fright.run_if(burning));
        Ok(())
    }
}

fn scorch(
    mut bodies: Query<(&Id, &Frame, &mut Life)>,
    mut soil: If<ResMut<Soil>>,
    fire: Res<Fire>,
    (law, body_law): (Res<BurningLaw>, If<Res<BodyLaw>>),
    dice: Res<HarmDice>,
    clock: Res<Clock>,
) {
    let roll = dice.0.roll(clock.draw());
    for (&id, frame, mut life) in &mut bodies {
        if frame.cells().any(|cell| fire.states().at(cell).is_some_and(Burn::is_alight)) {
            life.scorched = true;
            hurt(&mut life, frame, roll.unit(id.0 as u32) < law.harm, &body_law, &mut soil);
        }
    }
}

/// Gives a body pain, and if it is `harmed` drops a unit of its energy to the soil.
pub(super) fn hurt(life: &mut Life, frame: &Frame, harmed: bool, law: &BodyLaw, soil: &mut Soil) {
    life.pain = law.pain;
    if harmed && life.energy > 0 {
        life.energy -= 1;
        soil.add(frame.head().cell);
    }
}

fn take_fright(
    mut walkers: Query<(&Place, &mut Walker)>,
    fire: Res<Fire>,
    law: Res<BurningLaw>,
    space: Res<Space>,
) {
    let states = fire.states();
    for (&place, mut walker) in
        walkers.iter_mut().filter(|(place, _)| states.any_near(place.cell, law.alarm as i32, Burn::is_alight))
    {
        let flames =
            space.disc(place.cell, law.alarm).filter(|&cell| states.at(cell).is_some_and(Burn::is_alight));
        frighten(&mut walker, place, flames, *space);
    }
}

/// Turns a walker's fright away from some cells, and most from the nearest. With none, it stays as it is.
pub(super) fn frighten(walker: &mut Walker, place: Place, threats: impl Iterator<Item = Cell>, space: Space) {
    let from_each = threats.map(|cell| space.between(Place::centre(cell), place));
    walker.fright =
        from_each.map(|away| away / (away.length_squared() + 0.1)).sum::<Vec2>().normalize_or(walker.fright);
}
