//! Sick creatures foul the ground, and fouled ground sickens the well. Neither the creatures' laws nor the taint know.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::{Exposure, Frame, Life};
use crate::engine::{Cell, Clock, Dice, Disc, Id, Law, LawError, Phase, Place, Registrar, Space, Tool};
use crate::ground::{Taint, TaintLaw};
use crate::herd::Walker;

crate::settings! {
    /// A sickness that passes through the ground.
    pub struct SicknessLaw {
        /// How many walkers are sick at the start.
        first_cases: u32 = 1, 0..=1_000_000;
        /// The chance each tick that a well walker falls sick on ground that the sick have fouled.
        catch: f32 = 0.2, 0.0..=1.0;
        /// The chance each tick that a well body falls sick with its head on fouled ground.
        body_catch: f32 = 0.2, 0.0..=1.0;
        /// Ticks that a creature stays sick, and fouls the ground under it.
        duration: u32 = 60, 1..=1_000_000_000;
        /// Ticks that a creature is immune for once it has recovered. At 0 it is immune for life.
        immunity: u32 = 0, 0..=1_000_000_000;
        /// The chance each tick that a well creature falls sick on clean ground, which starts new outbreaks.
        new_cases: f32 = 0.0, 0.0..=1.0;
        /// Added to a sick body's chance each tick of losing a unit of energy.
        price: f32 = 0.04, 0.0..=1.0;
    }
}

/// Where a walker or a body is in the course of the sickness.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Health {
    /// It can fall sick.
    Well,
    /// It fouls the ground that it stands on.
    Sick {
        /// The tick at which it recovers.
        until: u64,
    },
    /// It has recovered, and is immune.
    Over {
        /// The tick at which it recovered.
        since: u64,
    },
}

impl Health {
    /// Whether it is sick now.
    pub fn is_sick(self) -> bool {
        matches!(self, Self::Sick { .. })
    }
}

impl SicknessLaw {
    fn sick_from(&self, now: u64) -> Health {
        Health::Sick { until: now + u64::from(self.duration) }
    }
}

impl Law for SicknessLaw {
    const NAME: &'static str = "sickness";
    const FIXED: &'static [&'static str] = &["first_cases"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<TaintLaw>()?;
        let dice = SicknessDice {
            walkers: law.seed().dice(Self::NAME),
            bodies: law.seed().dice("sickness of bodies"),
        };
        let world = law.world();
        world.run_system_once(start_well).expect("it needs only the world");
        for (id, mut health) in world.query_filtered::<(&Id, &mut Health), With<Walker>>().iter_mut(world) {
            if id.0 <= self.first_cases.into() {
                *health = self.sick_from(0);
            }
        }

        let count = |matches: fn(&&Health) -> bool| {
            move |healths: Query<&Health, With<Walker>>| healths.iter().filter(matches).count()
        };
        law.derived(dice).column::<Walker, Health>().named("walkers");
        law.column::<Life, Health>().named("bodies").brush("sickness", infect);
        law.systems(Phase::Act, add_surcharge)
            .systems(Phase::Touch, foul)
            .systems(Phase::Feel, (start_well, sicken).chain());
        law.reading("well", count(|health| **health == Health::Well));
        law.reading("sick", count(|health| health.is_sick()));
        law.reading("over", count(|health| matches!(health, Health::Over { .. })));
        if law.has::<crate::body::BodyLaw>() {
            law.reading("sick_bodies", |healths: Query<&Health, With<Life>>| {
                healths.iter().filter(|health| health.is_sick()).count()
            });
        }
        law.tool(Tool::brush("sickness", 3, "Sicken creatures and foul the ground"));
        Ok(())
    }
}

#[derive(Resource)]
struct SicknessDice {
    walkers: Dice,
    bodies: Dice,
}

/// A walker's place, or a body's frame.
pub(super) type PlaceOrFrame = AnyOf<(&'static Place, &'static Frame)>;

pub(super) fn place_of((place, frame): (Option<&Place>, Option<&Frame>)) -> Place {
    place.copied().or(frame.map(Frame::head)).expect("a creature is somewhere")
}

fn start_well(
    mut commands: Commands,
    newcomers: Query<Entity, (Or<(With<Walker>, With<Life>)>, Without<Health>)>,
) {
    newcomers.iter().for_each(|creature| _ = commands.entity(creature).insert(Health::Well));
}

fn add_surcharge(mut bodies: Query<(&Health, &mut Exposure)>, law: Res<SicknessLaw>) {
    bodies
        .iter_mut()
        .filter(|(health, _)| health.is_sick())
        .for_each(|(_, mut exposure)| exposure.surcharge += law.price);
}

fn foul(creatures: Query<(&Health, PlaceOrFrame)>, mut taint: ResMut<Taint>, law: Res<TaintLaw>) {
    for (_, location) in creatures.iter().filter(|(health, _)| health.is_sick()) {
        taint.foul(place_of(location).cell, &law);
    }
}

fn sicken(
    mut creatures: Query<(&Id, PlaceOrFrame, &mut Health)>,
    taint: Res<Taint>,
    law: Res<SicknessLaw>,
    dice: Res<SicknessDice>,
    clock: Res<Clock>,
) {
    let now = clock.tick;
    let (walkers, bodies) =
        ((dice.walkers.roll(clock.draw()), law.catch), (dice.bodies.roll(clock.draw()), law.body_catch));
    for (id, location, mut health) in &mut creatures {
        let (roll, catch) = if location.1.is_some() { bodies } else { walkers };
        let risk = if taint.is_fouled(place_of(location).cell) { catch } else { law.new_cases };
        *health = match *health {
            Health::Well if roll.unit(id.0 as u32) < risk => law.sick_from(now),
            Health::Sick { until } if now >= until => Health::Over { since: now },
            Health::Over { since } if law.immunity > 0 && now >= since + u64::from(law.immunity) => {
                Health::Well
            }
            unchanged => unchanged,
        };
    }
}

/// Fouls a disc of ground, and makes every creature on it sick, immune or not.
fn infect(disc: Disc, world: &mut World) {
    world.run_system_once(start_well).expect("it needs only the world");
    let (space, taint_law) = (*world.resource::<Space>(), world.resource::<TaintLaw>().clone());
    let sick = world.resource::<SicknessLaw>().sick_from(world.resource::<Clock>().tick);
    for (location, mut health) in world.query::<(PlaceOrFrame, &mut Health)>().iter_mut(world) {
        if disc.holds(place_of(location).cell, space) {
            *health = sick;
        }
    }
    disc.cells(world).for_each(|cell: Cell| world.resource_mut::<Taint>().foul(cell, &taint_law));
}

/// Whether a body or a walker is sick. In a world without sickness, none is.
pub(crate) fn is_sick(world: &World, creature: Entity) -> bool {
    world.get::<Health>(creature).is_some_and(|health| health.is_sick())
}
