//! A run's story as one JSON file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::migrations::CHRONICLE;
use super::{Event, FamilyTree, Gathering, Recorder, Sample};
use crate::body::{Genome, Heredity, Life, Lineage};
use crate::engine::files::FormatError;
use crate::engine::{Id, LAWS_VERSION, Simulation};
use crate::scene::Scene;
use crate::species::{SpeciesRecord, Taxonomy};

/// A genome that came from outside, and the lineages that it started.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Founders {
    /// The lineages whose founders had it.
    pub lineages: Vec<Lineage>,
    /// The genome that they shared.
    pub genome: Arc<Genome>,
}

/// The story of a run's lineages, as `patchvale run --chronicle` writes it and `patchvale why` reads it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chronicle {
    format: String,
    version: u32,
    /// The [`LAWS_VERSION`] that the run had.
    pub laws_version: u32,
    /// The name of its scene.
    pub name: String,
    /// The scene as TOML, with every setting.
    pub scene: String,
    /// What each lineage did in each stretch of ticks, in order.
    pub samples: Vec<Sample>,
    /// The notable things that happened, in order.
    pub events: Vec<Event>,
    /// The genomes that the lineages began with.
    pub founders: Vec<Founders>,
    /// The genomes of the leading lineages at intervals, in order.
    pub gatherings: Vec<Gathering>,
    /// The living and their ancestors.
    pub tree: FamilyTree,
    /// The species and their numbers over time. It is empty if the world had no `species` law.
    pub species: SpeciesRecord,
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
            species: world.get::<Taxonomy>().map(|taxonomy| taxonomy.record().clone()).unwrap_or_default(),
        })
    }

    /// The text of a chronicle file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a chronicle is plain data")
    }

    /// Reads the text of a chronicle file, and checks it.
    pub fn from_json(text: &str) -> Result<Self, FormatError> {
        let damaged = |error| FormatError::Damaged(format!("it is damaged, or is not a chronicle: {error}"));
        let chronicle: Self = CHRONICLE.read(serde_json::from_str(text).map_err(damaged)?)?;
        chronicle.check().map(|()| chronicle).map_err(FormatError::Damaged)
    }

    fn check(&self) -> Result<(), String> {
        if self.samples.is_empty() || !self.samples.is_sorted_by(|a, b| a.tick < b.tick) {
            return Err("its samples are missing or out of order".into());
        }
        self.species.check().and(check_genomes(&self.founders, &self.gatherings))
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
