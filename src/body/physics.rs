//! How bodies move in a tick: substeps in which springs and contact add into the nodes' accumulators, and grip turns
//! the sums into motion. A world's bodies and a body alone in a pen both go through [`move_bodies`].

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::crowd::Crowd;
use super::thought::Decision;
use super::{BodyLaw, Frame, PhysicsLaw};
use crate::engine::{Cell, Crew, NodeForces, Space, Watched};
use crate::ground::Terrain;

/// The bodies that move together.
trait Bodies {
    /// Does the same work on every body, some at a time.
    fn each(&mut self, work: impl Fn(&mut [Frame], &mut [NodeForces]) + Sync);

    /// Adds the pushes between nodes of different bodies.
    fn add_contact(&mut self, _law: &PhysicsLaw) {}

    /// Whether [`record`](Self::record) is to be called after every stage.
    fn is_watched(&self) -> bool {
        false
    }

    /// Credits a force with what has happened to the watched body since the last record.
    fn record(&mut self, _force: &'static str) {}
}

/// `footing` is the share of a step that a node keeps on a cell, and is negative where a node may only leave.
fn move_bodies(
    bodies: &mut impl Bodies,
    law: &PhysicsLaw,
    space: Space,
    footing: impl Fn(Cell) -> f32 + Sync,
) {
    // Springs and grip take turns, and the last stage settles. A few bodies go through as many stages as they can
    // before the next few begin, so that they are fetched once.
    let (last, mut first) = (2 * law.substeps, 0);
    for end in 0..=last {
        if end != 0 && end != last && !bodies.is_watched() {
            continue;
        }
        bodies.each(|frames, forces| {
            for (frames, forces) in frames.chunks_mut(4).zip(forces.chunks_mut(4)) {
                for stage in first..end + 1 {
                    match stage % 2 {
                        _ if stage == last => frames.iter_mut().for_each(|frame| frame.settle(space)),
                        0 => Frame::pull_springs(frames, forces, law),
                        _ => frames
                            .iter_mut()
                            .zip(&mut *forces)
                            .for_each(|(frame, forces)| frame.grip(forces, &footing)),
                    }
                }
            }
        });
        first = end + 1;
        if end != last {
            bodies.record(["springs", "grip"][end as usize % 2]);
        }
        if end == 0 {
            bodies.add_contact(law);
            bodies.record("contact");
        }
    }
}

pub(super) fn flex(
    mut bodies: Query<(&mut Frame, &Decision)>,
    terrain: Res<Terrain>,
    law: Res<BodyLaw>,
    crew: Res<Crew>,
) {
    let (terrain, law) = (&*terrain, &law.physics);
    crew.each_entity(&mut bodies, 64, |(frame, decision)| {
        frame.flex(&decision.motor, law, |cell| terrain.hindered_footing(cell))
    });
}

pub(super) fn move_all(mut bodies: AllBodies, terrain: Res<Terrain>, space: Res<Space>, law: Res<BodyLaw>) {
    let terrain = &*terrain;
    move_bodies(&mut bodies, &law.physics, *space, |cell| terrain.hindered_footing(cell));
}

/// Every body of a world.
#[derive(SystemParam)]
pub(super) struct AllBodies<'w, 's> {
    bodies: Query<'w, 's, (&'static mut Frame, &'static mut NodeForces)>,
    crowd: ResMut<'w, Crowd>,
    crew: Res<'w, Crew>,
    watched: Option<ResMut<'w, Watched>>,
}

impl Bodies for AllBodies<'_, '_> {
    fn each(&mut self, work: impl Fn(&mut [Frame], &mut [NodeForces]) + Sync) {
        const BATCH: usize = 32;
        for (mut frames, mut forces) in
            self.bodies.contiguous_iter_mut().expect("bodies are stored in tables")
        {
            let batches = frames.chunks_mut(BATCH).zip(forces.chunks_mut(BATCH));
            self.crew.each(batches, |(frames, forces)| work(frames, forces));
        }
    }

    fn add_contact(&mut self, law: &PhysicsLaw) {
        for ([own, other], toward_other) in self.crowd.touches(law.contact, &self.crew) {
            let push =
                toward_other.normalize_or_zero() * (law.firmness * (law.contact - toward_other.length()));
            for ((body, node), push) in [(own, -push), (other, push)] {
                // An app's own system may have despawned it since the crowd was gathered.
                if let Ok((_, mut forces)) = self.bodies.get_mut(body) {
                    forces.add(node, push);
                }
            }
        }
    }

    fn is_watched(&self) -> bool {
        self.watched.is_some()
    }

    fn record(&mut self, force: &'static str) {
        let Some(watched) = &mut self.watched else { return };
        let Ok((frame, forces)) = self.bodies.get(watched.entity) else { return };
        // A node's total is how far it has moved so far, plus the push that has yet to move it.
        let mut totals = **forces;
        for ((total, now), before) in totals.iter_mut().zip(frame.nodes()).zip(frame.nodes_before()) {
            *total += now - before;
        }
        watched.record_nodes(force, totals);
    }
}

/// A body that no other touches.
struct OneBody<'a>(&'a mut Frame, NodeForces);

impl Bodies for OneBody<'_> {
    #[inline(always)]
    fn each(&mut self, work: impl Fn(&mut [Frame], &mut [NodeForces]) + Sync) {
        work(std::slice::from_mut(self.0), std::slice::from_mut(&mut self.1));
    }
}

impl Frame {
    /// A tick's Push and Move for a body that nothing else touches. `commands` has a value for each muscle's port,
    /// and `footing` is the share of a step that a node keeps on a cell.
    pub fn crawl(
        &mut self,
        commands: &[f32],
        law: &PhysicsLaw,
        space: Space,
        footing: impl Fn(Cell) -> f32 + Sync,
    ) {
        self.flex(commands, law, &footing);
        self.move_alone(law, space, footing);
    }

    /// A tick's Move for a body that nothing else touches.
    pub(super) fn move_alone(
        &mut self,
        law: &PhysicsLaw,
        space: Space,
        footing: impl Fn(Cell) -> f32 + Sync,
    ) {
        move_bodies(&mut OneBody(self, default()), law, space, footing);
    }
}
