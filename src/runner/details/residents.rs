//! Who lives in a world: its species, or else its largest lineages.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::{Census, Genome, Heredity, Life, Lineage};
use crate::engine::{Id, Simulation};
use crate::picture::{Coat, Pose, Stroke, palette};
use crate::runner::Choice;
use crate::species::{Species, SpeciesId, Taxonomy};

const MOST_LINEAGES: usize = 5;

/// The living bodies, in groups.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Residents {
    /// Every living species, the oldest first, or else a few lineages, the largest first.
    pub groups: Vec<Resident>,
    /// The name of the largest lineage.
    pub leading_lineage: String,
}

/// A species or a lineage.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Resident {
    /// What it is called.
    pub name: String,
    /// How a species lives, in a few words.
    pub role: String,
    /// Its living bodies.
    pub members: u32,
    /// In sRGB.
    pub colour: Vec3,
    /// A typical member, around the origin, for a box of the size [`PORTRAIT`](Self::PORTRAIT).
    #[serde(with = "crate::picture::bytes")]
    pub portrait: Vec<Stroke>,
    /// How to meet one.
    pub choice: Choice,
}

impl Resident {
    /// The size of a portrait, in pixels.
    pub const PORTRAIT: Vec2 = Vec2::new(64.0, 36.0);

    pub(super) fn of_species(world: &Simulation, id: SpeciesId, species: &Species) -> Self {
        let portrait =
            species.specimen.as_ref().map(|genome| portrait(genome, &coat_of(world, id, species, genome)));
        Self {
            name: species.name.clone(),
            role: species.role(),
            members: species.members,
            colour: palette::of_bytes(species.colour),
            portrait: portrait.unwrap_or_default(),
            choice: Choice::MemberOf(id),
        }
    }
}

pub(super) fn coat_of(world: &Simulation, id: SpeciesId, species: &Species, genome: &Genome) -> Coat {
    Coat::of_family(world.world(), id.0.into(), palette::of_bytes(species.colour), genome)
}

fn portrait(genome: &Genome, coat: &Coat) -> Vec<Stroke> {
    Pose::at_rest(genome, Resident::PORTRAIT).strokes(genome, coat)
}

impl Residents {
    pub(super) fn of(world: &Simulation) -> Self {
        let (Some(census), taxonomy) = (world.get::<Census>(), world.get::<Taxonomy>()) else {
            return default();
        };
        let (mut lineages, mut species) =
            (BTreeMap::<Lineage, (u32, Id, &Genome)>::new(), BTreeMap::<_, u32>::new());
        world.each::<(&Id, &Life, &Heredity)>(|(&id, life, genome)| {
            let (members, eldest, its_genome) =
                lineages.entry(life.descent.lineage).or_insert((0, id, genome));
            *members += 1;
            if id < *eldest {
                (*eldest, *its_genome) = (id, genome);
            }
            if let Some((own, _)) = taxonomy.and_then(|it| it.species_of(id)) {
                *species.entry(own).or_default() += 1;
            }
        });
        let mut lineages = Vec::from_iter(lineages);
        lineages.sort_by_key(|&(_, (members, ..))| std::cmp::Reverse(members));
        let of_lineage = |&(lineage, (members, eldest, genome)): &(Lineage, (u32, Id, &Genome))| Resident {
            name: census.name(lineage),
            role: String::new(),
            members,
            colour: palette::lineage(lineage),
            portrait: portrait(genome, &Coat::of(world.world(), eldest, lineage, genome)),
            choice: Choice::BestOf(lineage),
        };
        let groups = match taxonomy.map(Taxonomy::record) {
            Some(record) => {
                let of_species = |(id, members)| Resident {
                    members,
                    ..Resident::of_species(world, id, &record.species[&id])
                };
                species.into_iter().map(of_species).collect()
            }
            None => lineages.iter().take(MOST_LINEAGES).map(of_lineage).collect(),
        };
        Self {
            groups,
            leading_lineage: lineages.first().map(|&(lineage, _)| census.name(lineage)).unwrap_or_default(),
        }
    }
}
