//! What a runner shows of its world.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use super::details::{CellDetails, Details};
use super::{BodyDetails, Pace, Selected, Sight};
use crate::autosave::file_title;
use crate::body::{Census, Flavours, Frame};
use crate::engine::maths::Bounded;
use crate::engine::{Edges, Id, Overlay, Overlays, Place, Simulation, Space, Tool, Tools};
use crate::ground::{Grass, Habitats};
use crate::herd::HerdLaw;
use crate::history::Timeline;
use crate::lesson::Lesson;
use crate::picture::{Figures, GroundPicture, Viewpoint};
use crate::species::Taxonomy;

/// A world at one moment, as plain data: what lies in the view, and what the open panels show. Its size follows the
/// screen and not the world.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// How many requests had been done. It shows the effects of those, and of no later one.
    pub requests_done: u64,
    /// What stays the same until another world is opened.
    pub world: Part<WorldInfo>,
    /// The tick, the pace and the place on the timeline.
    pub status: Status,
    /// The ground in and around the view.
    pub ground: Part<GroundPicture>,
    /// The creatures and the weather over it.
    pub figures: Arc<Figures>,
    /// The same view of the branch that is being compared with this one.
    pub other: Option<OtherPicture>,
    /// The creature whose card is open.
    pub selected: Option<Selected>,
    /// Where that creature is drawn, while it lives.
    pub focus: Option<Place>,
    /// What was last found to be worth watching.
    pub sight: Option<Sight>,
    /// The cell under the pointer.
    pub cell: Option<CellDetails>,
    /// What the panels show. While the world plays, it is renewed eight times a second.
    pub details: Details,
}

/// The world of a branch that is played beside the player's.
#[derive(Serialize, Deserialize)]
pub struct OtherPicture {
    /// The tick from which the two are compared.
    pub fork: u64,
    /// Its tick, which is the same as the player's unless it is catching up.
    pub tick: u64,
    /// Its ground.
    pub ground: Arc<GroundPicture>,
    /// Its creatures and its weather.
    pub figures: Arc<Figures>,
}

impl Snapshot {
    /// The selected creature, if it is a body.
    pub fn body(&self) -> Option<&BodyDetails> {
        match &self.selected {
            Some(Selected::Body(body)) => Some(body),
            _ => None,
        }
    }
}

/// A part of a snapshot that later ones share for as long as it stays the same. It dereferences to its value.
pub struct Part<T>(
    /// `None` only on its way through a `Wire`, which fills it in again.
    pub(super) Option<Arc<T>>,
);

/// As a list of one value or none. An `Option` would not do, since CBOR writes `Some(None)` as it does `None`.
impl<T: Serialize> Serialize for Part<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Part<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|mut values| Self(values.pop()))
    }
}

impl<T> Part<T> {
    /// The value, to keep or to compare by address.
    pub fn shared(&self) -> &Arc<T> {
        self.0.as_ref().expect("a wire fills in every part")
    }

    /// Takes a new value, unless it equals the old one. It says whether it did.
    pub(super) fn renew(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        (**self != value).then(|| *self = value.into()).is_some()
    }
}

impl<T> Deref for Part<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.shared()
    }
}

impl<T> From<T> for Part<T> {
    fn from(value: T) -> Self {
        Self(Some(Arc::new(value)))
    }
}

impl<T> Clone for Part<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Default> Default for Part<T> {
    fn default() -> Self {
        T::default().into()
    }
}

/// What changes with every tick.
#[derive(Serialize, Deserialize)]
pub struct Status {
    /// How many ticks the world has run.
    pub tick: u64,
    /// How far the picture is from the tick before to that one, from 0 to 1.
    pub between: f32,
    /// Goes up whenever the world changes, and never goes down.
    pub revision: u64,
    /// Whether it plays, and how fast.
    pub pace: Pace,
    /// The first tick that can be gone back to.
    pub start: u64,
    /// The furthest tick played on this branch.
    pub end: u64,
    /// Whether there is a stroke to take back.
    pub can_undo: bool,
    /// Whether there is an undo to reverse.
    pub can_redo: bool,
    /// How many bodies are alive, in a world that can have them.
    pub living: Option<u64>,
    /// The length of the clip that is being recorded, in seconds.
    pub filmed: Option<f32>,
}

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
    /// Whether it has terrain, on which any rewrite rules lie.
    pub has_terrain: bool,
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
            has_terrain: world.get::<crate::ground::Terrain>().is_some(),
            has_bodies: world.get::<Census>().is_some(),
            has_species: world.get::<Taxonomy>().is_some(),
            has_walkers: world.get::<HerdLaw>().is_some(),
            has_grass: world.get::<Grass>().is_some(),
            has_habitats: world.get::<Habitats>().is_some(),
            has_flavours: world.get::<Flavours>().is_some(),
            liveliest: liveliest(world),
        }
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
