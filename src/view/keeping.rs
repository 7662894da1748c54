//! The stage's world in autosaves, saves and links.

use std::time::Duration;

use super::{Errand, Stage};
use crate::autosave::{Continued, FetchedWorld, StorageEvent, StorageRequest, file_title};
use crate::engine::Crew;
use crate::history::{Link, Save};

impl Stage {
    fn is_left_paused(&self) -> bool {
        self.pace.paused && !self.plays_on_arrival
    }

    pub(super) fn record(&mut self, length: Duration) {
        let paused = self.is_left_paused();
        self.autosaves.record(&self.timeline, &mut self.world, paused, length);
    }

    /// Keeps the world now, with its state, if it has changed and is worth keeping.
    pub fn autosave(&mut self) {
        self.flush(true);
    }

    pub(super) fn flush(&mut self, with_a_save: bool) {
        let paused = self.is_left_paused();
        self.autosaves.flush(&self.timeline, &mut self.world, paused, with_a_save);
    }

    /// What storage is to do, with everything that the player has done up to now. Take them on every frame.
    pub fn storage_requests(&mut self) -> Vec<StorageRequest> {
        self.record(Duration::ZERO);
        self.autosaves.take_requests()
    }

    pub fn hear_from_storage(&mut self, event: StorageEvent) {
        self.autosaves.hear(event).unwrap_or_else(|problem| self.warn(problem));
        let Some(fetched) = self.autosaves.take_fetched() else { return };
        match fetched.open(self.world.resource::<Crew>().clone()) {
            Ok(continued) => self.continue_with(&fetched, continued),
            Err(problem) => {
                self.warn(format!("That autosave cannot be opened, and has been left as it is: {problem}."))
            }
        }
    }

    fn continue_with(&mut self, fetched: &FetchedWorld, continued: Continued) {
        self.autosave();
        self.autosaves.begin_continued(fetched, &continued);
        let Continued { timeline, world, paused, remark } = continued;
        let tick = timeline.branches().here().tick;
        self.replace_world(timeline, world);
        self.seek(tick);
        self.timeline.keep(&mut self.world);
        (self.pace.paused, self.plays_on_arrival) = (paused, !paused);
        remark.into_iter().for_each(|remark| self.warn(remark));
    }

    /// The world with all its branches. During a jump, opening it finishes the jump.
    pub fn save(&mut self) -> Box<Save> {
        let mut save = Save::of_timeline(&self.timeline, &mut self.world);
        save.about.paused = self.is_left_paused();
        save.into()
    }

    pub fn link(&mut self) -> Result<String, String> {
        Link::to_timeline(&self.page, &self.timeline, &mut self.world)
    }

    /// Pauses, so that the link leads to what is on screen, and shows the link until the world changes.
    pub fn share(&mut self) {
        match self.link() {
            Ok(link) => {
                self.pause(true);
                self.desk.link = Some((link.clone(), self.moment()));
                self.errands.push(Errand::Share(link));
            }
            Err(problem) => self.warn(format!("There is no link: {problem}.")),
        }
    }

    pub(super) fn withdraw_a_stale_link(&mut self) {
        let now = self.moment();
        self.errands.extend(self.desk.link.take_if(|(_, shared)| *shared != now).map(|_| Errand::Unshare));
    }

    /// The scene's name, fit to be part of a file's.
    pub fn file_title(&self) -> String {
        file_title(&self.timeline.scene.title())
    }

    /// What to call a file about this world now.
    pub fn file_name(&self, extension: &str) -> String {
        format!("{}-{}-tick-{}.{extension}", self.file_title(), self.timeline.scene.seed.0, self.world.tick())
    }
}
