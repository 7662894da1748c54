//! Storage in a folder, on threads of its own so that play never waits for the disk.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{JoinHandle, spawn};

use super::{Contents, StorageError, StorageEvent, StorageRequest};
use crate::engine::files::{read_bytes, write_whole};
use crate::history::Save;

/// Storage in a folder, served by threads of its own. Dropping it waits for the requests so far, so that a panic or a
/// sudden quit loses none.
pub struct Folder {
    /// One thread for saves, and one for everything else.
    workers: Vec<(Sender<StorageRequest>, JoinHandle<()>)>,
    events: Mutex<Receiver<StorageEvent>>,
}

impl Folder {
    /// The folder is made when the first file is written.
    pub fn open(path: PathBuf) -> Self {
        let (answers, events) = channel();
        let worker = |_| {
            let ((requests, waiting), path, answers) = (channel(), path.clone(), answers.clone());
            (requests, spawn(move || work(&path, &waiting, |event| _ = answers.send(event))))
        };
        Self { workers: (0..2).map(worker).collect(), events: events.into() }
    }

    /// Queues a request. Its answers come from [`events`](Self::events).
    pub fn ask(&self, request: StorageRequest) {
        let is_save = matches!(request, StorageRequest::Write { contents: Contents::Save(_), .. });
        if let Some((requests, _)) = self.workers.get(usize::from(is_save)) {
            _ = requests.send(request);
        }
    }

    /// The answers that have come since the last call.
    pub fn events(&mut self) -> Vec<StorageEvent> {
        self.events.get_mut().expect("only its owner listens").try_iter().collect()
    }

    /// Waits for all that has been asked, and takes no more.
    pub fn finish(&mut self) {
        for (requests, thread) in self.workers.drain(..) {
            drop(requests);
            _ = thread.join();
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.finish();
    }
}

fn work(folder: &Path, waiting: &Receiver<StorageRequest>, answer: impl Fn(StorageEvent)) {
    let in_folder = |error: io::Error| StorageError {
        kind: error.kind(),
        message: format!("{}: {error}", folder.display()),
    };
    let mut queue = VecDeque::new();
    while let Some(request) = queue.pop_front().or_else(|| waiting.recv().ok()) {
        queue.extend(waiting.try_iter());
        match request {
            StorageRequest::List => {}
            StorageRequest::Read(name) => {
                let bytes = read_bytes(&folder.join(&name), Save::MOST_BYTES).map_err(StorageError::from);
                answer(StorageEvent::Read(name, bytes));
                continue;
            }
            StorageRequest::Write { name, .. } if queue.iter().any(|later| replaces(later, &name)) => {
                continue;
            }
            StorageRequest::Write { name, contents, replaces } => {
                let outcome = write(folder, &name, &contents).map_err(in_folder);
                // A file that stays behind holds nothing that the new one lacks.
                if outcome.is_ok() {
                    _ = remove(folder, &replaces);
                }
                answer(StorageEvent::Written(name, outcome));
            }
            StorageRequest::Remove(names) => remove(folder, &names)
                .unwrap_or_else(|error| answer(StorageEvent::CannotRemove(error.into()))),
        }
        answer(StorageEvent::Listed(list(folder).map_err(in_folder)));
    }
}

fn replaces(request: &StorageRequest, name: &String) -> bool {
    matches!(request, StorageRequest::Write { replaces, .. } if replaces.contains(name))
}

fn write(folder: &Path, name: &str, contents: &Contents) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    match contents {
        Contents::Bytes(bytes) => write_whole(&folder.join(name), bytes),
        Contents::Save(save) => write_whole(&folder.join(name), &save.to_bytes().map_err(io::Error::other)?),
    }
}

/// One that cannot be removed does not spare the others.
fn remove(folder: &Path, names: &[String]) -> io::Result<()> {
    let errors: Vec<_> =
        names.iter().filter_map(|name| std::fs::remove_file(folder.join(name)).err()).collect();
    errors.into_iter().find(|error| error.kind() != ErrorKind::NotFound).map_or(Ok(()), Err)
}

fn list(folder: &Path) -> io::Result<Vec<String>> {
    match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        files => Ok(files?.flatten().filter_map(|file| file.file_name().into_string().ok()).collect()),
    }
}
