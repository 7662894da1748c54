//! Who is near whom: points counting-sorted into buckets, and tested sixteen at a time.
//!
//! The table is sized by the population. A world with more buckets than that is folded onto it, and
//! the exact distance test rejects the strangers that the folding brings together.

use std::ops::Range;

use bevy::math::DVec2;
use bevy::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::lanes::{self, LANES};
use super::{Cell, Edges, Space};

const WHOLE_TURN: f64 = (1u64 << 32) as f64;

/// A position in fixed point, scaled so that overflow is a trip round the torus.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot(u32, u32);

/// Up to sixteen candidates around a spot.
pub struct Near<S: Simd> {
    /// The slot of lane 0.
    pub slot: usize,
    /// From the spot to each candidate, in cells eastward.
    pub east: f32x16<S>,
    /// From the spot to each candidate, in cells southward.
    pub south: f32x16<S>,
    /// The square of each candidate's distance, in cells.
    pub distance_squared: f32x16<S>,
    /// The tag that each candidate was added with.
    pub tags: i32x16<S>,
    /// The lanes that hold a point within the radius.
    pub within: mask32x16<S>,
}

#[derive(Clone, Copy, Default)]
struct Axis {
    buckets: u32,
    /// The world is folded onto the buckets two to the power of this many times.
    folds: u32,
}

impl Axis {
    #[inline(always)]
    fn bucket(self, coordinate: u32) -> usize {
        ((u64::from(coordinate << self.folds) * u64::from(self.buckets)) >> 32) as usize
    }

    /// Whether a bucket has a neighbour on either side, with no seam between.
    #[inline(always)]
    fn is_inside(self, bucket: usize) -> bool {
        bucket > 0 && bucket + 1 < self.buckets as usize
    }

    /// A bucket and its two neighbours, as one range and the remainder that the seam cuts off.
    #[inline(always)]
    fn around(self, bucket: usize) -> [Range<usize>; 2] {
        let buckets = self.buckets as usize;
        match bucket {
            _ if buckets <= 3 => [0..buckets, 0..0],
            0 => [0..2, buckets - 1..buckets],
            _ if bucket == buckets - 1 => [bucket - 1..buckets, 0..1],
            _ => [bucket - 1..bucket + 2, 0..0],
        }
    }
}

#[inline(always)]
fn bucket_in(columns: Axis, rows: Axis, spot: Spot) -> usize {
    rows.bucket(spot.1) * columns.buckets as usize + columns.bucket(spot.0)
}

/// An index for finding the points near a place. [`add`](Self::add) every point, [`sort`](Self::sort), and then
/// [`scan`](Self::scan).
pub struct Neighbours {
    /// The cells in one turn of the fixed-point coordinates.
    period: DVec2,
    per_cell: DVec2,
    cells_per_unit: Vec2,
    columns: Axis,
    rows: Axis,
    added: Vec<(Spot, u32)>,
    starts: Vec<u32>,
    xs: Vec<i32>,
    ys: Vec<i32>,
    tags: Vec<i32>,
}

impl Neighbours {
    /// An empty index for a world.
    pub fn new(space: Space) -> Self {
        // A walled world takes a third of the turn, so nothing is ever nearer the other way round.
        let period = space.size().as_dvec2() * if space.edges == Edges::Walls { 3.0 } else { 1.0 };
        Self {
            period,
            per_cell: WHOLE_TURN / period,
            cells_per_unit: (period / WHOLE_TURN).as_vec2(),
            columns: default(),
            rows: default(),
            added: Vec::new(),
            starts: Vec::new(),
            xs: Vec::new(),
            ys: Vec::new(),
            tags: Vec::new(),
        }
    }

    /// The position at an offset from a cell's corner.
    #[inline]
    pub fn spot(&self, corner: Cell, offset: Vec2) -> Spot {
        let scaled = (corner.as_dvec2() + offset.as_dvec2()) * self.per_cell;
        Spot(scaled.x as i64 as u32, scaled.y as i64 as u32)
    }

    /// Adds a point to the next `sort`. Sums over neighbours follow this order, so keep it the same in every replay.
    #[inline]
    pub fn add(&mut self, corner: Cell, offset: Vec2, tag: u32) {
        self.add_spot(self.spot(corner, offset), tag);
    }

    /// Like [`add`](Self::add), for a position that is already a [`Spot`].
    #[inline]
    pub fn add_spot(&mut self, spot: Spot, tag: u32) {
        self.added.push((spot, tag));
    }

    /// Replaces the index with the points added since the last sort, for searches out to `reach`.
    pub fn sort(&mut self, reach: f32) {
        let count = self.added.len();
        self.fit_table(reach, (8 * count).max(16));
        let Self { columns, rows, added, starts, xs, ys, tags, .. } = self;
        let bucket = |spot| bucket_in(*columns, *rows, spot);

        // Each bucket's end counts down to its start as it fills.
        starts.clear();
        starts.resize((columns.buckets * rows.buckets) as usize + 1, 0);
        added.iter().for_each(|&(spot, _)| starts[bucket(spot)] += 1);
        let mut total = 0;
        for end in starts.iter_mut() {
            total += *end;
            *end = total;
        }
        for column in [&mut *xs, &mut *ys, &mut *tags] {
            column.resize(count + LANES, 0);
        }
        for (spot, tag) in added.drain(..).rev() {
            let start = &mut starts[bucket(spot)];
            *start -= 1;
            let slot = *start as usize;
            (xs[slot], ys[slot], tags[slot]) = (spot.0 as i32, spot.1 as i32, tag as i32);
        }
    }

    fn fit_table(&mut self, reach: f32, most_buckets: usize) {
        let fitting =
            (self.period / (f64::from(reach) * 1.001)).clamp(DVec2::ONE, DVec2::splat(1e9)).as_uvec2();
        (self.columns, self.rows) =
            (Axis { buckets: fitting.x, folds: 0 }, Axis { buckets: fitting.y, folds: 0 });
        while u64::from(self.columns.buckets) * u64::from(self.rows.buckets) > most_buckets as u64 {
            let longer =
                if self.columns.buckets > self.rows.buckets { &mut self.columns } else { &mut self.rows };
            *longer = Axis { buckets: longer.buckets / 2, folds: longer.folds + 1 };
        }
    }

    /// Each sorted point's tag, by slot.
    pub fn tags(&self) -> &[i32] {
        &self.tags[..self.tags.len().saturating_sub(LANES)]
    }

    /// Where the point in a slot is. Slots number the points in their sorted order.
    #[inline(always)]
    pub fn spot_of(&self, slot: usize) -> Spot {
        Spot(self.xs[slot] as u32, self.ys[slot] as u32)
    }

    /// The same for two spots only if they have the same [`runs`](Self::runs).
    #[inline(always)]
    pub(crate) fn bucket(&self, spot: Spot) -> usize {
        bucket_in(self.columns, self.rows, spot)
    }

    /// The first and the end of each run of slots that may be within reach of a spot. They are written into `room`.
    #[inline(always)]
    pub(crate) fn runs<'a>(&self, spot: Spot, room: &'a mut [[u32; 2]; 6]) -> &'a [[u32; 2]] {
        let (column, row) = (self.columns.bucket(spot.0), self.rows.bucket(spot.1));
        let stride = self.columns.buckets as usize;
        if self.columns.is_inside(column) && self.rows.is_inside(row) {
            let starts = &self.starts[(row - 1) * stride + column - 1..][..2 * stride + 4];
            for (run, first) in room.iter_mut().zip([0, stride, 2 * stride]) {
                *run = [starts[first], starts[first + 3]];
            }
            return &room[..3];
        }
        self.runs_at_an_edge(column, row, room)
    }

    fn runs_at_an_edge<'a>(&self, column: usize, row: usize, room: &'a mut [[u32; 2]; 6]) -> &'a [[u32; 2]] {
        let mut count = 0;
        for row in self.rows.around(row).into_iter().flatten() {
            let starts = &self.starts[row * self.columns.buckets as usize..];
            for columns in self.columns.around(column).into_iter().filter(|columns| !columns.is_empty()) {
                room[count] = [starts[columns.start], starts[columns.end]];
                count += 1;
            }
        }
        &room[..count]
    }

    /// The two coordinates of the points in sixteen slots.
    #[inline(always)]
    pub(crate) fn coordinates(&self, first: usize) -> [&[i32]; 2] {
        [&self.xs[first..first + LANES], &self.ys[first..first + LANES]]
    }

    /// From a spot to the points with these coordinates: cells eastward, cells southward, and the distance squared.
    #[inline(always)]
    pub(crate) fn ways<S: Simd, I, F>(&self, spot: Spot, xs: I, ys: I) -> [F; 3]
    where
        I: SimdInt<S, Element = i32>,
        F: SimdFloat<S, Element = f32> + SimdCvtFloat<I>,
    {
        let east = F::float_from(xs - spot.0 as i32) * self.cells_per_unit.x;
        let south = F::float_from(ys - spot.1 as i32) * self.cells_per_unit.y;
        [east, south, east * east + south * south]
    }

    /// Shows `visit` every point within `radius` of `spot` exactly once, one at the spot itself too.
    /// The radius is at most the reach of the last sort. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, spot: Spot, radius: f32, mut visit: impl FnMut(Near<S>)) {
        let mut room = [[0; 2]; 6];
        let runs = self.runs(spot, &mut room);
        if runs.iter().fold(true, |empty, [start, end]| empty & (start == end)) {
            return;
        }
        for &[start, end] in runs {
            let (mut slot, end) = (start as usize, end as usize);
            // An empty run gets one pass with no lanes set, which costs less than a mispredicted branch.
            loop {
                let [xs, ys] = self.coordinates(slot);
                let [east, south, distance_squared]: [f32x16<S>; 3] =
                    self.ways(spot, i32x16::from_slice(simd, xs), i32x16::from_slice(simd, ys));
                let within = distance_squared.simd_lt(radius * radius) & lanes::first(simd, end - slot);
                let tags = i32x16::from_slice(simd, &self.tags[slot..slot + LANES]);
                visit(Near { slot, east, south, distance_squared, tags, within });
                slot += LANES;
                if slot >= end {
                    break;
                }
            }
        }
    }
}
