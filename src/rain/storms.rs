//! Storms gather, drift, rain hardest in the middle of their lives, and clear.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::drops::Pool;
use super::{RainLaw, Raindrop};
use crate::engine::maths::{Bounded, direction};
use crate::engine::{Act, Disc, Place, Space, Stream, Velocity};

/// One drifting patch of rain.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Storm {
    /// Its middle.
    pub centre: Place,
    /// How far from the middle it rains, in cells.
    pub radius: f32,
    /// Its drift, in cells a tick.
    pub velocity: Vec2,
    /// Ticks since it broke; below zero while it is still to come.
    age: i64,
    duration: i64,
}

impl Storm {
    fn random(law: &RainLaw, space: Space, stream: &mut Stream) -> Self {
        Self {
            centre: Place::centre(stream.cell(space)),
            radius: law.radius * stream.between(0.7, 1.3),
            velocity: direction(stream.between(-0.6, 0.6)) * law.drift,
            age: -((law.calm as f32 * stream.between(0.0, 2.0)) as i64),
            duration: (law.duration as f32 * stream.between(0.5, 1.5)) as i64,
        }
    }

    /// With this chance, times the storm's strength, a place within `reach` radii of its middle.
    pub fn chance_place(&self, chance: f32, reach: f32, space: Space, stream: &mut Stream) -> Option<Place> {
        stream
            .chance(chance * self.strength())
            .then(|| space.moved(self.centre, stream.in_disc() * self.radius * reach))?
    }

    /// How hard it rains, from 0 to 1.
    pub fn strength(&self) -> f32 {
        let through = self.age as f32 / self.duration as f32;
        (6.0 * through.at_most(1.0 - through)).clamp(0.0, 1.0)
    }
}

/// The storms that are raining, and those that are still to come.
#[derive(Resource, Serialize, Deserialize)]
pub struct Weather {
    storms: Vec<Storm>,
    pub(super) stream: Stream,
    /// Drops land in the order that they set out, so the pool is a ring.
    next_drop: u32,
}

impl Weather {
    pub(super) fn new(law: &RainLaw, space: Space, mut stream: Stream) -> Self {
        let mut storms: Vec<_> = (0..law.storms).map(|_| Storm::random(law, space, &mut stream)).collect();
        if let Some(first) = storms.first_mut() {
            first.age = first.duration / 8;
        }
        Self { storms, stream, next_drop: 0 }
    }

    pub(super) fn is_sound(&self, law: &RainLaw, space: Space) -> bool {
        let is_sound = |storm: &Storm| {
            space.holds(storm.centre)
                && storm.age < storm.duration
                && storm.duration > 0
                && storm.radius > 0.0
                && storm.radius.at_least(storm.velocity.length()) < 20_000.0
        };
        self.storms.len() == law.storms as usize && self.storms.iter().all(is_sound)
    }

    /// The storms that are raining now.
    pub fn storms(&self) -> impl Iterator<Item = &Storm> {
        self.storms.iter().filter(|storm| storm.age > 0)
    }
}

pub(super) fn drift(weather: ResMut<Weather>, law: Res<RainLaw>, space: Res<Space>) {
    let Weather { storms, stream, .. } = weather.into_inner();
    for storm in storms {
        storm.age += 1;
        storm.centre = space.moved(storm.centre, storm.velocity).unwrap_or(storm.centre);
        if storm.age >= storm.duration {
            *storm = Storm::random(&law, *space, stream);
        }
    }
}

pub(super) fn release(
    weather: ResMut<Weather>,
    mut drops: Query<(&mut Raindrop, &mut Place, &mut Velocity)>,
    pool: Res<Pool>,
    law: Res<RainLaw>,
    space: Res<Space>,
) {
    let Weather { storms, stream, next_drop } = weather.into_inner();
    // A drop spends 1 / drag ticks longer in the air than it would at terminal speed.
    let flight = law.height * law.drag / law.gravity + 1.0 / law.drag;
    let full_rate = pool.0.len() as f32 / (storms.len() as f32 * flight);
    for storm in storms.iter().filter(|storm| storm.age > 0) {
        for _ in 0..(full_rate * storm.strength() + stream.unit()) as u32 {
            let next = pool.0.get(*next_drop as usize).and_then(|&entity| drops.get_mut(entity).ok());
            let Some((mut drop, mut place, mut velocity)) = next.filter(|(drop, ..)| !drop.falling) else {
                return;
            };
            // The sum of two points thins the rain toward the storm's rim.
            let scatter = (stream.in_disc() * 0.7 + stream.in_disc() * 0.3) * storm.radius;
            if let Some(start) = space.moved(storm.centre, scatter) {
                *drop = Raindrop { falling: true, height: law.height, ..default() };
                (*place, velocity.0) = (start, storm.velocity);
                *next_drop = (*next_drop + 1) % pool.0.len() as u32;
            }
        }
    }
}

/// Breaks a storm over a disc, in place of the weakest. With no radius, it has the usual size.
#[derive(Deserialize)]
pub(super) struct CallRain(Disc);

impl Act for CallRain {
    const NAME: &'static str = "rain";

    fn check(&self, world: &World) -> Result<(), String> {
        if world.resource::<RainLaw>().storms == 0 {
            Err("rain.storms is 0".into())
        } else {
            self.0.check(world)
        }
    }

    fn apply(self, world: &mut World) {
        let (law, space) = (world.resource::<RainLaw>().clone(), *world.resource::<Space>());
        let Weather { storms, stream, .. } = world.resource_mut::<Weather>().into_inner();
        let fresh = Storm::random(&law, space, stream);
        let radius = if self.0.radius == 0 { fresh.radius } else { self.0.radius.into() };
        let called =
            Storm { centre: Place::centre(self.0.centre()), radius, age: fresh.duration / 6, ..fresh };
        // Among those at full strength, the oldest.
        let weakest =
            storms.iter_mut().min_by(|a, b| a.strength().total_cmp(&b.strength()).then(b.age.cmp(&a.age)));
        if let Some(storm) = weakest {
            *storm = called;
        }
    }
}
