//! How a body looks, beyond its shape.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::family_of;
use crate::body::{Genome, HuntingLaw, Lineage};
use crate::engine::Id;
use crate::ground::{Habitat, HabitatsLaw};

/// The colour, the markings and the features that tell how a body lives and whom it is related to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coat {
    /// In sRGB.
    pub colour: Vec3,
    /// What it shares with its species, or with its lineage in a world with no species.
    pub pattern: Pattern,
    /// Whether it is a hunter.
    pub has_jaws: bool,
    /// Whether it feeds best by filtering the shallows.
    pub has_fringe: bool,
}

/// The markings on a body's back. They tell kin apart for those who cannot tell their colours apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pattern {
    /// Dark spots.
    Spots,
    /// Dark bands across it.
    Bands,
    /// A pale stripe along it.
    Stripe,
    /// Pale speckles.
    Speckles,
    /// A dark patch.
    Saddle,
}

impl Coat {
    /// That of a genome in no world.
    pub fn plain(colour: Vec3, genome: &Genome) -> Self {
        Self { colour, pattern: Pattern::Spots, has_jaws: genome.appetite.is_hunter(), has_fringe: false }
    }

    /// That of a body in a world.
    pub fn of(world: &World, body: Id, lineage: Lineage, genome: &Genome) -> Self {
        let (family, colour) = family_of(world, body, lineage);
        Self::of_family(world, family, colour, genome)
    }

    /// That of a genome in the species or the lineage with this number.
    pub(crate) fn of_family(world: &World, family: u64, colour: Vec3, genome: &Genome) -> Self {
        use Pattern::*;
        let has_jaws = genome.appetite.is_hunter() && world.contains_resource::<HuntingLaw>();
        let filters =
            |law: &HabitatsLaw| law.best_for(genome.span(), genome.nodes.len()) == Habitat::Shallows;
        Self {
            colour,
            pattern: [Spots, Bands, Stripe, Speckles, Saddle][(family % 5) as usize],
            has_jaws,
            has_fringe: !has_jaws && genome.nodes.len() > 4 && world.get_resource().is_some_and(filters),
        }
    }
}
