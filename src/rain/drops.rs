//! A drop falls under gravity and drag, wets the cell where it lands, and is free again.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::RainLaw;
use crate::engine::{Crew, Force, Mass, Place, Space, Velocity};
use crate::ground::Moisture;

/// The upright part of a drop's motion. The level part is its [`Velocity`] and [`Force`].
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[require(Place, Velocity, Force)]
pub struct Raindrop {
    /// False while it waits in the pool, where it last landed.
    pub falling: bool,
    /// How far above the ground it is, in cells.
    pub height: f32,
    /// Its speed downward.
    pub descent: f32,
    /// The accumulator for downward pushes.
    #[serde(skip)]
    pub(super) pull: f32,
}

/// Every drop, in order of id.
#[derive(Resource)]
pub(super) struct Pool(pub Vec<Entity>);

impl Raindrop {
    /// How many one thread moves or pushes at a time.
    pub(crate) const BATCH: usize = 2048;
}

pub(super) fn gravity(mut pool: Query<&mut Raindrop>, law: Res<RainLaw>, crew: Res<Crew>) {
    let gravity = law.gravity;
    crew.each_entity(&mut pool, Raindrop::BATCH, move |drop| drop.pull += gravity);
}

pub(super) fn drag(
    mut pool: Query<(&mut Raindrop, &Velocity, &mut Force)>,
    law: Res<RainLaw>,
    crew: Res<Crew>,
) {
    let drag = law.drag;
    crew.each_entity(&mut pool, Raindrop::BATCH, move |(drop, velocity, force)| {
        drop.pull -= drop.descent * drag;
        force.add(velocity.0 * -drag);
    });
}

pub(super) fn fall(
    mut pool: Query<(&mut Raindrop, &mut Place, &mut Velocity, &mut Force)>,
    space: Res<Space>,
    crew: Res<Crew>,
) {
    let space = *space;
    crew.each_entity(&mut pool, Raindrop::BATCH, move |(drop, place, velocity, force)| {
        let (push, pull) = (force.spend(Mass(1.0)), std::mem::take(&mut drop.pull));
        if drop.falling {
            velocity.0 += push;
            drop.descent += pull;
            drop.height -= drop.descent;
            *place = space.moved(*place, velocity.0).unwrap_or(*place);
        }
    });
}

pub(super) fn land(
    mut drops: Query<(&mut Raindrop, &Place)>,
    mut moisture: ResMut<Moisture>,
    law: Res<RainLaw>,
) {
    drops.iter_mut().for_each(|(mut drop, place)| {
        if drop.falling && drop.height <= 0.0 {
            // Every drop brings the same amount, so the order of landing cannot matter.
            moisture.wet(place.cell, law.wetness);
            *drop = Raindrop::default();
        }
    });
}
