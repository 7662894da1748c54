//! Exports and the file dialog, on threads so that no frame waits for the disk or the player.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{JoinHandle, spawn};

use crate::engine::files::write_whole;
use crate::runner::{Request, Wanted};
use crate::view::{Errand, Stage};

enum FileResult {
    Chosen(PathBuf, Wanted),
    Done(String),
    Failed(String),
}

/// Dropping it waits for what it has been given to write.
pub(super) struct FileWorker {
    exporter: Option<(Sender<Errand>, JoinHandle<()>)>,
    tell: Arc<dyn Fn(FileResult) + Send + Sync>,
    results: Mutex<Receiver<FileResult>>,
}

impl FileWorker {
    pub fn start(exports: PathBuf, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let ((errands, waiting), (told, results)) = (channel(), channel());
        let tell = Arc::new(move |result| {
            _ = told.send(result);
            wake();
        });
        let teller = tell.clone();
        let thread = spawn(move || {
            for outcome in waiting.into_iter().filter_map(|errand| export(errand, &exports)) {
                teller(outcome.map_or_else(FileResult::Failed, FileResult::Done));
            }
        });
        Self { exporter: Some((errands, thread)), tell, results: results.into() }
    }

    pub fn export(&self, errand: Errand) {
        _ = self.exporter.as_ref().map(|(errands, _)| errands.send(errand));
    }

    pub fn ask_for_a_file(&self, wanted: Wanted) {
        let tell = self.tell.clone();
        spawn(move || {
            tell(match rfd::FileDialog::new().pick_file() {
                Some(path) => FileResult::Chosen(path, wanted),
                None => {
                    FileResult::Done("No file was chosen. A file can also be dropped on the window.".into())
                }
            })
        });
    }

    pub fn report_to(&mut self, stage: &mut Stage) {
        for result in self.results.get_mut().expect("only the stage listens").try_iter() {
            match result {
                FileResult::Chosen(path, wanted) => stage.send(Request::OpenPath(path, wanted)),
                FileResult::Done(words) => stage.say(words),
                FileResult::Failed(problem) => stage.warn(problem),
            }
        }
    }

    /// Waits for all that it has been given to write, and takes no more.
    pub fn finish(&mut self) {
        if let Some((errands, thread)) = self.exporter.take() {
            drop(errands);
            _ = thread.join();
        }
    }
}

impl Drop for FileWorker {
    fn drop(&mut self) {
        self.finish();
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
