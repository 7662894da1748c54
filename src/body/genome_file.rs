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
    pub fn from_toml(text: &str) -> Result<Self, String> {
        let heading: Heading = toml::from_str(text).map_err(|error| error.to_string())?;
        heading.check(
            "genome",
            VERSION,
            &format!("it must begin with format = \"{FORMAT}\" and a version"),
        )?;
        let File::<Self> { genome, .. } = toml::from_str(text).map_err(|error| error.to_string())?;
        genome.check().map(|()| genome)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(&File { format: FORMAT.into(), version: VERSION, genome: self })
            .expect("a genome is plain data")
    }
}
