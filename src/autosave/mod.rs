//! Autosaves of worlds and designs. This module needs no window and touches no file: it sends requests to some storage,
//! and takes its answers.
//!
//! A world is its scene and its acts, so a small journal of those is written at each act, and a save only spares a
//! replay. Every file gets a new name, and replaces only files whose whole history it holds. So two windows or tabs that
//! continue one world each keep their own line of play, with no locks.

mod catalogue;
mod continuing;
mod design;
mod error;
mod fetching;
mod file_name;
#[cfg(not(target_arch = "wasm32"))]
mod folder;
mod journal;
mod outbox;
mod recording;
mod storage;

use std::time::Duration;

pub use catalogue::SavedWorld;
pub use continuing::{Continued, FetchedWorld};
pub use design::SavedDesign;
pub use error::{AutosaveError, StorageError};
pub(crate) use file_name::file_title;
#[cfg(not(target_arch = "wasm32"))]
pub use folder::Folder;
pub use storage::{Contents, StorageEvent, StorageRequest};

use crate::engine::{Seed, Stream};
use crate::history::{Opening, Timeline};
use catalogue::Catalogue;
use fetching::Fetch;
use file_name::{FileName, Kind};
use outbox::Outbox;
use recording::Recording;

/// Decides what to autosave and when, and lists what has been saved.
///
/// It touches no file. Pass what [`take_requests`](Self::take_requests) gives to some storage, and pass that storage's
/// answers to [`handle`](Self::handle).
#[derive(Default)]
pub struct Autosaves {
    /// The world to offer to continue. It stays the same until the player answers.
    pub offer: Option<SavedWorld>,
    /// Whether to make an offer once storage has been read.
    pub is_to_offer: bool,
    /// Set by [`start`](Self::start). Until then nothing is kept.
    chance: Option<Stream>,
    has_listed: bool,
    last_stamp: u64,
    catalogue: Catalogue,
    outbox: Outbox,
    recording: Recording,
    fetch: Option<Fetch>,
    listing_problem: Option<String>,
    save_problem: Option<String>,
}

impl Autosaves {
    /// Begins to keep things. `entropy` must differ between windows and tabs.
    pub fn start(&mut self, entropy: u64) {
        self.chance = Some(Seed(entropy).stream("autosaves"));
        self.refresh();
    }

    /// Lists storage again, to see what other windows and tabs have saved.
    pub fn refresh(&mut self) {
        if self.chance.is_some() {
            self.outbox.requests.push(StorageRequest::List);
        }
    }

    /// What storage is to do, in order.
    pub fn take_requests(&mut self) -> Vec<StorageRequest> {
        std::mem::take(&mut self.outbox.requests)
    }

    /// Takes an answer from storage. An error is for the player to see once; see [`problem`](Self::problem) too.
    pub fn handle(&mut self, event: StorageEvent) -> Result<(), AutosaveError> {
        match event {
            StorageEvent::Listed(names) => {
                if let Ok(names) = &names {
                    self.catalogue.update(names, &mut self.outbox);
                }
                (self.has_listed, self.listing_problem) = (true, names.err().map(|error| error.message));
                if let Some(Fetch::Listing(world)) = &self.fetch {
                    self.fetch = Some(Fetch::Journals(world.clone()));
                }
            }
            StorageEvent::Read(name, bytes) => match (&self.fetch, FileName::parse(&name)) {
                (Some(Fetch::Save(world, awaited)), Some(file)) if file == *awaited => {
                    self.fetch =
                        Some(Fetch::Done(FetchedWorld { world: world.clone(), save: Some((file, bytes)) }));
                }
                (_, Some(file)) => self.catalogue.receive(file, bytes),
                (_, None) => {}
            },
            StorageEvent::Written(name, outcome) => match FileName::parse(&name) {
                Some(file) if file.kind == Kind::Save => {
                    if self.recording.save_written(&file, outcome.is_ok()) {
                        self.save_problem = outcome.err().map(|error| error.message);
                    }
                }
                _ => self.outbox.written(&name, outcome),
            },
            StorageEvent::CannotRemove(problem) => {
                self.catalogue = Catalogue::default();
                return Err(AutosaveError::CannotDelete(problem));
            }
        }
        if self.is_read() {
            if std::mem::take(&mut self.is_to_offer) {
                self.make_an_offer();
            }
            self.fetch_the_save();
        }
        Ok(())
    }

    /// Whether everything that storage holds is known.
    pub fn is_read(&self) -> bool {
        self.has_listed && self.catalogue.awaited.is_empty()
    }

    /// Offers the world that was played last. One that was opened from a link is offered only what was played on from it.
    pub fn make_an_offer(&mut self) {
        let suits =
            |world: &SavedWorld| match world.sound_journal().map(|journal| &journal.heading.circumstances) {
                _ if self.is_current(world) || world.file.kind == Kind::SetAside => false,
                Some(left) => {
                    !left.unattended && (self.recording.link.is_none() || left.link == self.recording.link)
                }
                None => self.recording.link.is_none(),
            };
        self.offer = self.worlds().into_iter().find(suits);
    }

    /// Why what the player does is not being kept, while that is so.
    pub fn problem(&self) -> Option<&str> {
        self.outbox.problem().or(self.listing_problem.as_deref())
    }

    /// Why the last save failed. Nothing is lost by that, but the world will be slower to open.
    pub fn save_problem(&self) -> Option<&str> {
        self.save_problem.as_deref()
    }

    /// Whether leaving now would lose something, because storage has refused it.
    pub fn is_at_risk(&self) -> bool {
        self.outbox.problem().is_some()
    }

    /// How long the last save held up play. One that is slow is taken less often.
    pub fn save_pause(&mut self) -> &mut Duration {
        &mut self.recording.save_pause
    }

    /// Starts to record a world that has just been opened. [`flush`](Self::flush) the last one first.
    pub fn begin(&mut self, opening: &Opening, timeline: &Timeline) {
        self.switch_to(Recording::of_opening(opening, timeline));
    }

    /// Like [`begin`](Self::begin), for a world that is continued from an autosave.
    pub fn begin_continued(&mut self, fetched: &FetchedWorld, continued: &Continued) {
        self.switch_to(Recording::of_continued(
            fetched,
            &continued.timeline,
            &continued.world,
            continued.paused,
        ));
        // A kill between a write and its removals leaves older journals of the series behind.
        if let Some(latest) = self.recording.journals.first().cloned() {
            let older = self.catalogue.journals.range(..&latest).map(|(file, _)| file);
            self.recording.journals.extend(older.filter(|file| file.series == latest.series).cloned());
        }
    }

    fn switch_to(&mut self, recording: Recording) {
        (self.recording, self.offer, self.is_to_offer, self.save_problem) = (recording, None, false, None);
    }

    /// Every autosaved world, the latest first.
    pub fn worlds(&self) -> Vec<SavedWorld> {
        self.catalogue.worlds()
    }

    /// Whether it is the one being played here.
    pub fn is_current(&self, world: &SavedWorld) -> bool {
        self.recording.journals.contains(&world.file)
    }

    fn saves_of(&self, world: &SavedWorld) -> Vec<FileName> {
        match world.sound_journal() {
            Some(journal) => {
                journal.heading.circumstances.saves.iter().filter_map(|name| FileName::parse(name)).collect()
            }
            None => world.journal.is_none().then(|| world.file.clone()).into_iter().collect(),
        }
    }

    /// Deletes an autosaved world for good.
    pub fn delete(&mut self, world: &SavedWorld) {
        let series = world.journal.as_ref().map(|_| world.file.series);
        let journals = self.catalogue.journals.keys().filter(|file| Some(file.series) == series).cloned();
        let saves =
            self.saves_of(world).into_iter().filter(|save| !self.catalogue.is_needed_elsewhere(save, series));
        let files: Vec<_> = journals.chain(saves).collect();
        if self.is_current(world) {
            self.recording.start_afresh();
        }
        self.offer.take_if(|offer| offer.id() == world.id());
        self.outbox.remove(self.catalogue.retire(files));
    }

    fn new_series(&mut self) -> u64 {
        self.chance.as_mut().map_or(0, Stream::bits)
    }

    /// The time, but later than any file's, even if the clock has been put back.
    fn next_stamp(&mut self) -> u64 {
        let latest = self.catalogue.listed.last().map_or(0, |file| file.stamp).max(self.last_stamp);
        self.last_stamp = (chrono::Utc::now().timestamp_millis() as u64).max(latest.saturating_add(1));
        self.last_stamp
    }
}
