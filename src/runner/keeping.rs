//! The world in autosaves, exported files and links.

use std::time::Duration;

use image::{DynamicImage, RgbaImage};

use super::{Export, Reply, WorldRunner};
use crate::autosave::{Autosaves, Continued, FetchedWorld, SavedWorld, StorageEvent, StorageRequest};
use crate::history::{Chronicle, Link, LinkError, Save};
use crate::picture::png;

impl WorldRunner {
    /// What is kept and offered. Nothing is kept until [`Autosaves::start`] has been called.
    pub fn autosaves(&mut self) -> &mut Autosaves {
        &mut self.autosaves
    }

    fn is_left_paused(&self) -> bool {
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
        self.publisher.review_autosaves(&self.autosaves);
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

    /// The world with all its branches. During a jump, opening it finishes the jump.
    pub fn save(&mut self) -> Save {
        let mut save = Save::of_timeline(&self.timeline, &mut self.world);
        save.about.paused = self.is_left_paused();
        save
    }

    /// A link to this world, or to the two that are being compared, on the page with this address.
    pub fn link(&mut self, page: &str) -> Result<String, LinkError> {
        self.bring_the_other_level();
        match self.play.other.as_mut().filter(|other| other.world.tick() == self.world.tick()) {
            Some(other) => Link::to_pair(page, &self.timeline, &mut self.world, other),
            None => Link::to_timeline(page, &self.timeline, &mut self.world),
        }
    }

    /// It pauses, so that the link leads to what is on screen.
    pub(super) fn share(&mut self, page: &str) {
        match self.link(page) {
            Ok(link) => {
                self.pause(true);
                self.publisher.replies.push(Reply::Link { link, revision: self.revision });
            }
            Err(problem) => self.warn(format!("There is no link: {problem}.")),
        }
    }

    fn chronicle(&self) -> Option<Vec<u8>> {
        Chronicle::of(&self.world, &self.scene_now()).map(|chronicle| chronicle.to_json().into())
    }

    pub(super) fn send_the_chronicle(&mut self) {
        self.publisher.replies.extend(self.chronicle().map(Reply::Chronicle));
    }

    pub(super) fn export(&mut self, export: Export) {
        let (world, tick) = (self.publisher.world.clone(), self.world.tick());
        let file = |extension, bytes| Reply::File { name: world.file_name(tick, extension), bytes };
        let reply = match export {
            Export::Save => {
                Some(Reply::Save { name: world.file_name(tick, "save"), save: self.save().into() })
            }
            Export::Scene => {
                let name = format!("{}.toml", world.file_title());
                Some(Reply::File { name, bytes: self.scene_now().to_toml().into() })
            }
            Export::Chronicle => self.chronicle().map(|json| file("json", json)),
            Export::Picture { width, rgba } => {
                let picture = RgbaImage::from_raw(width, (rgba.len() / 4) as u32 / width.max(1), rgba);
                let picture = picture.filter(|picture| !picture.is_empty());
                picture.map(|picture| file("png", png(&DynamicImage::from(picture).into_rgb8())))
            }
        };
        self.publisher.replies.extend(reply);
    }
}
