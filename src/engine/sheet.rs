//! The double-buffered grid. A rule is lent the front to read, and its answers go to the back.

use std::ops::{Deref, Range};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::any_of;
use super::{Cell, Crew, Grid, Space};

/// The side of the square regions that rest and wake together.
const REGION: usize = 16;

/// A grid with two buffers, so that a sweep reads every cell's old value while it writes the new ones. It reads as the
/// front [`Grid`], which holds the present values.
#[derive(Clone)]
pub struct Sheet<T> {
    front: Grid<T>,
    back: Grid<T>,
    /// The regions that changed in or since the last sweep. In every other, both buffers agree.
    stirred: Grid<bool>,
    /// Those and their neighbours, during a sweep.
    awake: Grid<bool>,
    /// The runs of those in one row of regions.
    runs: Vec<Range<usize>>,
}

impl<T: Copy> From<Grid<T>> for Sheet<T> {
    fn from(front: Grid<T>) -> Self {
        let space = front.space();
        let regions = (space.size() - 1) / REGION as i32 + 1;
        let stirred = Grid::filled(Space { width: regions.x, height: regions.y, ..space }, true);
        Self {
            back: front.clone(),
            front,
            awake: stirred.clone(),
            stirred,
            runs: Vec::with_capacity(regions.x as usize),
        }
    }
}

impl<T> Deref for Sheet<T> {
    type Target = Grid<T>;

    fn deref(&self) -> &Grid<T> {
        &self.front
    }
}

impl<T: Copy + PartialEq + Send + Sync> Sheet<T> {
    /// A sheet that its law would leave as it is, so that no region needs sweeping until a cell is touched.
    pub fn at_rest(front: Grid<T>) -> Self {
        let mut sheet = Self::from(front);
        sheet.stirred.cells.fill(false);
        sheet
    }

    /// A cell to write to between sweeps, which wakes its region. `None` past a wall.
    #[inline]
    pub fn touch(&mut self, cell: Cell) -> Option<&mut T> {
        let cell = self.front.space().wrap(cell)?;
        *self.stirred.at_mut(cell / REGION as i32)? = true;
        self.front.at_mut(cell)
    }

    /// Makes the next sweep a full one.
    pub fn stir(&mut self) {
        self.stirred.cells.fill(true);
    }

    /// Whether any cell changed in or since the last sweep.
    pub fn is_stirred(&self) -> bool {
        any_of(&self.stirred.cells, |stirred| stirred)
    }

    /// Lets every cell decide its next value.
    pub fn sweep(&mut self, crew: &Crew, rule: impl Fn(&Grid<T>, Cell) -> T + Sync) {
        let (front, rule) = (&self.front, &rule);
        self.back.fill(crew, |y| (0..front.space().width).map(move |x| rule(front, Cell::new(x, y))));
        self.swap_all();
    }

    /// Like [`sweep`](Self::sweep), but a row at a time, for rules that vectorise. `beside` gives what each cell of a
    /// row needs to know, and `rule` makes its next value from that and its own.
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

    /// A sweep in row order that skips the regions where nothing is happening.
    ///
    /// It gives the same result as a full sweep on two conditions: the rule reads only a cell and its eight neighbours,
    /// and once it has left a cell unchanged it does so again until one of those nine changes.
    pub fn sweep_stirred(&mut self, mut rule: impl FnMut(&Grid<T>, Cell) -> T) {
        self.overwrite_runs(|front, y, columns, next| {
            for (next, x) in next.iter_mut().zip(columns) {
                *next = rule(front, Cell::new(x as i32, y));
            }
        });
    }

    /// Like [`sweep_stirred`](Self::sweep_stirred), but a run of cells at a time. `rule` is given the front, a row and
    /// some of its columns, and must write the next value of every one of those cells.
    #[inline(always)]
    pub fn overwrite_runs(&mut self, mut rule: impl FnMut(&Grid<T>, i32, Range<usize>, &mut [T])) {
        if !self.is_stirred() {
            return;
        }
        self.wake();
        let Self { front, back, stirred, awake, runs } = self;
        let (width, regions) = (front.space().width as usize, awake.space().width as usize);
        for (band, (awake, stirred)) in
            awake.cells.chunks(regions).zip(stirred.cells.chunks_mut(regions)).enumerate()
        {
            if !any_of(awake, |awake| awake) {
                continue;
            }
            runs.clear();
            let mut end = 0;
            for run in awake.chunk_by(|a, b| a == b) {
                end += run.len();
                runs.extend(run[0].then_some(end - run.len()..end));
            }
            for y in band * REGION..((band + 1) * REGION).min(front.space().height as usize) {
                for run in runs.iter() {
                    let columns = run.start * REGION..(run.end * REGION).min(width);
                    let (now, next) = (
                        &front.row(y as i32)[columns.clone()],
                        &mut back.cells[y * width..][columns.clone()],
                    );
                    rule(front, y as i32, columns, next);
                    let stirred = &mut stirred[run.clone()];
                    if !any_of(stirred, |stirred| !stirred) {
                        continue;
                    }
                    for ((stirred, now), next) in
                        stirred.iter_mut().zip(now.chunks(REGION)).zip(next.chunks(REGION))
                    {
                        *stirred = *stirred
                            || now.iter().zip(next).fold(false, |differ, (now, next)| differ | (now != next));
                    }
                }
            }
        }
        std::mem::swap(front, back);
    }

    /// Wakes the stirred regions and their neighbours, and takes them all to be still until they change.
    fn wake(&mut self) {
        self.awake.cells.fill(false);
        for region in self.stirred.find(|stirred| stirred) {
            for near in (-1..=1).flat_map(|y| (-1..=1).map(move |x| region + Cell::new(x, y))) {
                self.awake.at_mut(near).into_iter().for_each(|awake| *awake = true);
            }
        }
        self.stirred.cells.fill(false);
    }

    fn swap_all(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
        self.stir();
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
