//! Wet ground catches less and grows more, and a downpour puts flames out.

use bevy::prelude::*;

use crate::engine::maths::Bounded;
use crate::engine::{Cell, Crew, Law, LawError, Phase, Registrar};
use crate::ground::{Burn, Fertility, Fire, Moisture, MoistureLaw, Tinder};

crate::settings! {
    /// What moisture does to fire and to food.
    pub struct SoakingLaw {
        /// How much wet ground resists fire: the chance of catching is multiplied by 1 - damping x moisture.
        damping: f32 = 2.0, 0.0..=1000.0;
        /// How much faster soaked ground grows food, as a share: 0.6 is 60% faster.
        growth: f32 = 0.6, 0.0..=100.0;
        /// Fire goes out on a cell whose moisture (0 to 1) is above this.
        downpour: f32 = 0.6, 0.0..=1.0;
    }
}

impl Law for SoakingLaw {
    const NAME: &'static str = "soaking";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<MoistureLaw>()?;
        law.systems(Phase::Act, water_the_food);
        law.systems(Phase::Touch, (dampen.run_if(Tinder::is_wanted), douse).chain());
        Ok(())
    }
}

fn dampen(mut tinder: If<ResMut<Tinder>>, moisture: Res<Moisture>, law: Res<SoakingLaw>, crew: Res<Crew>) {
    let damping = law.damping;
    tinder.scale(&crew, |y| moisture.row(y).iter().map(move |wet| (1.0 - damping * wet).at_least(0.0)));
}

fn water_the_food(
    mut fertility: If<ResMut<Fertility>>,
    moisture: Res<Moisture>,
    law: Res<SoakingLaw>,
    crew: Res<Crew>,
) {
    let growth = law.growth;
    fertility.scale(&crew, |y| moisture.row(y).iter().map(move |wet| 1.0 + growth * wet));
}

fn douse(
    mut fire: If<ResMut<Fire>>,
    moisture: Res<Moisture>,
    law: Res<SoakingLaw>,
    mut doused: Local<Vec<Cell>>,
) {
    doused.extend(fire.states().find(Burn::is_alight).filter(|&cell| moisture.at(cell) > Some(law.downpour)));
    doused.drain(..).for_each(|cell| fire.set(cell, Burn::Ash));
}
