//! Counts of the living and the dead.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

use super::{Frame, Heredity, Life, Lineage, Mind};
use crate::brain::{Coder, Surprise, Temperament};
use crate::engine::{Clock, Crew, Dice, Id, Place, Registrar, Stream, ensure};

/// Running totals of the bodies' births and deaths, and the names of their lineages.
#[derive(Resource, Serialize, Deserialize)]
pub struct Census {
    /// Children born. Founders do not count.
    pub births: u64,
    /// Bodies that have died, or that acts have removed.
    pub deaths: u64,
    /// Deaths by another body's bite.
    pub kills: u64,
    /// Living bodies, summed over the ticks.
    pub body_ticks: u64,
    /// The lineages that players have named.
    pub names: BTreeMap<Lineage, String>,
    /// How many bodies there have ever been, which is also the latest id.
    pub(super) enrolled: u64,
    dice: Dice,
}

impl Census {
    pub(super) fn new(dice: Dice) -> Self {
        Self { births: 0, deaths: 0, kills: 0, body_ticks: 0, names: default(), enrolled: 0, dice }
    }

    /// How many bodies are alive.
    pub fn living(&self) -> u64 {
        self.enrolled - self.deaths
    }

    /// What a lineage is called.
    pub fn name(&self, lineage: Lineage) -> String {
        self.names.get(&lineage).cloned().unwrap_or_else(|| format!("Lineage {lineage}"))
    }

    /// The lineage that has this name.
    pub(super) fn named(&self, name: &str) -> Option<Lineage> {
        self.names.iter().find(|(_, known)| *known == name).map(|(&lineage, _)| lineage)
    }

    /// Says what is wrong with a name for a lineage.
    pub(super) fn check_name(name: &str) -> Result<(), String> {
        let is_fit = (1..=40).contains(&name.trim().chars().count()) && !name.contains(char::is_control);
        ensure(is_fit, "a lineage's name is one line of 1 to 40 characters")
    }

    /// The stream of the next body to be enrolled.
    pub(super) fn next_stream(&self) -> Stream {
        self.dice.stream(Id(self.enrolled + 1))
    }

    pub(super) fn enrol(&mut self) -> Id {
        self.enrolled += 1;
        Id(self.enrolled)
    }
}

/// How a body's life ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    /// It ran out of energy.
    Starved,
    /// It ran out of energy while in pain from fire.
    Burnt,
    /// This body's bite took its last unit.
    KilledBy(Id),
    /// Culled, or buried under rock, by a player.
    Removed,
}

impl Fate {
    /// The body that killed it, if one did.
    pub fn killer(self) -> Option<Id> {
        if let Self::KilledBy(killer) = self { Some(killer) } else { None }
    }
}

/// A body as it was when its life ended.
#[derive(Clone)]
pub struct Death {
    /// Which body it was.
    pub id: Id,
    /// The tick at which it died.
    pub tick: u64,
    /// Where its head lay.
    pub place: Place,
    /// How it died.
    pub fate: Fate,
    /// Its energy, descent and deeds at the end.
    pub life: Life,
    /// The genome that it was born with.
    pub genome: Heredity,
    /// How well its model predicted over its life.
    pub surprise: Surprise,
}

/// The births and deaths of the last tick, each in the order that they happened. Bodies that acts add or remove are
/// not among them.
#[derive(Resource, Default)]
pub struct BirthsAndDeaths {
    /// The children that bodies split off.
    pub births: Vec<Id>,
    /// The bodies that starved, burnt or were killed.
    pub deaths: Vec<Death>,
}

pub(super) fn register_readings(law: &mut Registrar) {
    let tally = |count: fn(&Census) -> u64| move |census: Res<Census>| count(&census);
    let with_gene = |has: fn(&Temperament) -> bool| {
        move |genomes: Query<&Heredity>| genomes.iter().filter(|genome| has(&genome.temperament)).count()
    };
    law.reading("bodies", tally(Census::living))
        .reading("births", tally(|census| census.births))
        .reading("deaths", tally(|census| census.deaths))
        .reading("kills", tally(|census| census.kills))
        .reading("lineages", |lives: Query<&Life>| {
            lives.iter().map(|life| life.descent.lineage).collect::<BTreeSet<_>>().len()
        })
        .reading("sleepers", with_gene(|genes| genes.sleep))
        .reading("dreamers", with_gene(Temperament::sleeps))
        .reading("learners", with_gene(Temperament::learns))
        .reading("recorders", with_gene(|genes| genes.record_cells > 0))
        .reading("planners", with_gene(|genes| genes.horizon > 0))
        .reading("mean_speed", mean_speed)
        .reading("mean_error", mean_error)
        .reading("body_ticks", tally(|census| census.body_ticks))
        .reading("generation", mean_generation)
        .reading("oldest", |lives: Query<&Life>, clock: Res<Clock>| {
            lives.iter().map(|life| clock.tick - life.born).max().unwrap_or(0)
        });
}

fn mean_generation(lives: Query<&Life>) -> f64 {
    lives.iter().map(|life| u64::from(life.descent.generation)).sum::<u64>() as f64
        / lives.iter().len() as f64
}

/// The mean over the bodies that have been through a tick, and so have a speed.
fn mean_speed(bodies: Query<(&Frame, &Life)>, clock: Res<Clock>) -> Option<f64> {
    mean(bodies.iter().filter(|(_, life)| life.born < clock.tick).map(|(frame, _)| frame.speed.abs()))
}

/// The mean over the models of the bodies that are awake, and have seen how a prediction came out.
fn mean_error(mut minds: Query<&mut Mind>, crew: Res<Crew>) -> Option<f64> {
    let mut coder = Coder::default();
    dispatch!(crew.level, simd => minds.iter_mut().for_each(|mut mind| mind.catch_up(simd, &mut coder)));
    let surprises = minds.iter().filter(|mind| !mind.asleep).map(|mind| mind.forecast().surprise());
    mean(surprises.filter(|surprise| surprise.moments > 0).map(|surprise| surprise.latest))
}

/// Summed in whole millionths, so that the order of the bodies cannot matter.
fn mean(values: impl Iterator<Item = f32>) -> Option<f64> {
    let (millionths, count) =
        values.fold((0u64, 0), |(sum, count), value| (sum.saturating_add((value * 1e6) as u64), count + 1));
    Some(millionths.checked_div(count)? as f64 / 1e6)
}
