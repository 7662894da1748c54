//! What is in storage, as far as this window or tab knows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::file_name::{FileName, Kind};
use super::journal::Journal;
use super::outbox::Outbox;
use super::{SavedDesign, StorageError, StorageRequest};
use crate::body::GenomeError;
use crate::engine::files::FormatError;

/// One autosaved world.
#[derive(Clone)]
pub struct SavedWorld {
    pub(super) file: FileName,
    /// A save from release 0.1.0 has none.
    pub(super) journal: Option<Result<Arc<Journal>, FormatError>>,
}

impl SavedWorld {
    pub(super) fn sound_journal(&self) -> Option<&Journal> {
        self.journal.as_ref()?.as_deref().ok()
    }

    /// Identifies it, and stays the same while one window or tab plays on in it.
    pub fn id(&self) -> String {
        if self.journal.is_some() { self.file.series.to_string() } else { self.file.to_string() }
    }

    /// The name of its scene.
    pub fn title(&self) -> &str {
        self.sound_journal().map_or(&self.file.title, |journal| &journal.heading.name)
    }

    /// The tick that the player was at.
    pub fn tick(&self) -> u64 {
        self.file.tick
    }

    /// When it was last played, in milliseconds since 1970.
    pub fn stamp(&self) -> u64 {
        self.file.stamp
    }

    /// Its scene's seed, or `None` if it has no readable journal.
    pub fn seed(&self) -> Option<u64> {
        self.sound_journal().map(|journal| journal.heading.seed)
    }

    /// A thumbnail of the whole world.
    pub fn picture(&self) -> Option<&image::RgbImage> {
        self.sound_journal().map(|journal| &journal.picture).filter(|picture| !picture.is_empty())
    }
}

#[derive(Default)]
pub(super) struct Catalogue {
    pub listed: BTreeSet<FileName>,
    pub journals: BTreeMap<FileName, Result<Arc<Journal>, FormatError>>,
    pub designs: BTreeMap<FileName, Result<SavedDesign, GenomeError>>,
    /// The journals and designs that have been asked for.
    pub awaited: BTreeSet<FileName>,
    /// Files that this window or tab has replaced or removed, and that may still be listed.
    retired: BTreeSet<FileName>,
}

impl Catalogue {
    /// Takes a fresh list, and asks for the journals and designs that are new in it.
    pub fn update(&mut self, names: &[String], outbox: &mut Outbox) {
        self.listed = names.iter().filter_map(|name| FileName::parse(name)).collect();
        self.retired.retain(|file| self.listed.contains(file));
        let is_there = |file: &FileName| self.listed.contains(file) || outbox.holds(&file.to_string());
        self.journals.retain(|file, _| is_there(file));
        self.designs.retain(|file, _| is_there(file));
        for file in self.listed.iter().filter(|file| matches!(file.kind, Kind::Journal | Kind::Design)) {
            let is_known = self.journals.contains_key(file)
                || self.designs.contains_key(file)
                || self.retired.contains(file);
            if !is_known && self.awaited.insert(file.clone()) {
                outbox.requests.push(StorageRequest::Read(file.to_string()));
            }
        }
    }

    /// Takes a file that was asked for. One that could not be read has most likely just been replaced, and is asked
    /// for again if it is in the next list.
    pub fn receive(&mut self, file: FileName, bytes: Result<Vec<u8>, StorageError>) {
        let is_wanted = self.awaited.remove(&file) && !self.retired.contains(&file);
        match (file.kind, bytes) {
            (Kind::Journal, Ok(bytes)) if is_wanted => {
                _ = self.journals.insert(file, Journal::read(bytes.into()).map(Arc::new))
            }
            (Kind::Design, Ok(bytes)) if is_wanted => {
                _ = self.designs.insert(file, SavedDesign::read(&bytes))
            }
            _ => {}
        }
    }

    /// Stops showing files that are about to go, and gives their names.
    pub fn retire(&mut self, files: impl IntoIterator<Item = FileName>) -> Vec<String> {
        let retire = |file: FileName| {
            self.journals.remove(&file);
            self.designs.remove(&file);
            self.retired.insert(file.clone());
            file.to_string()
        };
        files.into_iter().map(retire).collect()
    }

    /// Whether the journal of any other series counts on a save.
    pub fn is_needed_elsewhere(&self, save: &FileName, series: Option<u64>) -> bool {
        let (name, mut others) =
            (save.to_string(), self.sound_journals().filter(|(file, _)| Some(file.series) != series));
        others.any(|(_, journal)| journal.heading.circumstances.saves.contains(&name))
    }

    fn sound_journals(&self) -> impl Iterator<Item = (&FileName, &Arc<Journal>)> {
        self.journals.iter().filter_map(|(file, journal)| Some((file, journal.as_ref().ok()?)))
    }

    /// The latest journal of each series, and each save that belongs to no journal. The latest come first.
    pub fn worlds(&self) -> Vec<SavedWorld> {
        let mut series = BTreeSet::new();
        let latest = self.journals.iter().rev().filter(|(file, _)| series.insert(file.series));
        let mut worlds: Vec<_> = latest
            .map(|(file, journal)| SavedWorld { file: file.clone(), journal: Some(journal.clone()) })
            .collect();
        let journalled: BTreeSet<_> = self
            .sound_journals()
            .map(|(file, _)| file)
            .chain(&self.awaited)
            .map(|file| file.series)
            .collect();
        let named: BTreeSet<_> =
            self.sound_journals().flat_map(|(_, journal)| &journal.heading.circumstances.saves).collect();
        let lone_saves = self.listed.iter().filter(|file| {
            matches!(file.kind, Kind::Save | Kind::SetAside)
                && !(journalled.contains(&file.series)
                    || self.retired.contains(file)
                    || named.contains(&file.to_string()))
        });
        worlds.extend(lone_saves.map(|file| SavedWorld { file: file.clone(), journal: None }));
        worlds.sort_by(|a, b| b.file.cmp(&a.file));
        worlds
    }
}
