//! The species, as the panels show them.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::picture::palette;
use crate::species::{Species, SpeciesId};

/// One species.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SpeciesRow {
    /// Which it is.
    pub id: SpeciesId,
    /// What it is called.
    pub name: String,
    /// In sRGB.
    pub colour: Vec3,
    /// Its members at the last survey.
    pub members: u32,
    /// One line on what they are and do.
    pub description: String,
}

impl SpeciesRow {
    pub(in crate::runner) fn of((id, species): (SpeciesId, &Species)) -> Self {
        let (name, colour) = (species.name.clone(), palette::of_bytes(species.colour));
        Self { id, name, colour, members: species.members, description: species.description() }
    }
}
