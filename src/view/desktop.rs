//! Playing in a native window.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use super::Stage;
use super::clerk::Clerk;

pub const WINDOW_SIZE: UVec2 = UVec2::new(1280, 720);

/// Plays until the window closes, or says why none can be opened.
pub fn watch(mut stage: Stage, pause_at: Option<u64>) -> Result<(), String> {
    let mut app = open()?;
    if let Some(tick) = pause_at {
        stage.pace.run_to(stage.world.tick(), tick);
        stage.shelf.offering = false;
    }
    if let Ok(page) = std::env::var("PATCHVALE_PAGE") {
        stage.page = page;
    }
    app.insert_resource(Clerk::start(&mut stage)).insert_resource(stage).add_plugins(super::plugin);
    app.add_systems(Last, serve.after(bevy::window::ExitSystems));
    if pause_at.is_some() {
        app.add_systems(Last, report_arrival);
    }
    // A frame's systems are so short that handing them between threads takes longer than running them.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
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

fn serve(
    mut stage: ResMut<Stage>,
    mut clerk: ResMut<Clerk>,
    mut dropped: MessageReader<FileDragAndDrop>,
    exits: MessageReader<AppExit>,
) {
    for event in dropped.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            clerk.import(Some(path_buf.clone()));
        }
    }
    if !exits.is_empty() {
        stage.autosave();
    }
    clerk.serve(&mut stage);
    if !exits.is_empty() {
        stage.messages.clear();
        clerk.finish(&mut stage);
        stage.messages.iter().for_each(|message| eprintln!("{}", message.words));
    }
}

fn report_arrival(mut stage: ResMut<Stage>, mut reported: Local<bool>) {
    if !stage.is_seeking() && !std::mem::replace(&mut *reported, true) {
        // Play goes on even if nobody is reading.
        let _ = writeln!(std::io::stdout(), "{}", serde_json::Value::from(stage.world.report()));
    }
}
