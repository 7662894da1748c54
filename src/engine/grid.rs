//! One value for each cell.

use std::ops::{Add, Mul};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Cell, Crew, Edges, Place, STEPS, Space, ensure};

/// One value for each cell of a [`Space`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked<T>")]
pub struct Grid<T> {
    space: Space,
    pub(super) cells: Vec<T>,
}

#[derive(Deserialize)]
struct Unchecked<T> {
    space: Space,
    cells: Vec<T>,
}

impl<T> TryFrom<Unchecked<T>> for Grid<T> {
    type Error = String;

    fn try_from(Unchecked { space, cells }: Unchecked<T>) -> Result<Self, String> {
        ensure(
            space.size().min_element() > 0 && space.area() == cells.len() as u64,
            "a grid's cells do not fill its size",
        )?;
        Ok(Self { space, cells })
    }
}

impl<T: Copy> Grid<T> {
    /// A grid with the same value in every cell.
    pub fn filled(space: Space, value: T) -> Self {
        Self { space, cells: vec![value; space.area() as usize] }
    }

    /// A grid with the value that a function gives for each cell. It is called in row order.
    pub fn from_fn(space: Space, value: impl FnMut(Cell) -> T) -> Self {
        let mut cells = Vec::with_capacity(space.area() as usize);
        cells.extend(space.cells().map(value));
        Self { space, cells }
    }

    /// A grid of these values, which must fill it in row order.
    pub(crate) fn of_rows(space: Space, cells: Vec<T>) -> Self {
        assert_eq!(space.area(), cells.len() as u64);
        Self { space, cells }
    }

    /// Its size and edges.
    #[inline]
    pub fn space(&self) -> Space {
        self.space
    }

    /// Checks that a restored grid covers its world.
    pub fn fits(&self, world: &World) -> Result<(), String> {
        ensure(self.space == *world.resource::<Space>(), "a grid is not the size of the world")
    }

    /// The value of any cell, across the seam; `None` past a wall.
    #[inline]
    pub fn at(&self, cell: Cell) -> Option<T> {
        self.space.index(cell).map(|index| self.cells[index])
    }

    /// Any cell's value to change, across the seam; `None` past a wall.
    #[inline]
    pub fn at_mut(&mut self, cell: Cell) -> Option<&mut T> {
        self.space.index(cell).map(|index| &mut self.cells[index])
    }

    /// The neighbours that exist, in the order of [`STEPS`].
    #[inline]
    pub fn around(&self, cell: Cell) -> impl Iterator<Item = (Cell, T)> {
        STEPS.into_iter().filter_map(move |step| Some((cell + step, self.at(cell + step)?)))
    }

    /// Every value, in row order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// One row's values, from west to east. Panics if there is no such row.
    #[inline(always)]
    pub fn row(&self, y: i32) -> &[T] {
        let width = self.space.width as usize;
        &self.cells[y as usize * width..][..width]
    }

    /// Like [`row`](Self::row), for one that may lie past an edge. `None` past a wall.
    #[inline(always)]
    pub(crate) fn row_at(&self, y: i32) -> Option<&[T]> {
        self.space.wrap(Cell::new(0, y)).map(|cell| self.row(cell.y))
    }

    /// How many values match.
    pub fn count(&self, matches: impl Fn(T) -> bool) -> usize {
        self.cells.iter().filter(|&&value| matches(value)).count()
    }

    /// The cells that match, in row order. It is quick where few do.
    pub fn find(&self, matches: impl Fn(T) -> bool + Copy) -> impl Iterator<Item = Cell> {
        const RUN: usize = 32;
        let width = self.space.width as usize;
        let runs = self.cells.chunks(RUN).enumerate().filter(move |(_, run)| any_of(run, matches));
        let cells = runs.flat_map(|(number, run)| run.iter().zip(number * RUN..));
        cells
            .filter(move |(value, _)| matches(**value))
            .map(move |(_, index)| Cell::new((index % width) as i32, (index / width) as i32))
    }

    /// Whether any cell matches in the square that reaches this far from a cell of the world.
    pub fn any_near(&self, centre: Cell, reach: i32, matches: impl Fn(T) -> bool + Copy) -> bool {
        let (least, most) = (centre - reach, centre + reach);
        if self.space.contains(least) && self.space.contains(most) {
            return (least.y..=most.y)
                .any(|y| any_of(&self.row(y)[least.x as usize..=most.x as usize], matches));
        }
        (least.y..=most.y).any(|y| (least.x..=most.x).any(|x| self.at(Cell::new(x, y)).is_some_and(matches)))
    }

    /// The sum of all the values.
    pub fn total(&self, crew: &Crew) -> u64
    where
        T: Into<u64>,
    {
        crew.vectorised(
            #[inline(always)]
            || self.cells.iter().map(|&value| value.into()).sum(),
        )
    }

    /// Rewrites every row from the iterator that `rule` gives for it.
    pub fn fill<I: Iterator<Item = T>>(&mut self, crew: &Crew, rule: impl Fn(i32) -> I + Sync)
    where
        T: Send,
    {
        let width = self.space.width as usize;
        crew.fill_rows(&mut self.cells, width, 0..width, rule);
    }

    /// The value at a place, blended from the four nearest cells. At a wall, the last cell goes on.
    #[inline(always)]
    pub fn blend(&self, place: Place) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        self.blend_corners(Corners::around(place, self.space))
    }

    /// Like [`blend`](Self::blend), for a place that several grids of one world are read at.
    #[inline(always)]
    pub(crate) fn blend_corners(&self, Corners { rows, columns, offset }: Corners) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        let along = |row: usize| {
            self.cells[row + columns[0]] * (1.0 - offset.x) + self.cells[row + columns[1]] * offset.x
        };
        along(rows[0]) * (1.0 - offset.y) + along(rows[1]) * offset.y
    }
}

/// The four cells nearest to a place, and where it lies between their middles.
#[derive(Clone, Copy)]
pub(crate) struct Corners {
    /// Where their rows begin.
    rows: [usize; 2],
    columns: [usize; 2],
    offset: Vec2,
}

impl Corners {
    #[inline(always)]
    pub fn around(place: Place, space: Space) -> Self {
        let (Place { cell, offset }, size) = (Place::new(place.cell, place.offset - 0.5), space.size());
        let (near, far) = if space.contains(cell) && space.contains(cell + 1) {
            (cell, cell + 1)
        } else if space.edges == Edges::Torus {
            (cell.rem_euclid(size), (cell + 1).rem_euclid(size))
        } else {
            (cell.clamp(Cell::ZERO, size - 1), (cell + 1).clamp(Cell::ZERO, size - 1))
        };
        let rows = [near.y as usize * size.x as usize, far.y as usize * size.x as usize];
        Self { rows, columns: [near.x as usize, far.x as usize], offset }
    }
}

/// Unlike `Iterator::any` this does not stop early, and so it vectorises.
#[inline(always)]
pub(super) fn any_of<T: Copy>(values: &[T], matches: impl Fn(T) -> bool) -> bool {
    values.iter().fold(false, |any, &value| any | matches(value))
}
