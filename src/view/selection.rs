//! Choosing a creature.

use bevy::prelude::*;

use super::Stage;
use crate::engine::Id;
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

    /// Each body whose head is on screen, with that head's pixel in the view, in order of id.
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
        } else {
            self.panels.tray = None;
            self.stop_watching();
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
}
