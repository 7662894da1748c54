//! What a body's colour stands for.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::palette;
use crate::body::{Genome, Life, Lineage};
use crate::engine::{Clock, Id};
use crate::species::Taxonomy;

/// What a body's colour stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Colouring {
    /// Its species, or its lineage in a world that has no species.
    #[default]
    Species,
    /// The founder that it descends from.
    Lineage,
    /// Its numbers of nodes, springs and muscles.
    Body,
    /// The sizes of its brain's parts.
    Brain,
    /// How near it is to splitting.
    Energy,
    /// The ticks since its birth.
    Age,
}

impl Colouring {
    /// Every colouring.
    pub const ALL: [Self; 6] =
        [Self::Species, Self::Lineage, Self::Body, Self::Brain, Self::Energy, Self::Age];
    const OLD: f32 = 2000.0;

    /// Its name in the View tab.
    pub fn label(self) -> &'static str {
        ["species", "lineage", "body shape", "brain shape", "energy", "age"][self as usize]
    }

    /// What the two ends of the ramp stand for, if it has one.
    pub fn ends(self) -> Option<[&'static str; 2]> {
        match self {
            Self::Energy => Some(["starving", "about to split"]),
            Self::Age => Some(["newborn", "2,000 ticks"]),
            _ => None,
        }
    }

    /// The colour of a body in a world.
    pub fn of(self, world: &World, id: Id, life: &Life, genome: &Genome) -> Vec3 {
        // Bodies with the same counts share a colour.
        let by_counts = |counts: &[usize]| {
            palette::lineage(Lineage(counts.iter().fold(0, |sum, &count| 7 * sum + count as u64)))
        };
        match self {
            Self::Species => family_colour(world, id, life.descent.lineage),
            Self::Lineage => palette::lineage(life.descent.lineage),
            Self::Body => by_counts(&[genome.springs.len(), genome.ports().count(), genome.nodes.len()]),
            Self::Brain => by_counts(&[
                genome.temperament.record_cells as usize / 128,
                genome.policy.width(),
                genome.model.width(),
            ]),
            Self::Energy => palette::ramp(life.energy as f32 / genome.split_at as f32),
            Self::Age => palette::ramp((world.resource::<Clock>().tick - life.born) as f32 / Self::OLD),
        }
    }
}

/// The colour of a body's species, or of its lineage if it has none.
pub(crate) fn family_colour(world: &World, body: Id, lineage: Lineage) -> Vec3 {
    let species = world.get_resource::<Taxonomy>().and_then(|taxonomy| taxonomy.species_of(body));
    species.map_or_else(|| palette::lineage(lineage), |(_, species)| palette::of_bytes(species.colour))
}
