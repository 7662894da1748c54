//! Which part of the world a picture shows.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::maths::Bounded;
use crate::engine::{Cell, Edges, Place, Space};

/// Which part of the world a picture shows, and how large.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// The world's size and edges.
    pub space: Space,
    /// The place in the middle of the picture.
    pub centre: Place,
    /// Pixels to a cell.
    pub zoom: f32,
    /// The picture's size in pixels.
    pub size: Vec2,
    /// A torus is drawn once. While that leaves room to spare, it lies this many pixels from the picture's middle.
    pub shift: Vec2,
}

impl Viewpoint {
    const CLOSEST: f32 = 140.0;

    /// The whole world, as large as it fits.
    pub fn whole(space: Space, size: Vec2) -> Self {
        let cells = space.size().as_vec2();
        Self {
            space,
            centre: Place::new(IVec2::ZERO, cells / 2.0),
            zoom: (size / cells).min_element(),
            size,
            shift: Vec2::ZERO,
        }
    }

    /// Where play begins: on a torus, filling the picture and close enough to make out a body.
    pub fn opening(space: Space, size: Vec2) -> Self {
        let whole = Self::whole(space, size);
        let zoom = match space.edges {
            Edges::Torus => (size / space.size().as_vec2()).max_element().at_least(14.0),
            Edges::Walls => whole.zoom,
        };
        Self { zoom: zoom.at_most(Self::CLOSEST), ..whole }
    }

    /// A place's pixel. On a torus, it is the one within [`world_rect`](Self::world_rect).
    #[inline]
    pub fn screen_from_world(&self, place: Place) -> Vec2 {
        let shift = self.shift_that_fits();
        let middle = Place { offset: self.centre.offset + shift / self.zoom, ..self.centre };
        self.size / 2.0 + shift + self.space.between(middle, place) * self.zoom
    }

    #[inline]
    fn shift_that_fits(&self) -> Vec2 {
        let spare = ((self.size - self.space.size().as_vec2() * self.zoom) / 2.0).max(Vec2::ZERO);
        self.shift.clamp(-spare, spare)
    }

    /// The pixels from the middle of this picture to that of another.
    pub fn way_to(&self, other: &Self) -> Vec2 {
        self.space.between(self.centre, other.centre) * self.zoom
    }

    /// The place at a pixel, or `None` past a wall.
    pub fn world_from_screen(&self, pixel: Vec2) -> Option<Place> {
        self.space.moved(self.centre, (pixel - self.size / 2.0) / self.zoom)
    }

    /// Whether a pixel is in the picture, or within `margin` cells of it.
    pub fn shows(&self, pixel: Vec2, margin: f32) -> bool {
        ((pixel - self.size / 2.0).abs() - self.size / 2.0).max_element() <= margin * self.zoom
    }

    /// The part of the picture that the world covers.
    pub fn world_rect(&self) -> Rect {
        let extent = self.space.size().as_vec2() * self.zoom;
        match self.space.edges {
            Edges::Torus => Rect::from_center_size(self.size / 2.0 + self.shift_that_fits(), extent),
            Edges::Walls => {
                let corner = self.screen_from_world(Place::default());
                Rect::from_corners(corner, corner + extent)
            }
        }
    }

    /// The part of [`world_rect`](Self::world_rect) that is within the picture.
    pub fn shown(&self) -> Rect {
        self.world_rect().intersect(Rect::from_corners(Vec2::ZERO, self.size))
    }

    /// A cell's name within the world. Past a wall, the last cell goes on.
    fn nearest_cell(&self, cell: Cell) -> Cell {
        self.space.wrap(cell).unwrap_or(cell.clamp(Cell::ZERO, self.space.size() - 1))
    }

    /// Shows `visit` every `stride`th cell from `first`, row by row, each by its name within the world.
    #[inline(always)]
    pub(super) fn sample(&self, first: Cell, stride: i32, count: IVec2, mut visit: impl FnMut(Cell)) {
        let nearest = |step: IVec2| self.nearest_cell(first + step * stride);
        let columns: Vec<_> = (0..count.x).map(|x| nearest(IVec2::new(x, 0)).x).collect();
        for y in (0..count.y).map(|y| nearest(IVec2::new(0, y)).y) {
            columns.iter().for_each(|&x| visit(Cell::new(x, y)));
        }
    }

    /// Where a pixel of a picture made for another view lies in this one.
    pub fn pixel_from(&self, other: &Self, pixel: Vec2) -> Vec2 {
        self.size / 2.0 + self.way_to(other) + (pixel - other.size / 2.0) * (self.zoom / other.zoom)
    }

    /// Drags the world along by some pixels.
    pub fn pan(&mut self, pixels: Vec2) {
        let moved = Place::new(self.centre.cell, self.centre.offset - pixels / self.zoom);
        self.centre = match self.space.wrap(moved.cell) {
            Some(cell) => Place { cell, ..moved },
            None => {
                let cell = moved.cell.clamp(IVec2::ZERO, self.space.size() - 1);
                Place {
                    cell,
                    offset: (moved.offset + (moved.cell - cell).as_vec2()).clamp(Vec2::ZERO, Vec2::ONE),
                }
            }
        };
    }

    /// Zooms by a factor, keeping the place under `pixel` where it is.
    pub fn zoom_at(&mut self, pixel: Vec2, factor: f32) {
        let farthest = (Self::whole(self.space, self.size).zoom * 0.5).clamp(1e-4, Self::CLOSEST);
        let from_middle = pixel - self.size / 2.0;
        let zoom = (self.zoom * factor).clamp(farthest, Self::CLOSEST);
        let grown = zoom / std::mem::replace(&mut self.zoom, zoom);
        self.pan(from_middle * (1.0 - grown));
    }
}
