//! The window of the `patchvale` program.

use std::panic::{self, AssertUnwindSafe};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use super::Folders;
use crate::engine::signals::Signals;
use crate::runner::Request;
use crate::view::{self, Stage, idle};

const WINDOW_SIZE: UVec2 = UVec2::new(1280, 720);

/// What a window loads on Linux. A name comes before any other that it begins with.
const LIBRARIES: [&str; 6] =
    ["libX11-xcb", "libX11", "libXcursor", "libXi", "libxkbcommon-x11", "libxkbcommon"];

/// Why there is no window to play in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// The system gave no event loop.
    #[error("there is no display to open it on")]
    NoDisplay,
    /// A library that X11 windows need is not installed. This is its name, such as `libXcursor`.
    #[error("the library {0} is missing: install your system's package of that name")]
    MissingLibrary(&'static str),
    /// No graphics adapter was found.
    #[error("there is no GPU with a Vulkan, Metal or DirectX 12 driver")]
    NoGpu,
    /// Ctrl-C could not be caught, so it would lose the player's work.
    #[error("cannot catch signals: {0}")]
    Signals(#[from] std::io::Error),
    /// Bevy stopped, for this reason.
    #[error("{0}")]
    Other(String),
}

/// Plays as the `patchvale` program does, with its autosaves, until the window closes. With `pause_at`, it first plays
/// flat out to that tick, and prints the readings.
pub fn watch(stage: Stage, pause_at: Option<u64>) -> Result<(), WindowError> {
    match app(stage, pause_at)?.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(WindowError::Other("drawing failed".into())),
    }
}

/// The app that [`watch`] runs.
pub fn app(mut stage: Stage, pause_at: Option<u64>) -> Result<App, WindowError> {
    let mut app = open()?;
    pause_at.into_iter().for_each(|tick| stage.send(Request::PlayTo(tick)));
    if let Ok(page) = std::env::var("PATCHVALE_PAGE") {
        stage.page = page;
    }
    app.insert_resource(Folders::within("patchvale".into())).insert_resource(stage);
    app.add_plugins((view::plugin, idle::plugin));
    let signals = Signals::catch_and_call(idle::waker(app.world().get_resource()))?;
    app.add_systems(Update, move |mut exits: MessageWriter<AppExit>| {
        exits.write_batch(signals.caught().map(|_| AppExit::Success));
    });
    // A frame's systems are so short that handing them between threads takes longer than running them.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    Ok(app)
}

/// Bevy's only way of saying that a library, the display or the GPU is missing is to panic while its plugins are added.
fn open() -> Result<App, WindowError> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = App::new();
        let window = Window { resolution: WINDOW_SIZE.into(), ..default() };
        app.add_plugins(view::default_plugins(window).disable::<bevy::app::TerminalCtrlCHandlerPlugin>());
        app
    }));
    panic::set_hook(usual_hook);
    opened.map_err(|panic| match panic.downcast_ref::<String>().map_or("", String::as_str) {
        message if let Some(name) = LIBRARIES.into_iter().find(|name| message.contains(name)) => {
            WindowError::MissingLibrary(name)
        }
        message if message.contains("event loop") => WindowError::NoDisplay,
        message if message.contains("GPU") => WindowError::NoGpu,
        message => WindowError::Other(message.trim_end_matches('.').into()),
    })
}
