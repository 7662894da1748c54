//! Genomes as TOML that people can read and edit.

use serde::{Deserialize, Serialize};

use super::Genome;
use crate::engine::files::Format;

const FORMAT: Format<toml::Table> = Format {
    kind: "genome",
    hint: "it must begin with format = \"patchvale-genome\" and a version",
    migrations: &[],
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<G> {
    format: String,
    version: u32,
    genome: G,
}

impl Genome {
    /// Whether a text is meant as a genome, sound or not.
    pub fn is_meant(text: &str) -> bool {
        FORMAT.is_meant(text)
    }

    pub fn from_toml(text: &str) -> Result<Self, String> {
        let File::<Self> { genome, .. } = FORMAT.read(text)?;
        genome.check().map(|()| genome)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(&File { format: FORMAT.name(), version: FORMAT.version(), genome: self })
            .expect("a genome is plain data")
    }
}
