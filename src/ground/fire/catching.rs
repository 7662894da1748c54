//! Flame becomes ember, and ember ash. A dry cell looks east, west, south and north, and draws once for each
//! neighbour alight until one catches. Cells draw in row order.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x64};
use itertools::izip;

use super::{Burn, Conditions, Fire};
use crate::engine::lanes::set_bits;
use crate::engine::{Cell, Crew, Grid, STEPS};

#[derive(Clone, Default)]
pub(super) struct Scratch {
    beyond_a_wall: Vec<Burn>,
    /// For each cell of the run, what [`threats_to`] gives.
    threats: Vec<u8>,
    /// The cells that have any: the place in the run, and then those four bits.
    threatened: Vec<u32>,
}

impl Fire {
    /// One sweep of the catching fire. `draw` gives numbers from 0 up to but not including 1.
    pub fn catch(&mut self, conditions: Conditions, crew: &Crew, mut draw: impl FnMut() -> f64) {
        let (Self { states, scratch, .. }, Conditions { law, tinder, .. }) = (self, conditions);
        let (wind, catch) = (conditions.wind.filter(|_| law.lean > 0.0), law.catch);
        dispatch!(crew.level, simd => states.overwrite_runs(
            #[inline(always)]
            |front, y, columns, next| {
                scratch.find_threats(simd, front, y, columns.clone());
                for (next, &now) in next.iter_mut().zip(&front.row(y)[columns.clone()]) {
                    *next = if now == Burn::Flame { Burn::Ember } else { now.min(Burn::Ash) };
                }
                let tinder = &tinder.row(y)[columns.clone()];
                draw_for_each(&scratch.threatened, tinder, next, |place, way, tinder| {
                    // The fire travels against the step that found it.
                    let gust = |wind: &crate::ground::Wind| -wind.in_cell(Cell::new((columns.start + place) as i32, y)).dot(STEPS[way].as_vec2());
                    let leaning = wind.map_or(1.0, |wind| 1.0 + law.lean * f64::from(gust(wind)));
                    draw() < catch * leaning * f64::from(tinder)
                });
            }
        ));
    }
}

impl Scratch {
    #[inline(always)]
    fn find_threats<S: Simd>(&mut self, simd: S, front: &Grid<Burn>, y: i32, columns: Range<usize>) {
        let Self { beyond_a_wall, threats, threatened } = self;
        let (here, last) = (front.row(y), front.space().width as usize - 1);
        beyond_a_wall.resize(here.len(), Burn::Bare);
        let row_at = |y| front.row_at(y).unwrap_or(beyond_a_wall);
        let (south, north) = (row_at(y + 1), row_at(y - 1));

        threats.clear();
        threats.resize(columns.len().next_multiple_of(64), 0);
        let (first, end) = (columns.start.max(1), columns.end.min(last));
        if first < end {
            let inner = izip!(
                &here[first..end],
                &here[first + 1..],
                &here[first - 1..],
                &south[first..],
                &north[first..]
            );
            for (threat, (&here, &east, &west, &south, &north)) in
                threats[first - columns.start..].iter_mut().zip(inner)
            {
                *threat = threats_to(here, [east, west, south, north]);
            }
        }
        for x in [0, last].into_iter().filter(|x| columns.contains(x)) {
            let around = STEPS.map(|step| front.at(Cell::new(x as i32, y) + step).unwrap_or(Burn::Bare));
            threats[x - columns.start] = threats_to(here[x], around);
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

/// If a cell is dry, a bit for each of [`STEPS`] that leads to a cell alight.
#[inline(always)]
fn threats_to(cell: Burn, around: [Burn; 4]) -> u8 {
    let bit = |way: usize| u8::from(around[way].is_alight()) << way;
    (bit(0) | bit(1) | bit(2) | bit(3)) * u8::from(cell == Burn::Dry)
}

/// Tries each threat of each cell in turn until one catches. Whether one does cannot be predicted, so
/// nothing here branches on it.
#[inline(always)]
fn draw_for_each(
    threatened: &[u32],
    tinder: &[f32],
    next: &mut [Burn],
    mut catches: impl FnMut(usize, usize, f32) -> bool,
) {
    // As bits, which can be selected without a branch. It is fetched a cell early, so that no draw waits for it.
    let tinder_of = |cell: u32| tinder[cell as usize >> 4].to_bits();
    let (mut index, mut cell, mut factor) = (0, threatened[0], tinder_of(threatened[0]));
    while let Some(&following) = threatened.get(index + 1) {
        let (place, ways_left) = (cell as usize >> 4, cell & (cell - 1));
        let caught = catches(place, cell.trailing_zeros() as usize % 4, f32::from_bits(factor));
        next[place] = select_unpredictable(caught, Burn::Flame, Burn::Dry);
        let done = caught | (ways_left & 15 == 0);
        factor = select_unpredictable(done, tinder_of(following), factor);
        (index, cell) = (index + usize::from(done), select_unpredictable(done, following, ways_left));
    }
}
