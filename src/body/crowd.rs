//! The bodies as a crowd: whose turn comes first this tick, and whose nodes are near whose.

use bevy::prelude::*;
use fearless_simd::{dispatch, prelude::*};

use super::{BodyLaw, Frame};
use crate::engine::lanes::set_bits;
use crate::engine::maths::Bounded;
use crate::engine::{Clock, Crew, Dice, Id, Neighbours, Space, Spot};

/// A node's tag is its body's turn, followed by this many bits of its own number.
const NODE_BITS: u32 = 4;

/// A body's part in this tick's crowd.
#[derive(Component, Default)]
pub(super) struct Encounter {
    pub turn: u32,
    /// The body that it senses ahead.
    pub ahead: Option<Entity>,
}

#[derive(Resource)]
pub(super) struct Crowd {
    lottery: Dice,
    /// Drawn afresh each tick, so that neither age nor storage gives an edge when bodies want the same thing.
    turns: Vec<(u64, Entity)>,
    nodes: Neighbours,
    /// By slot, the nearest node of another body that is in contact.
    nearest: Vec<Option<(u32, Vec2)>>,
}

pub(super) fn gather(
    mut bodies: Query<(Entity, &Id, &Frame, &mut Encounter)>,
    crowd: ResMut<Crowd>,
    law: Res<BodyLaw>,
    clock: Res<Clock>,
) {
    let Crowd { lottery, turns, nodes, .. } = crowd.into_inner();
    let roll = lottery.roll(clock.tick);
    turns.clear();
    turns.extend(bodies.iter().map(|(body, &id, ..)| (roll.ticket(id), body)));
    turns.sort_unstable_by_key(|&(ticket, _)| ticket);
    for (&(_, body), turn) in turns.iter().zip(0..) {
        let (.., frame, mut encounter) = bodies.get_mut(body).expect("it was just listed");
        encounter.turn = turn;
        for (&node, tag) in frame.nodes().iter().zip(turn << NODE_BITS..) {
            nodes.add(frame.corner(), node, tag);
        }
    }
    nodes.sort(law.physics.contact.at_least(law.senses.body_radius).at_least(0.1));
}

impl Crowd {
    pub fn new(space: Space, lottery: Dice) -> Self {
        Self { lottery, turns: Vec::new(), nodes: Neighbours::new(space), nearest: Vec::new() }
    }

    /// The bodies that began this tick, in the order of its lottery.
    pub fn turns(&self) -> impl Iterator<Item = Entity> {
        self.turns.iter().map(|&(_, body)| body)
    }

    fn owner(&self, tag: u32) -> (Entity, usize) {
        (self.turns[(tag >> NODE_BITS) as usize].1, tag as usize % (1 << NODE_BITS))
    }

    /// The other body whose node is nearest to a point of this frame, if one is within `radius`.
    #[inline(always)]
    pub fn body_near<S: Simd>(
        &self,
        simd: S,
        frame: &Frame,
        turn: u32,
        offset: Vec2,
        radius: f32,
    ) -> Option<Entity> {
        let spot = self.nodes.spot(frame.corner(), offset);
        nearest_stranger(simd, &self.nodes, spot, turn, radius).map(|(tag, _)| self.owner(tag).0)
    }

    /// Each node that has another body's node within `radius`, with the nearest such, and the way to it.
    pub fn touches(
        &mut self,
        radius: f32,
        crew: &Crew,
    ) -> impl Iterator<Item = ([(Entity, usize); 2], Vec2)> {
        const BATCH: usize = 4096;
        let Self { nodes, nearest, .. } = self;
        nearest.resize(nodes.tags().len(), None);
        crew.each(nearest.chunks_mut(BATCH).enumerate(), |(job, nearest)| {
            dispatch!(crew.level, simd => for (nearest, slot) in nearest.iter_mut().zip(job * BATCH..) {
                let turn = nodes.tags()[slot] as u32 >> NODE_BITS;
                *nearest = nearest_stranger(simd, nodes, nodes.spot_of(slot), turn, radius);
            });
        });
        let crowd = &*self;
        let pairs = crowd.nodes.tags().iter().zip(&crowd.nearest);
        pairs.filter_map(|(&own, nearest)| {
            nearest.map(|(other, way)| ([crowd.owner(own as u32), crowd.owner(other)], way))
        })
    }
}

#[inline(always)]
fn nearest_stranger<S: Simd>(
    simd: S,
    nodes: &Neighbours,
    spot: Spot,
    turn: u32,
    radius: f32,
) -> Option<(u32, Vec2)> {
    let (mut nearest, mut least) = (None, f32::INFINITY);
    nodes.scan(
        simd,
        spot,
        radius,
        #[inline(always)]
        |near| {
            let strangers = near.within & (near.tags >> NODE_BITS).simd_ne(turn as i32);
            for lane in set_bits(strangers.to_bitmask()) {
                if near.distance_squared[lane] < least {
                    least = near.distance_squared[lane];
                    nearest = Some((near.tags[lane] as u32, Vec2::new(near.east[lane], near.south[lane])));
                }
            }
        },
    );
    nearest
}
