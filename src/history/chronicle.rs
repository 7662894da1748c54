//! A run's story as one JSON file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::migrations::CHRONICLE;
use super::{Event, FamilyTree, Gathering, Recorder, Sample};
use crate::body::{Genome, Heredity, Life, Lineage};
use crate::engine::{Id, LAWS_VERSION, Simulation};
use crate::scene::Scene;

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

impl Chronicle {
    /// The story up to this tick, if the world has a [`ChronicleLaw`](super::ChronicleLaw).
    pub fn of(world: &Simulation, scene: &Scene) -> Option<Self> {
        let (mut recorder, mut bodies) = (world.get::<Recorder>()?.clone(), Vec::new());
        world.each::<(&Id, &Life, &Heredity)>(|body| bodies.push(body));
        recorder.close(world.tick(), true, &bodies);
        Some(Self {
            format: CHRONICLE.name(),
            version: CHRONICLE.version(),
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

    pub fn from_json(text: &str) -> Result<Self, String> {
        let damaged = |error| format!("it is damaged, or is not a chronicle: {error}");
        let chronicle: Self = CHRONICLE.read(serde_json::from_str(text).map_err(damaged)?)?;
        chronicle.check().map(|()| chronicle)
    }

    fn check(&self) -> Result<(), String> {
        if self.samples.is_empty() || !self.samples.is_sorted_by(|a, b| a.tick < b.tick) {
            return Err("its samples are missing or out of order".into());
        }
        check_genomes(&self.founders, &self.gatherings)
    }

    /// The genome that a lineage began with.
    pub fn founder_of(&self, lineage: Lineage) -> Option<&Arc<Genome>> {
        self.founders
            .iter()
            .find(|founders| founders.lineages.contains(&lineage))
            .map(|founders| &founders.genome)
    }
}

pub(super) fn check_genomes(founders: &[Founders], gatherings: &[Gathering]) -> Result<(), String> {
    let specimens = gatherings.iter().flat_map(|gathering| &gathering.specimens);
    let mut genomes =
        specimens.map(|specimen| &specimen.genome).chain(founders.iter().map(|founders| &founders.genome));
    genomes
        .try_for_each(|genome| genome.check())
        .map_err(|problem| format!("one of its genomes is unsound: {problem}"))
}
