//! Eating meat: a bite of the body ahead, or else a unit of the carrion under the head.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Carrion, FlavoursLaw, HuntingLaw, Palate};
use crate::body::crowd::{Encounter, Queue};
use crate::body::thought::Decision;
use crate::body::{BodyLaw, Frame, Heredity, Life, Taste};
use crate::brain::layout::MUSCLES;
use crate::engine::maths::Bounded;
use crate::engine::{Id, Stream};
use crate::ground::{Habitat, Habitats, HabitatsLaw, Soil};

/// A body's part in hunting, as hunter and as prey. A body has one from its first tick in a world with `hunting`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stomach {
    /// The units of meat that it has yet to digest. They hold no mass, which went to its energy or the soil at once.
    pub fullness: f32,
    /// Ticks for which a bite still holds its muscles.
    pub held: u8,
    /// The units that it has taken from living bodies.
    pub prey_eaten: u32,
    /// The units of carrion that it has eaten.
    pub carrion_eaten: u32,
}

/// The units of meat that all bodies have eaten so far.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct MeatCounts {
    pub prey: u64,
    pub carrion: u64,
}

/// Stomachs empty, and the muscles of the bitten stay as they are.
pub(super) fn hold_still(mut bodies: Query<(&Frame, &mut Stomach, &mut Decision)>, law: Res<HuntingLaw>) {
    for (frame, mut stomach, mut decision) in &mut bodies {
        stomach.fullness = (stomach.fullness - law.digestion).at_least(0.0);
        if stomach.held > 0 {
            stomach.held -= 1;
            (0..MUSCLES).for_each(|port| decision.motor[port] = frame.activation(port as u8));
        }
    }
}

#[derive(bevy::ecs::query::QueryData)]
#[query_data(mutable)]
pub(super) struct Body {
    entity: Entity,
    id: &'static Id,
    genome: &'static Heredity,
    frame: &'static Frame,
    encounter: &'static Encounter,
    life: &'static mut Life,
    stomach: &'static mut Stomach,
    palate: Option<&'static mut Palate>,
    stream: &'static mut Stream,
}

impl BodyItem<'_, '_> {
    fn likes(&self, taste: Taste) -> bool {
        self.palate.as_ref().map_or(&self.genome.appetite.likings, |palate| &palate.likings)[taste] > 0.0
    }

    /// Each unit becomes energy or goes to the soil.
    fn swallow(&mut self, units: u32, soil: &mut Soil, law: &HuntingLaw) {
        self.stomach.fullness += units as f32;
        for _ in 0..units {
            if self.stream.chance(law.nourishment * self.genome.appetite.diet) {
                self.life.nourish();
            } else {
                soil.add(self.frame.head().cell);
            }
        }
    }

    fn learn(&mut self, taste: Taste, was_good: bool, law: Option<&FlavoursLaw>) {
        if let Some((palate, law)) = self.palate.as_mut().zip(law) {
            palate.learn(taste, was_good, &self.genome.appetite, law);
        }
    }
}

pub(super) fn eat_meat(
    mut bodies: Query<Body>,
    mut carrion: ResMut<Carrion>,
    mut soil: ResMut<Soil>,
    mut counts: ResMut<MeatCounts>,
    (law, body_law, flavours): (Res<HuntingLaw>, Res<BodyLaw>, Option<Res<FlavoursLaw>>),
    (habitats, habitats_law): (Option<Res<Habitats>>, Option<Res<HabitatsLaw>>),
    mut hungry: Local<Queue>,
) {
    for body in &bodies {
        if body.genome.appetite.diet > 0.0 && body.stomach.fullness < law.stomach {
            hungry.join(body.entity, body.encounter);
        }
    }
    let exposure = |prey: &Frame| match (habitats.as_ref().map(|it| it.at(prey.head().cell)), &habitats_law) {
        (Some(Habitat::Thicket), Some(law)) => law.cover,
        (Some(Habitat::Shallows), Some(law)) => law.water_cover,
        _ => 1.0,
    };
    for body in hungry.serve() {
        let hunter = bodies.get(body).expect("it has just joined the queue");
        // A body that a bite has just left with nothing does not eat.
        if hunter.life.is_killed() {
            continue;
        }
        let ahead = hunter.encounter.ahead;
        if let Some([mut hunter, mut prey]) = ahead.and_then(|prey| bodies.get_many_mut([body, prey]).ok()) {
            let odds = hunter.frame.nodes().len() as f32 / prey.frame.nodes().len().max(1) as f32;
            let (kind, units) = (prey.genome.appetite.kind(), prey.life.energy.min(law.bite.into()));
            if units > 0
                && hunter.likes(kind)
                && hunter.stream.chance(law.chance * odds * exposure(prey.frame))
            {
                prey.life.suffer_bite(units, &mut hunter.life, *hunter.id, body_law.pain);
                prey.stomach.held = law.hold;
                prey.learn(hunter.genome.appetite.kind(), false, flavours.as_deref());
                hunter.swallow(units, &mut soil, &law);
                hunter.learn(kind, true, flavours.as_deref());
                hunter.stomach.prey_eaten = hunter.stomach.prey_eaten.saturating_add(units);
                counts.prey = counts.prey.saturating_add(units.into());
                continue;
            }
        }
        let mut hunter = bodies.get_mut(body).expect("it has just joined the queue");
        if hunter.likes(Taste::Carrion) && carrion.take(hunter.frame.head().cell) {
            hunter.swallow(1, &mut soil, &law);
            hunter.learn(Taste::Carrion, true, flavours.as_deref());
            hunter.stomach.carrion_eaten = hunter.stomach.carrion_eaten.saturating_add(1);
            counts.carrion = counts.carrion.saturating_add(1);
        }
    }
}
