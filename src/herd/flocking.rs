//! The one neighbour pass that separation, alignment and cohesion share.

use std::cell::RefCell;

use bevy::prelude::*;
use fearless_simd::{dispatch, f32x16, prelude::*};

use super::{HerdLaw, Walker};
use crate::engine::lanes::{self, LANES, Lanes};
use crate::engine::maths::Bounded;
use crate::engine::{Crew, Id, Neighbours, Place, Space, Spot, Velocity};

/// What a walker saw of the others within its radius this tick.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Flockmates {
    /// How many others it saw.
    pub count: u32,
    /// From the walker to their middle.
    pub middle: Vec2,
    /// The mean of their velocities.
    pub pace: Vec2,
    /// Away from those that crowd it, and longer the closer they are.
    pub crowding: Vec2,
}

#[derive(Resource)]
pub(super) struct Index {
    neighbours: Neighbours,
    /// Each walker with its row in the query, in order of id.
    by_id: Vec<(Id, u32, Place)>,
    velocities: Vec<Vec2>,
    /// The rest are by slot.
    easts: Vec<f32>,
    souths: Vec<f32>,
    seen: Vec<Flockmates>,
    slot_of_row: Vec<u32>,
}

impl Index {
    pub fn new(space: Space) -> Self {
        Self {
            neighbours: Neighbours::new(space),
            by_id: Vec::new(),
            velocities: Vec::new(),
            easts: Vec::new(),
            souths: Vec::new(),
            seen: Vec::new(),
            slot_of_row: Vec::new(),
        }
    }

    fn sort<'a>(&mut self, walkers: impl Iterator<Item = (&'a Id, &'a Place, &'a Velocity)>, radius: f32) {
        self.by_id.clear();
        self.velocities.clear();
        for ((&id, &place, velocity), row) in walkers.zip(0..) {
            self.by_id.push((id, row, place));
            self.velocities.push(velocity.0);
        }
        self.by_id.sort_unstable_by_key(|&(id, ..)| id);
        self.by_id.iter().for_each(|&(_, row, place)| self.neighbours.add(place.cell, place.offset, row));
        self.neighbours.sort(radius);

        let count = self.by_id.len();
        self.easts.resize(count + LANES, 0.0);
        self.souths.resize(count + LANES, 0.0);
        self.seen.resize(count, default());
        self.slot_of_row.resize(count, 0);
        for (slot, &row) in self.neighbours.tags().iter().enumerate() {
            (self.easts[slot], self.souths[slot]) = self.velocities[row as usize].into();
            self.slot_of_row[row as usize] = slot as u32;
        }
    }
}

pub(super) fn look_around(
    mut walkers: Query<(&Id, &Place, &Velocity, &mut Flockmates), With<Walker>>,
    mut index: ResMut<Index>,
    law: Res<HerdLaw>,
    crew: Res<Crew>,
) {
    const BATCH: usize = 512;
    index.sort(walkers.iter().map(|(id, place, velocity, _)| (id, place, velocity)), law.radius);
    let Index { neighbours, easts, souths, seen, slot_of_row, .. } = &mut *index;
    crew.each(seen.chunks_mut(BATCH).enumerate(), |(job, seen)| {
        NEARBY.with_borrow_mut(|nearby| {
            nearby.bucket = None;
            dispatch!(crew.level, simd => for (seen, slot) in seen.iter_mut().zip(job * BATCH..) {
                let (spot, velocity) = (neighbours.spot_of(slot), Vec2::new(easts[slot], souths[slot]));
                nearby.gather(simd, neighbours, [easts, souths], spot, law.radius);
                *seen = nearby.flockmates(simd, neighbours, spot, velocity, law.room);
            });
        });
    });
    for ((.., mut flockmates), &slot) in walkers.iter_mut().zip(&*slot_of_row) {
        *flockmates = seen[slot as usize];
    }
}

thread_local! {
    static NEARBY: RefCell<Nearby> = RefCell::default();
}

/// Those that the walkers of one bucket of the index may see. They are copied out once for all of them.
#[derive(Default)]
struct Nearby {
    bucket: Option<usize>,
    groups: Vec<Group>,
    /// The most lanes that any group fills.
    widest: usize,
}

/// Up to sixteen walkers.
#[repr(C, align(64))]
struct Group {
    coordinates: [[i32; LANES]; 2],
    velocities: [[f32; LANES]; 2],
    /// The square of the radius of sight, or zero in a lane that holds no walker.
    limits: [f32; LANES],
}

impl Nearby {
    #[inline(always)]
    fn gather<S: Simd>(
        &mut self,
        simd: S,
        index: &Neighbours,
        velocities: [&[f32]; 2],
        spot: Spot,
        radius: f32,
    ) {
        if self.bucket == Some(index.bucket(spot)) {
            return;
        }
        self.bucket = Some(index.bucket(spot));
        self.groups.clear();
        self.widest = 0;
        let limit = f32x16::splat(simd, radius * radius);
        for &[start, end] in index.runs(spot, &mut [[0; 2]; 6]) {
            for first in (start as usize..end as usize).step_by(LANES) {
                let (count, [xs, ys]) = (LANES.min(end as usize - first), index.coordinates(first));
                self.widest = self.widest.max(count);
                self.groups.push(Group {
                    coordinates: [sixteen(xs), sixteen(ys)],
                    velocities: [sixteen(&velocities[0][first..]), sixteen(&velocities[1][first..])],
                    limits: lanes::first(simd, count).select(limit, lanes::zero(simd)).to_array(),
                });
            }
        }
    }

    /// Each lane has its own sums, so the processor takes as many at a time as fit in its registers.
    #[inline(always)]
    fn flockmates<S: Simd>(
        &self,
        simd: S,
        index: &Neighbours,
        spot: Spot,
        velocity: Vec2,
        room: f32,
    ) -> Flockmates {
        let (zero, width, per_room) = (S::f32s::splat(simd, 0.0), S::f32s::LEN, 1.0 / (room * room));
        let (mut count, mut by_lane) = (0, [Lanes::default(); 6]);
        for first in (0..LANES).step_by(width).take_while(|&first| first < self.widest) {
            let (mut middle, mut pace, mut crowding) = ([zero; 2], [zero; 2], [zero; 2]);
            for Group { coordinates: [xs, ys], velocities, limits } in &self.groups {
                let (xs, ys) = (&xs[first..][..width], &ys[first..][..width]);
                let [east, south, distance_squared]: [S::f32s; 3] =
                    index.ways(spot, S::i32s::from_slice(simd, xs), S::i32s::from_slice(simd, ys));
                let within = distance_squared.simd_lt(S::f32s::from_slice(simd, &limits[first..][..width]));
                // The slack is never -0, so `max` agrees everywhere.
                let slack = (distance_squared * -per_room + 1.0).max(zero);
                count += within.to_bitmask().count_ones();
                for (axis, way) in [east, south].into_iter().enumerate() {
                    let way = within.select(way, zero);
                    middle[axis] += way;
                    crowding[axis] -= way * (slack * slack);
                    pace[axis] +=
                        within.select(S::f32s::from_slice(simd, &velocities[axis][first..][..width]), zero);
                }
            }
            for (lanes, sums) in by_lane.iter_mut().zip([middle, pace, crowding].as_flattened()) {
                sums.store_slice(&mut lanes.0[first..][..width]);
            }
        }
        // The walker has met itself, at no distance: only its count and its velocity need taking out.
        let count = count - 1;
        let share = 1.0 / (count as f32).at_least(1.0);
        Flockmates {
            count,
            middle: total(simd, &by_lane[0..]) * share,
            pace: (total(simd, &by_lane[2..]) - velocity) * share,
            crowding: total(simd, &by_lane[4..]) * (4.0 / room),
        }
    }
}

#[inline(always)]
fn sixteen<T: Copy>(values: &[T]) -> [T; LANES] {
    *values.first_chunk().expect("the index has room past its last slot")
}

#[inline(always)]
fn total<S: Simd>(simd: S, by_axis: &[Lanes]) -> Vec2 {
    Vec2::new(lanes::sum(by_axis[0].load(simd)), lanes::sum(by_axis[1].load(simd)))
}
