//! Playing in a native window.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use super::file_worker::FileWorker;
use super::{Errand, Stage, Wanted};
use crate::engine::signals::Signals;

pub const WINDOW_SIZE: UVec2 = UVec2::new(1280, 720);

/// Plays until the window closes, or says why none can be opened.
pub fn watch(mut stage: Stage, pause_at: Option<u64>) -> Result<(), String> {
    let mut app = open()?;
    if let Some(tick) = pause_at {
        stage.pace.run_to(stage.world.tick(), tick);
        stage.autosaves.is_to_offer = false;
    }
    if let Ok(page) = std::env::var("PATCHVALE_PAGE") {
        stage.page = page;
    }
    app.insert_resource(FileWorker::start(&mut stage)).insert_resource(stage).add_plugins(super::plugin);
    let signals = Signals::catch()?;
    app.add_systems(Update, move |mut exits: MessageWriter<AppExit>| {
        exits.write_batch(signals.caught().map(|_| AppExit::Success));
    });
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
        let window = Window { resolution: WINDOW_SIZE.into(), ..default() };
        app.add_plugins(super::default_plugins(window).disable::<bevy::app::TerminalCtrlCHandlerPlugin>());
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
    mut files: ResMut<FileWorker>,
    mut dropped: MessageReader<FileDragAndDrop>,
    exits: MessageReader<AppExit>,
) {
    for event in dropped.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            files.import(Some(path_buf.clone()), Wanted::Anything);
        }
    }
    files.serve(&mut stage);
    if !exits.is_empty() {
        stage.messages.clear();
        // The journal goes first, in case the program is killed while the save is taken.
        stage.flush(false);
        files.serve(&mut stage);
        stage.autosave();
        files.finish(&mut stage);
        let unkept = stage.autosaves.problem().filter(|_| stage.autosaves.is_at_risk());
        let unkept = unkept.map(|problem| format!("The world could not be autosaved: {problem}"));
        for words in stage.messages.iter().map(|message| message.words.clone()).chain(unkept) {
            // The terminal may be gone.
            _ = writeln!(std::io::stderr(), "{words}");
        }
    }
}

/// Reads the clipboard back, since writing to it reports no failure.
pub(super) fn copy_links(mut stage: ResMut<Stage>, mut clipboard: ResMut<bevy_egui::EguiClipboard>) {
    let share = stage.errands.extract_if(.., |errand| matches!(errand, Errand::Share(_))).last();
    if let Some(Errand::Share(link)) = share {
        clipboard.set_text(&link);
        match clipboard.get_text() == Some(link) {
            true => stage.say("The link is on the clipboard."),
            false => stage.warn("The clipboard did not take the link. Save shares the world as a file."),
        }
    }
}

fn report_arrival(mut stage: ResMut<Stage>, mut reported: Local<bool>) {
    if !stage.is_seeking() && !std::mem::replace(&mut *reported, true) {
        // Play goes on even if nobody is reading.
        let _ = writeln!(std::io::stdout(), "{}", serde_json::Value::from(stage.world.report()));
    }
}
