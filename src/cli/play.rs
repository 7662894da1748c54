//! `patchvale` with no command.

use clap::Args;

use super::failure::Failure;
use super::options::{CrewOptions, SceneOptions};
use crate::engine::{Crew, Simulation};
use crate::history::{Opening, Timeline};

#[derive(Args)]
pub(super) struct Play {
    /// A built-in scene's name, a scene file, a rule set, a lesson, a save or a link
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
        let opened = self.scene.open(&self.world, true, self.crew.crew_or(Crew::on_all_cores))?;
        watch(opened, self.pause_at).map_err(|cause| {
            let name = &self.world;
            Failure::Failed(format!("cannot open a window: {cause}.\nTo run the world without one: patchvale run {name} --ticks 1000"))
        })
    }
}

#[cfg(feature = "view")]
pub(super) fn watch(
    (opening, timeline, world): (Opening, Timeline, Simulation),
    pause_at: Option<u64>,
) -> Result<(), String> {
    let runner = crate::runner::WorldRunner::new(&opening, timeline, world);
    crate::view::desktop::watch(runner.into(), pause_at).map_err(|error| error.to_string())
}

#[cfg(not(feature = "view"))]
pub(super) fn watch(_: (Opening, Timeline, Simulation), _: Option<u64>) -> Result<(), String> {
    Err("this build was made without the `view` feature".into())
}
