//! One cell of terrain: its ground, and any flood on it.

use serde::{Deserialize, Serialize};

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Firm land.
    Soil,
    /// Land that slows bodies.
    Mud,
    /// Nothing can enter it.
    Rock,
    /// Water that never drains.
    Pond,
}

impl Ground {
    /// Every kind of ground.
    pub const ALL: [Self; 4] = [Self::Soil, Self::Mud, Self::Rock, Self::Pond];
}

/// One cell of terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u16", from = "u16")]
pub struct Tile {
    /// What it is made of.
    pub ground: Ground,
    /// Above 0 while water stands on this soil or mud. It counts down once nothing feeds it.
    pub flood: u8,
}

impl From<Tile> for u16 {
    fn from(tile: Tile) -> Self {
        4 * Self::from(tile.flood) + tile.ground as Self
    }
}

impl From<u16> for Tile {
    fn from(number: u16) -> Self {
        Self { ground: Ground::ALL[usize::from(number % 4)], flood: (number / 4) as u8 }
    }
}

impl Tile {
    pub(super) const WALL: Self = Self { ground: Ground::Rock, flood: 0 };

    /// Whether water stands on this soil or mud.
    #[inline]
    pub fn is_flooded(self) -> bool {
        self.flood > 0
    }

    /// Soil or mud, whether or not it is under water now.
    #[inline]
    pub fn can_flood(self) -> bool {
        matches!(self.ground, Ground::Soil | Ground::Mud)
    }

    /// Whether it is rock.
    #[inline]
    pub fn is_rock(self) -> bool {
        self.ground == Ground::Rock
    }

    /// Whether it is a pond, or is flooded.
    #[inline]
    pub fn is_water(self) -> bool {
        self.ground == Ground::Pond || self.is_flooded()
    }

    /// Neither rock nor water.
    #[inline]
    pub fn is_land(self) -> bool {
        self.can_flood() & !self.is_flooded()
    }
}
