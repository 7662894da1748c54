//! Chance that replays: named streams for laws and entities, and a counter hash for dense sweeps.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{Cell, Id, Place, Space, maths};

/// The one number that all of a world's chance comes from.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// Streams of different names are unrelated, so drawing more from one never shifts another.
    pub fn stream(self, name: &str) -> Stream {
        self.dice(name).stream(Id(u64::MAX))
    }

    /// A source of draws by tick, cell or entity. Those of different names are unrelated.
    pub fn dice(self, name: &str) -> Dice {
        let hash = blake3::Hasher::new().update(&self.0.to_le_bytes()).update(name.as_bytes()).finalize();
        Dice(u64::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes")))
    }
}

/// A named source of draws that depend only on what is asked, never on the order of asking.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dice(u64);

impl Dice {
    /// The stream of one entity.
    pub fn stream(self, id: Id) -> Stream {
        Stream(Pcg32::seed_from_u64(self.roll(id.0).0))
    }

    /// The draws of one tick.
    pub fn roll(self, tick: u64) -> Roll {
        Roll(scramble(self.0 ^ scramble(tick)))
    }
}

/// One tick's draws, by cell or by entity.
#[derive(Clone, Copy)]
pub struct Roll(u64);

impl Roll {
    /// 32 bits for a cell, in arithmetic that vectorises.
    #[inline(always)]
    pub fn bits(self, cell: u32) -> u32 {
        let mut bits = (cell ^ self.0 as u32).wrapping_mul(0x9E37_79B1);
        bits = (bits ^ (bits >> 15)).wrapping_add((self.0 >> 32) as u32).wrapping_mul(0x85EB_CA6B);
        bits = (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35);
        bits ^ (bits >> 16)
    }

    /// A number for a cell, from 0 up to but not including 1.
    #[inline(always)]
    pub fn unit(self, cell: u32) -> f32 {
        (self.bits(cell) >> 8) as i32 as f32 * (1.0 / 16_777_216.0)
    }

    /// An entity's ticket in this tick's lottery. No two entities get the same one.
    pub fn ticket(self, id: Id) -> u64 {
        scramble(self.0 ^ id.0)
    }
}

/// A one-to-one mix of 64 bits, with the constants of SplitMix64.
fn scramble(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// A sequence of draws that belongs to one law or one entity.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Stream(Pcg32);

impl Stream {
    /// Becomes another sequence, which depends on this one and on `seed`.
    pub fn refresh(&mut self, seed: u64) {
        *self = Dice(self.bits()).stream(Id(seed));
    }

    /// From 0 up to but not including 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// From 0 up to but not including 1, with 53 random bits.
    #[inline]
    pub fn fine_unit(&mut self) -> f64 {
        self.0.random()
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, chance: f32) -> bool {
        self.unit() < chance
    }

    /// A number from `least` up to `most`, all equally likely.
    #[inline]
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.unit()
    }

    /// One of `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.random()
    }

    /// One of the options, or `None` if there are none.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.below(options.len())])
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        rand::seq::SliceRandom::shuffle(items, &mut self.0);
    }

    /// From 0 up to a whole turn, in radians.
    pub fn angle(&mut self) -> f32 {
        self.unit() * std::f32::consts::TAU
    }

    /// A unit vector that points any way.
    pub fn direction(&mut self) -> Vec2 {
        maths::direction(self.angle())
    }

    /// A point in the square from -1 to 1.
    #[inline]
    pub fn in_square(&mut self) -> Vec2 {
        Vec2::new(self.between(-1.0, 1.0), self.between(-1.0, 1.0))
    }

    /// A point in the unit disc, other than its centre.
    #[inline]
    pub fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = self.in_square();
            if point.length_squared() < 1.0 && point != Vec2::ZERO {
                return point;
            }
        }
    }

    /// Two independent standard normals, by the polar method.
    #[inline]
    pub fn normals(&mut self) -> Vec2 {
        let point = self.in_disc();
        let square = point.length_squared();
        point * (-2.0 * libm::logf(square) / square).sqrt()
    }

    /// A draw from the standard normal distribution.
    pub fn normal(&mut self) -> f32 {
        self.normals().x
    }

    /// How many tries fail before one of this chance succeeds.
    pub fn misses(&mut self, chance: f32) -> usize {
        if chance <= 0.0 {
            return usize::MAX;
        }
        (libm::logf(1.0 - self.unit()) / libm::log1pf(-chance)) as usize
    }

    /// Any cell of a world.
    pub fn cell(&mut self, space: Space) -> Cell {
        Cell::new(self.0.random_range(0..space.width), self.0.random_range(0..space.height))
    }

    /// Any place inside a cell.
    pub fn within(&mut self, cell: Cell) -> Place {
        Place { cell, offset: Vec2::new(self.unit(), self.unit()) }
    }

    /// A new seed, for something that needs streams of its own.
    pub fn seed(&mut self) -> Seed {
        Seed(self.0.random())
    }
}
