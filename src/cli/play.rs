//! `patchvale` with no command.

use clap::Args;

use super::failure::Failure;
use super::options::{CrewOptions, SceneOptions};
use crate::engine::Crew;

#[derive(Args)]
pub(super) struct Play {
    /// A built-in scene's name, or a scene file
    #[arg(default_value = "valley")]
    world: String,
    #[command(flatten)]
    scene: SceneOptions,
    /// Play flat out to this tick, then pause and print its readings as JSON
    #[arg(long, value_name = "TICK")]
    pause_at: Option<u64>,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Play {
    pub fn execute(self) -> Result<(), Failure> {
        let scene = self.scene.open(&self.world)?;
        let world = scene.start(self.crew.crew_or(Crew::on_all_cores))?;
        watch(scene, world, self.pause_at).map_err(|cause| {
            let name = &self.world;
            Failure::Failed(format!("cannot open a window: {cause}.\nTo run the world without one: patchvale run {name} --ticks 1000"))
        })
    }
}

#[cfg(feature = "view")]
use crate::view::desktop::watch;

#[cfg(not(feature = "view"))]
fn watch(_: crate::scene::Scene, _: crate::engine::Simulation, _: Option<u64>) -> Result<(), String> {
    Err("this build was made without the `view` feature".into())
}
