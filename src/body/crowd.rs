//! The bodies as a crowd: whose turn comes first this tick, and whose nodes are near whose.

use std::ops::Range;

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

struct Turn {
    ticket: u64,
    body: Entity,
    /// Its place in storage, and that of its nodes in [`Crowd::spots`].
    row: u32,
    spots: Range<u32>,
}

/// This tick's order of turns, and an index of where every node is.
#[derive(Resource)]
pub(super) struct Crowd {
    lottery: Dice,
    /// Drawn afresh each tick, so that neither age nor storage gives an edge when bodies want the same thing.
    turns: Vec<Turn>,
    /// Every node, in the order of storage.
    spots: Vec<Spot>,
    nodes: Neighbours,
    /// By slot, the nearest node of another body that is in contact.
    nearest: Vec<Option<(u32, Vec2)>>,
}

/// Bodies that wait to be served in the order of this tick's lottery. Only those that want something join, because
/// visiting every body in that order would miss the cache each time.
pub(super) struct Queue<Body = Entity>(Vec<(u32, Body)>);

impl<Body> Default for Queue<Body> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Body> Queue<Body> {
    pub fn join(&mut self, body: Body, encounter: &Encounter) {
        self.0.push((encounter.turn, body));
    }

    pub fn serve(&mut self) -> impl Iterator<Item = Body> {
        self.0.sort_unstable_by_key(|&(turn, _)| turn);
        self.0.drain(..).map(|(_, body)| body)
    }
}

/// Draws the lottery, and indexes the nodes.
pub(super) fn gather(
    mut bodies: Query<(Entity, &Id, &Frame, &mut Encounter)>,
    crowd: ResMut<Crowd>,
    law: Res<BodyLaw>,
    clock: Res<Clock>,
    mut turn_of_row: Local<Vec<u32>>,
) {
    let Crowd { lottery, turns, spots, nodes, .. } = crowd.into_inner();
    let roll = lottery.roll(clock.draw());
    turns.clear();
    spots.clear();
    for ((body, &id, frame, _), row) in bodies.iter().zip(0..) {
        let first = spots.len() as u32;
        spots.extend(frame.nodes().iter().map(|&node| nodes.spot(frame.corner(), node)));
        turns.push(Turn { ticket: roll.ticket(id), body, row, spots: first..spots.len() as u32 });
    }
    turns.sort_unstable_by_key(|turn| turn.ticket);
    turn_of_row.resize(turns.len(), 0);
    for (Turn { row, spots: own, .. }, turn) in turns.iter().zip(0..) {
        turn_of_row[*row as usize] = turn;
        own.clone()
            .zip(turn << NODE_BITS..)
            .for_each(|(node, tag)| nodes.add_spot(spots[node as usize], tag));
    }
    bodies.iter_mut().zip(&*turn_of_row).for_each(|((.., mut encounter), &turn)| encounter.turn = turn);
    nodes.sort(law.physics.contact.at_least(law.senses.body_radius).at_least(0.1));
}

impl Crowd {
    pub fn new(space: Space, lottery: Dice) -> Self {
        Self {
            lottery,
            turns: Vec::new(),
            spots: Vec::new(),
            nodes: Neighbours::new(space),
            nearest: Vec::new(),
        }
    }

    fn owner(&self, tag: u32) -> (Entity, usize) {
        (self.turns[(tag >> NODE_BITS) as usize].body, tag as usize % (1 << NODE_BITS))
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
        nearest_other_body(simd, &self.nodes, spot, turn, radius).map(|(tag, _)| self.owner(tag).0)
    }

    /// Each node that has another body's node within `radius`, with the nearest such, and the way to it.
    pub fn touches(
        &mut self,
        radius: f32,
        crew: &Crew,
    ) -> impl Iterator<Item = ([(Entity, usize); 2], Vec2)> {
        const BATCH: usize = 256;
        let Self { nodes, nearest, .. } = self;
        nearest.resize(nodes.tags().len(), None);
        crew.each(nearest.chunks_mut(BATCH).enumerate(), |(job, nearest)| {
            dispatch!(crew.level, simd => for (nearest, slot) in nearest.iter_mut().zip(job * BATCH..) {
                let turn = nodes.tags()[slot] as u32 >> NODE_BITS;
                *nearest = nearest_other_body(simd, nodes, nodes.spot_of(slot), turn, radius);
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
fn nearest_other_body<S: Simd>(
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
