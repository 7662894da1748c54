//! A design from the workshop, as it is autosaved.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::body::Genome;
use crate::engine::files::{Format, Heading};

const DESIGN: Format<Value> = Format { kind: "design", hint: "the workshop writes them", migrations: &[] };

/// A body that the player has designed.
#[derive(Clone, PartialEq)]
pub struct SavedDesign {
    /// The name that it is released under.
    pub name: String,
    pub genome: Genome,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    name: String,
    /// As TOML.
    genome: String,
}

impl SavedDesign {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (name, genome) = (self.name.clone(), self.genome.to_toml());
        serde_json::to_vec(&Stored { format: DESIGN.name(), version: DESIGN.version(), name, genome })
            .expect("it is plain data")
    }

    pub(super) fn read(file: &[u8]) -> Result<Self, String> {
        let damaged = |error: serde_json::Error| format!("it is damaged ({error})");
        let mut document: Value = serde_json::from_slice(file).map_err(damaged)?;
        DESIGN
            .migrate(DESIGN.version_of(&Heading::deserialize(&document).map_err(damaged)?)?, &mut document)?;
        let Stored { name, genome, .. } = serde_json::from_value(document).map_err(damaged)?;
        Ok(Self { name, genome: Genome::from_toml(&genome)? })
    }
}
