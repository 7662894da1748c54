//! The one neighbour pass that separation, alignment and cohesion share.

use bevy::prelude::*;
use fearless_simd::{dispatch, f32x16, prelude::*};

use super::{HerdLaw, Walker};
use crate::engine::lanes::{self, LANES};
use crate::engine::maths::Bounded;
use crate::engine::{Crew, Id, Neighbours, Place, Space, Velocity};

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
        dispatch!(crew.level, simd => for (seen, slot) in seen.iter_mut().zip(job * BATCH..) {
            *seen = find_flockmates(simd, neighbours, easts, souths, slot, &law);
        });
    });
    for ((.., mut flockmates), &slot) in walkers.iter_mut().zip(&*slot_of_row) {
        *flockmates = seen[slot as usize];
    }
}

#[inline(always)]
fn find_flockmates<S: Simd>(
    simd: S,
    neighbours: &Neighbours,
    easts: &[f32],
    souths: &[f32],
    slot: usize,
    law: &HerdLaw,
) -> Flockmates {
    let zero = lanes::zero(simd);
    let (mut count, mut middle, mut pace, mut crowding) = (0, [zero; 2], [zero; 2], [zero; 2]);
    let per_room = 1.0 / (law.room * law.room);
    neighbours.scan(
        simd,
        neighbours.spot_of(slot),
        law.radius,
        #[inline(always)]
        |near| {
            let (east, south) = (near.within.select(near.east, zero), near.within.select(near.south, zero));
            let slots = near.slot..near.slot + LANES;
            let slack = near.distance_squared * -per_room + 1.0;
            let squeeze = slack.simd_gt(zero).select(slack * slack, zero);
            count += near.within.to_bitmask().count_ones();
            middle = [middle[0] + east, middle[1] + south];
            crowding = [crowding[0] - east * squeeze, crowding[1] - south * squeeze];
            pace[0] += near.within.select(f32x16::from_slice(simd, &easts[slots.clone()]), zero);
            pace[1] += near.within.select(f32x16::from_slice(simd, &souths[slots]), zero);
        },
    );
    // The walker has met itself, at no distance: only its count and its velocity need taking out.
    let count = count - 1;
    let share = 1.0 / (count as f32).at_least(1.0);
    Flockmates {
        count,
        middle: total(middle) * share,
        pace: (total(pace) - Vec2::new(easts[slot], souths[slot])) * share,
        crowding: total(crowding) * (4.0 / law.room),
    }
}

#[inline(always)]
fn total<S: Simd>([east, south]: [f32x16<S>; 2]) -> Vec2 {
    Vec2::new(lanes::sum(east), lanes::sum(south))
}
