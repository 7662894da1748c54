//! Choosing a creature, and keeping it in sight.

use std::time::Duration;

use bevy::prelude::*;

use super::{Portrait, Stage};
use crate::body::{Frame, Life, Mind};
use crate::engine::{Id, Place};
use crate::herd::Walker;
use crate::picture::body_on_screen;

impl Stage {
    /// The body or walker nearest to a pixel, if one is near enough to have been meant. Bodies are favoured.
    pub fn creature_at(&self, pixel: Vec2) -> Option<Entity> {
        let pose = self.pose();
        let mut nearest = (None, (0.9 * self.view.zoom).max(20.0));
        let mut consider = |creature, distance| {
            if distance < nearest.1 {
                nearest = (Some(creature), distance);
            }
        };
        self.world.each::<(Entity, &Frame)>(|(body, frame)| {
            body_on_screen(frame, &pose).for_each(|node| consider(body, node.distance(pixel)))
        });
        self.world.each::<(Entity, &Place, &Walker)>(|(walker, &place, _)| {
            consider(walker, 1.5 * self.view.screen_from_world(place).distance(pixel))
        });
        nearest.0
    }

    /// Opens a creature's card, or closes the open one.
    pub fn select(&mut self, creature: Option<Entity>) {
        self.selected = creature.and_then(|body| Portrait::take(&self.world, body));
        self.desk.has_selected |= self.selected.is_some();
        self.desk.inspecting &= self.selected.is_some();
        let walker = creature
            .filter(|_| self.selected.is_none())
            .and_then(|walker| self.world.world().get::<Id>(walker).copied());
        self.select_walker(walker);
        if self.selected.is_some() {
            self.world.watch(creature);
        }
    }

    pub(super) fn select_walker(&mut self, id: Option<Id>) {
        let found = id.and_then(|id| self.walker_place(id));
        self.walker = id.filter(|_| found.is_some());
        self.world.watch(found.map(|(walker, _)| walker));
    }

    /// Opens a body's card, and says whether it is alive.
    pub fn select_id(&mut self, wanted: Id) -> bool {
        self.select_best(|id, _, _, _| (id == wanted).then_some(0.0))
    }

    /// Opens the card of the body that ranks highest, and says whether any has a rank.
    pub fn select_best(&mut self, rank: impl Fn(Id, &Frame, &Life, &Mind) -> Option<f32>) -> bool {
        let mut ranked = Vec::new();
        self.world.each::<(Entity, &Id, &Frame, &Life, &Mind)>(|(body, &id, frame, life, mind)| {
            ranked.extend(rank(id, frame, life, mind).map(|rank| (rank, id, body)))
        });
        let best = ranked.into_iter().max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        best.inspect(|&(.., body)| self.select(Some(body))).is_some()
    }

    /// Opens the card of the walker after the open one.
    pub fn select_another_walker(&mut self) {
        let mut ids = Vec::new();
        self.world.each::<(&Id, &Walker)>(|(&id, _)| ids.push(id));
        ids.sort_unstable();
        self.selected = None;
        self.select_walker(ids.iter().find(|&&id| Some(id) > self.walker).or(ids.first()).copied());
    }

    /// Brings a place to where the eye is, close enough to make a creature out.
    pub fn look_at(&mut self, place: Place) {
        self.view.zoom = self.view.zoom.max(20.0);
        self.view.centre = place;
    }

    /// Goes to the open creature and follows it.
    pub fn go_to_selected(&mut self) {
        let place = self
            .selected
            .as_ref()
            .map(|body| body.frame.head())
            .or_else(|| Some(self.walker_place(self.walker?)?.1));
        self.following = place.is_some();
        place.into_iter().for_each(|place| self.look_at(place));
    }

    pub(super) fn follow(&mut self, frame: Duration) {
        if !(self.following || self.desk.inspecting) {
            return;
        }
        let middle = match &self.selected {
            Some(body) if body.death.is_some() => None,
            Some(body) => Some(
                body_on_screen(&body.frame, &self.pose()).sum::<Vec2>() / body.frame.nodes().len() as f32,
            ),
            None => self
                .walker
                .and_then(|id| self.walker_place(id))
                .map(|(_, place)| self.view.screen_from_world(place)),
        };
        if let Some(middle) = middle {
            // Easing hides the lurch of each stroke.
            self.view.pan(
                (self.desk.clearing.unwrap_or(self.view.size / 2.0) - middle)
                    * (frame.as_secs_f32() * 5.0).min(1.0),
            );
        }
    }
}
