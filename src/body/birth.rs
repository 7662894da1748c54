//! Making bodies, by release or by splitting a parent, and growing them.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::crowd::{Encounter, Queue};
use super::{
    BirthsAndDeaths, BodyLaw, Census, Frame, Genome, Heredity, Life, Lineage, MOST_NODES, Mind, mutate,
};
use crate::brain::Brain;
use crate::engine::maths::direction;
use crate::engine::{Clock, Id, Ledger, Place, Space, Stream};
use crate::ground::Terrain;

/// Where a body comes from.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Descent {
    /// The founder that it descends from.
    pub lineage: Lineage,
    /// `None` for a founder.
    pub parent: Option<Id>,
    /// 0 for a founder.
    pub generation: u32,
}

/// The components of a body, except for its [`Id`].
#[derive(Bundle)]
pub struct Newborn {
    /// Its nodes and springs.
    pub frame: Frame,
    /// Its energy and its past.
    pub life: Life,
    /// Its brain.
    pub mind: Mind,
    /// The genome that it was born with.
    pub genome: Heredity,
    /// Its own random numbers.
    pub stream: Stream,
}

impl Newborn {
    /// A body that is given this many units of mass. Each node takes one, and the rest is its energy. `None` if that
    /// leaves it no energy, or if a node would lie on rock.
    pub fn new(
        genome: Arc<Genome>,
        given: u32,
        head: Place,
        facing: Vec2,
        terrain: &Terrain,
        law: &BodyLaw,
        mut stream: Stream,
    ) -> Option<Self> {
        let nodes = if law.growth { law.newborn_nodes.into() } else { MOST_NODES };
        let frame = Frame::new(&genome, nodes, head, facing, law.birth_noise, &law.physics, &mut stream);
        let energy = given.checked_sub(frame.nodes().len() as u32).filter(|&energy| energy > 0)?;
        if frame.cells().chain([head.cell]).any(|cell| terrain.is_barred(cell)) {
            return None;
        }
        let brain = Brain::new(
            &genome.policy,
            &genome.model,
            law.express(genome.temperament),
            &law.brain,
            &mut stream,
        );
        Some(Self {
            frame,
            life: Life::new(energy, 0, default()),
            mind: Mind(brain),
            genome: Heredity(genome),
            stream,
        })
    }
}

/// Puts a body into the world from outside, and books its mass. Without a lineage, it starts its own.
/// `None` if a node would lie on rock.
pub fn release(
    world: &mut World,
    genome: Arc<Genome>,
    head: Place,
    facing: Vec2,
    lineage: Option<Lineage>,
) -> Option<Id> {
    let (law, stream) = (world.resource::<BodyLaw>(), world.resource::<Census>().next_stream());
    let mut body = Newborn::new(genome, law.endowment, head, facing, world.resource(), law, stream)?;
    let id = world.resource_mut::<Census>().enrol();
    body.life.born = world.resource::<Clock>().tick;
    body.life.descent.lineage = lineage.unwrap_or(Lineage(id.0));
    let units = world.resource::<BodyLaw>().endowment;
    world.resource_mut::<Ledger>().book("bodies", units.into());
    world.spawn((id, body));
    Some(id)
}

/// Like [`release`], into the lineage that has this name. The first body released under a name starts that lineage.
pub(super) fn release_named(
    world: &mut World,
    genome: Arc<Genome>,
    head: Place,
    facing: Vec2,
    name: Option<&str>,
) -> Option<Id> {
    let lineage = name.and_then(|name| world.resource::<Census>().named(name));
    let id = release(world, genome, head, facing, lineage)?;
    if let Some(name) = name.filter(|_| lineage.is_none()) {
        world.resource_mut::<Census>().names.insert(Lineage(id.0), name.into());
    }
    Some(id)
}

/// A split that finds no room, on the ground or under the cap, waits for a later tick.
pub(super) fn grow_and_split(
    mut commands: Commands,
    mut bodies: Query<(&Id, &Heredity, &mut Frame, &mut Life, &mut Stream, &Encounter, Entity)>,
    mut census: ResMut<Census>,
    mut births_and_deaths: ResMut<BirthsAndDeaths>,
    terrain: Res<Terrain>,
    space: Res<Space>,
    law: Res<BodyLaw>,
    clock: Res<Clock>,
    mut parents: Local<Queue>,
) {
    births_and_deaths.births.clear();
    let has_room = |census: &Census| census.living() < law.max.into();
    for (_, genome, mut frame, mut life, _, encounter, body) in &mut bodies {
        if frame.nodes().len() < genome.nodes.len() {
            let grew =
                life.energy > law.growth_reserve && frame.grow(genome, |cell| terrain.hindered_footing(cell));
            life.energy -= u32::from(grew);
        } else if life.energy >= genome.split_at && has_room(&census) {
            parents.join(body, encounter);
        }
    }
    for body in parents.serve() {
        if !has_room(&census) {
            break;
        }
        let (&parent, genome, frame, mut life, mut stream, ..) =
            bodies.get_mut(body).expect("it has just joined the queue");
        let tail = *frame.nodes().last().expect("a living body has nodes");
        let behind = space.moved(frame.head(), tail - frame.head().offset - frame.heading() * law.birth_gap);
        let Some(head) = behind.filter(|head| !terrain.is_barred(head.cell)) else { continue };
        let facing = direction(stream.between(-law.birth_turn, law.birth_turn)).rotate(-frame.heading());
        let (mutant, half) =
            (Arc::new(mutate(genome, &law.mutation, &law.genes, &mut stream)), life.energy / 2);
        let Some(mut child) = Newborn::new(mutant, half, head, facing, &terrain, &law, census.next_stream())
        else {
            continue;
        };

        life.energy -= half;
        life.deeds.children += 1;
        census.births += 1;
        child.life.born = clock.tick;
        child.life.descent =
            Descent { parent: Some(parent), generation: life.descent.generation + 1, ..life.descent };
        let id = census.enrol();
        births_and_deaths.births.push(id);
        commands.spawn((id, child));
    }
}
