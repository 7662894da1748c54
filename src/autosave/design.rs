//! A design from the workshop, as it is autosaved.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::body::{Genome, GenomeError};
use crate::engine::files::{Format, FormatError};

const DESIGN: Format<Value> = Format { kind: "design", hint: "the workshop writes them", migrations: &[] };

/// A body that the player has designed, or has kept in the collection.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedDesign {
    /// The name that it is released under.
    pub name: String,
    /// Its shape, genes and brain.
    pub genome: Genome,
    /// Whether it is in the collection, where an edit in the workshop never replaces it.
    pub is_collected: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    name: String,
    /// As TOML.
    genome: String,
    #[serde(default)]
    collected: bool,
}

impl SavedDesign {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (name, genome, collected) = (self.name.clone(), self.genome.to_toml(), self.is_collected);
        serde_json::to_vec(&Stored {
            format: DESIGN.name(),
            version: DESIGN.version(),
            name,
            genome,
            collected,
        })
        .expect("it is plain data")
    }

    pub(super) fn read(file: &[u8]) -> Result<Self, GenomeError> {
        let document = serde_json::from_slice(file)
            .map_err(|error| FormatError::Damaged(format!("it is damaged ({error})")))?;
        let Stored { name, genome, collected, .. } = DESIGN.read(document)?;
        Ok(Self { name, genome: Genome::from_toml(&genome)?, is_collected: collected })
    }
}
