//! Making a world from what was stored: a scene's text, and perhaps a state.

use super::{ChronicleLaw, PlayedAct, Recorder, ResumeError};
use crate::body::BodyLaw;
use crate::engine::{Crew, Law, Simulation, StampedAct, State};
use crate::scene::{Scene, SceneError, SceneErrorKind};

/// Reads the scene of a save, a link or a journal. `known` is any scene that knows the laws of other crates.
pub(crate) fn stored_scene(known: &Scene, name: &str, toml: &str) -> Result<Scene, ResumeError> {
    let mut scene = Scene::of_stored(known, toml).map_err(|error| match error.kind {
        SceneErrorKind::UnknownName => ResumeError::UnknownSetting(error),
        _ => ResumeError::Scene(error),
    })?;
    name.clone_into(&mut scene.name);
    Ok(scene)
}

pub(crate) fn start(scene: &Scene, chronicled: bool, crew: Crew) -> Result<Simulation, SceneError> {
    let mut world = scene.start(crew)?;
    start_chronicle(&mut world, chronicled);
    Ok(world)
}

pub(super) fn restore(
    scene: &Scene,
    chronicled: bool,
    state: &State,
    tick: u64,
    acts: &[StampedAct],
    crew: Crew,
) -> Result<Simulation, ResumeError> {
    let mut world = scene.prepare_to_resume(crew)?;
    start_chronicle(&mut world, chronicled);
    world.restore(state, tick, acts).map_err(ResumeError::State)
}

/// Starts the trends, and a chronicle if the world has bodies, unless it keeps them already.
pub(super) fn start_chronicle(world: &mut Simulation, wanted: bool) {
    if wanted {
        world.keep_trends();
    }
    if wanted && world.get::<BodyLaw>().is_some() && world.get::<Recorder>().is_none() {
        world.add(ChronicleLaw::default()).expect("the world has bodies");
    }
}

/// Whether any act changes a setting of the chronicle, so that a replay has to keep one.
pub(super) fn needs_chronicle(acts: &[PlayedAct]) -> bool {
    let mut keys = acts.iter().filter_map(|act| act.stamped.act["key"].as_str());
    keys.any(|key| key.split('.').next() == Some(ChronicleLaw::NAME))
}
