//! The walkers' urges. Each adds one capped force.

use bevy::prelude::*;

use super::motion::can_walk;
use super::{BATCH, Flockmates, HerdLaw, Walker};
use crate::engine::maths::{Bounded, capped, direction};
use crate::engine::{Cell, Crew, Disc, Edges, Force, Place, STEPS, Space, Stream, Velocity};
use crate::ground::Terrain;

impl HerdLaw {
    /// The force of an urge toward a wish, which is at full strength from length 1.
    fn urge(&self, share: f32) -> impl Fn(Vec2) -> Vec2 + use<> {
        let strength = share * self.steering;
        move |wish| capped(wish, 1.0) * strength
    }
}

pub(super) fn separate(mut walkers: Query<(&Flockmates, &mut Force)>, law: Res<HerdLaw>, crew: Res<Crew>) {
    let urge = law.urge(law.separation);
    crew.each_entity(&mut walkers, BATCH, move |(flockmates, force)| force.add(urge(flockmates.crowding)));
}

pub(super) fn align(
    mut walkers: Query<(&Flockmates, &Velocity, &mut Force)>,
    law: Res<HerdLaw>,
    crew: Res<Crew>,
) {
    let (urge, per_speed) = (law.urge(law.alignment), 2.0 / law.speed.at_least(1e-6));
    crew.each_entity(&mut walkers, BATCH, move |(flockmates, velocity, force)| {
        if flockmates.count > 0 {
            force.add(urge((flockmates.pace - velocity.0) * per_speed));
        }
    });
}

pub(super) fn cohere(mut walkers: Query<(&Flockmates, &mut Force)>, law: Res<HerdLaw>, crew: Res<Crew>) {
    let (urge, per_cell) = (law.urge(law.cohesion), 2.0 / law.radius);
    crew.each_entity(&mut walkers, BATCH, move |(flockmates, force)| {
        force.add(urge(flockmates.middle * per_cell))
    });
}

pub(super) fn wander(
    mut walkers: Query<(&mut Walker, &mut Stream, &mut Force)>,
    law: Res<HerdLaw>,
    crew: Res<Crew>,
) {
    let (fickleness, strength) = (law.fickleness, law.wander * law.steering);
    crew.each_entity(&mut walkers, BATCH, move |(walker, stream, force)| {
        walker.whim = (walker.whim + stream.in_square() * fickleness).normalize_or(Vec2::X);
        force.add(walker.whim * strength);
    });
}

/// Three feelers, ahead and to either side, each push back from what they touch.
pub(super) fn avoid(
    mut walkers: Query<(&Place, &Velocity, &mut Walker, &mut Force)>,
    terrain: Option<Res<Terrain>>,
    space: Res<Space>,
    law: Res<HerdLaw>,
    crew: Res<Crew>,
) {
    if terrain.is_none() && space.edges == Edges::Torus {
        return;
    }
    let barred =
        |from, to| terrain.as_ref().map_or(!space.contains(to), |terrain| !can_walk(terrain, from, to));
    let turns = [0.0, 0.8, -0.8].map(direction);
    crew.each_entity(&mut walkers, BATCH, |(place, velocity, walker, force)| {
        let heading = velocity.normalize_or(walker.whim);
        let feelers = turns.map(|turn| turn.rotate(heading)).into_iter();
        let away = -feelers
            .filter(|&feeler| {
                barred(place.cell, Place::new(place.cell, place.offset + feeler * law.foresight).cell)
            })
            .sum::<Vec2>();
        force.add(law.urge(law.avoidance)(away));
        // Otherwise a whim could hold a walker against a cliff.
        walker.whim += away * 0.2;
    });
}

/// A walker that a flood has caught makes for the nearest land that it can see, and sets its whim on it.
pub(super) fn wade(
    mut walkers: Query<(&Place, &mut Walker, &mut Force)>,
    terrain: Option<Res<Terrain>>,
    law: Res<HerdLaw>,
) {
    const SIGHT: i32 = 8;
    let Some(terrain) = terrain else { return };
    for (place, mut walker, mut force) in
        walkers.iter_mut().filter(|(place, ..)| terrain.tile(place.cell).is_flooded())
    {
        let cells_to_land = |way: Cell| {
            let dry = (1..=SIGHT).find(|&steps| !terrain.tile(place.cell + way * steps).is_flooded())?;
            terrain.tile(place.cell + way * dry).is_land().then_some((dry, way))
        };
        if let Some((_, way)) = STEPS.into_iter().filter_map(cells_to_land).min_by_key(|&(steps, _)| steps) {
            walker.whim = way.as_vec2();
            force.add(law.urge(law.avoidance)(walker.whim));
        }
    }
}

pub(super) fn flee(mut walkers: Query<(&mut Walker, &mut Force)>, law: Res<HerdLaw>, crew: Res<Crew>) {
    let urge = law.urge(law.startle);
    crew.each_entity(&mut walkers, BATCH, move |(walker, force)| {
        if walker.fright != Vec2::ZERO {
            force.add(urge(walker.fright));
            walker.fright =
                if walker.fright.length_squared() > 1e-3 { walker.fright * 0.95 } else { Vec2::ZERO };
        }
    });
}

pub(super) fn drag(
    mut walkers: Query<(&Velocity, &mut Force), With<Walker>>,
    law: Res<HerdLaw>,
    crew: Res<Crew>,
) {
    let drag = law.drag;
    crew.each_entity(&mut walkers, BATCH, move |(velocity, force)| force.add(velocity.0 * -drag));
}

/// Frightens the walkers within a disc away from its middle.
pub(super) fn startle(disc: Disc, world: &mut World) {
    let (space, source) = (*world.resource::<Space>(), Place::centre(disc.centre()));
    for (&place, mut walker) in world.query::<(&Place, &mut Walker)>().iter_mut(world) {
        if disc.holds(place.cell, space) {
            walker.fright = space.between(source, place).normalize_or(walker.whim);
        }
    }
}
