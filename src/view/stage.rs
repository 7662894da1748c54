//! A world, and how it is being watched.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::ecs::world::WorldId;
use bevy::prelude::*;

use super::panels::Desk;
use super::undo::{Step, Steps};
use super::{Errand, Message, Pace, Portrait, Tool};
use crate::autosave::Autosaves;
use crate::body::Passages;
use crate::engine::{Crew, Edges, Id, Place, Simulation};
use crate::ground::Grass;
use crate::herd::Walker;
use crate::history::{Link, Opening, Timeline};
use crate::picture::{Colouring, Figures, Overlay, Pose, Viewpoint};
use crate::rewrite::Board;
use crate::scene::Scene;

#[derive(Resource)]
pub struct Stage {
    pub timeline: Timeline,
    pub world: Simulation,
    pub pace: Pace,
    pub view: Viewpoint,
    pub style: Style,
    pub selected: Option<Portrait>,
    /// The walker whose card is open.
    pub walker: Option<Id>,
    /// Whether the view keeps the selected creature in sight.
    pub following: bool,
    /// What a click does to the ground. With none, it opens a creature.
    pub tool: Option<Tool>,
    /// What the panels are in the middle of.
    pub desk: Desk,
    pub autosaves: Autosaves,
    pub errands: Vec<Errand>,
    pub messages: VecDeque<Message>,
    /// The page that links lead to.
    pub page: String,
    /// Where and when bodies lately died.
    pub(super) graves: VecDeque<(Place, u64)>,
    /// The view as it was last set for the player. Once it differs, it is theirs.
    fitted: Viewpoint,
    /// The link being replayed.
    pub(super) link: Option<Link>,
    /// The body to open again once a jump in time is over.
    pub(super) awaited: Option<Id>,
    /// Whether to play on once a jump in time is over.
    pub(super) plays_on_arrival: bool,
    pub(super) steps: Steps,
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub overlay: Option<Overlay>,
    pub colouring: Colouring,
    /// Whether the nodes of the grass's tree are outlined.
    pub nodes: bool,
}

/// Identifies a world state, so that what was worked out from an unchanged one is used again.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Moment {
    pub world: WorldId,
    pub tick: u64,
    pub acts: usize,
}

impl Stage {
    pub fn open(opening: &Opening, crew: Crew) -> Result<Self, String> {
        opening.open(true, crew).map(|(timeline, world)| Self::new(opening, timeline, world))
    }

    /// With the timeline and the world that `opening` gave.
    pub fn new(opening: &Opening, timeline: Timeline, world: Simulation) -> Self {
        let view = Viewpoint::opening(timeline.scene.space, Vec2::ZERO);
        let mut stage = Self {
            view,
            fitted: view,
            timeline,
            world,
            pace: default(),
            style: default(),
            selected: None,
            walker: None,
            following: false,
            tool: None,
            desk: default(),
            autosaves: default(),
            errands: Vec::new(),
            messages: default(),
            page: Link::LOCAL_PAGE.into(),
            graves: default(),
            link: None,
            awaited: None,
            plays_on_arrival: false,
            steps: default(),
        };
        stage.set_the_view();
        stage.begin(opening);
        stage.autosaves.is_to_offer = !matches!(opening, Opening::Save(_));
        stage
    }

    /// Puts another world on the stage, after keeping this one. If it cannot be opened, this one runs on.
    pub fn change_world(&mut self, opening: &Opening) -> Result<(), String> {
        let (timeline, world) = opening.open(true, self.world.resource::<Crew>().clone())?;
        self.autosave();
        self.replace_world(timeline, world);
        self.begin(opening);
        Ok(())
    }

    pub(super) fn replace_world(&mut self, timeline: Timeline, world: Simulation) {
        (self.timeline, self.world) = (timeline, world);
        self.withdraw_a_stale_link();
        (self.selected, self.walker, self.awaited, self.pace, self.following) = default();
        (self.link, self.plays_on_arrival) = default();
        self.steps.forget_the_world();
        self.graves.clear();
        self.set_the_view();
    }

    fn set_the_view(&mut self) {
        self.view = Viewpoint::opening(self.timeline.scene.space, self.view.size);
        self.fitted = self.view;
        self.start_among_a_herd();
        self.desk.turn_to(&self.world, &self.timeline.scene);
        self.tool = self.world.act_names().any(|act| act == Tool::PAINT.act).then_some(Tool::PAINT);
    }

    fn begin(&mut self, opening: &Opening) {
        self.autosaves.begin(opening, &self.timeline);
        match opening {
            Opening::Scene(_) => {}
            Opening::Save(save) => {
                self.timeline.keep(&mut self.world);
                self.pace.paused = save.about.paused;
            }
            Opening::Link(link) => {
                link.warning().into_iter().for_each(|warning| self.warn(warning));
                self.pace.run_to(0, link.tick);
                self.link = Some(link.clone());
            }
        }
    }

    /// In a world too large to see at once, play begins by following a walker that is on grass.
    fn start_among_a_herd(&mut self) {
        let (Some(grass), mut walkers) =
            (self.world.get::<Grass>().filter(|_| self.view.space.area() > 1 << 22), Vec::new())
        else {
            return;
        };
        self.world.each::<(&Id, &Place, &Walker)>(|(&id, place, _)| {
            walkers.push((grass.cover(place.cell) == 0.0, id))
        });
        self.select_walker(walkers.into_iter().min().map(|(_, id)| id));
        self.go_to_selected();
    }

    /// Until the player moves the view, a walled world fills the room that the cards leave.
    pub(super) fn fit_into(&mut self, room: Rect) {
        if self.view == self.fitted
            && self.view.space.edges == Edges::Walls
            && room.size().min_element() > 50.0
        {
            self.view = Viewpoint { size: self.view.size, ..Viewpoint::whole(self.view.space, room.size()) };
            self.view.pan(room.center() - self.view.size / 2.0);
            self.fitted = self.view;
        }
    }

    pub(super) fn walker_place(&self, wanted: Id) -> Option<(Entity, Place)> {
        let mut found = None;
        self.world.each::<(Entity, &Id, &Place, &Walker)>(|(entity, &id, &place, _)| {
            found = found.or((id == wanted).then_some((entity, place)))
        });
        found
    }

    /// The scene with the settings and the rules as they now stand.
    pub fn scene_now(&self) -> Scene {
        let mut scene = self.timeline.scene.clone();
        let dials = self
            .world
            .laws()
            .flat_map(|law| self.world.dials(law))
            .filter(|dial| dial.live)
            .map(|dial| (dial.key, dial.value));
        let rules =
            self.world.get::<Board>().map(|board| ("rewrite.rules".into(), board.rules().to_toml().into()));
        // The chronicle's settings are no part of a scene, and are refused.
        dials.chain(rules).for_each(|(key, value)| _ = scene.put(&key, value, "the settings", None));
        scene
    }

    pub(super) fn moment(&self) -> Moment {
        Moment { world: self.world.world().id(), tick: self.world.tick(), acts: self.world.acts().len() }
    }

    pub fn see_the_whole_world(&mut self) {
        (self.view, self.following) = (Viewpoint::whole(self.view.space, self.view.size), false);
    }

    pub fn pose(&self) -> Pose {
        Pose { view: self.view, between: self.pace.between() }
    }

    /// Until the player moves the view, it is the opening one for the window's size.
    pub fn resize(&mut self, size: Vec2) {
        if self.view == self.fitted && self.view.size != size {
            self.fitted = Viewpoint::opening(self.view.space, size);
            self.view = self.fitted;
        }
        self.view.size = size;
    }

    /// Does an act, or says why it cannot be done.
    pub fn act(&mut self, act: serde_json::Value, continues: bool) -> bool {
        self.try_act(act, continues).map_err(|problem| self.warn(problem)).is_ok()
    }

    pub fn try_act(&mut self, act: serde_json::Value, continues: bool) -> Result<(), String> {
        self.timeline.act(&mut self.world, act, continues).map_err(|error| error.to_string())?;
        if !continues {
            self.note_step(Step::World);
        }
        self.link = None;
        self.stop_seeking();
        self.selected.iter_mut().for_each(|body| body.refresh(&self.world));
        Ok(())
    }

    pub fn is_playing(&self) -> bool {
        !self.pace.paused || self.is_seeking()
    }

    /// Pauses or plays. Either stops a jump in time or the replay of a link.
    pub fn pause(&mut self, paused: bool) {
        self.stop_seeking();
        self.pace.paused = paused;
    }

    /// Pauses, and runs one tick.
    pub fn step(&mut self) {
        (self.pace.paused, self.plays_on_arrival) = (true, false);
        self.tick();
        self.arrive();
    }

    fn tick(&mut self) {
        if let Err(error) = self.timeline.step(&mut self.world) {
            self.warn(format!("The history cannot be replayed past tick {}: {error}", self.world.tick()));
        }
        let (tick, deaths) = (
            self.world.tick(),
            self.world.get::<Passages>().into_iter().flat_map(|passages| &passages.deaths),
        );
        self.graves.extend(deaths.map(|death| (death.place, tick)));
        while self.graves.pop_front_if(|&mut (_, died)| tick >= died + Figures::MOURNING).is_some() {}
        self.selected.iter_mut().for_each(|body| body.refresh(&self.world));
    }

    /// Runs the ticks that are due after a frame of this length.
    pub fn play(&mut self, length: Duration) {
        let mut pace = std::mem::take(&mut self.pace);
        pace.frame(length, self.world.tick(), || self.tick());
        self.pace = pace;
        self.arrive();
        self.follow(length);
        self.record(length);
        self.age_messages(length);
    }
}
