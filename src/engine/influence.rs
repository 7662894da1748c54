//! A factor for each cell, through which other laws can bear on one that knows nothing of them.

use super::{Cell, Crew, Grid, Space};

/// A factor for each cell, by which other laws can scale one that knows nothing of them. It starts each tick at 1
/// everywhere, and takes no memory until something scales it.
pub struct Influence {
    space: Space,
    ones: Vec<f32>,
    factors: Option<[Grid<f32>; 2]>,
    scaled: bool,
}

impl Influence {
    /// A factor of 1 on every cell.
    pub fn new(space: Space) -> Self {
        Self { space, ones: vec![1.0; space.width as usize], factors: None, scaled: false }
    }

    /// Sets every factor back to 1. The law that owns it does this each tick.
    pub fn reset(&mut self) {
        self.scaled = false;
    }

    /// Multiplies each row by the factors that `rule` gives for it.
    pub fn scale<I: Iterator<Item = f32>>(&mut self, crew: &Crew, rule: impl Fn(i32) -> I + Sync) {
        let [now, next] = self.factors.get_or_insert_with(|| [0, 1].map(|_| Grid::filled(self.space, 1.0)));
        let before = |y| if self.scaled { now.row(y) } else { &self.ones };
        next.fill(
            crew,
            #[inline(always)]
            |y| before(y).iter().zip(rule(y)).map(|(before, factor)| before * factor),
        );
        std::mem::swap(now, next);
        self.scaled = true;
    }

    /// Sets the factor of a cell of the world back to 1, whatever has scaled it so far.
    pub fn restore(&mut self, cell: Cell) {
        self.factors.iter_mut().filter_map(|[now, _]| now.at_mut(cell)).for_each(|factor| *factor = 1.0);
    }

    /// One row's factors, from west to east.
    #[inline(always)]
    pub fn row(&self, y: i32) -> &[f32] {
        self.factors.as_ref().filter(|_| self.scaled).map_or(&self.ones, |[now, _]| now.row(y))
    }

    /// The factor of a cell of the world.
    pub fn at(&self, cell: Cell) -> f32 {
        self.row(cell.y)[cell.x as usize]
    }
}
