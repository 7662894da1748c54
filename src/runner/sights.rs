//! Finding something worth watching.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::body_details::{family_name, species_of};
use super::selection::{Body, best_body};
use super::{Notable, WorldRunner};
use crate::body::{Frame, Palate, Stomach};
use crate::brain::layout::SCENT_AHEAD;
use crate::engine::{Place, Simulation};
use crate::ground::{Burn, Fire};
use crate::herd::Walker;
use crate::species::Taxonomy;

/// Something for the camera to dwell on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sight {
    /// Where it is now, or last was.
    pub place: Place,
    /// What was true of it when it was chosen, or that it has since died.
    pub caption: String,
}

/// Goes through the kinds of sight in turn.
#[derive(Default)]
pub(super) struct Tour {
    sight: Option<(Sight, Option<Entity>)>,
    turn: usize,
}

type Found = Option<(Sight, Option<Entity>)>;

const KINDS: [fn(&Simulation, usize) -> Found; 7] = [chase, lesson, fire, birth, species, fire, herd];

impl WorldRunner {
    pub(super) fn find_a_sight(&mut self) {
        let (world, tour) = (&self.world, &mut self.play.tour);
        tour.sight = (0..KINDS.len()).find_map(|_| {
            tour.turn += 1;
            KINDS[(tour.turn - 1) % KINDS.len()](world, tour.turn / KINDS.len())
        });
    }
}

impl Tour {
    /// Call after a jump, which makes the entities anew.
    pub fn lose_sight(&mut self) {
        self.sight = None;
    }

    pub fn sight(&mut self, world: &Simulation) -> Option<Sight> {
        let (sight, creature) = self.sight.as_mut()?;
        match creature.map(|creature| world.world().get_entity(creature)) {
            Some(Ok(it)) => {
                sight.place = it.get().map(Frame::head).or(it.get().copied()).unwrap_or(sight.place)
            }
            Some(Err(_)) => sight.caption = "The creature that was here has died.".into(),
            None => {}
        }
        Some(sight.clone())
    }
}

/// The body that ranks highest. Its caption is made from the name of its species or lineage.
fn best(
    world: &Simulation,
    rank: impl Fn(Body) -> Option<f32>,
    caption: impl Fn(Body, &str) -> String,
) -> Found {
    let body @ (&id, frame, life, .., entity) = best_body(world, rank)?;
    let name = family_name(world, species_of(world, id), life);
    Some((Sight { place: frame.head(), caption: caption(body, &name) }, Some(entity)))
}

fn chase(world: &Simulation, _: usize) -> Found {
    let rank = |(_, frame, _, mind, genome, entity): Body| {
        let stomach = world.world().get::<Stomach>(entity)?;
        let is_on_the_scent =
            genome.appetite.is_hunter() && mind.input[SCENT_AHEAD] > 0.5 && frame.speed > 0.0;
        is_on_the_scent.then_some(mind.input[SCENT_AHEAD] - 0.05 * stomach.fullness)
    };
    best(world, rank, |_, name| format!("{name}: this hunter has the scent of a meal."))
}

fn lesson(world: &Simulation, _: usize) -> Found {
    let worst = |(.., genome, entity): Body| {
        let palate = world.world().get::<Palate>(entity)?;
        palate.worst_lesson(&genome.appetite).map(|taste| (-palate.likings[taste], taste))
    };
    best(
        world,
        |body| Some(worst(body)?.0),
        |body, name| {
            let flavour = worst(body).map_or("", |(_, taste)| taste.name());
            format!("{name}: this one has found the {flavour} bitter, and has learnt to leave it.")
        },
    )
}

fn birth(world: &Simulation, _: usize) -> Found {
    let rank = |(_, frame, life, _, genome, _): Body| {
        let share = life.energy as f32 / genome.split_at as f32;
        (frame.nodes().len() == genome.nodes.len() && share > 0.8).then_some(share)
    };
    best(world, rank, |_, name| format!("{name}: this one has eaten nearly enough to split off a child."))
}

fn species(world: &Simulation, round: usize) -> Found {
    let taxonomy = world.get::<Taxonomy>()?;
    let (wanted, species) =
        taxonomy.record().living().nth(round % taxonomy.record().living().count().max(1))?;
    let rank = |(&id, frame, life, mind, ..): Body| {
        Notable::Biggest.rank(frame, life, mind).filter(|_| species_of(world, id) == Some(wanted))
    };
    best(world, rank, |_, name| format!("{name}: a {}.", species.description()))
}

fn fire(world: &Simulation, _: usize) -> Found {
    let alight: Vec<_> = world.get::<Fire>()?.states().find(Burn::is_alight).collect();
    let place = Place::centre(*alight.get(alight.len() / 2).filter(|_| alight.len() >= 6)?);
    Some((Sight { place, caption: "A fire is burning.".into() }, None))
}

fn herd(world: &Simulation, round: usize) -> Found {
    let mut walkers = Vec::new();
    world.each::<(&Walker, &Place, Entity)>(|(_, &place, walker)| walkers.push((place, walker)));
    let (place, walker) = *walkers.get(37 * round % walkers.len().max(1))?;
    Some((
        Sight { place, caption: "Walkers keep together in herds. They do not evolve.".into() },
        Some(walker),
    ))
}
