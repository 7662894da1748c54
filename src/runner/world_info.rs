//! What stays the same about a world for as long as it is open.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use crate::autosave::file_title;
use crate::body::{Census, Flavours, Frame};
use crate::engine::maths::Bounded;
use crate::engine::{Edges, Id, Law, Overlay, Overlays, Place, Simulation, Space, Tool, Tools};
use crate::ground::{Grass, Habitats, TerrainLaw};
use crate::herd::HerdLaw;
use crate::history::Timeline;
use crate::lesson::Lesson;
use crate::picture::Viewpoint;
use crate::species::Taxonomy;

/// What a world is and has.
#[derive(Serialize, Deserialize)]
pub struct WorldInfo {
    /// Counts the worlds that its runner has opened.
    pub number: u64,
    /// Its scene's name.
    pub title: String,
    /// What its scene says of itself.
    pub about: String,
    /// Its scene's seed.
    pub seed: u64,
    /// The [fingerprint](crate::scene::Scene::fingerprint) of its scene, if that has a lesson.
    pub lesson_code: Option<String>,
    /// Its size and edges.
    pub space: Space,
    /// The brushes that its laws offer.
    pub tools: Vec<Tool>,
    /// The maps that its laws offer.
    pub overlays: Vec<Overlay>,
    /// The names of the laws that are on.
    pub laws: Vec<String>,
    /// Whether it can have bodies, and so keeps a chronicle.
    pub has_bodies: bool,
    /// Whether its bodies are sorted into species.
    pub has_species: bool,
    /// Whether it can have walkers.
    pub has_walkers: bool,
    /// Whether it has grass.
    pub has_grass: bool,
    /// Whether it has habitats.
    pub has_habitats: bool,
    /// Whether its food has flavours.
    pub has_flavours: bool,
    /// Where most kinds of body were to be seen when it was opened, in a world with species.
    liveliest: Option<Place>,
}

impl WorldInfo {
    pub(super) fn of(number: u64, timeline: &Timeline, world: &Simulation) -> Self {
        Self {
            number,
            title: timeline.scene.title(),
            about: timeline.scene.about.clone(),
            seed: timeline.scene.seed.0,
            lesson_code: world.get::<Lesson>().map(|_| timeline.scene.fingerprint()),
            space: timeline.scene.space,
            tools: world.get::<Tools>().map_or_else(Vec::new, |tools| tools.to_vec()),
            overlays: Overlays::of(world.world()).map(|(overlay, _)| overlay.clone()).collect(),
            laws: world.laws().map(String::from).collect(),
            has_bodies: world.get::<Census>().is_some(),
            has_species: world.get::<Taxonomy>().is_some(),
            has_walkers: world.get::<HerdLaw>().is_some(),
            has_grass: world.get::<Grass>().is_some(),
            has_habitats: world.get::<Habitats>().is_some(),
            has_flavours: world.get::<Flavours>().is_some(),
            liveliest: liveliest(world),
        }
    }

    /// Whether it has terrain, on which any rewrite rules lie.
    pub fn has_terrain(&self) -> bool {
        self.laws.iter().any(|law| law == TerrainLaw::NAME)
    }

    /// Where play begins in a picture of this size.
    pub fn opening_view(&self, size: Vec2) -> Viewpoint {
        let usual = Viewpoint::opening(self.space, size);
        match self.liveliest.filter(|_| self.space.edges == Edges::Torus) {
            Some(centre) => Viewpoint { centre, zoom: usual.zoom.at_least(20.0), ..usual },
            None => usual,
        }
    }

    /// The tool that makes an act, if the world has one.
    pub fn tool(&self, act: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.act == act)
    }

    pub(super) fn file_title(&self) -> String {
        file_title(&self.title)
    }

    /// What to call a file about this world at a tick.
    pub fn file_name(&self, tick: u64, extension: &str) -> String {
        format!("{}-{}-tick-{tick}.{extension}", self.file_title(), self.seed)
    }
}

/// The body among a sample that has the most even mixture of species around it.
fn liveliest(world: &Simulation) -> Option<Place> {
    const SAMPLE: usize = 300;
    const SIGHT: f32 = 16.0;
    let (taxonomy, space, mut bodies) = (world.get::<Taxonomy>()?, world.resource::<Space>(), Vec::new());
    world.each::<(&Id, &Frame)>(|(&id, frame)| {
        bodies.extend(taxonomy.species_of(id).map(|(it, _)| (id, frame.head(), it)))
    });
    bodies.sort_unstable_by_key(|&(id, ..)| id);
    let sample = || bodies.iter().step_by(bodies.len().div_ceil(SAMPLE).max(1));
    let variety = |centre: Place| {
        let mut counts = BTreeMap::<_, f32>::new();
        let near = sample().filter(|body| space.between(centre, body.1).length() < SIGHT);
        near.for_each(|body| *counts.entry(body.2).or_default() += 1.0);
        counts.values().map(|count| count.at_most(8.0).sqrt()).sum::<f32>()
    };
    sample().map(|body| (variety(body.1), body.1)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
}
