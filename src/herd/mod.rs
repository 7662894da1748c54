//! Walkers: grazing animals moved by forces that know nothing of each other.

mod flocking;
mod motion;
mod spawning;
mod steering;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use flocking::Flockmates;

use crate::engine::{
    Cull, Force, Id, Law, LawError, Mass, Phase, Place, Registrar, Stream, Tool, Velocity, ensure,
};
use crate::ground::Terrain;

/// The walkers that one thread moves or pushes at a time.
const BATCH: usize = 1024;

crate::settings! {
    /// A herd of walkers. Each urge is a share of `steering`.
    pub struct HerdLaw {
        /// How many walkers the world starts with.
        count: u32 = 240, 0..=1_000_000;
        /// How many groups they start in. At 0 they start scattered.
        groups: u32 = 0, 0..=1_000_000;
        /// How far a walker sees others to flock with, in cells.
        radius: f32 = 4.0, 0.1..=1000.0;
        /// Walkers steer apart when they are nearer than this, in cells.
        room: f32 = 1.3, 0.01..=1000.0;
        /// A walker's top speed, in cells a tick.
        speed: f32 = 0.07, 0.0..=1.0;
        /// The most that an urge of 1 changes a walker's velocity each tick, in cells a tick. More turns it faster.
        steering: f32 = 0.004, 0.0..=1.0;
        /// The urge to move away from walkers that crowd it, as a multiple of herd.steering.
        separation: f32 = 2.0, 0.0..=100.0;
        /// The urge to match its neighbours' speed and direction, as a multiple of herd.steering.
        alignment: f32 = 0.6, 0.0..=100.0;
        /// The urge toward the middle of its neighbours, as a multiple of herd.steering. More packs a herd tighter.
        cohesion: f32 = 0.7, 0.0..=100.0;
        /// The urge to go its own random way, as a multiple of herd.steering. More breaks herds up.
        wander: f32 = 0.6, 0.0..=100.0;
        /// About the most that a walker's own way turns in a tick, in radians. At 0 it holds its course.
        fickleness: f32 = 0.2, 0.0..=10.0;
        /// The urge to turn from rock, water and walls, as a multiple of herd.steering.
        avoidance: f32 = 3.0, 0.0..=100.0;
        /// How far ahead a walker looks for rock, water and walls, in cells.
        foresight: f32 = 1.2, 0.0..=100.0;
        /// The urge to flee from fire or a fright, as a multiple of herd.steering.
        startle: f32 = 6.0, 0.0..=100.0;
        /// About the share of its speed that a walker loses each tick.
        drag: f32 = 0.03, 0.0..=0.5;
    }
}

/// A grazing animal of the herd. Its entity also has a [`Place`], a [`Velocity`], a [`Mass`] and a [`Force`].
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
#[require(Force, Flockmates)]
pub struct Walker {
    /// Where it would go if it were alone.
    pub whim: Vec2,
    /// Away from what startled it; it shrinks as the walker calms down.
    pub fright: Vec2,
}

impl Law for HerdLaw {
    const NAME: &'static str = "herd";
    const FIXED: &'static [&'static str] = &["count", "groups"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        if !law.is_resuming() {
            self.spawn(law)?;
        }
        let index = flocking::Index::new(law.space());
        law.derived(index).brush("startle", steering::startle).brush("walkers", spawning::add).act::<Cull>();
        law.upon(spawning::leave_new_ground).upon(spawning::cull).on_resume(check);
        law.column::<Walker, Walker>().named("walkers").column::<Walker, Place>().named("places");
        law.column::<Walker, Velocity>().named("velocities").column::<Walker, Mass>().named("masses");
        law.column::<Walker, Stream>().named("streams");
        law.systems(Phase::Think, flocking::look_around);
        use steering::*;
        law.force("separation", separate)
            .force("alignment", align)
            .force("cohesion", cohere)
            .force("whim", wander);
        law.force("avoidance", (avoid, wade).chain()).force("fright", flee).force("drag", drag);
        law.systems(Phase::Move, motion::walk);
        law.reading("walkers", |walkers: Query<(), With<Walker>>| walkers.count());
        law.tool(Tool::brush("startle", 8, "Scatter walkers")).tool(Tool::brush("walkers", 3, "Add walkers"));
        law.tool(Cull::tool());
        Ok(())
    }
}

fn check(world: &mut World) -> Result<(), String> {
    let mut walkers = world.query::<(&Walker, Option<(&Place, &Velocity, &Mass, &Stream)>)>();
    let terrain = world.get_resource::<Terrain>();
    let is_sound = |walker: &Walker, (place, velocity, mass, _): (&Place, &Velocity, &Mass, _)| {
        [walker.whim, walker.fright, velocity.0].iter().all(|vector| vector.length() < 4.0)
            && (0.1..10.0).contains(&mass.0)
            && terrain.is_none_or(|terrain| terrain.tile(place.cell).can_flood())
    };
    let all_sound = walkers.iter(world).all(|(walker, rest)| rest.is_some_and(|rest| is_sound(walker, rest)));
    ensure(all_sound, "a walker's place, mass or motion is impossible")
}

impl HerdLaw {
    /// The share of the herd that a walker has within a radius at the start, from its own group alone.
    pub(crate) fn share_in_sight_in_groups(&self, radius: f64) -> f64 {
        if self.groups == 0 {
            return 0.0;
        }
        let rooms = radius / f64::from(self.room);
        (rooms * rooms / f64::from(self.count)).min(1.0 / f64::from(self.groups))
    }

    fn walker(&self, id: Id, place: Place, mut stream: Stream) -> impl Bundle + use<> {
        let (whim, mass) = (stream.direction(), Mass(stream.between(0.8, 1.2)));
        (id, Walker { whim, fright: Vec2::ZERO }, place, Velocity(whim * 0.5 * self.speed), mass, stream)
    }

    fn spawn(&self, law: &mut Registrar) -> Result<(), LawError> {
        let (space, dice, mut stream) = (law.space(), law.seed().dice(Self::NAME), law.stream());
        let terrain = law.world().get_resource::<Terrain>();
        let land = terrain.map(Terrain::land);
        if self.count > 0 && land.as_ref().is_some_and(Vec::is_empty) {
            return Err(law.refuse("count", "there is no dry land to put walkers on"));
        }
        let anywhere = |stream: &mut Stream| {
            let cell = land.as_ref().and_then(|land| stream.pick(land)).unwrap_or_else(|| stream.cell(space));
            stream.within(cell)
        };
        let groups: Vec<_> = (0..self.groups.min(self.count)).map(|_| anywhere(&mut stream)).collect();
        let spread = self.room * (self.count as f32 / groups.len().max(1) as f32).sqrt();
        let walker = |number: u32| {
            let id = Id(u64::from(number) + 1);
            let mut stream = dice.stream(id);
            let in_group = |stream: &mut Stream| {
                let place = space.moved(stream.pick(&groups)?, stream.in_disc() * spread)?;
                terrain.is_none_or(|terrain| terrain.tile(place.cell).is_land()).then_some(place)
            };
            let place = (0..8).find_map(|_| in_group(&mut stream)).unwrap_or_else(|| anywhere(&mut stream));
            self.walker(id, place, stream)
        };
        let walkers: Vec<_> = (0..self.count).map(walker).collect();
        walkers.into_iter().for_each(|walker| _ = law.world().spawn(walker));
        Ok(())
    }
}
