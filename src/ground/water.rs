//! Water runs downhill: land goes under when a neighbour is water and stands higher.

use bevy::prelude::*;
use serde::Deserialize;

use super::{Terrain, TerrainLaw, Tile};
use crate::engine::{Act, Cell, Space};

pub(super) fn flow(mut terrain: ResMut<Terrain>, law: Res<TerrainLaw>) {
    let Terrain { tiles, heights, revision, .. } = &mut *terrain;
    let changed = tiles.sweep_stirred(|tiles, cell| {
        let tile = tiles.at(cell).expect("a sweep stays in the world");
        let feeds = |(beside, other): (Cell, Tile)| {
            other.is_water() && (law.flat || heights.at(beside) > heights.at(cell))
        };
        if tile.is_land() && tiles.around(cell).any(feeds) { Tile { flooded: true, ..tile } } else { tile }
    });
    *revision += u64::from(changed);
}

/// Water wells up in a cell.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OpenSpring {
    x: i32,
    y: i32,
}

impl Act for OpenSpring {
    const NAME: &'static str = "spring";

    fn check(&self, world: &World) -> Result<(), String> {
        world.resource::<Space>().check(Cell::new(self.x, self.y))
    }

    fn apply(self, world: &mut World) {
        let mut terrain = world.resource_mut::<Terrain>();
        terrain.revision += 1;
        if let Some(tile) = terrain.tiles.touch(Cell::new(self.x, self.y)).filter(|tile| tile.is_land()) {
            tile.flooded = true;
        }
    }
}
