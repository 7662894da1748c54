//! What moves the view without the player: following a creature, Watch, and framing a picture.

use std::time::Duration;

use bevy::prelude::*;

use super::Stage;
use crate::engine::Place;
use crate::picture::Viewpoint;
use crate::runner::{Choice, Request, Selected};

/// How long Watch dwells on each sight, and how close it goes, in pixels to a cell.
const DWELLING: Duration = Duration::from_secs(8);
const WATCHING_ZOOM: f32 = 36.0;

impl Stage {
    /// Brings a place to the middle, close enough to make a creature out.
    pub fn look_at(&mut self, place: Place) {
        self.stop_watching();
        self.view.zoom = self.view.zoom.max(28.0);
        self.view.centre = place;
        self.view.pan(self.middle_of_the_clearing() - self.view.size / 2.0);
    }

    pub(super) fn go_to(&mut self, creature: Place) {
        self.look_at(creature);
        (self.following, self.panels.tray) = (true, None);
    }

    /// Hands the camera to the world, which plays, or goes on to the next sight if it has the camera already.
    pub fn watch(&mut self) {
        if !self.is_watching() {
            self.select(Choice::Nothing);
            (self.tool, self.panels.tray) = (None, None);
            self.panels.tab.take_if(|_| self.panels.is_compact);
            (!self.pace().is_playing()).then(|| self.pause(false));
        }
        self.send(Request::NextSight);
        self.watched_for = Some(Duration::ZERO);
    }

    /// Whether Watch has the camera.
    pub fn is_watching(&self) -> bool {
        self.watched_for.is_some()
    }

    /// Takes the camera back from Watch.
    pub fn stop_watching(&mut self) {
        self.watched_for = None;
    }

    pub(super) fn toggle_watch(&mut self) {
        if self.is_watching() { self.stop_watching() } else { self.watch() }
    }

    /// Stops following and watching, as when the player has moved the view.
    pub(super) fn take_the_camera(&mut self) {
        (self.following, self.watched_for) = (false, None);
    }

    /// The pixel in the middle of the part of the screen that no card covers.
    pub(super) fn middle_of_the_clearing(&self) -> Vec2 {
        self.panels.clearing.map_or(self.view.size / 2.0, |clearing| clearing.center())
    }

    /// Takes the part of the screen that no card covers. A creature that its own card has just covered is followed, and
    /// on a small screen any is, since it would soon walk under the card.
    pub(super) fn use_the_clearing(&mut self, clearing: Rect) {
        let clearing = self.lay_out_panes(clearing);
        self.panels.clearing = Some(clearing);
        self.fit_into(clearing);
        let snapshot = self.snapshot();
        let card = snapshot.selected.as_ref().map(|selected| match selected {
            Selected::Body(body) => Choice::Body(body.id),
            Selected::Walker(walker) => Choice::Walker(walker.id),
        });
        if std::mem::replace(&mut self.panels.last_card, card) != card {
            let is_covered = |place| self.view.screen_from_world(place).x > clearing.max.x - 30.0;
            self.following |= snapshot.focus.is_some_and(|place| self.panels.is_compact || is_covered(place));
        }
    }

    /// The pixels that the view has yet to pan by, to have what it follows in the clear. With reduced motion it waits
    /// until that has strayed far.
    pub(super) fn lag_behind_the_followed(&self) -> Option<Vec2> {
        let snapshot = &self.connection.snapshot;
        let is_followed = (self.following || self.panels.inspecting) && self.is_card_open();
        let sight = snapshot.sight.as_ref().filter(|_| self.is_watching()).map(|sight| sight.place);
        let lag = self.middle_of_the_clearing()
            - self.view.screen_from_world(sight.or(snapshot.focus.filter(|_| is_followed))?);
        // At a wall, the view cannot go all the way.
        let mut caught_up = self.view;
        caught_up.pan(lag);
        let room = self.panels.clearing.map_or(self.view.size, |clearing| clearing.size());
        let slack = if self.reduces_motion { 0.35 * room.min_element().max(1.0) } else { 0.25 };
        Some(caught_up.way_to(&self.view)).filter(|lag| lag.length() > slack)
    }

    pub(super) fn move_the_camera(&mut self, elapsed: Duration) {
        // Easing hides the lurch of each stroke.
        let is_gliding = self.watched_for.is_some_and(|time| time < DWELLING / 4) && self.pace().is_playing();
        let rate = if is_gliding { 2.0 } else { 5.0 };
        let share = if self.reduces_motion { 1.0 } else { (elapsed.as_secs_f32() * rate).min(1.0) };
        self.lag_behind_the_followed().into_iter().for_each(|lag| self.view.pan(lag * share));
        let Some(watched_for) = self.watched_for.filter(|_| self.pace().is_playing()) else { return };
        if is_gliding {
            let zoom = WATCHING_ZOOM.min(self.view.size.min_element() / 13.0);
            self.view.zoom_at(self.middle_of_the_clearing(), (zoom / self.view.zoom).powf(share));
        }
        self.watched_for = Some(watched_for + elapsed);
        (watched_for >= DWELLING).then(|| self.watch());
    }

    /// The view for a picture with no panels: what lies in the clear comes to the middle, and a whole world fills it.
    pub fn view_for_a_picture(&self) -> Viewpoint {
        let mut view = self.view;
        let is_whole = self
            .panels
            .clearing
            .is_some_and(|clearing| clearing.inflate(1.0).union(view.world_rect()) == clearing.inflate(1.0));
        view.pan(view.size / 2.0 - self.middle_of_the_clearing());
        if is_whole {
            Viewpoint::whole(view.space, view.size)
        } else {
            Viewpoint { shift: Vec2::ZERO, ..view }
        }
    }

    /// The view that is being drawn.
    pub(super) fn drawn_view(&self) -> Viewpoint {
        self.posed_view.unwrap_or(self.view)
    }
}
