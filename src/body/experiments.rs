//! Experiments on one living body: giving it a taste, silencing its senses, and switching its learning off.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use super::thought::Sensed;
use super::{BirthsAndDeaths, BodyLaw, FlavoursLaw, Heredity, Life, Mind, Palate, Removed, Taste};
use crate::brain::layout::{Group, READINGS};
use crate::engine::{Act, Id, Phase, Registrar, ensure};

/// What experiments have done to a body. It lasts for that body's life, and its children do not inherit it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Treatment {
    /// The senses that read 0.
    pub silenced: BTreeSet<Group>,
    /// Whether its likings stay as they were at birth, and its weights and records as they are.
    pub cannot_learn: bool,
}

/// The treatment of each body that has one.
#[derive(Resource, Default, Deref, Deserialize)]
#[serde(from = "Option<BTreeMap<Id, Treatment>>")]
pub struct Treatments(BTreeMap<Id, Treatment>);

impl From<Option<BTreeMap<Id, Treatment>>> for Treatments {
    fn from(stored: Option<BTreeMap<Id, Treatment>>) -> Self {
        Self(stored.unwrap_or_default())
    }
}

impl Serialize for Treatments {
    /// With no treatments it is written as `()`, which adds no bytes to a digest.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_empty() { serializer.serialize_unit() } else { self.0.serialize(serializer) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Experiment {
    body: Id,
    /// A flavour that it learns from as it would from a sweet mouthful, or from a bitter one. No mass moves.
    sweet: Option<Taste>,
    bitter: Option<Taste>,
    /// All the senses that are to be silent from now on.
    silence: Option<BTreeSet<Group>>,
    learning: Option<bool>,
}

impl Experiment {
    fn subject(&self, world: &World) -> Option<Entity> {
        let mut bodies = world.try_query_filtered::<(Entity, &Id), With<Life>>()?;
        bodies.iter(world).find(|&(_, &id)| id == self.body).map(|(body, _)| body)
    }

    fn tastes(&self) -> impl Iterator<Item = (Taste, bool)> {
        [(self.sweet, true), (self.bitter, false)]
            .into_iter()
            .filter_map(|(taste, is_good)| Some((taste?, is_good)))
    }

    fn treatment(&self, world: &World) -> Treatment {
        let now = world.resource::<Treatments>().get(&self.body).cloned().unwrap_or_default();
        Treatment {
            silenced: self.silence.clone().unwrap_or(now.silenced),
            cannot_learn: self.learning.map_or(now.cannot_learn, |learns| !learns),
        }
    }
}

impl Act for Experiment {
    const NAME: &'static str = "experiment";

    fn check(&self, world: &World) -> Result<(), String> {
        let body =
            world.entity(self.subject(world).ok_or_else(|| format!("body {} is not alive", self.body))?);
        let treatment = self.treatment(world);
        let are_senses = treatment.silenced.iter().all(|group| group.inputs().end <= READINGS);
        ensure(are_senses, "the senses are scent, obstacles, self, motion and strains")?;
        let learns = body.get::<Heredity>().is_some_and(|genome| genome.appetite.is_taster())
            && world.contains_resource::<FlavoursLaw>()
            && !treatment.cannot_learn;
        self.tastes().try_for_each(|(taste, _)| {
            ensure(Taste::FLAVOURS.contains(&taste), "the flavours are mint, clover, sorrel and thyme")?;
            ensure(learns, "this body cannot learn from a taste")
        })
    }

    fn apply(self, world: &mut World) {
        let (body, treatment) = (self.subject(world).expect("the act was checked"), self.treatment(world));
        let genome = world.get::<Heredity>(body).expect("a body has a genome").clone();
        let (inborn, flavours) = (
            world.resource::<BodyLaw>().express(genome.temperament),
            world.get_resource::<FlavoursLaw>().cloned(),
        );
        let mut body = world.entity_mut(body);
        if let Some(learns) = self.learning {
            let own = &mut body.get_mut::<Mind>().expect("a body has a brain").into_inner().temperament;
            (own.slow_rate, own.record_rate) =
                if learns { (inborn.slow_rate, inborn.record_rate) } else { (0.0, 0.0) };
        }
        if let Some(law) = flavours {
            // A body that an act has just released gets its palate on the next tick.
            let mut palate = body.get().copied().unwrap_or(Palate::inborn(&genome.appetite));
            self.tastes().for_each(|(taste, is_good)| palate.learn(taste, is_good, &genome.appetite, &law));
            if treatment.cannot_learn {
                palate.likings = genome.appetite.likings;
            }
            body.insert(palate);
        }
        let treatments = &mut world.resource_mut::<Treatments>().into_inner().0;
        treatments.insert(self.body, treatment);
        treatments.retain(|_, treatment| *treatment != Treatment::default());
    }
}

pub(super) fn register(law: &mut Registrar) {
    law.state(Treatments::default()).named("treatments").act::<Experiment>().systems(Phase::Feel, unlearn);
    law.upon(|world, Removed(death)| _ = world.resource_mut::<Treatments>().0.remove(&death.id));
}

/// Runs between sensing and thinking.
pub(super) fn silence(mut bodies: Query<(&Id, &mut Sensed)>, treatments: Res<Treatments>) {
    if treatments.is_empty() {
        return;
    }
    for (id, mut sensed) in &mut bodies {
        let silenced = treatments.get(id).into_iter().flat_map(|treatment| &treatment.silenced);
        silenced
            .filter(|group| group.inputs().end <= READINGS)
            .for_each(|it| sensed.0.reading[it.inputs()].fill(0.0));
    }
}

/// Takes back what this tick's mouthfuls taught those that cannot learn, and forgets the dead.
fn unlearn(
    mut bodies: Query<(&Id, &Heredity, &mut Palate)>,
    mut treatments: ResMut<Treatments>,
    births_and_deaths: Res<BirthsAndDeaths>,
) {
    if treatments.is_empty() {
        return;
    }
    births_and_deaths.deaths.iter().for_each(|death| _ = treatments.0.remove(&death.id));
    for (id, genome, mut palate) in &mut bodies {
        if treatments.get(id).is_some_and(|treatment| treatment.cannot_learn) {
            palate.likings = genome.appetite.likings;
        }
    }
}
