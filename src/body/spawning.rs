//! The acts that add bodies to the world or remove them. The ledger books their mass.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;

use super::birth::release_named;
use super::{BodyLaw, Census, Death, Fate, FounderList, Frame, Heredity, Life, Mind};
use crate::engine::{Act, Clock, Cull, Disc, Id, Ledger, announce};
use crate::ground::{Reshaped, Terrain};

const MOST_BODIES: u64 = 100_000;

/// Scatters bodies over the land within a disc.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Release {
    x: i32,
    y: i32,
    #[serde(default)]
    radius: u8,
    /// One, and another for each cell of radius, unless it is given.
    count: Option<u8>,
    /// A built-in genome's name, or the text of a genome or a list of them. The scene's own unless it is given.
    genome: Option<String>,
    /// Bodies released under one name are one lineage. Without a name, each starts its own.
    name: Option<String>,
}

impl Release {
    fn disc(&self) -> Disc {
        Disc { x: self.x, y: self.y, radius: self.radius }
    }

    fn genomes(&self, world: &World) -> Result<FounderList, String> {
        FounderList::open_in(self.genome.as_ref().unwrap_or(&world.resource::<BodyLaw>().genome), None)
            .map_err(|error| error.to_string())
    }
}

impl Act for Release {
    const NAME: &'static str = "bodies";

    fn check(&self, world: &World) -> Result<(), String> {
        self.name.as_deref().map_or(Ok(()), Census::check_name)?;
        self.disc().check(world).and(self.genomes(world).map(drop))
    }

    fn apply(self, world: &mut World) {
        const TRIES: usize = 20;
        let (list, census) = (self.genomes(world).expect("the act was checked"), world.resource::<Census>());
        let genomes: Vec<_> =
            list.founders().iter().map(|founder| Arc::new(founder.genome.clone())).collect();
        let land: Vec<_> = self
            .disc()
            .cells(world)
            .filter(|&cell| world.resource::<Terrain>().tile(cell).is_land())
            .collect();
        let mut stream = census.next_stream().seed().stream("release");
        let count = self.count.map_or(1 + u64::from(self.radius), u64::from);
        for _ in 0..count.min(MOST_BODIES.saturating_sub(census.living())) {
            let drawn = list.draw(&mut stream);
            let name = self.name.as_ref().or(list.founders()[drawn].name.as_ref()).map(String::as_str);
            (0..TRIES).find_map(|_| {
                let cell = stream.pick(&land)?;
                release_named(world, genomes[drawn].clone(), stream.within(cell), stream.direction(), name)
            });
        }
    }
}

/// Announced for each body that a player takes out of the world.
pub struct Removed(pub Death);

fn remove(world: &mut World, matches: impl Fn(&World, &Frame) -> bool) {
    let mut bodies = world.query::<(Entity, &Id, &Frame, &Life, &Heredity, &Mind)>();
    let tick = world.resource::<Clock>().tick;
    let doomed = bodies.iter(world).sort::<&Id>().filter(|(_, _, frame, ..)| matches(world, frame));
    let doomed: Vec<_> = doomed
        .map(|(body, &id, frame, life, genome, mind)| {
            let (place, life, genome, surprise) =
                (frame.head(), life.clone(), genome.clone(), mind.forecast().surprise());
            let units = i64::from(life.energy) + frame.nodes().len() as i64;
            (body, units, Death { id, tick, place, fate: Fate::Removed, life, genome, surprise })
        })
        .collect();
    for (body, units, death) in doomed {
        world.resource_mut::<Ledger>().book("bodies", -units);
        world.resource_mut::<Census>().deaths += 1;
        world.despawn(body);
        announce(world, &Removed(death));
    }
}

pub(super) fn cull(world: &mut World, Cull(disc): &Cull) {
    remove(world, |world, frame| frame.cells().any(|cell| disc.holds(cell, *world.resource())));
}

pub(super) fn bury(world: &mut World, _: &Reshaped) {
    remove(world, |world, frame| frame.cells().any(|cell| world.resource::<Terrain>().tile(cell).is_rock()));
}
