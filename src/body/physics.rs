//! The bodies' part of Push and Move: muscles, then substeps of springs, contact and grip.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use super::crowd::Crowd;
use super::thought::Decision;
use super::{BodyLaw, Frame};
use crate::engine::{Crew, Space};
use crate::ground::Terrain;

/// Fewer bodies than this are done sooner than another thread wakes.
const BATCH: usize = 1024;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Substep;

#[derive(Resource)]
pub(super) struct SubstepsDone(pub u32);

pub(super) fn flex(mut bodies: Query<(&mut Frame, &Decision)>, terrain: Res<Terrain>, law: Res<BodyLaw>) {
    let (terrain, law) = (&*terrain, &law.physics);
    bodies
        .iter_mut()
        .for_each(|(mut frame, decision)| frame.flex(&decision.motor, law, |cell| terrain.footing(cell)));
}

pub(super) fn substeps(world: &mut World) {
    let substeps = world.resource::<BodyLaw>().physics.substeps;
    world.schedule_scope(Substep, |world, schedule| {
        for done in 0..substeps {
            world.resource_mut::<SubstepsDone>().0 = done;
            schedule.run(world);
        }
    });
}

fn in_batches(frames: &mut Query<&mut Frame>, crew: &Crew, work: impl Fn(&mut [Frame]) + Sync) {
    for mut table in frames.contiguous_iter_mut().expect("frames are stored in tables") {
        crew.each(table.chunks_mut(BATCH), &work);
    }
}

pub(super) fn springs(mut frames: Query<&mut Frame>, law: Res<BodyLaw>, crew: Res<Crew>) {
    let law = &law.physics;
    in_batches(&mut frames, &crew, |frames| {
        frames.chunks_mut(4).for_each(|few| Frame::pull_springs(few, law))
    });
}

pub(super) fn contact(
    mut frames: Query<&mut Frame>,
    mut crowd: ResMut<Crowd>,
    done: Res<SubstepsDone>,
    law: Res<BodyLaw>,
    crew: Res<Crew>,
) {
    if done.0 > 0 {
        return;
    }
    let law = &law.physics;
    for ([own, other], toward_other) in crowd.touches(law.contact, &crew) {
        let push = toward_other.normalize_or_zero() * (law.firmness * (law.contact - toward_other.length()));
        for ((body, node), push) in [(own, -push), (other, push)] {
            frames.get_mut(body).expect("no body dies before Touch").push(node, push);
        }
    }
}

pub(super) fn grip(mut frames: Query<&mut Frame>, terrain: Res<Terrain>, crew: Res<Crew>) {
    let terrain = &*terrain;
    in_batches(&mut frames, &crew, |frames| {
        frames.iter_mut().for_each(|frame| frame.slide(|cell| terrain.footing(cell)))
    });
}

pub(super) fn settle(mut frames: Query<&mut Frame>, space: Res<Space>, crew: Res<Crew>) {
    let space = *space;
    in_batches(&mut frames, &crew, |frames| frames.iter_mut().for_each(|frame| frame.settle(space)));
}
