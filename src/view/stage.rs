//! The latest snapshot of a world, and how it is being watched.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::connection::{Connection, Sent};
use super::panels::PanelState;
use super::undo::{Step, Steps};
use super::{Errand, Message};
use crate::engine::Tool;
use crate::history::Link;
use crate::picture::{Style, Viewpoint};
use crate::runner::{Interest, Pace, Reply, Request, Snapshot, Update};
use crate::scene::Scene;

/// The state of the window. Its world is elsewhere: a stage holds the latest [`Snapshot`] of it, and changes it by
/// sending [`Request`]s, which show in a later snapshot.
#[derive(Resource)]
pub struct Stage {
    /// The part of the world on screen.
    pub view: Viewpoint,
    /// The size of the window, and where two branches are drawn in it while they are compared.
    pub(super) screen: Vec2,
    pub(super) panes: Option<[Rect; 2]>,
    /// How the world is shown.
    pub style: Style,
    /// Whether the view keeps the selected creature in sight.
    pub following: bool,
    /// Whether the view jumps where it would glide, and panels hold still.
    pub reduces_motion: bool,
    /// While Watch has the camera, how long it has dwelt on this sight.
    pub(super) watched_for: Option<Duration>,
    /// The view that is drawn in place of the player's while a picture is being taken.
    pub(super) posed_view: Option<Viewpoint>,
    /// What a click does to the ground. With none, it opens a creature.
    pub tool: Option<Tool>,
    /// What the panels are in the middle of.
    pub panels: PanelState,
    /// What the desktop or the page has yet to do.
    pub errands: Vec<Errand>,
    /// What the player is being told, the latest last.
    pub messages: VecDeque<Message>,
    /// The page that links lead to.
    pub page: String,
    pub(super) connection: Connection,
    /// The pace as the player last set it, until a snapshot has caught up with that request.
    pub(super) pace: (Pace, Sent),
    /// The last request that changed something which is kept: the world, or a design.
    pub(super) last_change: Sent,
    /// The last request that closed a card.
    pub(super) last_close: Sent,
    /// The view as it was last set for the player. Once it differs, it is theirs.
    pub(super) fitted: Viewpoint,
    pub(super) steps: Steps,
    /// A scene that knows the laws of other crates, for long jobs.
    pub(super) known: Scene,
    /// The runner, until the plugin has put it on a thread.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) unstarted: Option<Box<crate::runner::WorldRunner>>,
}

#[cfg(not(target_arch = "wasm32"))]
impl From<crate::runner::WorldRunner> for Stage {
    /// A stage whose runner [`plugin`](super::plugin) will put on a thread.
    fn from(mut runner: crate::runner::WorldRunner) -> Self {
        let (watching, known) = (Self::watching(runner.snapshot()), runner.known_laws().clone());
        Self { known, unstarted: Some(runner.into()), ..watching }
    }
}

impl Stage {
    /// Builds a world, which [`plugin`](super::plugin) will play on a thread of its own.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn open(
        opening: &crate::history::Opening,
        crew: crate::engine::Crew,
    ) -> Result<Self, crate::history::OpenError> {
        crate::runner::WorldRunner::open(opening, crew).map(Self::from)
    }

    /// A stage for a runner that you drive yourself, from a snapshot of that. Give the runner what
    /// [`take_requests`](Self::take_requests) gives, and [`receive`](Self::receive) what it publishes.
    pub fn watching(snapshot: Snapshot) -> Self {
        let view = snapshot.world.opening_view(snapshot.figures.view.size);
        let mut stage = Self {
            view,
            screen: view.size,
            panes: None,
            style: default(),
            following: false,
            reduces_motion: false,
            watched_for: None,
            posed_view: None,
            tool: None,
            panels: default(),
            errands: Vec::new(),
            messages: default(),
            page: Link::LOCAL_PAGE.into(),
            pace: (snapshot.status.pace.clone(), default()),
            connection: Connection::new(snapshot),
            last_change: default(),
            last_close: default(),
            fitted: view,
            steps: default(),
            known: default(),
            #[cfg(not(target_arch = "wasm32"))]
            unstarted: None,
        };
        stage.turn_to_a_new_world();
        stage
    }

    /// The world as it was last seen.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.connection.snapshot.clone()
    }

    /// Queues a request for the runner.
    pub fn send(&mut self, request: Request) {
        self.connection.send(request);
    }

    /// What the runner is to do. Call it at the end of a frame: the last request asks for the next frame's snapshot.
    pub fn take_requests(&mut self) -> Vec<Request> {
        self.connection.ask_for(Interest {
            world: self.snapshot().world.number,
            view: self.drawn_view(),
            style: self.style.clone(),
            topic: self.panels.topic(),
            pointer: self.panels.pointer,
            matches_of: self.panels.editor.shown,
        });
        self.connection.take_requests()
    }

    /// Takes in what the runner has published.
    pub fn receive(&mut self, update: Update) {
        if let Some(snapshot) = update.snapshot {
            let is_another_world = snapshot.world.number != self.snapshot().world.number;
            self.connection.receive(snapshot);
            if self.connection.has_done(self.pace.1) {
                self.pace.0 = self.snapshot().status.pace.clone();
            }
            let revision = self.snapshot().status.revision;
            let stale = self.panels.link.take_if(|link| link.revision < revision);
            self.errands.extend(stale.map(|_| Errand::Unshare));
            if is_another_world {
                self.turn_to_a_new_world();
            }
        }
        update.replies.into_iter().for_each(|reply| self.hear(reply));
    }

    fn hear(&mut self, reply: Reply) {
        match reply {
            Reply::Said(words) => self.say(words),
            Reply::Warned(words) => self.warn(words),
            Reply::Refused { request, problem } => {
                self.steps.withdraw(Sent(request));
                if !self.panels.editor.take_refusal(Sent(request), &problem) {
                    self.warn(problem);
                }
            }
            Reply::Found(place) => self.go_to(place),
            Reply::Arrived(report) => self.errands.push(Errand::Print(report.to_string())),
            Reply::Genome(genome) => {
                self.forget_problems(Duration::ZERO);
                self.open_in_workshop(*genome);
            }
            Reply::Rules(rules) => {
                self.forget_problems(Duration::ZERO);
                self.load_rules(&rules);
            }
            Reply::Opened => self.messages.clear(),
            Reply::Unsaid(words) => self.messages.retain(|message| message.words != words),
            Reply::File { name, bytes } => self.errands.push(Errand::Export { name, bytes }),
            Reply::Save { name, save } => self.errands.push(Errand::ExportSave { name, save }),
            Reply::Link { link, revision } => self.show_link(link, revision),
            Reply::LuckTest { test, link } => self.panels.luck.begin(test, link, &self.known),
            Reply::Chronicle(json) => self.panels.why.begin(json, &self.known),
        }
    }

    fn turn_to_a_new_world(&mut self) {
        let snapshot = self.snapshot();
        self.view = snapshot.world.opening_view(self.view.size);
        (self.fitted, self.posed_view) = (self.view, None);
        self.take_the_camera();
        snapshot.focus.into_iter().for_each(|place| self.go_to(place));
        self.steps.forget_the_world();
        self.panels.turn_to(&snapshot);
        self.tool = snapshot.world.tool("paint").filter(|_| !snapshot.world.has_terrain()).cloned();
    }

    /// Moves what moves by the clock and not by the world: a view that follows, and messages.
    pub fn pass_time(&mut self, elapsed: Duration) {
        // The frame before may have been long ago, if the window has been idle.
        let elapsed = elapsed.min(Duration::from_millis(250));
        self.move_the_camera(elapsed);
        self.age_messages(elapsed);
    }

    /// Asks for an act. If it is refused, the player is told why. Undo takes it back with those that `continues` it.
    pub fn act(&mut self, act: serde_json::Value, continues: bool) {
        self.send_act(Request::Act { act, continues });
    }

    pub(super) fn send_act(&mut self, request: Request) -> Sent {
        let continues = matches!(request, Request::Act { continues: true, .. });
        self.last_change = self.connection.send(request);
        if !continues {
            self.forget_problems(Message::READING_TIME);
            self.note_step(Step::World(self.last_change));
        }
        self.last_change
    }
}
