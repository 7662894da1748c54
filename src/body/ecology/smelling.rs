//! What a forager smells: each scent times its liking, and plants only as far as it can eat them. So the steering
//! that it inherits seeks what it likes and flees what it dislikes, with the same inputs as ever.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

use super::flavours::FlavourScents;
use super::foraging::{Build, plant_share};
use super::hunting::MeatScents;
use super::{Carrion, Flavours, Palate};
use crate::body::thought::Sensed;
use crate::body::{BodyLaw, Frame, Heredity, Likings, Taste};
use crate::brain::layout::{FOOD_HERE, SCENT_AHEAD, SCENT_SIDE};
use crate::engine::{Corners, Crew, Place};
use crate::ground::{Food, HabitatMix, Habitats, HabitatsLaw, Scent};

/// What there is to smell. Each part but the first two is there only if its law is on.
#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Smells<'w> {
    food: Res<'w, Food>,
    scent: Res<'w, Scent>,
    flavours: Option<Res<'w, Flavours>>,
    flavour_scents: Option<Res<'w, FlavourScents>>,
    carrion: Option<Res<'w, Carrion>>,
    meat: Option<Res<'w, MeatScents>>,
    habitats: Option<Res<'w, Habitats>>,
    habitat_mix: Option<Res<'w, HabitatMix>>,
    habitats_law: Option<Res<'w, HabitatsLaw>>,
}

/// How much each scent counts for one body.
struct Nose {
    /// For all plants: how well it digests them, or 0 at night.
    plants: f32,
    flavours: [f32; 4],
    meats: [f32; 3],
    habitats: [f32; 4],
}

type Smeller<'a> = (&'a Frame, &'a Heredity, Option<&'a Palate>, Option<&'a Build>);

impl Smells<'_> {
    #[inline]
    fn nose(&self, (frame, genome, palate, build): Smeller, is_night: bool) -> Nose {
        let likings = palate.map_or(&genome.appetite.likings, |palate| &palate.likings);
        Nose {
            plants: if is_night { 0.0 } else { plant_share(genome, self.meat.is_some()) },
            flavours: Taste::FLAVOURS.map(|taste| likings[taste]),
            meats: Taste::MEATS.map(|taste| likings[taste]),
            habitats: build
                .zip(self.habitats_law.as_ref())
                .map_or([1.0; 4], |(it, law)| it.fitness(frame, law)),
        }
    }

    #[inline(always)]
    fn at(&self, place: Place, nose: &Nose) -> f32 {
        let place = Corners::around(place, self.food.space());
        let weigh = |scents: &Scent<Vec4>, likings: &[f32]| {
            scents
                .blend_corners(place)
                .to_array()
                .iter()
                .zip(likings)
                .fold(0.0, |sum, (scent, liking)| sum + scent * liking)
        };
        let meat = self.meat.as_ref().map_or(0.0, |meat| weigh(&meat.scents, &nose.meats));
        if nose.plants == 0.0 {
            return meat;
        }
        let plants = match &self.flavour_scents {
            Some(scents) => weigh(&scents.0, &nose.flavours),
            None => self.scent.blend_corners(place),
        };
        let edible = self.habitat_mix.as_ref().map_or(1.0, |mix| mix.weigh(place, nose.habitats));
        meat + plants * edible * nose.plants
    }

    /// The food and the carrion on the head's own cell, in units.
    fn under(&self, head: Place, nose: &Nose) -> f32 {
        let liking =
            self.flavours.as_ref().map_or(1.0, |flavours| nose.flavours[flavours.at(head.cell) as usize]);
        let edible =
            self.habitats.as_ref().map_or(1.0, |habitats| nose.habitats[habitats.at(head.cell) as usize]);
        let carrion = self.carrion.as_ref().and_then(|carrion| carrion.at(head.cell)).unwrap_or(0);
        f32::from(self.food.at(head.cell).unwrap_or(0)) * liking * edible * nose.plants
            + f32::from(carrion) * nose.meats[0]
    }
}

pub(super) fn smell(
    mut bodies: Query<(&Frame, &Heredity, Option<&Palate>, Option<&Build>, &mut Sensed)>,
    smells: Smells,
    law: Res<BodyLaw>,
    crew: Res<Crew>,
) {
    crew.each_entity(&mut bodies, 64, |(frame, genome, palate, build, Sensed(percept))| {
        let nose = smells.nose((frame, genome, palate, build), percept.night);
        let (senses, reading) = (&law.senses, &mut percept.reading);
        [reading[SCENT_SIDE], reading[SCENT_AHEAD]] = senses.sniff(frame, |place| smells.at(place, &nose));
        reading[FOOD_HERE] = (smells.under(frame.head(), &nose) / senses.full_food).clamp(-1.0, 1.0);
    });
}

/// What each taste adds to the scent ahead of a body, as it stands now. Plants count only in a world with flavours.
pub(crate) fn scents_ahead(world: &mut World, body: Entity) -> Option<Likings> {
    let weigh = move |bodies: Query<(Smeller, &Sensed)>, smells: Smells, law: Res<BodyLaw>| {
        let (smeller @ (frame, ..), sensed) = bodies.get(body).ok()?;
        let whole = smells.nose(smeller, sensed.0.night || smells.flavours.is_none());
        let ahead =
            Place { offset: frame.head().offset + frame.heading() * law.senses.scent_ahead, ..frame.head() };
        Some(Likings(Taste::ALL.map(|taste| {
            let only = |own: Taste, liking: f32| if own == taste { liking } else { 0.0 };
            let flavours = std::array::from_fn(|index| only(Taste::FLAVOURS[index], whole.flavours[index]));
            let meats = std::array::from_fn(|index| only(Taste::MEATS[index], whole.meats[index]));
            smells.at(ahead, &Nose { flavours, meats, ..whole })
        })))
    };
    world.run_system_once(weigh).ok().flatten()
}
