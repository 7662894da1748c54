//! What a body's colour stands for.

use std::collections::BTreeMap;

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
        match self {
            Self::Species => family_of(world, id, life.descent.lineage).1,
            Self::Lineage | Self::Body | Self::Brain => {
                colour_of_counts(self.counts(life, genome).unwrap_or_default())
            }
            Self::Energy => palette::body_ramp(life.energy as f32 / genome.split_at as f32),
            Self::Age => palette::body_ramp((world.resource::<Clock>().tick - life.born) as f32 / Self::OLD),
        }
    }

    /// The numbers that bodies of one colour share.
    fn counts(self, life: &Life, genome: &Genome) -> Option<[u64; 3]> {
        let counts = match self {
            Self::Lineage => return Some([0, 0, life.descent.lineage.0]),
            Self::Body => [genome.springs.len(), genome.ports().count(), genome.nodes.len()],
            Self::Brain => {
                [genome.temperament.record_cells as usize / 128, genome.policy.width(), genome.model.width()]
            }
            _ => return None,
        };
        Some(counts.map(|count| count as u64))
    }

    /// The key to this colouring: the six largest groups among some bodies, in an order that seldom changes.
    pub(super) fn largest_groups<'a>(
        self,
        bodies: impl Iterator<Item = (&'a Life, &'a Genome)>,
    ) -> Vec<ColourGroup> {
        let mut sizes = BTreeMap::<_, u32>::new();
        bodies
            .filter_map(|(life, genome)| self.counts(life, genome))
            .for_each(|counts| *sizes.entry(counts).or_default() += 1);
        let mut groups = Vec::from_iter(sizes);
        groups.sort_by_key(|&(_, bodies)| std::cmp::Reverse(bodies));
        groups.truncate(6);
        groups.sort_unstable();
        let describe = |[a, b, c]: [u64; 3]| match self {
            Self::Body => format!("{c} nodes, {a} springs, {b} muscles"),
            Self::Brain => format!("{b} + {c} neurons, {} records", 128 * a),
            _ => format!("Lineage {c}"),
        };
        let group = |(counts, bodies)| ColourGroup {
            name: describe(counts),
            colour: colour_of_counts(counts),
            bodies,
        };
        groups.into_iter().map(group).collect()
    }
}

/// Some bodies that share a colour.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ColourGroup {
    /// What they have in common.
    pub name: String,
    /// In sRGB.
    pub colour: Vec3,
    /// How many are in view.
    pub bodies: u32,
}

fn colour_of_counts(counts: [u64; 3]) -> Vec3 {
    palette::lineage(Lineage(counts.iter().fold(0, |sum, count| 7 * sum + count)))
}

/// The number and the colour of a body's species, or of its lineage if it has none.
pub(crate) fn family_of(world: &World, body: Id, lineage: Lineage) -> (u64, Vec3) {
    match world.get_resource::<Taxonomy>().and_then(|taxonomy| taxonomy.species_of(body)) {
        Some((id, species)) => (id.0.into(), palette::of_bytes(species.colour)),
        None => (lineage.0, palette::lineage(lineage)),
    }
}
