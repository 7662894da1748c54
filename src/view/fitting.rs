//! Fitting the view to the window, and to the room that the panels leave.

use bevy::prelude::*;

use super::Stage;
use crate::engine::Edges;
use crate::picture::Viewpoint;

impl Stage {
    /// Until the player moves the view, a walled world fills the room that the cards leave.
    pub(super) fn fit_into(&mut self, room: Rect) {
        if self.view == self.fitted
            && self.view.space.edges == Edges::Walls
            && room.size().min_element() > 50.0
        {
            self.view = self.whole_world_in(room);
            self.fitted = self.view;
        }
    }

    fn whole_world_in(&self, room: Rect) -> Viewpoint {
        let (size, shift) = (self.view.size, room.center() - self.view.size / 2.0);
        let mut view = Viewpoint { size, shift, ..Viewpoint::whole(self.view.space, room.size()) };
        view.pan(shift);
        view
    }

    /// Zooms out until all of it shows beside the panels.
    pub fn see_the_whole_world(&mut self) {
        let room = self.panels.clearing.filter(|room| room.size().min_element() > 50.0);
        self.view = self.whole_world_in(room.unwrap_or(Rect::from_corners(Vec2::ZERO, self.view.size)));
        self.take_the_camera();
    }

    /// Takes the window's size. Until the player moves the view, it is the opening one for that size.
    pub fn resize(&mut self, size: Vec2) {
        self.screen = size.max(Vec2::ONE);
        let size = self.panes.map_or(self.screen, |[_, own]| own.size());
        if self.view == self.fitted && self.view.size != size {
            self.fitted = self.snapshot().world.opening_view(size);
            self.view = self.fitted;
        }
        self.view.size = size;
    }
}
