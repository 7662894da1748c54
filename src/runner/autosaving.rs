//! Autosaving the world, and continuing an autosaved one.

use std::time::Duration;

use super::WorldRunner;
use crate::autosave::{Autosaves, Continued, FetchedWorld, SavedWorld, StorageEvent, StorageRequest};

impl WorldRunner {
    /// What is kept and offered. Nothing is kept until [`Autosaves::start`] has been called.
    pub fn autosaves(&mut self) -> &mut Autosaves {
        &mut self.autosaves
    }

    /// Whether a save or an autosave of it should open paused.
    pub(super) fn is_left_paused(&self) -> bool {
        self.pace().paused && !self.play.plays_on_arrival
    }

    pub(super) fn record(&mut self, elapsed: Duration) {
        let paused = self.is_left_paused();
        self.autosaves.record(&self.timeline, &mut self.world, paused, elapsed);
    }

    /// Keeps the world's history now, which is quick, if it has changed and is worth keeping.
    pub fn write_the_journal(&mut self) {
        self.flush(false);
    }

    /// Keeps the world's history and its state now, if it has changed and is worth keeping.
    pub fn autosave(&mut self) {
        self.flush(true);
    }

    fn flush(&mut self, with_a_save: bool) {
        let paused = self.is_left_paused();
        self.autosaves.flush(&self.timeline, &mut self.world, paused, with_a_save);
    }

    /// What storage is to do, with everything that the player has done up to now. Take them before each
    /// [`publish`](Self::publish), so that nothing is on screen before it is on its way to being kept.
    pub fn storage_requests(&mut self) -> Vec<StorageRequest> {
        self.record(Duration::ZERO);
        self.autosaves.take_requests()
    }

    /// Takes an answer from storage.
    pub fn hear_from_storage(&mut self, event: StorageEvent) {
        self.autosaves.handle(event).unwrap_or_else(|problem| self.warn(problem));
        if let Some(fetched) = self.autosaves.take_fetched() {
            match fetched.open(&self.known, self.crew()) {
                Ok(continued) => self.continue_with(&fetched, continued),
                Err(problem) => self
                    .warn(format!("That autosave cannot be opened, and has been left as it is: {problem}.")),
            }
        }
        self.publisher.renew_autosaves(&self.autosaves);
    }

    fn autosave_with_id(&self, id: &str) -> Option<SavedWorld> {
        self.autosaves.worlds().into_iter().find(|world| world.id() == id)
    }

    pub(super) fn continue_autosave(&mut self, id: &str) {
        match self.autosaves.offer.take_if(|offer| offer.id() == id).or_else(|| self.autosave_with_id(id)) {
            Some(world) => self.autosaves.fetch(world),
            None => self.warn("That autosave is no longer there."),
        }
    }

    pub(super) fn delete_autosave(&mut self, id: &str) {
        self.autosave_with_id(id).into_iter().for_each(|world| self.autosaves.delete(&world));
    }

    fn continue_with(&mut self, fetched: &FetchedWorld, continued: Continued) {
        self.autosave();
        self.autosaves.begin_continued(fetched, &continued);
        let Continued { timeline, world, paused, remark } = continued;
        let tick = timeline.branches().here().tick;
        self.replace_world(timeline, world);
        self.start_among_a_herd();
        self.seek(tick);
        self.timeline.keep(&mut self.world);
        self.follow_the_comparison();
        (self.pacer.pace.paused, self.play.plays_on_arrival) = (paused, !paused);
        remark.into_iter().for_each(|remark| self.warn(remark));
    }
}
