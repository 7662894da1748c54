//! Making snapshots: only when one is asked for, when there is something new, and when the world can spare the time.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::details::{CellDetails, Details, DetailsKeeper};
use super::selection::Selection;
use super::{
    Interest, OtherPicture, Part, Reply, Request, Snapshot, Status, Topic, Update, WorldInfo, WorldRunner,
};
use crate::autosave::Autosaves;
use crate::body::Census;
use crate::engine::maths::Bounded;
use crate::engine::{Place, Simulation};
use crate::herd::HerdLaw;
use crate::history::Timeline;
use crate::picture::{Figures, Framing, GroundPicture, Viewpoint};
use crate::rewrite::Board;

/// A world that cannot keep up gets this many times as long for its ticks as each snapshot took.
const TICKING_FOR_EACH_SNAPSHOT: u32 = 11;
/// The least time between snapshots during a [`Request::PlayTo`]. The window sleeps between them, so that a software
/// renderer leaves the cores to the world.
const PLAY_TO_SNAPSHOT_EVERY: Duration = Duration::from_secs(1);
/// The pixels drawn beyond the screen, which a pan brings into view before the next snapshot comes.
const MARGIN: f32 = 64.0;
const DETAILS_EVERY: Duration = Duration::from_millis(125);
/// How often an open list of autosaves looks for what other windows and tabs have kept.
const LIST_EVERY: Duration = Duration::from_secs(2);
const MOST_MATCHES_MARKED: usize = 5000;

pub(super) struct Publisher {
    pub replies: Vec<Reply>,
    pub requests_done: u64,
    pub world: Part<WorldInfo>,
    /// Set when something has changed that the revision does not show.
    pub is_stale: bool,
    pub interest: Interest,
    /// Whether a snapshot has been asked for since the last one.
    is_wanted: bool,
    /// The revision in the last snapshot, if that showed the world at rest.
    shown_at_rest: Option<u64>,
    /// No snapshot holds up a tick that is due before this.
    next_allowed: Instant,
    /// The last ground, and the revision, view and overlay that it is of.
    ground: Option<((u64, Viewpoint, Option<String>), Part<GroundPicture>)>,
    details: DetailsKeeper,
    /// The revision that the details are of, unless they must be renewed at once.
    details_revision: Option<u64>,
    since_details: Duration,
    since_list: Duration,
}

impl Publisher {
    pub fn new(timeline: &Timeline, world: &Simulation) -> Self {
        let info = WorldInfo::of(0, timeline, world);
        let view = info.opening_view(Vec2::new(1280.0, 720.0));
        Self {
            replies: Vec::new(),
            requests_done: 0,
            world: info.into(),
            is_stale: true,
            interest: Interest {
                world: 0,
                view,
                style: default(),
                topic: None,
                pointer: None,
                matches_of: None,
            },
            is_wanted: false,
            shown_at_rest: None,
            next_allowed: Instant::now(),
            ground: None,
            details: default(),
            details_revision: None,
            since_details: Duration::ZERO,
            since_list: Duration::ZERO,
        }
    }

    /// Call when another world has been opened.
    pub fn turn_to(&mut self, timeline: &Timeline, world: &Simulation) {
        self.replies.push(Reply::Opened);
        self.world = WorldInfo::of(self.world.number + 1, timeline, world).into();
        (self.details, self.details_revision) = default();
        self.show(self.interest.clone());
    }

    /// Call after a jump, which may have led to another branch.
    pub fn forget_the_past(&mut self) {
        self.details.forget_the_past();
        self.details_revision = None;
    }

    pub fn note(&mut self, request: &Request) {
        self.requests_done += 1;
        self.is_stale |= !matches!(request, Request::Show(_));
        if !matches!(request, Request::Show(_) | Request::Act { continues: true, .. }) {
            self.details_revision = None;
        }
    }

    /// A view of the last world gives way to the opening view of this one.
    pub fn show(&mut self, mut interest: Interest) {
        if interest.world != self.world.number || interest.view.space != self.world.space {
            let view = self.world.opening_view(interest.view.size);
            interest =
                Interest { world: self.world.number, view, pointer: None, matches_of: None, ..interest };
        }
        if interest.topic != self.interest.topic {
            (self.details_revision, self.since_list) = (None, LIST_EVERY);
        }
        self.is_stale |= interest != self.interest;
        (self.interest, self.is_wanted) = (interest, true);
    }

    pub fn pass_time(&mut self, elapsed: Duration, autosaves: &mut Autosaves) {
        self.since_details += elapsed;
        self.since_list += elapsed;
        if self.interest.topic == Some(Topic::Autosaves) && self.since_list >= LIST_EVERY {
            self.since_list = Duration::ZERO;
            autosaves.refresh();
        }
    }

    pub fn renew_autosaves(&mut self, autosaves: &Autosaves) {
        self.is_stale |= self.details.renew_autosaves(autosaves, self.interest.topic);
    }
}

impl WorldRunner {
    /// The replies since the last call, with a snapshot if one is due. `None` if there is neither.
    pub fn publish(&mut self) -> Option<Update> {
        let Publisher { is_wanted, is_stale, shown_at_rest, next_allowed, .. } = &self.publisher;
        let is_new = *is_stale || self.pace().is_playing() || *shown_at_rest != Some(self.revision);
        let can_spare_the_time = !self.is_a_tick_due() || Instant::now() >= *next_allowed;
        let snapshot = (*is_wanted && is_new && can_spare_the_time).then(|| self.snapshot().into());
        let replies = std::mem::take(&mut self.publisher.replies);
        (snapshot.is_some() || !replies.is_empty()).then_some(Update { replies, snapshot })
    }

    /// The replies since the last update, with a snapshot whether or not one was asked for.
    pub fn publish_now(&mut self) -> Update {
        self.publisher.details_revision = None;
        Update {
            snapshot: Some(self.snapshot().into()),
            replies: std::mem::take(&mut self.publisher.replies),
        }
    }

    /// The world now, as the last [`Request::Show`] asked to see it.
    pub fn snapshot(&mut self) -> Snapshot {
        let (start, Interest { view, style, pointer, .. }) =
            (Instant::now(), self.publisher.interest.clone());
        let framing = Framing { view, margin: MARGIN, between: self.pacer.between(), style };
        let selection = self.play.selection.as_ref();
        let focus = selection.and_then(|selection| selection.place(&self.world, framing.between));
        let snapshot = Snapshot {
            requests_done: self.publisher.requests_done,
            world: self.publisher.world.clone(),
            status: self.status(),
            figures: self.figures(&framing, focus).into(),
            other: self.other_picture(&framing),
            selected: selection.and_then(|selection| selection.details(&mut self.world)),
            sight: self.play.tour.sight(&self.world),
            focus,
            cell: pointer.and_then(|cell| CellDetails::of(&self.world, cell)),
            ground: self.ground(&framing),
            details: self.details(),
        };
        let publisher = &mut self.publisher;
        (publisher.is_wanted, publisher.is_stale) = (false, false);
        publisher.shown_at_rest = (!self.pacer.pace.is_playing()).then_some(self.revision);
        let least = if self.play.reports_on_arrival { PLAY_TO_SNAPSHOT_EVERY } else { Duration::ZERO };
        publisher.next_allowed = Instant::now() + least.max(start.elapsed() * TICKING_FOR_EACH_SNAPSHOT);
        snapshot
    }

    fn status(&self) -> Status {
        Status {
            tick: self.world.tick(),
            between: self.pacer.between(),
            revision: self.revision,
            pace: self.pace().clone(),
            start: self.timeline.start(),
            end: self.timeline.end(),
            can_undo: self.timeline.can_undo(&self.world),
            can_redo: self.timeline.can_redo(),
            living: self.world.get().map(Census::living),
            filmed: self.film.as_ref().map(|film| film.seconds()),
        }
    }

    fn ground(&mut self, framing: &Framing) -> Part<GroundPicture> {
        let subject = (self.revision, framing.view, framing.style.overlay.clone());
        // A small pan stays within the margin, so following a creature does not redraw the ground on every frame.
        self.publisher.ground.take_if(|((revision, view, overlay), _)| {
            let moved = subject.1.way_to(view).abs().max_element();
            let is_near =
                Viewpoint { centre: subject.1.centre, ..*view } == subject.1 && moved <= MARGIN / 4.0;
            !(is_near && (*revision, &*overlay) == (subject.0, &subject.2))
        });
        let draw = || (subject, GroundPicture::of(self.world.world(), framing).into());
        self.publisher.ground.get_or_insert_with(draw).1.clone()
    }

    fn other_picture(&self, framing: &Framing) -> Option<OtherPicture> {
        let world = &self.play.other.as_ref()?.world;
        Some(OtherPicture {
            fork: self.timeline.branches().compared()?.tick,
            tick: world.tick(),
            ground: GroundPicture::of(world.world(), framing).into(),
            figures: Figures::of(world.world(), framing, None).into(),
        })
    }

    fn figures(&self, framing: &Framing, focus: Option<Place>) -> Figures {
        let (body, walker) = match &self.play.selection {
            Some(Selection::Body(body)) => (Some(body.latest.id), None),
            _ => (None, focus),
        };
        let (mut figures, zoom) = (Figures::of(self.world.world(), framing, body), framing.view.zoom);
        for &(place, fate, tick) in &self.play.graves {
            figures.grave(place, fate, (self.world.tick() - tick) as f32);
        }
        if let Some(place) = walker {
            figures.ring(place, (0.6 * self.world.resource::<HerdLaw>().room).at_most(0.9) * zoom + 5.0);
        }
        if let Some((board, rule)) = self.world.get::<Board>().zip(self.publisher.interest.matches_of) {
            let matches = board.matches(rule).take(MOST_MATCHES_MARKED);
            matches.for_each(|cell| figures.ring(Place::centre(cell), (0.5 * zoom).at_least(2.0)));
        }
        figures
    }

    fn details(&mut self) -> Details {
        let (publisher, is_playing) = (&mut self.publisher, self.pacer.pace.is_playing());
        let can_wait = is_playing && publisher.since_details < DETAILS_EVERY;
        if publisher.details_revision.is_none_or(|revision| revision != self.revision && !can_wait) {
            let topic = publisher.interest.topic;
            let other = self.play.other.as_mut().map(|other| &mut other.world);
            publisher.details.renew(&self.timeline, &mut self.world, other, topic, is_playing);
            publisher.details.renew_autosaves(&self.autosaves, topic);
            (publisher.details_revision, publisher.since_details) = (Some(self.revision), Duration::ZERO);
        }
        publisher.details.latest.clone()
    }
}
