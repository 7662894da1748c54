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

use crate::body::Genome;
use crate::engine::{Seed, Stream};
use crate::history::{Opening, Timeline};
use catalogue::Catalogue;
use file_name::{FileName, Kind};
use outbox::Outbox;
use recording::Recording;

/// How far the fetching of a world has come.
enum Fetch {
    /// Another window or tab may have played on in it, so the list and its journals are read again.
    Listing(SavedWorld),
    Journals(SavedWorld),
    Save(SavedWorld, FileName),
    Done(FetchedWorld),
}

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
        self.outbox.requests.extend(self.chance.is_some().then_some(StorageRequest::List));
    }

    /// What storage is to do, in order.
    pub fn take_requests(&mut self) -> Vec<StorageRequest> {
        std::mem::take(&mut self.outbox.requests)
    }

    /// Takes an answer from storage. An error is for the player to see once; see [`problem`](Self::problem) too.
    pub fn handle(&mut self, event: StorageEvent) -> Result<(), AutosaveError> {
        match event {
            StorageEvent::Listed(names) => {
                names.iter().for_each(|names| self.catalogue.update(names, &mut self.outbox));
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
                (_, file) => file
                    .into_iter()
                    .zip([bytes])
                    .for_each(|(file, bytes)| self.catalogue.receive(file, bytes)),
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
            std::mem::take(&mut self.is_to_offer).then(|| self.make_an_offer());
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

    /// Reads a world from storage, for [`take_fetched`](Self::take_fetched).
    pub fn fetch(&mut self, world: SavedWorld) {
        self.fetch = Some(Fetch::Listing(world));
        self.refresh();
    }

    fn fetch_the_save(&mut self) {
        let Some(Fetch::Journals(asked)) = &self.fetch else { return };
        let world =
            self.worlds().into_iter().find(|world| world.id() == asked.id()).unwrap_or_else(|| asked.clone());
        self.fetch =
            Some(match self.saves_of(&world).into_iter().find(|save| self.catalogue.listed.contains(save)) {
                Some(save) => {
                    self.outbox.requests.push(StorageRequest::Read(save.to_string()));
                    Fetch::Save(world, save)
                }
                None => Fetch::Done(FetchedWorld { world, save: None }),
            });
    }

    fn saves_of(&self, world: &SavedWorld) -> Vec<FileName> {
        match world.sound_journal() {
            Some(journal) => {
                journal.heading.circumstances.saves.iter().filter_map(|name| FileName::parse(name)).collect()
            }
            None => world.journal.is_none().then(|| world.file.clone()).into_iter().collect(),
        }
    }

    /// The world that [`fetch`](Self::fetch) asked for, once it has been read.
    pub fn take_fetched(&mut self) -> Option<FetchedWorld> {
        match self.fetch.take_if(|fetch| matches!(fetch, Fetch::Done(_)))? {
            Fetch::Done(fetched) => Some(fetched),
            _ => None,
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

    /// Every autosaved design, the latest first, with when it was last changed in milliseconds since 1970.
    pub fn designs(&self) -> impl Iterator<Item = (u64, &SavedDesign)> {
        self.catalogue
            .designs
            .iter()
            .rev()
            .filter_map(|(file, design)| Some((file.stamp, design.as_ref().ok()?)))
    }

    /// Keeps a design, in place of the one that it is an edit of.
    pub fn keep_design(&mut self, design: SavedDesign, edited_from: Option<&Genome>) {
        if self.chance.is_none() {
            return;
        }
        let replaced = self.retire_designs(|kept| {
            (design.is_collected || !kept.is_collected)
                && (kept.genome == design.genome || Some(&kept.genome) == edited_from)
        });
        if self.designs().any(|(_, collected)| collected.genome == design.genome) {
            return self.outbox.remove(replaced);
        }
        let (series, stamp) = (self.new_series(), self.next_stamp());
        let file = FileName { stamp, series, tick: 0, title: file_title(&design.name), kind: Kind::Design };
        self.outbox.write(file.to_string(), design.to_bytes().into(), replaced);
        self.catalogue.designs.insert(file, Ok(design));
    }

    /// Deletes an autosaved design for good.
    pub fn delete_design(&mut self, genome: &Genome) {
        let names = self.retire_designs(|kept| kept.genome == *genome);
        self.outbox.remove(names);
    }

    fn retire_designs(&mut self, is_meant: impl Fn(&SavedDesign) -> bool) -> Vec<String> {
        let meant = self.catalogue.designs.iter().filter(|(_, kept)| kept.as_ref().is_ok_and(&is_meant));
        let files: Vec<_> = meant.map(|(file, _)| file.clone()).collect();
        self.catalogue.retire(files)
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
