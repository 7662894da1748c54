//! The table of `--agents`: a row for each body and walker at each report.

use std::io;

use bevy::prelude::*;

use super::logs::Log;
use crate::body::{Frame, Life, Mind};
use crate::engine::files::CsvFile;
use crate::engine::{Id, Place, Simulation, Velocity};
use crate::herd::Walker;
use crate::lab::tables::text_cell;
use crate::meetings::Health;
use crate::species::Taxonomy;

const HEADING: [&str; 15] = [
    "tick",
    "kind",
    "id",
    "x",
    "y",
    "heading",
    "speed",
    "health",
    "energy",
    "age",
    "nodes",
    "asleep",
    "generation",
    "lineage",
    "species",
];

pub(super) struct Agents(CsvFile);

/// A place's x and y in cells from the north-west corner, to a ten-thousandth that stays within its cell.
pub(super) fn coordinates(place: Place) -> [String; 2] {
    [0, 1].map(|axis| format!("{}.{:04}", place.cell[axis], ((place.offset[axis] * 1e4) as u32).min(9999)))
}

impl Agents {
    pub fn begin(mut table: CsvFile) -> io::Result<Self> {
        table.row(HEADING).map(|()| Self(table))
    }
}

impl Log for Agents {
    fn report(&mut self, world: &Simulation) -> io::Result<()> {
        let tick = world.tick();
        let shared = |kind: &str, (entity, id): (Entity, &Id), place, heading: Vec2, speed: f32| {
            let health = match world.world().get::<Health>(entity) {
                Some(Health::Sick { .. }) => "sick",
                Some(Health::Over { .. }) => "over",
                _ => "well",
            };
            let ([x, y], angle) = (coordinates(place), libm::atan2f(heading.y, heading.x));
            [
                tick.to_string(),
                kind.into(),
                id.to_string(),
                x,
                y,
                angle.to_string(),
                speed.to_string(),
                health.into(),
            ]
        };

        let mut bodies = Vec::new();
        world.each::<((Entity, &Id), &Frame, &Life, &Mind)>(|body| bodies.push(body));
        bodies.sort_unstable_by_key(|&((_, id), ..)| id);
        for (who @ (_, &id), frame, life, mind) in bodies {
            let counts =
                [life.energy.into(), tick - life.born, frame.nodes().len() as u64, mind.asleep.into()];
            let descent = [life.descent.generation.to_string(), life.descent.lineage.to_string()];
            let species = world.get::<Taxonomy>().and_then(|taxonomy| taxonomy.species_of(id));
            let own = counts.map(|count| count.to_string()).into_iter().chain(descent);
            let own = own.chain([species.map(|(_, species)| text_cell(&species.name)).unwrap_or_default()]);
            self.0.row(
                shared("body", who, frame.head(), frame.heading(), frame.speed).into_iter().chain(own),
            )?;
        }

        let mut walkers = Vec::new();
        world.each::<((Entity, &Id), &Place, &Velocity, &Walker)>(|walker| walkers.push(walker));
        walkers.sort_unstable_by_key(|&((_, id), ..)| id);
        walkers.into_iter().try_for_each(|(who, &place, velocity, _)| {
            let row = shared("walker", who, place, velocity.0, velocity.length());
            self.0.row(row.into_iter().chain(std::iter::repeat(String::new())).take(HEADING.len()))
        })
    }

    fn finish(self: Box<Self>, _: &Simulation) -> io::Result<()> {
        self.0.finish()
    }
}
