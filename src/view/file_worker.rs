//! The stage's files on a desktop: autosaves, exports and imports, on threads so that no frame waits for the disk.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{JoinHandle, spawn};

use bevy::prelude::*;

use super::{Errand, FileData, FileResult, Stage, Wanted};
use crate::autosave::Folder;
use crate::engine::files::write_whole;

/// Dropping it waits for what it has been given to write.
#[derive(Resource)]
pub struct FileWorker {
    autosaves: Folder,
    exporter: Option<(Sender<Errand>, JoinHandle<()>)>,
    tell: Sender<FileResult>,
    results: Mutex<Receiver<FileResult>>,
}

impl FileWorker {
    /// Autosaves go in the platform's data folder, and exports among the downloads. `PATCHVALE_DATA` replaces both.
    pub(super) fn start(stage: &mut Stage) -> Self {
        let chosen = std::env::var_os("PATCHVALE_DATA").map(PathBuf::from);
        let data = chosen.clone().or(dirs::data_dir().map(|data| data.join("patchvale"))).unwrap_or_default();
        let exports = chosen.or(dirs::download_dir()).unwrap_or_else(|| ".".into());
        Self::with_folders(stage, data.join("autosaves"), exports)
    }

    pub fn with_folders(stage: &mut Stage, autosaves: PathBuf, exports: PathBuf) -> Self {
        stage.autosaves.start(std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()));
        let ((errands, waiting), (tell, results)) = (channel(), channel());
        let teller = tell.clone();
        let thread = spawn(move || {
            for outcome in waiting.into_iter().filter_map(|errand| export(errand, &exports)) {
                _ = teller.send(outcome.map_or_else(FileResult::Failed, FileResult::Done));
            }
        });
        Self {
            autosaves: Folder::open(autosaves),
            exporter: Some((errands, thread)),
            tell,
            results: results.into(),
        }
    }

    /// Gives the stage its answers, and takes its requests.
    pub fn serve(&mut self, stage: &mut Stage) {
        self.autosaves.events().into_iter().for_each(|event| stage.hear_from_storage(event));
        self.results
            .get_mut()
            .expect("only the stage listens")
            .try_iter()
            .for_each(|result| stage.hear(result));
        stage.storage_requests().into_iter().for_each(|request| self.autosaves.ask(request));
        for errand in stage.outside_errands() {
            match errand {
                Errand::Import(wanted) => self.import(None, wanted),
                other => _ = self.exporter.as_ref().map(|(errands, _)| errands.send(other)),
            }
        }
    }

    /// With no path, the player is asked for one.
    pub fn import(&self, path: Option<PathBuf>, wanted: Wanted) {
        let tell = self.tell.clone();
        spawn(move || {
            let _ = tell.send(match path.or_else(|| rfd::FileDialog::new().pick_file()) {
                Some(path) => FileResult::Imported(FileData::at(&path), wanted),
                None => {
                    FileResult::Done("No file was chosen. A file can also be dropped on the window.".into())
                }
            });
        });
    }

    /// Writes all that the stage has to write, waits for that, and gives the stage the answers.
    pub fn finish(&mut self, stage: &mut Stage) {
        self.serve(stage);
        self.autosaves.finish();
        self.finish_exports();
        self.serve(stage);
    }

    fn finish_exports(&mut self) {
        if let Some((errands, thread)) = self.exporter.take() {
            drop(errands);
            _ = thread.join();
        }
    }
}

impl Drop for FileWorker {
    fn drop(&mut self) {
        self.finish_exports();
    }
}

/// Says where the file went, if the errand is an export. It never replaces a file.
fn export(errand: Errand, folder: &Path) -> Option<Result<String, String>> {
    let (name, bytes) = match errand {
        Errand::Export { name, bytes } => (name, Ok(bytes)),
        Errand::ExportSave { name, save } => (name, save.to_bytes().map_err(std::io::Error::other)),
        _ => return None,
    };
    let names =
        std::iter::once(name.clone()).chain((2..).map(|copy| name.replacen('.', &format!("-{copy}."), 1)));
    let path = names.map(|name| folder.join(name)).find(|path| !path.exists())?;
    Some(
        match bytes
            .and_then(|bytes| std::fs::create_dir_all(folder).and_then(|()| write_whole(&path, &bytes)))
        {
            Ok(()) => Ok(format!("Written to {}", path.display())),
            Err(error) => Err(format!("Cannot write {}: {error}", path.display())),
        },
    )
}
