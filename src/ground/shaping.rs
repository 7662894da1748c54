//! Players lay rock, mud, soil and water. Each law that the ground bears on responds for itself.

use bevy::prelude::*;

use super::{Ground, Terrain, Tile};
use crate::engine::maths::Bounded;
use crate::engine::{Cell, Disc, Registrar, Space, Tool, announce};

/// Announced with the cells that have just become another kind of ground.
pub struct Reshaped(pub Vec<Cell>);

impl Reshaped {
    /// Those cells and the ones beside them. Some come twice.
    pub fn and_neighbours(&self, space: Space) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(move |&cell| space.disc(cell, 1.0))
    }
}

pub(super) fn register(law: &mut Registrar) {
    let tools = [
        ("water", Ground::Pond, 2, "Dig a pond"),
        ("rock", Ground::Rock, 1, "Raise rock, which buries bodies"),
        ("mud", Ground::Mud, 3, "Lay mud, which slows bodies"),
        ("soil", Ground::Soil, 3, "Lay plain ground, over rock or water too"),
    ];
    for (name, ground, radius, meaning) in tools {
        law.brush(name, move |disc, world| lay(disc, ground, world)).tool(Tool::brush(name, radius, meaning));
    }
}

fn lay(disc: Disc, ground: Ground, world: &mut World) {
    let (cells, mut terrain) = (disc.cells(world), world.resource_mut::<Terrain>());
    let changed = cells.filter(|&cell| terrain.lay(cell, ground)).collect();
    let Terrain { tiles, springs, .. } = &mut *terrain;
    springs.retain(|spring| tiles.at(spring.cell).is_some_and(Tile::can_flood));
    announce(world, &Reshaped(changed));
}

impl Terrain {
    /// Says whether the cell changed. A pond is dug below its shore and land is raised above the ponds beside it,
    /// so that no pond spills.
    fn lay(&mut self, cell: Cell, ground: Ground) -> bool {
        if self.tile(cell).ground == ground {
            return false;
        }
        let level = |height: f32, (beside, there): (Cell, f32)| match (ground, self.tile(beside).ground) {
            (Ground::Pond, _) => height.at_most(there),
            (_, Ground::Pond) => height.at_least(there),
            _ => height,
        };
        let height = self.heights.around(cell).fold(self.heights.at(cell).unwrap_or(0.0), level);
        if let Some(now) = self.heights.at_mut(cell) {
            *now = height;
        }
        if let Some(tile) = self.tiles.touch(cell) {
            *tile = Tile { ground, flood: 0 };
        }
        true
    }
}
