//! A law from outside the crate, played in the window. It has a Smoke brush, and a map under View.
//!
//! `cargo run --release --example smoke -- WORLD` opens a save or a link that was made here, as Open and Ctrl+V do.

mod law;

use bevy::prelude::*;
use patchvale::history::Opening;
use patchvale::prelude::*;
use patchvale::runner::WorldRunner;
use patchvale::view::{self, Stage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::open("wildfire")?;
    scene.enable(law::SmokeLaw::default());
    let opening = match std::env::args().nth(1) {
        Some(world) => Opening::named_with_laws(&scene, &world)?,
        None => Opening::Scene(scene.clone()),
    };
    let mut stage = Stage::from(WorldRunner::open_with_laws(&scene, &opening, Crew::on_all_cores())?);
    stage.style.overlay = Some("smoke".into());
    App::new().add_plugins((DefaultPlugins, view::plugin)).insert_resource(stage).run();
    Ok(())
}
