//! The double-buffered grid. A rule is lent the front to read, and its answers go to the back.

use std::ops::Deref;

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Cell, Crew, Grid, Space};

/// The side of the square regions that rest and wake together.
const REGION: i32 = 16;

/// Reads as its front [`Grid`].
#[derive(Clone)]
pub struct Sheet<T> {
    front: Grid<T>,
    back: Grid<T>,
    /// The regions that changed in or since the last sweep. In every other, both buffers agree.
    stirred: Grid<bool>,
    stirred_next: Grid<bool>,
}

impl<T: Copy> From<Grid<T>> for Sheet<T> {
    fn from(front: Grid<T>) -> Self {
        let space = front.space();
        let regions = (space.size() + REGION - 1) / REGION;
        let stirred = Grid::filled(Space { width: regions.x, height: regions.y, ..space }, true);
        Self { back: front.clone(), front, stirred_next: stirred.clone(), stirred }
    }
}

impl<T> Deref for Sheet<T> {
    type Target = Grid<T>;

    fn deref(&self) -> &Grid<T> {
        &self.front
    }
}

impl<T: Copy + PartialEq + Send + Sync> Sheet<T> {
    /// A cell to write to between sweeps, which wakes its region. `None` past a wall.
    #[inline]
    pub fn touch(&mut self, cell: Cell) -> Option<&mut T> {
        let cell = self.front.space().wrap(cell)?;
        *self.stirred.at_mut(cell / REGION)? = true;
        self.front.at_mut(cell)
    }

    /// Lets every cell decide its next value.
    pub fn sweep(&mut self, crew: &Crew, rule: impl Fn(&Grid<T>, Cell) -> T + Sync) {
        let (front, rule) = (&self.front, &rule);
        self.back.fill(crew, |y| (0..front.space().width).map(move |x| rule(front, Cell::new(x, y))));
        self.swap_all();
    }

    /// The same a row at a time, for rules that vectorise: `beside` gives what each cell of a row needs
    /// to know, and `rule` makes its next value from that and its own.
    pub fn sweep_rows<I: Iterator>(
        &mut self,
        crew: &Crew,
        beside: impl Fn(i32) -> I + Sync,
        rule: impl Fn(T, I::Item) -> T + Sync + Copy,
    ) {
        let front = &self.front;
        self.back.fill(
            crew,
            #[inline(always)]
            |y| front.row(y).iter().zip(beside(y)).map(move |(&value, known)| rule(value, known)),
        );
        self.swap_all();
    }

    /// A sweep that skips the regions where nothing is happening, and says whether any cell changed.
    ///
    /// It equals the full sweep for a rule that reads only the four neighbours, and that leaves a cell
    /// alone for as long as they and it stay as they were when it last left it alone.
    pub fn sweep_stirred(&mut self, mut rule: impl FnMut(&Grid<T>, Cell) -> T) -> bool {
        let Self { front, back, stirred, stirred_next } = self;
        let space = front.space();
        for (region, changed) in stirred.space().cells().zip(&mut stirred_next.cells) {
            *changed = false;
            if stirred.at(region) != Some(true) && !stirred.around(region).any(|(_, stirred)| stirred) {
                continue;
            }
            let (start, end) = (region * REGION, ((region + 1) * REGION).min(space.size()));
            for y in start.y..end.y {
                for x in start.x..end.x {
                    let index = y as usize * space.width as usize + x as usize;
                    back.cells[index] = rule(front, Cell::new(x, y));
                    *changed |= back.cells[index] != front.cells[index];
                }
            }
        }
        std::mem::swap(front, back);
        std::mem::swap(stirred, stirred_next);
        stirred.cells.contains(&true)
    }

    fn swap_all(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
        self.stirred.cells.fill(true);
    }
}

impl<T: Serialize> Serialize for Sheet<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.front.serialize(serializer)
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for Sheet<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Grid::deserialize(deserializer).map(Self::from)
    }
}
