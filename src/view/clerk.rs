//! The stage's errands on a desktop, run in order on a thread so that no frame waits for the disk.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{JoinHandle, spawn};
use std::time::UNIX_EPOCH;

use bevy::prelude::*;

use super::{Errand, News, Parcel, Stage};
use crate::engine::files::write_whole;
use crate::history::Save;

#[derive(Resource)]
pub struct Clerk {
    worker: Option<(Sender<Errand>, JoinHandle<()>)>,
    tell: Sender<News>,
    news: Mutex<Receiver<News>>,
}

impl Clerk {
    /// Autosaves go in the platform's data folder, and exports among the downloads. `PATCHVALE_DATA` replaces both.
    pub(super) fn start(stage: &mut Stage) -> Self {
        let chosen = std::env::var_os("PATCHVALE_DATA").map(PathBuf::from);
        let shelf = chosen
            .clone()
            .or(dirs::data_dir().map(|data| data.join("patchvale")))
            .unwrap_or_default()
            .join("autosaves");
        Self::with_folders(stage, shelf, chosen.or(dirs::download_dir()).unwrap_or_else(|| ".".into()))
    }

    pub fn with_folders(stage: &mut Stage, shelf: PathBuf, exports: PathBuf) -> Self {
        stage.shelf.now = UNIX_EPOCH.elapsed().ok();
        let ((errands, waiting), (tell, news)) = (channel(), channel());
        let teller = tell.clone();
        let thread = spawn(move || {
            let list = || {
                News::Shelf(
                    shelf
                        .read_dir()
                        .into_iter()
                        .flatten()
                        .flatten()
                        .filter_map(|file| file.file_name().into_string().ok())
                        .collect(),
                )
            };
            let _ = teller.send(list());
            for errand in waiting {
                let outcome =
                    run(errand, &shelf, &exports).unwrap_or_else(|problem| Some(News::Failed(problem)));
                outcome.into_iter().chain([list()]).for_each(|news| _ = teller.send(news));
            }
        });
        Self { worker: Some((errands, thread)), tell, news: news.into() }
    }

    /// Takes the stage's errands, and gives it the news.
    pub fn serve(&mut self, stage: &mut Stage) {
        for errand in super::outside_errands(stage) {
            match errand {
                Errand::Import => self.import(None),
                other => _ = self.worker.as_ref().map(|(errands, _)| errands.send(other)),
            }
        }
        self.news.get_mut().expect("only the stage listens").try_iter().for_each(|news| stage.hear(news));
    }

    /// With no path, the player is asked for one.
    pub fn import(&self, path: Option<PathBuf>) {
        let tell = self.tell.clone();
        spawn(move || {
            let _ = tell.send(match path.or_else(|| rfd::FileDialog::new().pick_file()) {
                Some(path) => News::Imported(Parcel::at(&path)),
                None => News::Done("No file was chosen. A file can also be dropped on the window.".into()),
            });
        });
    }

    /// Waits for the errands that are left, and gives the stage their news.
    pub fn finish(&mut self, stage: &mut Stage) {
        if let Some((errands, thread)) = self.worker.take() {
            drop(errands);
            thread.join().expect("no errand panics");
        }
        self.serve(stage);
    }
}

fn run(errand: Errand, shelf: &Path, exports: &Path) -> Result<Option<News>, String> {
    let write = |path: &Path, bytes: &[u8]| {
        let written =
            path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| write_whole(path, bytes));
        written.map_err(|error| format!("Cannot write {}: {error}", path.display()))
    };
    let packed = |save: &Save| save.to_bytes().map_err(|problem| format!("Cannot save: {problem}"));
    let export = |name: &str, bytes: &[u8]| {
        let mut names = std::iter::once(name.to_owned())
            .chain((2..).map(|copy| name.replacen('.', &format!("-{copy}."), 1)));
        let path = names
            .find_map(|name| Some(exports.join(name)).filter(|path| !path.exists()))
            .expect("numbers never run out");
        write(&path, bytes).map(|()| Some(News::Done(format!("Written to {}", path.display()))))
    };
    let done = |outcome: std::io::Result<()>| {
        outcome.map(|()| None).map_err(|error| format!("Cannot change {}: {error}", shelf.display()))
    };
    match errand {
        Errand::Keep { name, save, then_forget } => {
            write(&shelf.join(name), &packed(&save)?)?;
            then_forget.iter().for_each(|name| _ = std::fs::remove_file(shelf.join(name)));
            Ok(None)
        }
        Errand::Fetch(name) => Ok(Some(News::Fetched { parcel: Parcel::at(&shelf.join(&name)), name })),
        Errand::Forget(name) => done(std::fs::remove_file(shelf.join(name))),
        Errand::SetAside(name) => done(std::fs::rename(shelf.join(&name), shelf.join(name + ".damaged"))),
        Errand::Export { name, bytes } => export(&name, &bytes),
        Errand::ExportSave { name, save } => export(&name, &packed(&save)?),
        Errand::Import | Errand::Photograph(_) => Ok(None),
    }
}
