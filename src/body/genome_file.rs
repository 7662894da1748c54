//! Genomes as TOML that people can read and edit.

use serde::{Deserialize, Serialize};

use super::{Genome, GenomeError};
use crate::engine::files::Format;

const FORMAT: Format<toml::Table> = Format {
    kind: "genome",
    hint: "it must begin with format = \"patchvale-genome\" and a version",
    // Version 1 had no `appetite`, and a genome without one is a plain grazer.
    migrations: &[|_| Ok(())],
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<G> {
    format: String,
    version: u32,
    genome: G,
}

impl Genome {
    /// Whether a text looks like a genome file. It may still be invalid.
    pub fn is_meant(text: &str) -> bool {
        FORMAT.is_meant(text)
    }

    /// Reads the text of a genome file, and checks the genome.
    pub fn from_toml(text: &str) -> Result<Self, GenomeError> {
        let File::<Self> { genome, .. } = FORMAT.read(text)?;
        genome.check().map(|()| genome)
    }

    /// The text of a genome file.
    pub fn to_toml(&self) -> String {
        toml::to_string(&File { format: FORMAT.name(), version: FORMAT.version(), genome: self })
            .expect("a genome is plain data")
    }
}
