//! Passes of a 5 x 5 box blur. A row goes through all of them in turn, so only the last few rows of each pass are kept,
//! and those stay in the processor's cache.

use bytemuck::Pod;

use super::halo::wrap_margins;
use super::{Crew, Edges, Grid, Space};

/// The numbers that are worth a thread of their own.
const NUMBERS_A_BAND: usize = 20_000;

/// Working memory for blurring a grid whose cells are one `f32` or several.
#[derive(Default)]
pub(crate) struct Blur(Vec<Band>);

/// What one thread needs for a band of rows.
#[derive(Default)]
struct Band {
    /// The row on its way through the passes, with two more cells at either end.
    line: Vec<f32>,
    /// For each pass, the last five rows that it has blurred across.
    recent: Vec<f32>,
}

impl Blur {
    /// Fills a grid with the blur of whatever `source` gives for each row. Past a wall everything is zero.
    pub fn fill<T: Pod + Send, I: Iterator<Item = T>>(
        &mut self,
        grid: &mut Grid<T>,
        passes: u32,
        crew: &Crew,
        source: impl Fn(i32) -> I + Sync,
    ) {
        // A row of numbers may not be aligned for `T`, so it is never cast to one.
        let write_row = |y: i32, row: &mut [f32]| {
            let cells = row.chunks_exact_mut(size_of::<T>() / size_of::<f32>());
            for (cell, value) in cells.zip(source(y)) {
                cell.copy_from_slice(bytemuck::cast_slice(&[value]));
            }
        };
        let space = grid.space();
        self.fill_numbers(bytemuck::cast_slice_mut(&mut grid.cells), space, passes as i32, crew, &write_row);
    }

    fn fill_numbers(
        &mut self,
        numbers: &mut [f32],
        space: Space,
        passes: i32,
        crew: &Crew,
        source: &(dyn Fn(i32, &mut [f32]) + Sync),
    ) {
        let length = numbers.len() / space.height as usize;
        // Each band works out the rows around it too, so thin ones would waste more than they gain.
        let most_bands = (numbers.len() / NUMBERS_A_BAND).min((space.height / (4 * passes + 1)) as usize);
        self.0.resize_with(most_bands.clamp(1, crew.threads()), Band::default);
        let rows = (space.height as usize).div_ceil(self.0.len());
        let bands = self.0.iter_mut().zip(numbers.chunks_mut(rows * length)).zip((0..).step_by(rows));
        crew.each(bands, |((band, numbers), first)| {
            crew.vectorised(
                #[inline(always)]
                || band.fill(numbers, first, length, space, passes, source),
            );
        });
    }
}

impl Band {
    /// Fills some rows of this `length`, from row `first` on.
    #[inline(always)]
    fn fill(
        &mut self,
        rows: &mut [f32],
        first: i32,
        length: usize,
        space: Space,
        passes: i32,
        source: &dyn Fn(i32, &mut [f32]),
    ) {
        let (cell, is_torus) = (length / space.width as usize, space.edges == Edges::Torus);
        let (margin, exists) = (2 * cell, |y: i32| is_torus || (0..space.height).contains(&y));
        let Self { line, recent } = self;
        line.resize(length + 2 * margin, 0.0);
        recent.resize(passes as usize * 5 * length, 0.0);
        let (end, place) = (first + (rows.len() / length) as i32, |y: i32| y.rem_euclid(5) as usize * length);

        'rows: for mut y in first - 2 * passes..end + 2 * passes {
            match exists(y) {
                true => source(y.rem_euclid(space.height), &mut line[margin..][..length]),
                false => line.fill(0.0),
            }
            for (recent, passes_left) in recent.chunks_exact_mut(5 * length).zip((0..passes).rev()) {
                if is_torus {
                    wrap_margins(line, margin);
                }
                mean_of_five(&mut recent[place(y)..][..length], [0, 1, 2, 3, 4].map(|x| &line[x * cell..]));
                y -= 2;
                if y < first - 2 * passes_left {
                    continue 'rows;
                }
                let around = [-2, -1, 0, 1, 2].map(|down| &recent[place(y + down)..]);
                match exists(y) {
                    true => mean_of_five(&mut line[margin..][..length], around),
                    false => line.fill(0.0),
                }
            }
            rows[(y - first) as usize * length..][..length].copy_from_slice(&line[margin..][..length]);
        }
    }
}

#[inline(always)]
fn mean_of_five(means: &mut [f32], [a, b, c, d, e]: [&[f32]; 5]) {
    for (mean, a, b, c, d, e) in itertools::izip!(means, a, b, c, d, e) {
        *mean = ((a + b) + (d + e) + c) * 0.2;
    }
}
