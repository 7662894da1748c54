//! Playing on a desktop: the world's thread, the player's files, the clipboard, and the window itself.

mod file_worker;
mod window;

use std::io::Write;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy::winit::EventLoopProxyWrapper;
use bevy_egui::EguiClipboard;

pub use window::{WindowError, app, watch};

use super::{Errand, Stage, idle};
use crate::runner::{Request, RunnerThread, Wanted};
use file_worker::FileWorker;

/// Where a stage's files go. An app can insert its own before its first frame.
#[derive(Resource, Clone, Debug)]
pub struct Folders {
    /// For autosaved worlds and designs.
    pub autosaves: PathBuf,
    /// For what Save, Picture and each Export write.
    pub exports: PathBuf,
}

impl Default for Folders {
    /// Exports go among the downloads. Autosaves go in the platform's data folder under the program's name, since a
    /// world with a law of one program's own cannot be opened in another. `PATCHVALE_DATA` replaces both places.
    fn default() -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        Self::within(PathBuf::from("patchvale/apps").join(program.file_stem().unwrap_or_default()))
    }
}

impl Folders {
    fn within(own: PathBuf) -> Self {
        let chosen = std::env::var_os("PATCHVALE_DATA").map(PathBuf::from);
        let data = chosen.clone().or(dirs::data_dir().map(|data| data.join(own))).unwrap_or_default();
        Self {
            autosaves: data.join("autosaves"),
            exports: chosen.or(dirs::download_dir()).unwrap_or_else(|| ".".into()),
        }
    }
}

/// What works for a stage away from the drawing thread. Dropping it waits until all is written.
#[derive(Resource)]
pub struct Desktop {
    world: RunnerThread,
    files: FileWorker,
}

impl Desktop {
    /// Puts a stage's runner on a thread, if it has one that is not yet on one. `wake` is called whenever there is
    /// something new for [`receive`](Self::receive).
    pub fn start(
        stage: &mut Stage,
        folders: Folders,
        wake: impl Fn() + Clone + Send + Sync + 'static,
    ) -> Option<Self> {
        let mut runner = stage.unstarted.take()?;
        // What was asked before the first frame, such as a pause, comes before the first tick.
        stage.take_requests().into_iter().for_each(|request| runner.handle(request));
        let world = RunnerThread::spawn(*runner, Some(folders.autosaves), wake.clone());
        Some(Self { world, files: FileWorker::start(folders.exports, wake) })
    }

    /// Gives the stage all that has come for it.
    pub fn receive(&mut self, stage: &mut Stage) {
        self.world.updates().into_iter().for_each(|update| stage.receive(update));
        self.files.report_to(stage);
    }

    /// Takes the stage's requests and its errands. It gives the link that is to be copied, if there is one.
    pub fn send(&mut self, stage: &mut Stage) -> Option<String> {
        stage.take_requests().into_iter().for_each(|request| self.world.send(request));
        let mut link = None;
        for errand in stage.outside_errands() {
            match errand {
                Errand::Import(wanted) => self.files.ask_for_a_file(wanted),
                Errand::Share(shared) => link = Some(shared),
                // Play goes on even if nobody is reading.
                Errand::Print(line) => _ = writeln!(std::io::stdout(), "{line}"),
                other => self.files.export(other),
            }
        }
        link
    }

    /// Waits until the world is autosaved and every export is written, and gives the stage the last messages.
    pub fn finish(&mut self, stage: &mut Stage) {
        self.send(stage);
        self.world.finish();
        self.receive(stage);
        self.send(stage);
        self.files.finish();
        self.receive(stage);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Folders>()
        .add_systems(PreUpdate, (start, receive).chain())
        .add_systems(Last, (send, finish).chain().after(bevy::window::ExitSystems));
}

fn start(
    mut stage: ResMut<Stage>,
    folders: Res<Folders>,
    proxy: Option<Res<EventLoopProxyWrapper>>,
    mut commands: Commands,
) {
    if stage.unstarted.is_some() {
        let desktop = Desktop::start(&mut stage, folders.clone(), idle::waker(proxy.as_deref()));
        desktop.into_iter().for_each(|desktop| commands.insert_resource(desktop));
    }
}

fn receive(
    mut stage: ResMut<Stage>,
    mut desktop: If<ResMut<Desktop>>,
    mut dropped: MessageReader<FileDragAndDrop>,
) {
    desktop.receive(&mut stage);
    for event in dropped.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            stage.send(Request::OpenPath(path_buf.clone(), Wanted::Anything));
        }
    }
}

/// Reads the clipboard back, since writing to it reports no failure.
fn send(mut stage: ResMut<Stage>, mut desktop: If<ResMut<Desktop>>, mut clipboard: ResMut<EguiClipboard>) {
    if let Some(link) = desktop.send(&mut stage) {
        clipboard.set_text(&link);
        match clipboard.get_text() == Some(link) {
            true => stage.say("The link is on the clipboard."),
            false => stage.warn("The clipboard did not take the link. Save shares the world as a file."),
        }
    }
}

fn finish(mut stage: ResMut<Stage>, mut desktop: If<ResMut<Desktop>>, exits: MessageReader<AppExit>) {
    if !exits.is_empty() {
        stage.messages.clear();
        desktop.finish(&mut stage);
        // The terminal may be gone.
        stage.messages.iter().for_each(|message| _ = writeln!(std::io::stderr(), "{}", message.words));
    }
}
