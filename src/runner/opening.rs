//! Putting another world in place of the one that is being played.

use std::collections::BTreeMap;
use std::path::Path;

use super::wording::syntax_problem;
use super::{Reply, Wanted, WorldRunner};
use crate::body::Genome;
use crate::engine::files::{read_text, text_of};
use crate::engine::{Crew, Seed, Simulation};
use crate::ground::Raster;
use crate::history::{OpenError, Opening, Save, Timeline};
use crate::rewrite::{Board, RuleSet};
use crate::scene::{Scene, SceneError};

impl WorldRunner {
    /// Opens another world, after autosaving this one. If it cannot be opened, this one runs on.
    pub fn change_world(&mut self, opening: &Opening) -> Result<(), OpenError> {
        let (timeline, world) = opening.open_with_laws(&self.known, true, self.crew())?;
        self.autosave();
        self.replace_world(timeline, world);
        self.begin(opening);
        Ok(())
    }

    pub(super) fn crew(&self) -> Crew {
        self.world.resource::<Crew>().clone()
    }

    pub(super) fn replace_world(&mut self, timeline: Timeline, world: Simulation) {
        self.publisher.turn_to(&timeline, &world);
        (self.timeline, self.world) = (timeline, world);
        (self.pacer, self.play) = Default::default();
        self.revision += 1;
    }

    pub(super) fn begin(&mut self, opening: &Opening) {
        self.autosaves.begin(opening, &self.timeline);
        self.start_among_a_herd();
        match opening {
            Opening::Scene(_) => self.take_the_lessons_pace(),
            Opening::Save(save) => {
                self.timeline.keep(&mut self.world);
                self.pacer.pace.paused = save.about.paused;
            }
            Opening::Link(link) => {
                link.warning().into_iter().for_each(|warning| self.warn(warning));
                self.run_to(link.tick);
                self.play.link = Some(link.clone());
            }
        }
        self.follow_the_comparison();
    }

    /// The scene with the settings and the rules as they now stand.
    pub(super) fn scene_now(&self) -> Scene {
        let mut scene = self.timeline.scene.clone();
        let dials = self.world.laws().flat_map(|law| self.world.dials(law));
        let settings = dials.filter(|dial| dial.live).map(|dial| (dial.key, dial.value));
        let rules =
            self.world.get::<Board>().map(|board| ("rewrite.rules".into(), board.rules().to_toml().into()));
        // The chronicle's settings are no part of a scene, and are refused.
        settings.chain(rules).for_each(|(key, value)| _ = scene.put(&key, value, "the settings", None));
        scene
    }

    pub(super) fn start_scene(&mut self, name: &str, seed: u64) {
        self.start(Scene::built_in(name).map(|mut scene| {
            scene.seed = Seed(seed);
            scene
        }));
    }

    pub(super) fn restart(&mut self, changes: BTreeMap<String, toml::Value>) {
        let mut scene = self.scene_now();
        let changed =
            changes.into_iter().try_for_each(|(key, value)| scene.put(&key, value, "the settings", None));
        self.start(changed.map(|()| scene));
    }

    pub(super) fn start(&mut self, scene: Result<Scene, SceneError>) {
        let started =
            scene.map_err(OpenError::from).and_then(|scene| self.change_world(&Opening::Scene(scene)));
        started.unwrap_or_else(|problem| self.warn(problem));
    }

    pub(super) fn open_link(&mut self, link: &str) {
        self.import(Opening::named_with_laws(&self.known, link), Wanted::Anything);
    }

    /// Opens the contents of a file, as [`Request::OpenPath`](super::Request::OpenPath) does one on disk.
    pub fn open_file(&mut self, name: &str, file: &[u8], wanted: Wanted) {
        if !self.open_text(name, file, wanted) {
            self.import(Opening::of_file_with_laws(&self.known, name, file), wanted);
        }
    }

    pub(super) fn open_path(&mut self, path: &Path, wanted: Wanted) {
        let name = path.display().to_string();
        if !self.open_text(&name, read_text(path).unwrap_or_default().as_bytes(), wanted) {
            self.import(Opening::named_with_laws(&self.known, &name), wanted);
        }
    }

    /// Deals with a file that is a genome, a rule set that was asked for, or no TOML at all. It says whether it did.
    fn open_text(&mut self, name: &str, file: &[u8], wanted: Wanted) -> bool {
        let Some(text) = text_of(file).ok().filter(|_| !Save::is_meant(file) && !Raster::is_meant(file))
        else {
            return false;
        };
        let is_json = text.trim_start().starts_with('{');
        let opened = match syntax_problem(text).filter(|_| !is_json) {
            Some(problem) => Err(problem),
            None if Genome::is_meant(text) => Genome::from_toml(text)
                .map(|genome| Reply::Genome(genome.into()))
                .map_err(|error| error.to_string()),
            None if wanted == Wanted::Rules && RuleSet::is_meant(text) => RuleSet::read(text)
                .map(|rules| Reply::Rules(rules.to_toml()))
                .map_err(|error| error.to_string()),
            None => return false,
        };
        match opened {
            Ok(reply) => self.publisher.replies.push(reply),
            Err(problem) => self.warn(format!("Cannot open {name}: {problem}")),
        }
        true
    }

    fn import(&mut self, opening: Result<Opening, OpenError>, wanted: Wanted) {
        match opening {
            Ok(_) if wanted == Wanted::Genome => self.warn(
                "Cannot open that in the workshop: it is a world or a rule set, and not a genome. Worlds opens those.",
            ),
            Ok(_) if wanted == Wanted::Rules => self.warn("That is a world, and not a rule set. Worlds opens those."),
            opening => opening
                .and_then(|opening| self.open_with_a_way_back(&opening))
                .unwrap_or_else(|problem| self.warn(format!("Cannot open {problem}"))),
        }
    }

    /// Offers what was played on from the same link, or else the world that has just been replaced.
    fn open_with_a_way_back(&mut self, opening: &Opening) -> Result<(), OpenError> {
        self.write_the_journal();
        let left = self.autosaves.worlds().into_iter().find(|world| self.autosaves.is_current(world));
        self.change_world(opening)?;
        if matches!(opening, Opening::Link(_)) {
            self.autosaves.make_an_offer();
        }
        self.autosaves.offer = self.autosaves.offer.take().or(left);
        Ok(())
    }
}
