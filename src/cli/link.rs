//! `patchvale link`

use std::io::{self, Write};

use clap::Args;

use super::console::{progress, say};
use super::failure::Failure;
use super::options::{CrewOptions, SceneOptions, whole};
use crate::engine::Crew;
use crate::history;

/// Print a link that replays a world, in a browser or here
#[derive(Args)]
pub(super) struct Link {
    /// A built-in scene's name, a scene file, a save or a link
    world: String,
    /// How many ticks to advance first
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole::<u64>(0..))]
    ticks: u64,
    #[command(flatten)]
    scene: SceneOptions,
    /// The address that the page is served at
    #[arg(long, value_name = "URL", env = "PATCHVALE_PAGE", default_value = history::Link::LOCAL_PAGE)]
    page: String,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Link {
    pub fn execute(self) -> Result<(), Failure> {
        let (mut timeline, mut world) =
            self.scene.arrive(self.scene.read(&self.world)?, false, self.crew.crew_or(Crew::on_all_cores))?;
        for _ in progress(self.ticks, "ticks").wrap_iter(0..self.ticks) {
            timeline.step(&mut world).unwrap_or_else(say);
        }
        let link = history::Link::to_timeline(&self.page, &timeline, &mut world);
        Ok(writeln!(io::stdout(), "{}", link.map_err(Failure::failed)?)?)
    }
}
