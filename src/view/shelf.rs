//! Autosaves. Each world keeps its latest two, and no world's are ever written over by another's.

use std::time::Duration;

use bevy::platform::time::Instant;

use super::{Errand, Moment, News, Parcel, Stage};
use crate::history::{Link, Save};

const AUTOSAVE_EVERY: Duration = Duration::from_secs(60);
/// A world so large that saving it holds up play for over a second is kept less often.
const PLAY_FOR_EACH_PAUSE: u32 = 60;
/// An untouched world younger than this is quicker to start again than to keep.
const TICKS_WORTH_KEEPING: u64 = 900;

/// One autosave. Its file is named `WORLD.STAMP.TICK.TITLE.save`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kept {
    /// Milliseconds since 1970, when it was saved and when its world was first opened.
    pub stamp: u64,
    pub world: u64,
    pub tick: u64,
    pub title: String,
}

impl Kept {
    pub fn name(&self) -> String {
        format!("{}.{}.{}.{}.save", self.world, self.stamp, self.tick, self.title)
    }

    fn named(name: &str) -> Option<Self> {
        let [world, stamp, tick, title, "save"] = name.split('.').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            stamp: stamp.parse().ok()?,
            world: world.parse().ok()?,
            tick: tick.parse().ok()?,
            title: title.into(),
        })
    }
}

#[derive(Default)]
pub struct Shelf {
    /// The latest first.
    pub kept: Vec<Kept>,
    /// Whether to offer the latest, as when the program has just started.
    pub offering: bool,
    /// The time since 1970. Nothing is kept until it is set.
    pub now: Option<Duration>,
    /// The world on the stage, once it has an autosave.
    pub(super) world: Option<u64>,
    /// When it was last kept or opened.
    pub(super) kept_at: Option<Moment>,
    waited: Duration,
    /// How long the last autosave held up play.
    pub pause: Duration,
}

impl Stage {
    pub(super) fn autosave_if_due(&mut self, frame: Duration) {
        self.shelf.now.iter_mut().for_each(|now| *now += frame);
        self.shelf.waited += frame;
        if self.shelf.waited >= AUTOSAVE_EVERY.max(self.shelf.pause * PLAY_FOR_EACH_PAUSE)
            && !self.is_seeking()
        {
            self.autosave();
        }
    }

    /// Keeps the world, if it has changed and is worth keeping.
    pub fn autosave(&mut self) {
        let moment = self.moment();
        if Some(moment) != self.shelf.kept_at && (moment.tick >= TICKS_WORTH_KEEPING || moment.acts > 0) {
            self.keep();
        }
        self.shelf.waited = Duration::ZERO;
    }

    pub fn keep(&mut self) {
        let Some(now) = self.shelf.now else { return };
        let stamp = self.shelf.kept.first().map_or(0, |latest| latest.stamp + 1).max(now.as_millis() as u64);
        let world = *self.shelf.world.get_or_insert(stamp);
        let kept = Kept { stamp, world, tick: self.world.tick(), title: self.file_title() };
        let then_forget =
            self.shelf.kept.iter().filter(|older| older.world == world).skip(1).map(Kept::name).collect();
        let (start, save) = (Instant::now(), self.save());
        self.shelf.pause = start.elapsed();
        self.shelf.kept_at = Some(self.moment());
        self.errands.push(Errand::Keep { name: kept.name(), save, then_forget });
    }

    pub fn save(&mut self) -> Box<Save> {
        Save::of(&self.timeline.scene, &mut self.world, self.timeline.replays()).into()
    }

    pub fn link(&mut self) -> Result<String, String> {
        Link::to(&self.page, &self.timeline.scene, &mut self.world, self.timeline.replays())
    }

    /// The scene's name, fit to be part of a file's.
    pub fn file_title(&self) -> String {
        self.timeline
            .scene
            .title()
            .chars()
            .take(40)
            .map(|letter| if letter.is_alphanumeric() { letter } else { '-' })
            .collect()
    }

    /// What to call a file about this world now.
    pub fn file_name(&self, extension: &str) -> String {
        format!("{}-{}-tick-{}.{extension}", self.file_title(), self.timeline.scene.seed.0, self.world.tick())
    }

    pub fn hear(&mut self, news: News) {
        match news {
            News::Shelf(names) => {
                self.shelf.kept = names.iter().filter_map(|name| Kept::named(name)).collect();
                self.shelf.kept.sort_by(|a, b| b.cmp(a));
                self.shelf.offering &= !self.shelf.kept.is_empty();
            }
            News::Fetched { name, parcel } => match parcel.and_then(|parcel| self.take(parcel)) {
                Ok(()) => self.shelf.world = Kept::named(&name).map(|kept| kept.world),
                Err(problem) => {
                    self.warn(format!("That autosave cannot be opened, and has been set aside. {problem}"));
                    self.errands.push(Errand::SetAside(name));
                }
            },
            News::Imported(parcel) => parcel
                .and_then(|parcel| self.take(parcel))
                .unwrap_or_else(|problem| self.warn(format!("Cannot open {problem}"))),
            News::Done(words) => self.say(words),
            News::Failed(problem) => self.warn(problem),
        }
    }

    fn take(&mut self, parcel: Parcel) -> Result<(), String> {
        match parcel {
            Parcel::World(opening) => self.change_world(&opening),
            Parcel::Genome(genome) => self.desk.open_in_workshop(*genome),
        }
    }
}
