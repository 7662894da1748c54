//! Requests on their way to storage. A small file stays here until storage says that it has it, and is tried again.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::{Contents, StorageError, StorageRequest};

const RETRY_EVERY: Duration = Duration::from_secs(1);

struct Unconfirmed {
    bytes: Arc<[u8]>,
    replaces: Vec<String>,
    /// Set from a failure until the next try.
    has_failed: bool,
}

#[derive(Default)]
pub(super) struct Outbox {
    pub requests: Vec<StorageRequest>,
    unconfirmed: BTreeMap<String, Unconfirmed>,
    /// The writes that a later one replaced before storage answered, each with the files that it was to replace.
    overtaken: BTreeMap<String, Vec<String>>,
    /// Why a write failed, until it or one that replaces it succeeds.
    problem: Option<String>,
    waited: Duration,
}

impl Outbox {
    /// A file that replaces an unconfirmed one takes over what that was to replace.
    pub fn write(&mut self, name: String, bytes: Arc<[u8]>, direct: Vec<String>) {
        let mut replaces = Vec::new();
        for older in direct {
            match self.unconfirmed.remove(&older) {
                Some(file) if file.has_failed => replaces.extend(file.replaces),
                Some(file) => {
                    replaces.extend(file.replaces.iter().cloned().chain([older.clone()]));
                    self.overtaken.insert(older, file.replaces);
                }
                None => replaces.push(older),
            }
        }
        self.send(name, Unconfirmed { bytes, replaces, has_failed: false });
    }

    fn send(&mut self, name: String, file: Unconfirmed) {
        let (contents, replaces) = (Contents::Bytes(file.bytes.clone()), file.replaces.clone());
        self.requests.push(StorageRequest::Write { name: name.clone(), contents, replaces });
        self.unconfirmed.insert(name, Unconfirmed { has_failed: false, ..file });
    }

    pub fn remove(&mut self, mut names: Vec<String>) {
        let unwritten: Vec<_> = names.iter().filter_map(|name| self.unconfirmed.remove(name)).collect();
        names.extend(unwritten.into_iter().flat_map(|file| file.replaces));
        self.problem.take_if(|_| self.unconfirmed.is_empty());
        self.requests.push(StorageRequest::Remove(names));
    }

    pub fn written(&mut self, name: &str, outcome: Result<(), StorageError>) {
        let overtaken = self.overtaken.remove(name);
        // Files that are known not to be there need no removing.
        let absent = match outcome {
            Ok(()) => {
                let replaced = self.unconfirmed.remove(name).map(|file| file.replaces).or(overtaken);
                self.problem.take_if(|_| self.unconfirmed.values().all(|file| !file.has_failed));
                replaced.unwrap_or_default()
            }
            Err(problem) => {
                self.unconfirmed.get_mut(name).into_iter().for_each(|file| file.has_failed = true);
                self.problem = Some(problem.message).filter(|_| !self.unconfirmed.is_empty());
                vec![name.to_owned()]
            }
        };
        self.overtaken.retain(|name, _| !absent.contains(name));
        self.unconfirmed.values_mut().for_each(|file| file.replaces.retain(|name| !absent.contains(name)));
    }

    pub fn pass_time(&mut self, length: Duration) {
        self.waited += length;
        if self.waited >= RETRY_EVERY {
            self.retry();
        }
    }

    pub fn retry(&mut self) {
        self.waited = Duration::ZERO;
        let failed: Vec<_> = self.unconfirmed.extract_if(.., |_, file| file.has_failed).collect();
        failed.into_iter().for_each(|(name, file)| self.send(name, file));
    }

    pub fn holds(&self, name: &str) -> bool {
        self.unconfirmed.contains_key(name)
    }

    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}
