//! Genomes as TOML that people can read and edit.

use serde::{Deserialize, Serialize};

use super::Genome;
use crate::engine::files::Heading;

const FORMAT: &str = "patchvale-genome";
const VERSION: u32 = 1;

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
        Heading::is_toml_of(text, FORMAT)
    }

    pub fn from_toml(text: &str) -> Result<Self, String> {
        let File::<Self> { genome, .. } = Heading::read_toml(text, "genome", VERSION)?;
        genome.check().map(|()| genome)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(&File { format: FORMAT.into(), version: VERSION, genome: self })
            .expect("a genome is plain data")
    }
}
