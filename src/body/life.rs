//! Eating, paying, biting and dying. Bodies take their turns in the order of the tick's lottery.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::crowd::{Encounter, Queue};
use super::ecology::{Carrion, Foraging};
use super::thought::{Decision, Sensed};
use super::{BirthsAndDeaths, BodyLaw, Census, Death, Descent, Fate, Frame, Heredity, Mind, Prices};
use crate::brain::Effort;
use crate::brain::layout::MOUTH;
use crate::engine::{Cell, Clock, Id, Stream};
use crate::ground::{Food, FoodLaw, Soil, drop_food};

/// All the descendants of one founder, named by that founder's id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lineage(pub u64);

impl std::fmt::Display for Lineage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// What a body has done in its life.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Deeds {
    /// Units of food eaten.
    pub meals: u32,
    /// Bites that landed.
    pub bites: u32,
    /// Bites that took another body's last unit.
    pub kills: u32,
    /// Times that it has split.
    pub children: u32,
}

/// How other laws bear on a body this tick. They add to it in `Phase::Act`, and it is cleared when the body pays.
#[derive(Component, Default)]
pub struct Exposure {
    /// Something that is not a body is just ahead, and is sensed as one.
    pub stranger_ahead: bool,
    /// Added to its price.
    pub surcharge: f32,
}

/// A body's energy, pain and past. Every body has one, so `With<Life>` selects the bodies.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[require(Encounter, Exposure, Sensed, Decision)]
pub struct Life {
    /// Units of mass in store. At 0 the body dies.
    pub energy: u32,
    /// Ticks of pain left.
    pub pain: u8,
    /// Whether that pain is from fire.
    pub scorched: bool,
    /// What other laws added to its price in the last tick.
    pub surcharge: f32,
    /// What its own meals, bites and price did to its energy in the last tick.
    pub gain: i8,
    /// Whether it ate in the last tick.
    pub ate: bool,
    /// Whether it tried to bite in the last tick.
    pub biting: bool,
    /// Whether its bite landed.
    pub bit: bool,
    /// The tick at which it was born.
    pub born: u64,
    /// Its lineage, parent and generation.
    pub descent: Descent,
    /// What it has done so far.
    pub deeds: Deeds,
    /// The body whose bite took its last unit in this tick.
    killer: Option<Id>,
}

impl Life {
    /// A life that has done nothing yet.
    pub fn new(energy: u32, born: u64, descent: Descent) -> Self {
        Self { energy, born, descent, ..default() }
    }

    /// Gains a unit if it ate, and then loses one with the chance that its bill gives. True if it lost one.
    #[inline(always)]
    pub(super) fn eat_and_pay(
        &mut self,
        ate: bool,
        frame: &Frame,
        effort: &Effort,
        prices: &Prices,
        stream: &mut Stream,
    ) -> bool {
        let price = prices.bill(frame, effort, self).total();
        let pays = stream.chance(price) && (ate || self.energy > 0);
        self.energy = self.energy + u32::from(ate) - u32::from(pays);
        self.gain = i8::from(ate) - i8::from(pays);
        self.deeds.meals += u32::from(ate);
        (self.ate, self.bit, self.killer) = (ate, false, None);
        self.scorched &= self.pain > 0;
        self.pain = self.pain.saturating_sub(1);
        pays
    }

    /// Gains a unit from a meal that another law gave it, after it has paid.
    pub(super) fn nourish(&mut self) {
        self.energy += 1;
        self.gain = (self.gain + 1).min(1);
        self.deeds.meals += 1;
        self.ate = true;
    }

    /// Loses up to this many units to something that it ate, and says how many.
    pub(super) fn sicken(&mut self, units: u32) -> u32 {
        let lost = units.min(self.energy);
        self.energy -= lost;
        self.gain = (self.gain - i8::from(lost > 0)).max(-1);
        lost
    }

    /// Loses units that it has to a hunter's bite. The caller says where they go.
    pub(super) fn suffer_bite(&mut self, units: u32, hunter: &mut Self, hunter_id: Id, pain: u8) {
        self.energy -= units;
        self.pain = pain;
        hunter.deeds.bites += 1;
        hunter.bit = true;
        if self.energy == 0 {
            self.killer = Some(hunter_id);
            hunter.deeds.kills += 1;
        }
    }

    /// Whether a bite has taken its last unit in this tick.
    pub(super) fn is_killed(&self) -> bool {
        self.killer.is_some()
    }

    /// Whether it has too little left to live.
    fn is_spent(&self, frame: &Frame) -> bool {
        self.energy == 0 || frame.nodes().len() < 2
    }
}

pub(super) fn eat_and_pay(
    mut bodies: Query<(&Frame, &Decision, &Encounter, &mut Exposure, &mut Life, &mut Stream)>,
    mut food: ResMut<Food>,
    mut soil: ResMut<Soil>,
    mut census: ResMut<Census>,
    law: Res<BodyLaw>,
    foraging: Option<Res<Foraging>>,
    mut eaters: Local<Queue<(usize, Cell)>>,
    mut meals: Local<Vec<bool>>,
) {
    meals.clear();
    for (row, (frame, _, encounter, ..)) in bodies.iter().enumerate() {
        let cell = frame.head().cell;
        if foraging.is_none() && food.at(cell) > Some(0) {
            eaters.join((row, cell), encounter);
        }
        meals.push(false);
    }
    eaters.serve().for_each(|(row, cell)| meals[row] = food.take(cell));
    for ((frame, decision, encounter, mut exposure, mut life, mut stream), &ate) in
        bodies.iter_mut().zip(&*meals)
    {
        life.biting = law.biting && encounter.ahead.is_some() && decision.motor[MOUTH] > law.bite_threshold;
        life.surcharge = std::mem::take(&mut *exposure).surcharge;
        if life.eat_and_pay(ate, frame, &decision.effort, &law.prices, &mut stream) {
            soil.add(frame.head().cell);
        }
        census.body_ticks += 1;
    }
}

pub(super) fn bite(
    mut bodies: Query<(&Id, &Heredity, &Encounter, &mut Frame, &mut Life, &mut Stream, Entity)>,
    law: Res<BodyLaw>,
    mut biters: Local<Queue>,
) {
    for (_, _, encounter, .., body) in bodies.iter().filter(|(.., life, _, _)| life.biting) {
        biters.join(body, encounter);
    }
    for body in biters.serve() {
        let target = bodies.get(body).ok().and_then(|(_, _, encounter, ..)| encounter.ahead);
        let Some([biter, victim]) = target.and_then(|target| bodies.get_many_mut([body, target]).ok()) else {
            continue;
        };
        let ((&id, .., mut life, mut stream, _), (_, genome, _, mut frame, mut victim, ..)) = (biter, victim);
        // A body that a bite has just left with nothing does not bite back.
        if life.killer.is_some() || !stream.chance(law.bite_chance) {
            continue;
        }
        let was_spent = victim.is_spent(&frame);
        victim.pain = law.pain;
        if victim.energy > 0 {
            victim.energy -= 1;
        } else if !(law.injury && frame.lose_node(genome)) {
            continue;
        }
        life.energy += 1;
        life.gain += 1;
        life.deeds.bites += 1;
        life.bit = true;
        if !was_spent && victim.is_spent(&frame) {
            victim.killer = Some(id);
            life.deeds.kills += 1;
        }
    }
}

/// The nodes of the dead become food where they lie, or carrion in a world that has it. So does any energy that they
/// still had.
pub(super) fn die(
    mut commands: Commands,
    bodies: Query<(&Id, &Heredity, &Mind, &Frame, &Life, &Encounter, Entity)>,
    mut food: ResMut<Food>,
    mut soil: ResMut<Soil>,
    mut census: ResMut<Census>,
    mut births_and_deaths: ResMut<BirthsAndDeaths>,
    mut carrion: Option<ResMut<Carrion>>,
    food_law: Res<FoodLaw>,
    clock: Res<Clock>,
    mut dying: Local<Queue>,
) {
    births_and_deaths.deaths.clear();
    for (.., encounter, body) in bodies.iter().filter(|(.., frame, life, _, _)| life.is_spent(frame)) {
        dying.join(body, encounter);
    }
    for body in dying.serve() {
        let (&id, genome, mind, frame, life, ..) = bodies.get(body).expect("it has just joined the queue");
        let remains = frame.cells().chain(std::iter::repeat_n(frame.head().cell, life.energy as usize));
        remains.for_each(|cell| match &mut carrion {
            Some(carrion) => carrion.add(cell, &mut soil),
            None => drop_food(cell, &mut food, &mut soil, &food_law),
        });
        census.deaths += 1;
        census.kills += u64::from(life.killer.is_some());
        let fate =
            life.killer.map_or(if life.scorched { Fate::Burnt } else { Fate::Starved }, Fate::KilledBy);
        let (life, genome, surprise) = (life.clone(), genome.clone(), mind.forecast().surprise());
        births_and_deaths.deaths.push(Death {
            id,
            tick: clock.tick,
            place: frame.head(),
            fate,
            life,
            genome,
            surprise,
        });
        commands.entity(body).despawn();
    }
}
