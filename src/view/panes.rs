//! The two halves of the screen in which two branches are shown, with one camera.

use bevy::prelude::*;

use super::Stage;

const GAP: f32 = 6.0;

impl Stage {
    /// Where the other branch and the player's are drawn, while two are compared. The view then has the size of one,
    /// and its pixels count from that one's corner.
    pub fn panes(&self) -> Option<[Rect; 2]> {
        self.panes
    }

    /// Shares out the room that the panels leave: side by side, or on an upright screen one over the other. It gives
    /// the clear part of the view.
    pub(super) fn lay_out_panes(&mut self, room: Rect) -> Rect {
        let along = if self.screen.y > self.screen.x { Vec2::Y } else { Vec2::X };
        let size = ((room.size() - GAP * along) / (1.0 + along)).max(Vec2::splat(8.0)).floor();
        let pane = |side: f32| {
            let corner = (room.min + along * (size + GAP) * side).round();
            Rect::from_corners(corner, corner + size)
        };
        self.panes = self.connection.snapshot.other.as_ref().map(|_| [0.0, 1.0].map(pane));
        self.resize(self.screen);
        self.panes.map_or(room, |_| Rect::from_corners(Vec2::ZERO, size))
    }

    /// Where the player's world begins on the screen.
    pub(super) fn corner(&self) -> Vec2 {
        self.panes.map_or(Vec2::ZERO, |[_, own]| own.min)
    }

    /// Whether a point of the screen is on the branch that the player cannot change.
    pub(super) fn is_on_the_other(&self, point: Vec2) -> bool {
        self.panes.is_some_and(|[other, _]| other.contains(point))
    }

    /// A point of the screen as a pixel of the view, in whichever pane it lies.
    pub(super) fn pixel_at(&self, point: Vec2) -> Vec2 {
        point
            - self.panes.filter(|_| self.is_on_the_other(point)).map_or(self.corner(), |[other, _]| other.min)
    }
}
