//! Making a world from what was stored: a scene's text, and perhaps a state.

use super::{ChronicleLaw, PlayedAct, Recorder};
use crate::body::BodyLaw;
use crate::engine::{Crew, Law, Simulation, StampedAct, State};
use crate::scene::Scene;

/// `known` is any scene that knows the laws of other crates.
pub(crate) fn stored_scene(known: &Scene, name: &str, toml: &str) -> Result<Scene, String> {
    let mut scene = known.blank();
    scene.read_sealed("its scene", toml).map_err(|error| match error.problem.contains("unknown") {
        true => {
            format!("it may come from a newer Patchvale, or from a program with laws of its own: {error}")
        }
        false => error.to_string(),
    })?;
    name.clone_into(&mut scene.name);
    Ok(scene)
}

pub(crate) fn start(scene: &Scene, chronicled: bool, crew: Crew) -> Result<Simulation, String> {
    let mut world = scene.start(crew).map_err(|error| error.to_string())?;
    keep_a_chronicle(&mut world, chronicled);
    Ok(world)
}

pub(super) fn restore(
    scene: &Scene,
    chronicled: bool,
    state: &State,
    tick: u64,
    acts: &[StampedAct],
    crew: Crew,
) -> Result<Simulation, String> {
    let mut world = scene.prepare_to_resume(crew).map_err(|error| error.to_string())?;
    keep_a_chronicle(&mut world, chronicled);
    world.restore(state, tick, acts).map_err(|problem| format!("its contents are impossible: {problem}"))
}

/// Starts the trends, and a chronicle if the world has bodies, unless it keeps them already.
pub(super) fn keep_a_chronicle(world: &mut Simulation, wanted: bool) {
    if wanted {
        world.keep_trends();
    }
    if wanted && world.get::<BodyLaw>().is_some() && world.get::<Recorder>().is_none() {
        world.add(ChronicleLaw::default()).expect("the world has bodies");
    }
}

/// Whether any act changes a setting of the chronicle, so that a replay has to keep one.
pub(super) fn needs_a_chronicle(acts: &[PlayedAct]) -> bool {
    let mut keys = acts.iter().filter_map(|act| act.stamped.act["key"].as_str());
    keys.any(|key| key.split('.').next() == Some(ChronicleLaw::NAME))
}
