//! What a picture is to show.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Colouring, Viewpoint};
use crate::body::Frame;
use crate::engine::Place;

/// The player's choices of how the world is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Style {
    /// The label of the [`Overlay`](crate::engine::Overlay) that is mapped over the ground.
    pub overlay: Option<String>,
    /// What a body's colour stands for.
    pub colouring: Colouring,
    /// Whether the nodes of the grass's tree are outlined.
    pub nodes: bool,
}

/// The part of the world to draw, the moment and the style.
#[derive(Clone, Debug, PartialEq)]
pub struct Framing {
    /// The part of the world.
    pub view: Viewpoint,
    /// The pixels to draw beyond each edge, so that the picture can be panned before the next one comes.
    pub margin: f32,
    /// How far from the tick before to the latest one, from 0 to 1.
    pub between: f32,
    /// How it is shown.
    pub style: Style,
}

impl From<Viewpoint> for Framing {
    /// The latest tick in the plain style, with no margin.
    fn from(view: Viewpoint) -> Self {
        Self { view, margin: 0.0, between: 1.0, style: default() }
    }
}

impl Framing {
    /// Where each grown node of a body is in the picture, the head first.
    pub fn nodes(&self, frame: &Frame) -> impl Iterator<Item = Vec2> {
        let corner = self.view.screen_from_world(Place { cell: frame.corner(), offset: Vec2::ZERO });
        let nodes = frame.nodes_before().iter().zip(frame.nodes());
        nodes.map(move |(before, &now)| corner + before.lerp(now, self.between) * self.view.zoom)
    }

    /// A place's pixel, if that is within `reach` cells of what is drawn.
    pub(super) fn pixel_near(&self, place: Place, reach: f32) -> Option<Vec2> {
        let pixel = self.view.screen_from_world(place);
        self.view.shows(pixel, reach + self.margin / self.view.zoom).then_some(pixel)
    }

    /// The pixels for which the ground is drawn.
    pub(super) fn covered(&self) -> Rect {
        let shown = self.view.shown();
        Rect { min: shown.min - self.margin, max: shown.max + self.margin }
    }
}
