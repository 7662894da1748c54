//! Scenes: which laws are on, with what numbers, and turning that into a running world.

mod assign;
mod catalogue;
mod conflicts;
mod error;
mod limits;
mod maps;
mod memory;
mod print;
mod read;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use catalogue::{BUILT_IN_SCENES, built_in_scene};
pub use error::{SceneError, SceneErrorKind};
pub(crate) use memory::free_memory;
pub(crate) use read::{dotted_settings, split_assignment};

use crate::body::BodyLaw;
use crate::engine::{
    BuildProgress, Crew, Field, Law, LawError, Seed, Settings, Simulation, Space, StampedAct,
};

use catalogue::Slot;

/// The recipe for a world: which laws are on and with what settings, its size, and its seed. [`start`](Self::start)
/// builds the world.
#[derive(Clone)]
pub struct Scene {
    /// A built-in scene's name, or a file's.
    pub name: String,
    /// A line that describes it.
    pub about: String,
    /// The number that all of the world's chance comes from.
    pub seed: Seed,
    /// The world's size and edges.
    pub space: Space,
    /// The scene's own acts. Each is done when the world stands at its tick.
    pub acts: Vec<StampedAct>,
    /// Told what is being built, each time that a world of this scene starts.
    pub progress: BuildProgress,
    laws: Vec<Slot>,
    /// Where each table and key was last set, for errors that show only when the world is built.
    origins: BTreeMap<String, String>,
    /// The keys given by the file that is being read, or since the last file. What another key implies never
    /// overrides one of these, so their order does not matter.
    given: BTreeSet<String>,
    files: Vec<PathBuf>,
    /// Whether it comes unchanged from a save, a link or a chronicle. Such a world has run, however crowded it is.
    is_stored: bool,
}

impl Default for Scene {
    /// An empty space, with every built-in law known and none on.
    fn default() -> Self {
        let (name, about, acts, progress, given, files, is_stored) = Default::default();
        Self {
            name,
            about,
            acts,
            progress,
            given,
            files,
            is_stored,
            seed: Seed(1),
            space: Space::default(),
            laws: catalogue::laws(),
            origins: BTreeMap::new(),
        }
    }
}

impl Scene {
    /// A built-in scene by name, or a scene file by path.
    pub fn open(world: &str) -> Result<Self, SceneError> {
        let mut scene = Self::default();
        scene.load(world)?;
        Ok(scene)
    }

    /// Switches a law on with these settings. A law from another crate runs after the built-in ones,
    /// and from here on files and `set` can name it.
    pub fn enable<L: Law>(&mut self, law: L) -> &mut Self {
        let slot = Slot { on: true, ..Slot::of(law) };
        match self.laws.iter_mut().find(|known| known.name == L::NAME) {
            Some(known) => *known = slot,
            None => self.laws.push(slot),
        }
        self
    }

    /// A law's settings, if it is on.
    pub fn law<L: Law>(&self) -> Option<&L> {
        self.laws.iter().filter(|slot| slot.on).find_map(|slot| (&*slot.settings as &dyn Any).downcast_ref())
    }

    /// A law's settings to change, if it is on. Unlike [`Scene::set`], this does not check limits.
    pub fn law_mut<L: Law>(&mut self) -> Option<&mut L> {
        self.laws
            .iter_mut()
            .filter(|slot| slot.on)
            .find_map(|slot| (&mut *slot.settings as &mut dyn Any).downcast_mut())
    }

    /// The names of the laws that are on.
    pub fn laws_on(&self) -> impl Iterator<Item = &'static str> {
        self.laws.iter().filter(|slot| slot.on).map(|slot| slot.name)
    }

    /// The settings of one table, whether its law is on or not.
    pub fn fields(&mut self, table: &str) -> Option<Vec<Field<'_>>> {
        if table == "world" {
            return Some(self.space.fields(table));
        }
        self.laws.iter_mut().find(|slot| slot.name == table).map(|slot| slot.settings.fields())
    }

    /// A setting's value as it stands, whether its law is on or not.
    pub fn get(&mut self, key: &str) -> Option<toml::Value> {
        let fields = self.fields(key.split('.').next()?)?;
        fields.iter().find(|field| field.key == key).map(|field| field.value.read())
    }

    /// Every file that was read to make this scene.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The world at tick 0.
    pub fn start(&self, crew: Crew) -> Result<Simulation, SceneError> {
        self.law().map_or(Ok(()), BodyLaw::check_founders).map_err(|error| self.with_origin(error))?;
        self.check_map()?;
        if !self.is_stored {
            self.check_crowding()?;
        }
        self.check_memory(self.memory_needed())?;
        self.build(Simulation::new(self.space, self.seed, crew))
    }

    /// A simulation that is about to load a save. Its laws skip their set-up.
    pub(crate) fn prepare_to_resume(&self, crew: Crew) -> Result<Simulation, SceneError> {
        self.check_memory(self.memory_with_no_creatures())?;
        self.build(Simulation::to_resume(self.space, self.seed, crew))
    }

    /// A scene that knows the same laws, with each at its defaults and none on.
    pub fn blank(&self) -> Self {
        let laws = self.laws.iter().map(|slot| Slot {
            name: slot.name,
            on: false,
            settings: slot.settings.defaults(),
        });
        Self { laws: laws.collect(), ..Self::default() }
    }

    /// The name without any folder or extension.
    pub fn title(&self) -> String {
        std::path::Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// A law's error, with the place where the setting at fault was given.
    fn with_origin(&self, error: LawError) -> SceneError {
        let law = error.key.split('.').next().unwrap_or_default();
        let origin = self.origins.get(&error.key).or(self.origins.get(law));
        SceneError::new(origin.unwrap_or(&self.name), error.to_string())
    }

    fn build(&self, mut simulation: Simulation) -> Result<Simulation, SceneError> {
        simulation.world_mut().insert_resource(self.progress.clone());
        let laws: Vec<_> = self.laws_on().collect();
        for slot in &self.laws {
            catalogue::add_meeting_before(slot.name, &laws, &mut simulation)
                .map_err(|error| self.with_origin(error))?;
            if slot.on {
                self.progress.report(slot.name.into());
                slot.settings.add_to(&mut simulation).map_err(|error| self.with_origin(error))?;
            }
        }
        for (act, number) in self.acts.iter().zip(1..) {
            let origin = self.origins.get("acts").unwrap_or(&self.name);
            simulation
                .schedule(act)
                .map_err(|error| SceneError::new(origin, format!("act {number} of [[acts]]: {error}")))?;
        }
        simulation.get_ready();
        Ok(simulation)
    }
}
