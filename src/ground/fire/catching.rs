//! Flame becomes ember, and ember ash. A dry cell looks east, west, south and north, and draws once for each
//! neighbour alight until one catches. Cells draw in row order.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x64};

use super::{Burn, Conditions, Fire};
use crate::engine::lanes::set_bits;
use crate::engine::{Cell, Crew, Grid, STEPS};

#[derive(Clone, Default)]
pub(super) struct Scratch {
    /// A run of cells, with one more at either end.
    row: Vec<Burn>,
    beyond_a_wall: Vec<Burn>,
    /// For each cell of the run, if it is dry, a bit for each of [`STEPS`] that leads to a cell alight.
    threats: Vec<u8>,
    /// The cells that have any: the place in the run, and then those four bits.
    threatened: Vec<u32>,
}

impl Fire {
    /// One sweep of the catching fire. `draw` gives numbers from 0 up to but not including 1.
    pub fn catch(&mut self, conditions: Conditions, crew: &Crew, mut draw: impl FnMut() -> f64) {
        let (Self { states, scratch, .. }, Conditions { law, tinder, .. }) = (self, conditions);
        let wind = conditions.wind.filter(|_| law.lean > 0.0);
        dispatch!(crew.level, simd => states.sweep_runs(
            #[inline(always)]
            |front, y, columns, next| {
                scratch.find_threats(simd, front, y, columns.clone());
                for state in next.iter_mut() {
                    *state = if *state == Burn::Flame { Burn::Ember } else { (*state).min(Burn::Ash) };
                }
                let tinder = &tinder.row(y)[columns.clone()];
                draw_for_each(&scratch.threatened, next, |place, way| {
                    // The fire travels against the step that found it.
                    let gust = |wind: &crate::ground::Wind| -wind.in_cell(Cell::new((columns.start + place) as i32, y)).dot(STEPS[way].as_vec2());
                    let leaning = wind.map_or(1.0, |wind| 1.0 + law.lean * f64::from(gust(wind)));
                    draw() < law.catch * leaning * f64::from(tinder[place])
                });
            }
        ));
    }
}

impl Scratch {
    #[inline(always)]
    fn find_threats<S: Simd>(&mut self, simd: S, front: &Grid<Burn>, y: i32, columns: Range<usize>) {
        let Self { row, beyond_a_wall, threats, threatened } = self;
        let (length, at) = (columns.len(), |x: i32| front.at(Cell::new(x, y)).unwrap_or(Burn::Bare));
        row.clear();
        row.push(at(columns.start as i32 - 1));
        row.extend_from_slice(&front.row(y)[columns.clone()]);
        row.push(at(columns.end as i32));
        beyond_a_wall.resize(front.space().width as usize, Burn::Bare);
        let row_at = |y| {
            &front.space().wrap(Cell::new(0, y)).map_or(&beyond_a_wall[..], |cell| front.row(cell.y))
                [columns.clone()]
        };
        let (here, east, west, south, north) =
            (&row[1..][..length], &row[2..][..length], &row[..length], row_at(y + 1), row_at(y - 1));

        threats.clear();
        threats.resize(length.next_multiple_of(64), 0);
        for (place, threat) in threats[..length].iter_mut().enumerate() {
            let bit = |row: &[Burn], way: u8| u8::from(row[place].is_alight()) << way;
            *threat = (bit(east, 0) | bit(west, 1) | bit(south, 2) | bit(north, 3))
                * u8::from(here[place] == Burn::Dry);
        }
        threatened.clear();
        for (some, first) in threats.chunks_exact(64).zip((0..).step_by(64)) {
            for place in set_bits(u8x64::from_slice(simd, some).simd_ne(0).to_bitmask()) {
                threatened.push((((first + place) as u32) << 4) | u32::from(some[place]));
            }
        }
        // So that the draws can always look one cell ahead.
        threatened.push(0);
    }
}

/// Tries each threat of each cell in turn until one catches. Whether one does cannot be predicted, so
/// nothing here branches on it.
#[inline(always)]
fn draw_for_each(threatened: &[u32], next: &mut [Burn], mut catches: impl FnMut(usize, usize) -> bool) {
    let (mut index, mut cell) = (0, threatened[0]);
    while let Some(&following) = threatened.get(index + 1) {
        let (place, ways_left) = (cell as usize >> 4, cell & (cell - 1));
        let caught = catches(place, cell.trailing_zeros() as usize % 4);
        next[place] = select_unpredictable(caught, Burn::Flame, Burn::Dry);
        let done = caught | (ways_left & 15 == 0);
        (index, cell) = (index + usize::from(done), select_unpredictable(done, following, ways_left));
    }
}
