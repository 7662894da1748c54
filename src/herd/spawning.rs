//! The acts that add walkers, remove them, or move them off new rock and water.

use bevy::prelude::*;

use super::{HerdLaw, Walker};
use crate::engine::{Cull, Disc, Id, Law, Place, Seed, Space};
use crate::ground::{Reshaped, Terrain};

const MOST_WALKERS: usize = 1_000_000;

/// Scatters walkers over the land within a disc: one, and another for each cell of radius.
pub(super) fn add(disc: Disc, world: &mut World) {
    let ids: Vec<_> = world.query_filtered::<&Id, With<Walker>>().iter(world).map(|id| id.0).collect();
    let terrain = world.get_resource::<Terrain>();
    let land: Vec<_> = disc
        .cells(world)
        .filter(|&cell| terrain.is_none_or(|terrain| terrain.tile(cell).is_land()))
        .collect();
    let first = ids.iter().max().map_or(1, |last| last + 1);
    for id in (first..).map(Id).take(MOST_WALKERS.saturating_sub(ids.len()).min(1 + usize::from(disc.radius)))
    {
        let mut stream = world.resource::<Seed>().dice(HerdLaw::NAME).stream(id);
        let Some(cell) = stream.pick(&land) else { return };
        let walker = world.resource::<HerdLaw>().walker(id, stream.within(cell), stream);
        world.spawn(walker);
    }
}

fn walkers_where(world: &mut World, matches: impl Fn(&World, Place) -> bool) -> Vec<(Entity, Place)> {
    let mut walkers = world.query_filtered::<(Entity, &Place), With<Walker>>();
    walkers
        .iter(world)
        .map(|(walker, &place)| (walker, place))
        .filter(|&(_, place)| matches(world, place))
        .collect()
}

pub(super) fn cull(world: &mut World, Cull(disc): &Cull) {
    for (walker, _) in walkers_where(world, |world, place| disc.holds(place.cell, *world.resource())) {
        world.despawn(walker);
    }
}

/// A walker under new rock or water steps to the nearest land in a straight line. With none, it is lost.
pub(super) fn leave_new_ground(world: &mut World, _: &Reshaped) {
    let space = *world.resource::<Space>();
    for (walker, place) in
        walkers_where(world, |world, place| !world.resource::<Terrain>().tile(place.cell).can_flood())
    {
        match space.outward(place.cell).find(|&cell| world.resource::<Terrain>().tile(cell).can_flood()) {
            Some(cell) => _ = world.entity_mut(walker).insert(Place { cell, ..place }),
            None => _ = world.despawn(walker),
        }
    }
}
