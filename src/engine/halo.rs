//! A grid with a margin that repeats what lies past its edges, so that stencils need no bounds checks.

use super::{Crew, Edges, Space};

/// A grid with a margin that repeats what lies past its edges, so that a rule can read neighbours with no bounds
/// checks.
pub struct Halo<T> {
    space: Space,
    margin: usize,
    cells: Vec<T>,
}

impl<T: Copy + Default + Send + Sync> Halo<T> {
    /// A grid of default values, with a margin of this many cells on every side.
    pub fn new(space: Space, margin: usize) -> Self {
        let padded = (space.width as usize + 2 * margin) * (space.height as usize + 2 * margin);
        Self { space, margin, cells: vec![T::default(); padded] }
    }

    fn stride(&self) -> usize {
        self.space.width as usize + 2 * self.margin
    }

    /// Row `y`, moved so that each column holds its neighbour `east` cells along. Both may reach into the margin.
    #[inline(always)]
    pub fn row(&self, y: i32, east: i32) -> &[T] {
        let margin = self.margin as i32;
        let start = (y + margin) as usize * self.stride() + (east + margin) as usize;
        &self.cells[start..][..self.space.width as usize]
    }

    /// Rewrites every row from the iterator that `rule` gives for it. Past a wall, the margin stays at the default.
    pub fn fill<I: Iterator<Item = T>>(&mut self, crew: &Crew, rule: impl Fn(i32) -> I + Sync) {
        let (margin, stride) = (self.margin, self.stride());
        let (width, height) = (self.space.width as usize, self.space.height as usize);
        let rows = &mut self.cells[margin * stride..][..height * stride];
        crew.fill_rows(rows, stride, margin..margin + width, rule);
        if self.space.edges == Edges::Walls {
            return;
        }
        rows.chunks_exact_mut(stride).for_each(|row| wrap_margins(row, margin));
        wrap_margins(&mut self.cells, margin * stride);
    }
}

/// Fills the margin at either end of a line with what lies past that end on a ring.
#[inline(always)]
pub(super) fn wrap_margins<T: Copy>(line: &mut [T], margin: usize) {
    let length = line.len() - 2 * margin;
    // Outward, so that a margin wider than the ring copies from the part of itself that is ready.
    for out in 0..margin {
        line[margin - 1 - out] = line[margin - 1 - out + length];
        line[margin + length + out] = line[margin + out];
    }
}
