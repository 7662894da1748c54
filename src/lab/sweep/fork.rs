//! Experiments whose runs go on from a save or a link. Each seed gives fresh draws, and each setting is an act.

use serde_json::json;

use super::Experiment;
use crate::engine::{Crew, StampedAct};
use crate::history::{Opening, Save};
use crate::lab::run::Run;
use crate::scene::{Scene, SceneError};

/// The world that every run starts from.
pub(super) struct Fork {
    pub save: Save,
}

impl Fork {
    /// A link is replayed here, once for all the runs.
    pub fn open(opening: &Opening) -> Result<(Scene, Self), String> {
        let (mut timeline, mut world) = opening.open(false, Crew::default()).map_err(|it| it.to_string())?;
        if let Opening::Link(link) = opening {
            timeline.budget = 0;
            timeline.jump(&mut world, link.tick).map_err(|error| error.to_string())?;
            link.check(&mut world).map_err(|error| error.to_string())?;
        }
        let save = Save::of(&timeline.scene, &mut world, timeline.replays());
        Ok((timeline.scene, Self { save }))
    }
}

impl Experiment {
    /// What a run does from the fork on, in order.
    fn acts_since(&self, fork: &Fork, run: usize) -> Result<Vec<StampedAct>, SceneError> {
        let (tick, mut acts) = (fork.save.about.tick, Vec::new());
        for (key, value) in self.fixed.iter().chain(self.varied_in(run)) {
            if key == "acts" {
                let mut listed = Scene::default();
                listed.put(key, value.clone(), &self.name, None)?;
                acts.append(&mut listed.acts);
            } else {
                acts.push(StampedAct { tick, act: json!({ "act": "set", "key": key, "value": value }) });
            }
        }
        acts.sort_by_key(|act| act.tick);
        match acts.first().filter(|first| first.tick < tick) {
            Some(early) => Err(SceneError::new(
                &self.name,
                format!("an act is at tick {}, and the runs start at tick {tick}", early.tick),
            )),
            None => Ok(acts),
        }
    }

    pub(super) fn start_from(&self, fork: &Fork, run: usize) -> Result<Run, String> {
        let acts = self.acts_since(fork, run).map_err(|error| error.problem)?;
        Run::from_fork(&fork.save, &self.scene, self.seed_of(run), acts)
    }

    /// A scene that plays from tick 0 up to the fork, and then as this run does.
    pub(super) fn scene_through(&self, fork: &Fork, run: usize) -> Result<Scene, SceneError> {
        let (mut scene, about) = (self.scene.clone(), &fork.save.about);
        let reseeding = vec![Run::reseeding(about.tick, self.seed_of(run))];
        scene.acts = [about.acts.clone(), self.acts_since(fork, run)?, scene.acts, reseeding].concat();
        Ok(scene)
    }
}
