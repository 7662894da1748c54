//! A run's story as one JSON file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Event, FamilyTree, Gathering, Recorder, Sample};
use crate::body::{Genome, Heredity, Life, Lineage};
use crate::engine::{Id, LAWS_VERSION, Simulation};
use crate::scene::Scene;

const FORMAT: &str = "patchvale-chronicle";
const VERSION: u32 = 1;

/// A genome that came from outside, and the lineages that it started.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Founders {
    pub lineages: Vec<Lineage>,
    pub genome: Arc<Genome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chronicle {
    format: String,
    version: u32,
    pub laws_version: u32,
    pub name: String,
    /// The scene as TOML, with every setting.
    pub scene: String,
    pub samples: Vec<Sample>,
    pub events: Vec<Event>,
    pub founders: Vec<Founders>,
    pub gatherings: Vec<Gathering>,
    pub tree: FamilyTree,
}

#[derive(Debug, thiserror::Error)]
pub enum ChronicleError {
    #[error("it is not a chronicle; `patchvale run --chronicle FILE` writes one")]
    Foreign,
    #[error("it is in version {0} of the chronicle format, and this Patchvale reads version {VERSION}")]
    Version(u32),
    #[error("it is damaged, or is not a chronicle: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("{0}")]
    Impossible(String),
}

#[derive(Deserialize)]
struct Heading {
    format: Option<String>,
    version: Option<u32>,
}

impl Chronicle {
    /// The story up to this tick, if the world has a [`ChronicleLaw`](super::ChronicleLaw).
    pub fn of(world: &Simulation, scene: &Scene) -> Option<Self> {
        let (mut recorder, mut bodies) = (world.get::<Recorder>()?.clone(), Vec::new());
        world.each::<(&Id, &Life, &Heredity)>(|body| bodies.push(body));
        recorder.close(world.tick(), true, &bodies);
        Some(Self {
            format: FORMAT.into(),
            version: VERSION,
            laws_version: LAWS_VERSION,
            name: scene.name.clone(),
            scene: scene.to_toml(),
            events: recorder.events().to_vec(),
            samples: recorder.samples,
            founders: recorder.founders,
            gatherings: recorder.gatherings,
            tree: recorder.tree,
        })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a chronicle is plain data")
    }

    pub fn from_json(text: &str) -> Result<Self, ChronicleError> {
        let heading: Heading = serde_json::from_str(text)?;
        match (heading.format.as_deref(), heading.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(other)) => return Err(ChronicleError::Version(other)),
            _ => return Err(ChronicleError::Foreign),
        }
        let chronicle: Self = serde_json::from_str(text)?;
        chronicle.check().map_err(ChronicleError::Impossible)?;
        Ok(chronicle)
    }

    fn check(&self) -> Result<(), String> {
        if self.samples.is_empty() || !self.samples.is_sorted_by(|a, b| a.tick < b.tick) {
            return Err("its samples are missing or out of order".into());
        }
        let specimens = self.gatherings.iter().flat_map(|gathering| &gathering.specimens);
        let mut genomes = specimens
            .map(|specimen| &specimen.genome)
            .chain(self.founders.iter().map(|founders| &founders.genome));
        genomes
            .try_for_each(|genome| genome.check())
            .map_err(|problem| format!("one of its genomes is unsound: {problem}"))
    }

    /// The genome that a lineage began with.
    pub fn founder_of(&self, lineage: Lineage) -> Option<&Arc<Genome>> {
        self.founders
            .iter()
            .find(|founders| founders.lineages.contains(&lineage))
            .map(|founders| &founders.genome)
    }
}
