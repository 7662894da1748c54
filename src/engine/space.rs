//! The shape of the world, and places in it that are as precise far from the origin as near it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::maths::floor;

/// A cell's column and row. Rows count southward.
pub type Cell = IVec2;

/// East, west, south, north: the order in which every law looks at its neighbours.
pub const STEPS: [Cell; 4] = [Cell::X, Cell::NEG_X, Cell::Y, Cell::NEG_Y];

crate::choice! {
    /// What lies past the last cell.
    #[derive(Serialize, Deserialize)]
    pub enum Edges {
        /// The other side of the world.
        Torus = "torus",
        /// Nothing can cross the edges.
        Walls = "walls",
    }
}

crate::settings! {
    /// The size and edges of the world: the `[world]` table of a scene.
    #[derive(Copy, Serialize, Deserialize)]
    pub struct Space {
        /// Cells from west to east.
        width: i32 = 160, 1..=131_072;
        /// Cells from north to south.
        height: i32 = 96, 1..=131_072;
        /// With "torus", what leaves by one edge comes in at the opposite one. With "walls", nothing leaves.
        edges: Edges = Edges::Torus;
    }
}

impl Space {
    /// The largest area that laws with a value for every cell accept.
    pub const MOST_DENSE_CELLS: u64 = 8192 * 8192;

    /// The width and the height, in cells.
    pub fn size(self) -> IVec2 {
        IVec2::new(self.width, self.height)
    }

    /// How many cells there are.
    pub fn area(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// Whether a cell is in the world as it stands, without wrapping.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (cell.x as u32) < self.width as u32 && (cell.y as u32) < self.height as u32
    }

    /// Whether a place is in the world, and within its own cell.
    pub fn holds(self, place: Place) -> bool {
        self.contains(place.cell) && place.offset.min_element() >= 0.0 && place.offset.max_element() <= 1.0
    }

    /// The same cell with its coordinates wrapped into the world, or `None` past a wall.
    #[inline]
    pub fn wrap(self, cell: Cell) -> Option<Cell> {
        if self.contains(cell) { Some(cell) } else { self.across_the_seam(cell) }
    }

    /// Out of line, which keeps every look at a cell small enough to be inlined.
    #[cold]
    #[inline(never)]
    fn across_the_seam(self, cell: Cell) -> Option<Cell> {
        (self.edges == Edges::Torus).then(|| cell.rem_euclid(self.size()))
    }

    /// Where a cell stands in row order, or `None` past a wall.
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        self.wrap(cell).map(|cell| cell.y as usize * self.width as usize + cell.x as usize)
    }

    /// Every cell, in row order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell::new(x, y)))
    }

    /// The cells within `radius` of `centre`. On a torus narrower than the disc, some come twice.
    pub fn disc(self, centre: Cell, radius: f32) -> impl Iterator<Item = Cell> {
        let reach = radius as i32;
        (-reach..=reach)
            .flat_map(move |y| (-reach..=reach).map(move |x| Cell::new(x, y)))
            .filter(move |step| step.length_squared() as f32 <= radius * radius)
            .filter_map(move |step| self.wrap(centre + step))
    }

    /// The cells in a straight line from one, along each of [`STEPS`], the nearest first.
    pub(crate) fn outward(self, from: Cell) -> impl Iterator<Item = Cell> {
        let cells = (1..self.size().max_element()).flat_map(move |steps| STEPS.map(|way| from + way * steps));
        cells.filter_map(move |cell| self.wrap(cell))
    }

    /// A place moved along, or `None` if that takes it past a wall.
    #[inline(always)]
    pub fn moved(self, place: Place, step: Vec2) -> Option<Place> {
        let moved = Place::new(place.cell, place.offset + step);
        self.wrap(moved.cell).map(|cell| Place { cell, ..moved })
    }

    /// The shortest way from one place to another.
    pub fn between(self, from: Place, to: Place) -> Vec2 {
        let (mut cells, within) = (to.cell - from.cell, to.offset - from.offset);
        if self.edges == Edges::Torus {
            cells -= self.size() * floor((cells.as_vec2() + within) / self.size().as_vec2() + 0.5);
        }
        cells.as_vec2() + within
    }
}

/// A cell, and a point within it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The cell that it is in.
    pub cell: Cell,
    /// From 0 to 1 on each axis.
    pub offset: Vec2,
}

impl Place {
    /// The point at any offset from a cell's corner. Its cell is not wrapped.
    #[inline]
    pub fn new(corner: Cell, offset: Vec2) -> Self {
        let whole = floor(offset);
        Self { cell: corner + whole, offset: offset - whole.as_vec2() }
    }

    /// The middle of a cell.
    pub fn centre(cell: Cell) -> Self {
        Self { cell, offset: Vec2::splat(0.5) }
    }
}
