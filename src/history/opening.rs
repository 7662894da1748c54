//! Whatever a world can be opened from: a scene, a rule set, a save or a link.

use std::path::Path;

use super::resuming::{needs_chronicle, start};
use super::{Branches, Link, OpenError, ResumeError, Save, Timeline};
use crate::engine::files::{read_bytes, text_of};
use crate::engine::{Crew, Simulation};
use crate::ground::Raster;
use crate::scene::{Scene, built_in_scene};

/// Something that has been read, and that a world can be built from with [`open`](Self::open).
pub enum Opening {
    /// A new world. A rule set is read as a scene too.
    Scene(Scene),
    /// A world that goes on from its saved state.
    Save(Box<Save>),
    /// A world that is replayed from its start.
    Link(Link),
}

impl Opening {
    /// Reads a built-in scene by name, a link, or a file by its path.
    pub fn named(world: &str) -> Result<Self, OpenError> {
        Self::named_with_laws(&Scene::default(), world)
    }

    /// Like [`named`](Self::named), where a scene file may have laws from other crates. `known` is any scene that has
    /// them.
    pub fn named_with_laws(known: &Scene, world: &str) -> Result<Self, OpenError> {
        if Link::is_meant(world) {
            return Link::read(world)
                .map(Self::Link)
                .map_err(|error| OpenError::Format { name: "the link".into(), error });
        }
        if built_in_scene(world).is_some() || !Save::is_at(Path::new(world)) {
            let mut scene = known.blank();
            scene.load(world)?;
            return Ok(Self::Scene(scene));
        }
        let file = read_bytes(Path::new(world), Save::MOST_BYTES);
        Self::of_file(world, &file.map_err(|error| OpenError::Io { name: world.into(), error })?)
    }

    /// Reads the bytes of a save, a scene, a rule set or a map of heights. A scene read this way cannot name other files.
    pub fn of_file(name: &str, file: &[u8]) -> Result<Self, OpenError> {
        Self::of_file_with_laws(&Scene::default(), name, file)
    }

    pub(crate) fn of_file_with_laws(known: &Scene, name: &str, file: &[u8]) -> Result<Self, OpenError> {
        if Save::is_meant(file) {
            return Save::from_bytes(file)
                .map(|save| Self::Save(save.into()))
                .map_err(|error| OpenError::Format { name: name.into(), error });
        }
        let mut scene = known.blank();
        if Raster::is_meant(file) {
            scene.read_heights(name, file)?;
        } else {
            scene.read_alone(
                name,
                text_of(file).map_err(|error| OpenError::NotText { name: name.into(), error })?,
            )?;
        }
        Ok(Self::Scene(scene))
    }

    /// Builds the world and its timeline. With `chronicled`, the world keeps trends and a chronicle. A link's world
    /// stands at tick 0, and its timeline ends at the link's tick.
    pub fn open(&self, chronicled: bool, crew: Crew) -> Result<(Timeline, Simulation), OpenError> {
        self.open_with_laws(&Scene::default(), chronicled, crew)
    }

    /// Like [`open`](Self::open), for a save or a link that may have laws from other crates. `known` is any scene that
    /// has them.
    pub fn open_with_laws(
        &self,
        known: &Scene,
        chronicled: bool,
        crew: Crew,
    ) -> Result<(Timeline, Simulation), OpenError> {
        match self {
            Self::Scene(scene) => {
                let timeline = Timeline::new(scene.clone(), Branches::straight(Vec::new(), 0, 0), true);
                Ok((timeline, start(scene, chronicled, crew)?))
            }
            Self::Save(save) => {
                let open = || {
                    let (mut timeline, mut world) =
                        save.resume_within(known, save.branches()?, chronicled, crew)?;
                    timeline.jump(&mut world, timeline.branches().here().tick).map(|()| (timeline, world))
                };
                open().map_err(OpenError::Save)
            }
            Self::Link(link) => {
                let open = || {
                    let (scene, branches) = (link.scene(known)?, link.branches());
                    let mut world = start(&scene, chronicled || needs_chronicle(branches.acts()), crew)?;
                    let mut timeline = Timeline::new(scene, branches, true);
                    timeline.catch_up(&mut world).map(|()| (timeline, world)).map_err(ResumeError::Act)
                };
                open().map_err(OpenError::Link)
            }
        }
    }
}
