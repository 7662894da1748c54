//! Genomes as TOML that people can read and edit.

use serde::{Deserialize, Serialize};

use super::Genome;

const FORMAT: &str = "patchvale-genome";
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum GenomeError {
    #[error("it is not a genome file: it must begin with format = \"{FORMAT}\" and a version")]
    Foreign,
    #[error("it is in version {0} of the genome format, and this Patchvale reads version {VERSION}")]
    Version(u32),
    #[error("{0}")]
    Malformed(#[from] toml::de::Error),
    #[error("{0}")]
    Impossible(String),
}

#[derive(Deserialize)]
struct Heading {
    format: Option<String>,
    version: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<G> {
    format: String,
    version: u32,
    genome: G,
}

impl Genome {
    pub fn from_toml(text: &str) -> Result<Self, GenomeError> {
        let heading: Heading = toml::from_str(text)?;
        match (heading.format.as_deref(), heading.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(other)) => return Err(GenomeError::Version(other)),
            _ => return Err(GenomeError::Foreign),
        }
        let File::<Self> { genome, .. } = toml::from_str(text)?;
        genome.check().map_err(GenomeError::Impossible)?;
        Ok(genome)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(&File { format: FORMAT.into(), version: VERSION, genome: self })
            .expect("a genome is plain data")
    }
}
