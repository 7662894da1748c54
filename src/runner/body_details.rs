//! A copy of the selected body, taken every tick, which outlives it.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::{
    BirthsAndDeaths, BodyLaw, Census, Fate, Flavours, Frame, Heredity, HuntingLaw, Life, Mind, Palate,
    Stomach, Taste, Treatment, Treatments, scents_ahead,
};
use crate::brain::layout::SCENT_AHEAD;
use crate::engine::{Id, PerNode, Simulation, Watched};
use crate::ground::{Food, Light};
use crate::history::{Diaries, Moment, Recorder, Relative};
use crate::meetings::Health;
use crate::picture::Coat;
use crate::species::{SpeciesId, Taxonomy};

/// All that a body's card shows.
#[derive(Clone, Serialize, Deserialize)]
pub struct BodyDetails {
    /// Which body it is.
    pub id: Id,
    /// The tick that it shows: the latest, or that of its death.
    pub tick: u64,
    /// Its nodes and springs.
    pub frame: Frame,
    /// Its energy and its past.
    pub life: Life,
    /// Its brain.
    pub mind: Mind,
    /// What it inherited.
    pub genome: Heredity,
    /// What its species is called, or else its lineage.
    pub family_name: String,
    /// Its species, in a world that has them.
    pub species: Option<SpeciesId>,
    /// What it likes now, in a world with flavours.
    pub palate: Option<Palate>,
    /// The flavour that is bitter where it stands.
    pub bitter_here: Option<Taste>,
    /// The meat that it has eaten, in a world with hunting.
    pub stomach: Option<Stomach>,
    /// Whether its stomach is too full for it to bite.
    pub is_full: bool,
    /// The flavour of the food under its head, if there is any.
    pub food_here: Option<Taste>,
    /// What adds most to the scent that it reads ahead, in a world where scents differ.
    pub strongest_scent: Option<Taste>,
    /// Whether the dark hides the scent of plants from it.
    pub is_night: bool,
    /// `None` in a world with no sickness.
    pub health: Option<Health>,
    /// How it looks.
    pub coat: Coat,
    /// The latest moment of each kind in its life, the earliest first.
    pub diary: Vec<(u64, Moment)>,
    /// What experiments have done to it.
    pub treatment: Treatment,
    /// What it pays for in a tick, item by item.
    pub bill: Vec<(String, f32)>,
    /// Each force on its nodes in the last tick.
    pub pushes: Vec<(String, PerNode)>,
    /// Its model's error at each recent tick since it was selected.
    pub errors: VecDeque<f32>,
    /// How it died, if it has.
    pub death: Option<Fate>,
    /// Some of its ancestors, spread from its parent back to its founder.
    pub ancestors: Vec<(Id, Relative)>,
}

impl BodyDetails {
    /// The most that [`errors`](Self::errors) holds.
    pub const ERRORS_KEPT: usize = 240;
    const ANCESTORS_SHOWN: usize = 10;

    /// The colour of its species, or else of its lineage, in sRGB.
    pub fn colour(&self) -> Vec3 {
        self.coat.colour
    }

    /// Whether its world has flavours or hunting, without which it likes nothing more than anything else.
    pub(crate) fn has_likings(&self) -> bool {
        self.palate.is_some() || self.stomach.is_some()
    }
}

pub(super) fn species_of(world: &Simulation, body: Id) -> Option<SpeciesId> {
    Some(world.get::<Taxonomy>()?.species_of(body)?.0)
}

/// The name of a body's species, or else of its lineage.
pub(super) fn family_name(world: &Simulation, species: Option<SpeciesId>, life: &Life) -> String {
    let species = species.and_then(|id| world.get::<Taxonomy>()?.record().species.get(&id));
    species.map_or_else(|| world.resource::<Census>().name(life.descent.lineage), |it| it.name.clone())
}

/// Follows one body from tick to tick.
pub(super) struct WatchedBody {
    entity: Entity,
    /// Its name, strongest scent, bill and pushes are filled in only for a snapshot.
    pub latest: BodyDetails,
    /// Itself, and then every ancestor that was in the family tree when it was selected.
    pub line: Vec<Id>,
}

impl WatchedBody {
    /// `None` unless the entity is a living body.
    pub fn of(world: &Simulation, entity: Entity) -> Option<Self> {
        let body = world.world().get_entity(entity).ok()?;
        let (&id, frame, life, mind, genome) =
            body.get_components::<(&Id, &Frame, &Life, &Mind, &Heredity)>().ok()?;
        let (frame, life, mind, genome) = (frame.clone(), life.clone(), mind.clone(), genome.clone());
        let tree = world.get::<Recorder>().map(|recorder| &recorder.tree);
        let line: Vec<_> =
            std::iter::once(id).chain(tree.into_iter().flat_map(|tree| tree.ancestors(id))).collect();
        let (count, shown) = (line.len() - 1, (line.len() - 1).min(BodyDetails::ANCESTORS_SHOWN));
        let spread = (0..shown).map(|place| line[1 + place * (count - 1) / (shown - 1).max(1)]);
        let ancestors = spread.filter_map(|id| Some((id, tree?.get(&id)?.clone()))).collect();
        let (tick, (family_name, bill, pushes, errors, death)) = (world.tick(), default());
        let (species, palate, bitter_here, stomach) = default();
        let (is_full, food_here, strongest_scent, is_night, health, diary, treatment) = default();
        let coat = Coat::of(world.world(), id, life.descent.lineage, &genome);
        let latest = BodyDetails {
            is_full,
            food_here,
            strongest_scent,
            is_night,
            health,
            coat,
            diary,
            treatment,
            id,
            tick,
            frame,
            life,
            mind,
            genome,
            family_name,
            species,
            palate,
            bitter_here,
            stomach,
            bill,
            pushes,
            errors,
            death,
            ancestors,
        };
        let mut watched = Self { entity, latest, line };
        watched.refresh(world);
        Some(watched)
    }

    /// Call after every tick and every act.
    pub fn refresh(&mut self, world: &Simulation) {
        let known = &mut self.latest;
        if known.death.is_some() {
            return;
        }
        let body = world.world().get_entity(self.entity).ok();
        if let Some((body, (frame, life, mind))) =
            body.and_then(|body| Some((body, body.get_components::<(&Frame, &Life, &Mind)>().ok()?)))
        {
            let (cell, flavours) = (frame.head().cell, world.get::<Flavours>());
            // A body that an act has just released gets these parts on the next tick.
            known.palate = body.get().copied().or(flavours.map(|_| Palate::inborn(&known.genome.appetite)));
            known.stomach = body.get().copied().or(world.get::<HuntingLaw>().map(|_| default()));
            known.bitter_here = flavours.and_then(|it| it.bitter_around(cell));
            known.food_here =
                flavours.filter(|_| world.resource::<Food>().at(cell) > Some(0)).map(|it| it.at(cell));
            known.is_full = known
                .stomach
                .zip(world.get::<HuntingLaw>())
                .is_some_and(|(it, law)| it.fullness >= law.stomach);
            known.is_night = world.resource::<BodyLaw>().night && world.resource::<Light>().is_night(cell);
            known.health = body.get().copied();
            known.coat = Coat::of(world.world(), known.id, life.descent.lineage, &known.genome);
            known.diary =
                world.get::<Diaries>().map(|diaries| diaries.of(known.id).into()).unwrap_or_default();
            known.treatment = world.resource::<Treatments>().get(&known.id).cloned().unwrap_or_default();
            known.species = species_of(world, known.id);
            known.errors.extend(
                (world.tick() > known.tick && !mind.asleep).then_some(mind.forecast().surprise().latest),
            );
            known.errors.drain(..known.errors.len().saturating_sub(BodyDetails::ERRORS_KEPT));
            (known.tick, known.frame, known.life, known.mind) =
                (world.tick(), frame.clone(), life.clone(), mind.clone());
        } else if let Some(death) =
            world.resource::<BirthsAndDeaths>().deaths.iter().find(|death| death.id == known.id)
        {
            (known.death, known.tick, known.life) = (Some(death.fate), death.tick, death.life.clone());
        } else {
            known.death = Some(Fate::Removed);
        }
    }

    pub fn details(&self, world: &mut Simulation) -> BodyDetails {
        let BodyDetails { frame, life, mind, death, species, .. } = &self.latest;
        let scents =
            self.latest.has_likings().then(|| scents_ahead(world.world_mut(), self.entity)).flatten();
        let strongest_scent = scents.and_then(|scents| {
            let share = |taste: Taste| scents[taste] * mind.input[SCENT_AHEAD].signum();
            Taste::ALL
                .into_iter()
                .max_by(|&a, &b| share(a).total_cmp(&share(b)))
                .filter(|&most| share(most) > 0.02)
        });
        let bill = world.resource::<BodyLaw>().prices.bill(frame, &mind.effort, life);
        let watched = world.get::<Watched>().filter(|_| death.is_none());
        let pushes = watched.into_iter().flat_map(|watched| &watched.node_pushes);
        BodyDetails {
            family_name: family_name(world, *species, life),
            bill: bill.0.into_iter().map(|(item, price)| (item.into(), price)).collect(),
            pushes: pushes.map(|&(name, pushes)| (name.into(), pushes)).collect(),
            strongest_scent,
            ..self.latest.clone()
        }
    }
}
