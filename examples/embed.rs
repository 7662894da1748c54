//! The valley in your own Bevy app, with a system of yours that acts on it: press L to light a fire in mid-view.

use bevy::prelude::*;
use patchvale::engine::Crew;
use patchvale::history::{OpenError, Opening};
use patchvale::view::{self, Stage};

fn main() -> Result<(), OpenError> {
    let stage = Stage::open(&Opening::named("valley")?, Crew::on_all_cores())?;
    App::new()
        .add_plugins((DefaultPlugins, view::plugin))
        .insert_resource(stage)
        .add_systems(Update, light_a_fire)
        .run();
    Ok(())
}

fn light_a_fire(keys: Res<ButtonInput<KeyCode>>, mut stage: ResMut<Stage>) {
    if keys.just_pressed(KeyCode::KeyL) {
        let middle = stage.view.centre.cell;
        stage.act(serde_json::json!({ "act": "fire", "x": middle.x, "y": middle.y, "radius": 4 }), false);
    }
}
