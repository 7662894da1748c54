//! Whatever a world can be opened from: a scene, a rule set, a save or a link.

use std::path::Path;

use super::resuming::{needs_a_chronicle, start};
use super::{Branches, Link, Save, Timeline};
use crate::engine::files::{read_bytes, text_of};
use crate::engine::{Crew, Simulation};
use crate::scene::{Scene, built_in_scene};

pub enum Opening {
    Scene(Scene),
    Save(Box<Save>),
    Link(Link),
}

impl Opening {
    /// A built-in scene's name, a link, or the path of a file.
    pub fn named(world: &str) -> Result<Self, String> {
        if Link::is_meant(world) {
            return Link::read(world).map(Self::Link).map_err(|problem| format!("the link: {problem}"));
        }
        if built_in_scene(world).is_some() || !Save::is_at(Path::new(world)) {
            return Scene::open(world).map(Self::Scene).map_err(|error| error.to_string());
        }
        Self::of_file(
            world,
            &read_bytes(Path::new(world), Save::MOST_BYTES).map_err(|error| format!("{world}: {error}"))?,
        )
    }

    /// A file that comes alone, so that a scene in it can name no other.
    pub fn of_file(name: &str, file: &[u8]) -> Result<Self, String> {
        if Save::is_meant(file) {
            return Save::from_bytes(file)
                .map(|save| Self::Save(save.into()))
                .map_err(|problem| format!("{name}: {problem}"));
        }
        let (text, mut scene) =
            (text_of(file).map_err(|error| format!("{name} is not a save, and {error}"))?, Scene::default());
        scene.read_alone(name, text).map(|()| Self::Scene(scene)).map_err(|error| error.to_string())
    }

    /// The world and its timeline. A link's world stands at tick 0, and its timeline ends at the link's tick.
    pub fn open(&self, chronicled: bool, crew: Crew) -> Result<(Timeline, Simulation), String> {
        match self {
            Self::Scene(scene) => {
                let timeline = Timeline::new(scene.clone(), Branches::straight(Vec::new(), 0, 0), true);
                Ok((timeline, start(scene, chronicled, crew)?))
            }
            Self::Save(save) => {
                let open = || {
                    let (mut timeline, mut world) = save.resume_within(save.branches()?, chronicled, crew)?;
                    timeline.jump(&mut world, timeline.branches().here().tick).map(|()| (timeline, world))
                };
                open().map_err(|problem| format!("the save: {problem}"))
            }
            Self::Link(link) => {
                let open = || {
                    let (scene, acts) = (link.scene(&Scene::default())?, link.played());
                    let mut world = start(&scene, chronicled || needs_a_chronicle(&acts), crew)?;
                    let mut timeline = Timeline::new(scene, Branches::straight(acts, 0, link.tick), true);
                    timeline
                        .catch_up(&mut world)
                        .map(|()| (timeline, world))
                        .map_err(|error| error.to_string())
                };
                open().map_err(|problem| format!("the link: {problem}"))
            }
        }
    }
}
