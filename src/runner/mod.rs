//! Playing a world apart from whatever draws it.
//!
//! A [`WorldRunner`] owns one world with its history, its pace and its autosaves. It takes [`Request`]s and publishes
//! [`Update`]s, which hold [`Snapshot`]s. It needs no window, and has no thread or clock of its own: a `RunnerThread`
//! drives it on a desktop, and a Web Worker in a browser.
//!
//! ```
//! use patchvale::history::Opening;
//! use patchvale::prelude::*;
//! use patchvale::runner::{Request, WorldRunner};
//!
//! let mut runner = WorldRunner::open(&Opening::named("hollow")?, Crew::new(1))?;
//! runner.handle(Request::Step(50));
//! runner.handle(Request::Seek(20));
//! while runner.pace().is_seeking() {
//!     runner.advance(std::time::Duration::ZERO);
//! }
//! assert_eq!(runner.snapshot().status.tick, 20);
//! # Ok::<(), patchvale::history::OpenError>(())
//! ```

mod account;
mod autosaving;
mod body_details;
mod comparing;
pub mod details;
mod exporting;
mod filming;
mod job;
#[cfg(not(target_arch = "wasm32"))]
mod job_thread;
mod no_effect;
mod opening;
mod pace;
mod part;
mod playing;
mod publishing;
mod reply;
mod request;
mod selection;
mod sights;
mod snapshot;
mod teaching;
#[cfg(not(target_arch = "wasm32"))]
mod thread;
mod wire;
mod wording;
mod world_info;

use std::collections::VecDeque;

pub use body_details::BodyDetails;
pub use job::{Job, JobResult};
#[cfg(not(target_arch = "wasm32"))]
pub use job_thread::JobThread;
pub use pace::{Pace, Speed};
pub use part::Part;
pub use reply::{Reply, Update};
pub use request::{Export, Interest, Request, Topic, Wanted};
pub use selection::{Choice, Notable, Selected, WalkerDetails};
pub use sights::Sight;
pub use snapshot::{OtherPicture, Snapshot, Status};
#[cfg(not(target_arch = "wasm32"))]
pub use thread::RunnerThread;
pub use wire::{Wire, from_bytes, to_bytes};
#[cfg(all(feature = "view", target_arch = "wasm32"))]
pub(crate) use wording::for_a_player;
pub(crate) use wording::several;
pub use world_info::WorldInfo;

use crate::autosave::Autosaves;
use crate::body::Fate;
use crate::engine::{Crew, Digest, Id, Place, Simulation};
use crate::history::{Alongside, Link, OpenError, Opening, Timeline};
use crate::scene::Scene;
use pace::Pacer;
use publishing::Publisher;
use selection::Selection;
use sights::Tour;

/// One world and its history, which move only together.
pub struct WorldRunner {
    timeline: Timeline,
    world: Simulation,
    /// A scene that knows every law of this program, for the files that are opened later.
    known: Scene,
    autosaves: Autosaves,
    pacer: Pacer,
    play: Play,
    publisher: Publisher,
    film: Option<filming::Film>,
    /// Goes up at each tick, act and jump, and with each new world.
    revision: u64,
}

/// What is under way in one world, and ends when another is opened.
#[derive(Default)]
struct Play {
    selection: Option<Selection>,
    /// Where, how and when bodies lately died.
    graves: VecDeque<(Place, Fate, u64)>,
    tour: Tour,
    /// The world of the branch that is being compared with the player's.
    other: Option<Alongside>,
    /// Why the stroke that is being made has done nothing so far.
    why_no_effect: Option<&'static str>,
    /// The link being replayed.
    link: Option<Link>,
    /// The body to select again once a jump is over.
    awaited: Option<Id>,
    /// Whether play goes on once the jump is over, as it does in an autosave that was left playing.
    plays_on_arrival: bool,
    /// Set while a [`Request::PlayTo`] is under way.
    reports_on_arrival: bool,
}

impl WorldRunner {
    /// Builds a world. If it is a scene with laws from other crates, the files that are opened later may have them too.
    pub fn open(opening: &Opening, crew: Crew) -> Result<Self, OpenError> {
        match opening {
            Opening::Scene(scene) => Self::open_with_laws(scene, opening, crew),
            _ => Self::open_with_laws(&Scene::default(), opening, crew),
        }
    }

    /// Builds a world that may have laws from other crates. `known` is any scene that has them.
    pub fn open_with_laws(known: &Scene, opening: &Opening, crew: Crew) -> Result<Self, OpenError> {
        let (timeline, world) = opening.open_with_laws(known, true, crew)?;
        Ok(Self { known: known.blank(), ..Self::new(opening, timeline, world) })
    }

    /// Takes over the timeline and the world that `opening` gave.
    pub fn new(opening: &Opening, timeline: Timeline, world: Simulation) -> Self {
        let (known, publisher) = (timeline.scene.blank(), Publisher::new(&timeline, &world));
        let (autosaves, pacer, play, film, revision) = Default::default();
        let mut runner = Self { timeline, world, known, autosaves, pacer, play, publisher, film, revision };
        runner.begin(opening);
        runner.autosaves.is_to_offer = !matches!(opening, Opening::Save(_));
        runner
    }

    /// Does what is asked. What comes of it is in the next [`publish`](Self::publish)ed update.
    pub fn handle(&mut self, request: Request) {
        self.publisher.note(&request);
        match request {
            Request::Show(interest) => self.publisher.show(interest),
            Request::Pause(paused) => self.pause(paused),
            Request::SetSpeed(speed) => self.pacer.pace.speed = speed,
            Request::Step(ticks) => self.step(ticks),
            Request::PlayTo(tick) => self.play_to(tick),
            Request::Seek(tick) => self.seek(tick),
            Request::Visit(position) => self.visit(position),
            Request::NameBranch(branch, name) => self.timeline.branches_mut().rename(branch, &name),
            Request::DeleteBranch(branch) => self.delete_branch(branch),
            Request::WhatIf => self.compare(Some(self.timeline.branches().here().branch)),
            Request::Compare(branch) => self.compare(branch),
            Request::LuckTest { page } => self.send_a_luck_test(&page),
            Request::Choose { step, button } => self.choose(step, button),
            Request::StartAgain => self.start_again(),
            Request::StartLesson(name) => self.start(Scene::of_lesson(&name)),
            Request::Act { act, continues } => _ = self.act_for_the_player(act, continues),
            Request::Release(act) => self.release(act),
            Request::Undo => self.travel(|runner| runner.timeline.undo(&runner.world)),
            Request::Redo => self.travel(|runner| runner.timeline.redo()),
            Request::ForgetUndos => self.timeline.forget_undos(),
            Request::Select(choice) => _ = self.select(choice),
            Request::Find { choice, or_seek } => self.find(choice, or_seek),
            Request::NextSight => self.find_a_sight(),
            Request::StartScene { name, seed } => self.start_scene(&name, seed),
            Request::Restart(changes) => self.restart(changes),
            Request::OpenLink(link) => self.open_link(&link),
            Request::OpenPath(path, wanted) => self.open_path(&path, wanted),
            Request::Export(export) => self.export(export),
            Request::Film(is_wanted) => self.set_filming(is_wanted),
            Request::Share { page } => self.share(&page),
            Request::Chronicle => self.send_the_chronicle(),
            Request::Autosave => self.autosave(),
            Request::Continue(id) => self.continue_autosave(&id),
            Request::DeclineOffer => self.autosaves.offer = None,
            Request::DeleteAutosave(id) => self.delete_autosave(&id),
            Request::KeepDesign { design, edited_from } => {
                self.autosaves.keep_design(*design, edited_from.as_deref())
            }
            Request::DeleteDesign(genome) => self.autosaves.delete_design(&genome),
        }
    }

    /// The world as it stands.
    pub fn world(&self) -> &Simulation {
        &self.world
    }

    /// Its history.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Whether it plays, and how fast.
    pub fn pace(&self) -> &Pace {
        &self.pacer.pace
    }

    /// A scene that knows every law that this runner's worlds may have, with none on.
    pub fn known_laws(&self) -> &Scene {
        &self.known
    }

    /// A hash of the world's whole state.
    pub fn digest(&mut self) -> Digest {
        self.world.digest()
    }

    /// What `run --json` prints: the tick, the digest and the readings.
    pub fn report(&mut self) -> serde_json::Map<String, serde_json::Value> {
        self.world.report()
    }

    fn say(&mut self, words: impl Into<String>) {
        self.publisher.replies.push(Reply::Said(words.into()));
    }

    fn warn(&mut self, words: impl ToString) {
        self.publisher.replies.push(Reply::Warned(wording::for_a_player(words)));
    }
}
