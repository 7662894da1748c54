//! Think: every body senses and decides, on as many threads as the crew has.

use std::cell::RefCell;
use std::sync::Arc;

use bevy::prelude::*;
use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

use super::crowd::{Crowd, Encounter};
use super::{BodyLaw, Exposure, Frame, Genome, Life, Surroundings};
use crate::brain::{Brain, Scratch};
use crate::engine::lanes::prefetch;
use crate::engine::{Crew, Stream};
use crate::ground::{Food, Light, Scent, Terrain};

#[derive(Component, Clone, Deref, DerefMut, Serialize, Deserialize)]
pub struct Mind(pub Brain);

/// The genome that a body was born with.
#[derive(Component, Clone, Deref, Serialize, Deserialize)]
pub struct Heredity(pub Arc<Genome>);

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::default();
}

pub(super) fn think(
    mut bodies: Query<(&Frame, &Life, &Exposure, &Heredity, &mut Mind, &mut Stream, &mut Encounter)>,
    crowd: Res<Crowd>,
    terrain: Res<Terrain>,
    food: Res<Food>,
    scent: Res<Scent>,
    light: Res<Light>,
    law: Res<BodyLaw>,
    crew: Res<Crew>,
) {
    const BATCH: usize = 24;
    let (crowd, law) = (&*crowd, &*law);
    let around = Surroundings { terrain: &terrain, food: &food, scent: &scent, light: &light };
    for table in bodies.contiguous_iter_mut().expect("bodies are stored in tables") {
        let (frames, lives, exposures, genomes, mut minds, mut streams, mut encounters) = table;
        let batches =
            minds.chunks_mut(BATCH).zip(streams.chunks_mut(BATCH)).zip(encounters.chunks_mut(BATCH));
        crew.each(batches.enumerate(), |(job, ((minds, streams), encounters))| {
            SCRATCH.with_borrow_mut(|scratch| {
                // Each brain's memory is on its way while the one before it thinks.
                dispatch!(crew.level, simd => for index in 0..minds.len() {
                    let (row, encounter) = (job * BATCH + index, &mut encounters[index]);
                    prefetch(simd, minds.get(index + 2..index + 3).unwrap_or_default());
                    if let Some(next) = minds.get(index + 1) {
                        next.prefetch_policy(simd);
                    }
                    let (frame, feeler) = (&frames[row], law.senses.feeler_of(&frames[row]));
                    encounter.ahead = crowd.body_near(simd, frame, encounter.turn, feeler, law.senses.body_radius);
                    let body_ahead = encounter.ahead.is_some() || exposures[row].stranger_ahead;
                    let percept = around.sense(frame, &lives[row], &genomes[row], body_ahead, law);
                    if let Some(next) = minds.get(index + 1) {
                        next.prefetch_model(simd);
                    }
                    minds[index].decide(simd, &percept, &mut streams[index], &law.brain, scratch);
                });
                dispatch!(crew.level, simd => minds.iter_mut().for_each(|mind| mind.recall(simd)));
            });
        });
    }
}
