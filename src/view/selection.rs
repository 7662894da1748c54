//! Choosing a creature, and keeping it in sight.

use std::time::Duration;

use bevy::prelude::*;

use super::Stage;
use crate::engine::{Id, Place};
use crate::picture::Target;
use crate::runner::{Choice, Request};

impl Stage {
    /// The body or walker nearest to a pixel, if one is near enough to have been meant. Bodies are favoured.
    pub fn creature_at(&self, pixel: Vec2) -> Option<Choice> {
        let figures = &self.connection.snapshot.figures;
        let pixel = figures.view.pixel_from(&self.view, pixel);
        let nearest = |targets: &[Target]| {
            let distances =
                targets.iter().map(|target| (target.pixel.distance_squared(pixel), Id(target.id)));
            distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(squared, id)| (squared.sqrt(), id))
        };
        let body = nearest(&figures.nodes).map(|(distance, id)| (distance, Choice::Body(id)));
        let walker = nearest(&figures.walkers).map(|(distance, id)| (1.5 * distance, Choice::Walker(id)));
        let (distance, creature) = body.into_iter().chain(walker).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance < (0.9 * figures.view.zoom).max(20.0)).then_some(creature)
    }

    /// Each body whose head is on screen, with that head's pixel, in order of id.
    pub fn bodies_on_screen(&self) -> impl Iterator<Item = (Id, Vec2)> {
        let figures = &self.connection.snapshot.figures;
        let heads = figures.nodes.chunk_by(|a, b| a.id == b.id).map(|nodes| nodes[0]);
        let heads = heads.map(|head| (Id(head.id), self.view.pixel_from(&figures.view, head.pixel)));
        heads.filter(|&(_, pixel)| self.view.shows(pixel, 0.0))
    }

    /// Opens a creature's card, or closes the open one.
    pub fn select(&mut self, choice: Choice) {
        let sent = self.connection.send(Request::Select(choice));
        self.panels.inspecting &= matches!(choice, Choice::Body(_));
        if choice == Choice::Nothing {
            self.last_close = sent;
        }
    }

    /// Opens a creature's card, goes to it and follows it. If there is none, the player is told.
    pub fn find(&mut self, choice: Choice) {
        self.send(Request::Find { choice, or_seek: None });
    }

    /// A card that the player has closed goes at once, even if the world is busy.
    pub(super) fn is_card_open(&self) -> bool {
        self.connection.snapshot.selected.is_some() && self.connection.has_done(self.last_close)
    }

    /// Brings a place to the middle, close enough to make a creature out.
    pub fn look_at(&mut self, place: Place) {
        self.view.zoom = self.view.zoom.max(20.0);
        self.view.centre = place;
    }

    pub(super) fn go_to(&mut self, creature: Place) {
        self.look_at(creature);
        self.following = true;
    }

    /// The pixels that the view has yet to pan by, to have the followed creature in the clear.
    pub(super) fn lag_behind_the_followed(&self) -> Option<Vec2> {
        let is_followed = (self.following || self.panels.inspecting) && self.is_card_open();
        let focus = self.connection.snapshot.focus.filter(|_| is_followed)?;
        let lag = self.panels.clearing.unwrap_or(self.view.size / 2.0) - self.view.screen_from_world(focus);
        // At a wall, the view cannot go all the way.
        let mut caught_up = self.view;
        caught_up.pan(lag);
        Some(caught_up.screen_from_world(self.view.centre) - self.view.size / 2.0)
            .filter(|lag| lag.length() > 0.25)
    }

    pub(super) fn follow(&mut self, elapsed: Duration) {
        if let Some(lag) = self.lag_behind_the_followed() {
            // Easing hides the lurch of each stroke.
            self.view.pan(lag * (elapsed.as_secs_f32() * 5.0).min(1.0));
        }
    }
}
