//! What a body's colour stands for.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::palette;
use crate::body::{Genome, Life, Lineage};

/// What a body's colour stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Colouring {
    /// The founder that it descends from.
    #[default]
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
    pub const ALL: [Self; 5] = [Self::Lineage, Self::Body, Self::Brain, Self::Energy, Self::Age];
    const OLD: f32 = 2000.0;

    /// Its name in the View tab.
    pub fn label(self) -> &'static str {
        ["lineage", "body shape", "brain shape", "energy", "age"][self as usize]
    }

    /// What the two ends of the ramp stand for, if it has one.
    pub fn ends(self) -> Option<[&'static str; 2]> {
        match self {
            Self::Energy => Some(["starving", "about to split"]),
            Self::Age => Some(["newborn", "2,000 ticks"]),
            _ => None,
        }
    }

    /// The colour of a body at a tick.
    pub fn of(self, life: &Life, genome: &Genome, tick: u64) -> Vec3 {
        // Bodies with the same counts share a colour.
        let by_counts = |counts: &[usize]| {
            palette::lineage(Lineage(counts.iter().fold(0, |sum, &count| 7 * sum + count as u64)))
        };
        match self {
            Self::Lineage => palette::lineage(life.descent.lineage),
            Self::Body => by_counts(&[genome.springs.len(), genome.ports().count(), genome.nodes.len()]),
            Self::Brain => by_counts(&[
                genome.temperament.record_cells as usize / 128,
                genome.policy.width(),
                genome.model.width(),
            ]),
            Self::Energy => palette::ramp(life.energy as f32 / genome.split_at as f32),
            Self::Age => palette::ramp((tick - life.born) as f32 / Self::OLD),
        }
    }
}
