//! `patchvale scenes`

use std::io::{self, Write};

use clap::Args;

use super::failure::Failure;
use crate::scene::{BUILT_IN_SCENES, Scene};

/// List the built-in scenes, or print one to edit
#[derive(Args)]
pub(super) struct Scenes {
    /// The scene or scene file to print, with every setting and its meaning
    name: Option<String>,
}

impl Scenes {
    pub fn execute(self) -> Result<(), Failure> {
        let mut out = io::stdout().lock();
        if let Some(name) = self.name {
            return Ok(write!(out, "{}", Scene::open(&name)?.to_toml())?);
        }
        for (name, _) in BUILT_IN_SCENES {
            writeln!(out, "{name:<12}{}", Scene::open(name)?.about)?;
        }
        Ok(())
    }
}
