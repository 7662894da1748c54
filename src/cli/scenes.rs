//! `patchvale scenes`

use std::io::{self, Write};

use clap::Args;

use super::failure::Failure;
use crate::history::Opening;
use crate::scene::{BUILT_IN_SCENES, Scene};

/// List the built-in scenes, or print one to edit
#[derive(Args)]
pub(super) struct Scenes {
    /// The scene, or the scene of a save or a link, to print with every setting and its meaning
    name: Option<String>,
}

impl Scenes {
    pub fn execute(self) -> Result<(), Failure> {
        let mut out = io::stdout().lock();
        if let Some(name) = self.name {
            let text = match Opening::named(&name).map_err(Failure::bad_input)? {
                Opening::Scene(scene) => scene.to_toml(),
                Opening::Save(save) => save.about.scene,
                Opening::Link(link) => link.scene(&Scene::default()).map_err(Failure::bad_input)?.to_toml(),
            };
            return Ok(write!(out, "{text}")?);
        }
        for (name, _) in BUILT_IN_SCENES {
            writeln!(out, "{name:<12}{}", Scene::open(name)?.about)?;
        }
        Ok(())
    }
}
