//! Forces become steps, and no step ends in rock or a pond.

use bevy::prelude::*;

use super::{BATCH, HerdLaw, Walker};
use crate::engine::maths::capped;
use crate::engine::{Cell, Crew, Force, Mass, Place, Space, Velocity};
use crate::ground::Terrain;

/// Walkers keep to the land, but one that a flood has caught may wade on through it. Barred cells are alike.
#[inline]
pub(super) fn can_walk(terrain: &Terrain, from: Cell, to: Cell) -> bool {
    let tile = terrain.tile(to);
    let is_firm = tile.is_land() || (tile.is_flooded() && terrain.tile(from).is_flooded());
    is_firm && (terrain.pace(to) > 0.0 || terrain.pace(from) < 0.0)
}

pub(super) fn walk(
    mut walkers: Query<(&mut Place, &mut Velocity, &mut Force, &Mass), With<Walker>>,
    terrain: Option<Res<Terrain>>,
    space: Res<Space>,
    law: Res<HerdLaw>,
    crew: Res<Crew>,
) {
    let (terrain, space, speed) = (terrain.as_deref(), *space, law.speed);
    crew.each_entity(&mut walkers, BATCH, move |(place, velocity, force, &mass)| {
        let pace = terrain.map_or(1.0, |terrain| terrain.pace(place.cell).abs());
        let wanted = capped(velocity.0 + force.spend(mass), speed * pace);
        let open = |to: &Place| terrain.is_none_or(|terrain| can_walk(terrain, place.cell, to.cell));
        // Where the way is barred, the walker slides along whichever axis is free.
        for step in [wanted, wanted.with_y(0.0), wanted.with_x(0.0)] {
            if let Some(to) = space.moved(*place, step).filter(open) {
                (*place, velocity.0) = (to, step);
                return;
            }
        }
        velocity.0 = Vec2::ZERO;
    });
}
