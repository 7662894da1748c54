//! Water runs downhill: land goes under when a neighbour is water and stands higher. A flood that nothing feeds drains.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Terrain, TerrainLaw, Tile};
use crate::engine::{Cell, Clock, Disc};

/// A cell that water wells up in.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Spring {
    /// Where it is.
    pub cell: Cell,
    /// The last tick that it runs on.
    pub until: u64,
}

impl TerrainLaw {
    /// What a fed cell's countdown is set to.
    fn full_flood(&self) -> u8 {
        if self.drain > 0.0 { ((1.0 / self.drain).round() as u8).max(1) } else { 1 }
    }
}

impl Terrain {
    /// Starts a spring, unless the cell is rock or pond.
    pub fn open_spring(&mut self, cell: Cell, now: u64, law: &TerrainLaw) {
        let Some(cell) = self.tiles.space().wrap(cell).filter(|&cell| self.tile(cell).can_flood()) else {
            return;
        };
        let until = if law.spring == 0 { u64::MAX } else { now + u64::from(law.spring) };
        self.springs.push(Spring { cell, until });
    }
}

pub(super) fn flow(terrain: ResMut<Terrain>, law: Res<TerrainLaw>, clock: Res<Clock>) {
    let (Terrain { tiles, heights, springs, .. }, full) = (terrain.into_inner(), law.full_flood());
    let draining = u8::from(law.drain > 0.0);
    springs.retain(|spring| clock.tick <= spring.until);
    for spring in springs.iter() {
        // One more than full, since this sweep takes one off.
        if let Some(tile) = tiles.touch(spring.cell) {
            tile.flood = full.saturating_add(draining);
        }
    }
    if !clock.tick.is_multiple_of(law.every.into()) {
        return;
    }
    tiles.sweep_stirred(|tiles, cell| {
        let tile = tiles.at(cell).expect("a sweep stays in the world");
        let feeds = |(beside, other): (Cell, Tile)| {
            other.is_water() && (law.flat || heights.at(beside) > heights.at(cell))
        };
        let fed = tile.can_flood() && tiles.around(cell).any(feeds);
        Tile { flood: if fed { full } else { tile.flood.saturating_sub(draining) }, ..tile }
    });
}

/// Opens a spring in each cell of a disc.
pub(super) fn open_springs(disc: Disc, world: &mut World) {
    let (cells, now, law) =
        (disc.cells(world), world.resource::<Clock>().tick, world.resource::<TerrainLaw>().clone());
    let mut terrain = world.resource_mut::<Terrain>();
    cells.for_each(|cell| terrain.open_spring(cell, now, &law));
}
