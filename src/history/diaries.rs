//! The latest notable moments of each living body, and which species has killed which.

use std::collections::BTreeMap;
use std::mem::discriminant;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::{BirthsAndDeaths, BitterMouthfuls, BodyLaw, Life, Removed, Taste};
use crate::engine::{Clock, Id, Phase, Registrar};
use crate::species::{SpeciesId, Taxonomy};

/// Something notable in one body's life.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Moment {
    /// It had a bitter mouthful of this flavour.
    AteBitter(Taste),
    /// Another body bit it.
    WasBitten,
    /// It split off a child.
    HadChild,
    /// It killed another body.
    Killed,
}

/// What [`ChronicleLaw`](super::ChronicleLaw) remembers of single bodies, for their cards and the field guide.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Diaries {
    moments: BTreeMap<Id, Vec<(u64, Moment)>>,
    /// How many bodies each species has killed of each, by the killers' species and then the victims'.
    pub kills: BTreeMap<(SpeciesId, SpeciesId), u64>,
}

impl Diaries {
    /// The latest moment of each kind in a living body's life, with its tick, the earliest first.
    pub fn of(&self, body: Id) -> &[(u64, Moment)] {
        self.moments.get(&body).map_or(&[], Vec::as_slice)
    }

    fn note(&mut self, body: Id, tick: u64, moment: Moment) {
        let moments = self.moments.entry(body).or_default();
        moments.retain(|(_, earlier)| discriminant(earlier) != discriminant(&moment));
        moments.push((tick, moment));
    }
}

pub(super) fn register(law: &mut Registrar) {
    law.memory(Diaries::default()).named("diaries").systems(Phase::Record, write);
    law.upon(|world, Removed(death)| _ = world.resource_mut::<Diaries>().moments.remove(&death.id));
}

fn write(
    mut diaries: ResMut<Diaries>,
    bodies: Query<(&Id, &Life)>,
    births_and_deaths: Res<BirthsAndDeaths>,
    bitter: Option<Res<BitterMouthfuls>>,
    taxonomy: Option<Res<Taxonomy>>,
    law: Res<BodyLaw>,
    clock: Res<Clock>,
) {
    let tick = clock.tick;
    for &(body, taste) in bitter.iter().flat_map(|bitter| &bitter.0) {
        diaries.note(body, tick, Moment::AteBitter(taste));
    }
    for (&id, life) in &bodies {
        if life.pain > 0 && life.pain == law.pain && !life.scorched {
            diaries.note(id, tick, Moment::WasBitten);
        }
        if let Some(parent) = life.descent.parent.filter(|_| life.born == tick) {
            diaries.note(parent, tick, Moment::HadChild);
        }
    }
    for death in &births_and_deaths.deaths {
        let Some(killer) = death.fate.killer() else { continue };
        diaries.note(killer, tick, Moment::Killed);
        let species = |body| Some(taxonomy.as_ref()?.species_of(body)?.0);
        if let Some(pair) = species(killer).zip(species(death.id)) {
            let kills = diaries.kills.entry(pair).or_default();
            *kills = kills.saturating_add(1);
        }
    }
    births_and_deaths.deaths.iter().for_each(|death| _ = diaries.moments.remove(&death.id));
    if let Some(taxonomy) = taxonomy.filter(|_| tick.is_multiple_of(1000)) {
        let is_known = |species| taxonomy.record().species.contains_key(species);
        let forgotten: Vec<_> =
            diaries.kills.keys().filter(|(a, b)| !is_known(a) || !is_known(b)).copied().collect();
        forgotten.iter().for_each(|pair| _ = diaries.kills.remove(pair));
    }
}
