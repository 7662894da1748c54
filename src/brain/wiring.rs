//! Which units each record cell reads, and with what weights. All brains share it.
//!
//! The units are shuffled into a ring, and for each of its eight taps a block of sixteen cells reads
//! sixteen neighbours on that ring. So a drive is made of plain loads, with no gathers.

use std::sync::{LazyLock, OnceLock};

use fearless_simd::{f32x16, prelude::*};

use super::layout::{INPUTS, MOST_CHANNELS, MOST_RECORD_CELLS};
use super::row::ROW;
use crate::engine::Seed;
use crate::engine::lanes::{LANES, Lanes};

const TAPS: usize = 8;
pub(super) const MOST_CELL_BLOCKS: usize = MOST_RECORD_CELLS / LANES;

/// Room for every unit, and a power of two so that a mask stands in for a bounds check.
const RING: usize = 128;

/// A row of inputs, and then the context.
pub(super) type Units = [Lanes; RING / LANES];

struct CellBlock {
    offset: Lanes,
    weights: [Lanes; TAPS],
}

static CELLS: LazyLock<Vec<CellBlock>> = LazyLock::new(|| {
    let mut stream = Seed(0).stream("record weights");
    let mut normals = |size: f32| Lanes(std::array::from_fn(|_| stream.normal() * size));
    let tap_size = 1.0 / (TAPS as f32).sqrt();
    let block = |_| CellBlock { offset: normals(0.3), weights: std::array::from_fn(|_| normals(tap_size)) };
    (0..MOST_CELL_BLOCKS).map(block).collect()
});

/// The wiring for a model with a given number of channels.
pub(super) struct Wiring {
    /// The unit at each place on the ring, running on past its end for one more load.
    ring: Vec<u8>,
    /// For each block of cells, where on the ring each tap starts.
    taps: Vec<[u8; TAPS]>,
}

impl Wiring {
    pub fn of(channels: usize) -> &'static Self {
        static BY_CHANNELS: [OnceLock<Wiring>; MOST_CHANNELS + 1] =
            [const { OnceLock::new() }; MOST_CHANNELS + 1];
        BY_CHANNELS[channels].get_or_init(|| {
            let mut stream = Seed(channels as u64).stream("record wiring");
            let mut ring: Vec<u8> = (0..INPUTS).chain(ROW..ROW + channels).map(|unit| unit as u8).collect();
            stream.shuffle(&mut ring);
            let mut starts: Vec<u8> = (0..ring.len() as u8).collect();
            let distinct_starts = |_| {
                stream.shuffle(&mut starts);
                std::array::from_fn(|tap| starts[tap])
            };
            let taps = (0..MOST_CELL_BLOCKS).map(distinct_starts).collect();
            ring.extend_from_within(..LANES - 1);
            Self { ring, taps }
        })
    }

    /// Each cell's offset, plus its eight units under their weights.
    #[inline(always)]
    pub fn drive<S: Simd>(&self, simd: S, units: &Units, drives: &mut [Lanes]) {
        let units: &[f32; RING] = bytemuck::cast_ref(units);
        let mut ring = [0.0; RING + LANES];
        for (place, &unit) in ring.iter_mut().zip(&self.ring) {
            *place = units[usize::from(unit) % RING];
        }
        for ((drive, cells), taps) in drives.iter_mut().zip(CELLS.iter()).zip(&self.taps) {
            let mut sum = cells.offset.load(simd);
            for (weights, &start) in cells.weights.iter().zip(taps) {
                sum += weights.load(simd)
                    * f32x16::from_slice(simd, &ring[usize::from(start) % RING..][..LANES]);
            }
            drive.store(sum);
        }
    }
}
