//! Playing in a native window.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use bevy::prelude::*;

use super::Stage;
use crate::engine::Simulation;
use crate::scene::Scene;

pub const WINDOW_SIZE: UVec2 = UVec2::new(1280, 720);

/// Plays until the window closes, or says why none can be opened.
pub fn watch(scene: Scene, world: Simulation, pause_at: Option<u64>) -> Result<(), String> {
    let mut app = open()?;
    let mut stage = Stage::new(scene, world);
    stage.pace.run_to = pause_at;
    app.insert_resource(stage).add_plugins(super::plugin);
    if pause_at.is_some() {
        app.add_systems(Last, report_arrival);
    }
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err("drawing failed".into()),
    }
}

/// Bevy's only way of saying that there is no display or no GPU is to panic while its plugins are added.
fn open() -> Result<App, String> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = App::new();
        app.add_plugins(super::default_plugins(Window { resolution: WINDOW_SIZE.into(), ..default() }));
        app
    }));
    panic::set_hook(usual_hook);
    opened.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map_or("", String::as_str);
        match message {
            _ if message.contains("event loop") => "there is no display to open it on".into(),
            _ if message.contains("GPU") => {
                "there is no GPU with a Vulkan, Metal or DirectX 12 driver".into()
            }
            _ => message.trim_end_matches('.').into(),
        }
    })
}

fn report_arrival(mut stage: ResMut<Stage>, mut reported: Local<bool>) {
    if stage.pace.run_to.is_none() && !std::mem::replace(&mut *reported, true) {
        // Play goes on even if nobody is reading.
        let _ = writeln!(std::io::stdout(), "{}", serde_json::Value::from(stage.world.report()));
    }
}
