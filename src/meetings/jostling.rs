//! A body senses a walker ahead as it does a body, and is jostled by it.

use bevy::prelude::*;
use fearless_simd::{dispatch, prelude::*};

use crate::body::{BodyLaw, Exposure, Frame};
use crate::engine::lanes;
use crate::engine::maths::Bounded;
use crate::engine::{Crew, Id, Law, LawError, Neighbours, NodeForces, Phase, Place, Registrar};
use crate::herd::Walker;

crate::settings! {
    /// Walkers among bodies.
    pub struct JostlingLaw {
        /// A walker pushes a body's node that is within this many cells.
        reach: f32 = 0.7, 0.0..=4.0;
        /// How hard a walker pushes a node, as a share of their overlap each tick. At 0 it does not.
        firmness: f32 = 0.5, 0.0..=1.0;
    }
}

/// An index of where the walkers are.
#[derive(Resource, Deref, DerefMut)]
struct Walkers(Neighbours);

impl Law for JostlingLaw {
    const NAME: &'static str = "jostling";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let walkers = Walkers(Neighbours::new(law.space()));
        law.derived(walkers)
            .systems(Phase::Act, (find_walkers, sense_walkers).chain())
            .node_force("jostling", jostle);
        Ok(())
    }
}

fn find_walkers(
    mut index: ResMut<Walkers>,
    walkers: Query<(&Id, &Place), With<Walker>>,
    law: Res<JostlingLaw>,
    bodies: If<Res<BodyLaw>>,
) {
    walkers.iter().sort_unstable::<&Id>().for_each(|(_, place)| index.add(place.cell, place.offset, 0));
    index.sort(law.reach.at_least(bodies.senses.body_radius).at_least(0.1));
}

fn sense_walkers(
    mut bodies: Query<(&Frame, &mut Exposure)>,
    index: Res<Walkers>,
    law: If<Res<BodyLaw>>,
    crew: Res<Crew>,
) {
    let senses = &law.senses;
    crew.each_entity(&mut bodies, 128, |(frame, exposure)| {
        let feeler = index.spot(frame.corner(), senses.feeler_of(frame));
        dispatch!(crew.level, simd => {
            index.scan(simd, feeler, senses.body_radius, #[inline(always)] |near| exposure.stranger_ahead |= near.within.any_true());
        });
    });
}

fn jostle(
    mut bodies: Query<(&Frame, &mut NodeForces)>,
    index: Res<Walkers>,
    law: Res<JostlingLaw>,
    crew: Res<Crew>,
) {
    crew.each_entity(&mut bodies, 64, |(frame, forces)| {
        dispatch!(crew.level, simd => for (node, &offset) in frame.nodes().iter().enumerate() {
            let spot = index.spot(frame.corner(), offset);
            index.scan(simd, spot, law.reach, #[inline(always)] |near| {
                for lane in lanes::set_bits(near.within.to_bitmask()) {
                    let away = -Vec2::new(near.east[lane], near.south[lane]);
                    forces.add(node, away.normalize_or_zero() * (law.firmness * (law.reach - away.length())));
                }
            });
        });
    });
}
