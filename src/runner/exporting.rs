//! The world as files and links for the player.

use image::{DynamicImage, RgbaImage};

use super::{Export, Reply, WorldRunner};
use crate::history::{Chronicle, Link, LinkError, Save};
use crate::picture::png;

impl WorldRunner {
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
