//! Think: every body senses and decides, on as many threads as the crew has.

use std::cell::RefCell;
use std::sync::Arc;

use bevy::prelude::*;
use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

use super::crowd::{Crowd, Encounter};
use super::ecology::Foraging;
use super::{BodyLaw, Exposure, Frame, Genome, Life, Surroundings};
use crate::brain::layout::MOTORS;
use crate::brain::{Brain, BrainLaw, Effort, Percept, Scratch};
use crate::engine::lanes::prefetch;
use crate::engine::{Crew, Stream};
use crate::ground::{Food, Light, Scent, Terrain};

/// A body's brain.
#[derive(Component, Clone, Deref, DerefMut, Serialize, Deserialize)]
pub struct Mind(pub Brain);

/// The genome that a body was born with.
#[derive(Component, Clone, Deref, Serialize, Deserialize)]
pub struct Heredity(pub Arc<Genome>);

/// While a world has this resource, its brains put off no prediction, so [`Brain::forecast`] costs nothing. Insert it if
/// you read every brain's forecast on every tick. It changes no result.
#[derive(Resource)]
pub struct PromptForecasts;

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::default();
}

/// What a body senses on this tick.
#[derive(Component, Default)]
pub(super) struct Sensed(pub Percept);

/// What a brain decided, and what that cost. It is copied out so that later systems need not read the large [`Mind`].
#[derive(Component, Default)]
pub(super) struct Decision {
    pub motor: [f32; MOTORS],
    pub effort: Effort,
}

/// Sensing is a pass of its own, because brains would push the sheets out of the processor's cache.
pub(super) fn sense(
    mut bodies: Query<(&Frame, &Life, &Exposure, &Heredity, &mut Encounter, &mut Sensed)>,
    crowd: Res<Crowd>,
    terrain: Res<Terrain>,
    food: Res<Food>,
    scent: Res<Scent>,
    foraging: Option<Res<Foraging>>,
    light: Res<Light>,
    law: Res<BodyLaw>,
    crew: Res<Crew>,
) {
    const BATCH: usize = 64;
    let (crowd, law) = (&*crowd, &*law);
    let scent = foraging.is_none().then_some(&**scent);
    let around = Surroundings { terrain: &terrain, food: &food, scent, light: &light };
    for table in bodies.contiguous_iter_mut().expect("bodies are stored in tables") {
        let (frames, lives, exposures, genomes, mut encounters, mut sensed) = table;
        let batches = encounters.chunks_mut(BATCH).zip(sensed.chunks_mut(BATCH));
        crew.each(batches.enumerate(), |(job, (encounters, sensed))| {
            dispatch!(crew.level, simd => for ((encounter, sensed), row) in encounters.iter_mut().zip(sensed).zip(job * BATCH..) {
                if let Some(genome) = genomes.get(row + 4) {
                    prefetch(simd, std::slice::from_ref::<Genome>(genome));
                }
                let (frame, feeler) = (&frames[row], law.senses.feeler_of(&frames[row]));
                encounter.ahead = crowd.body_near(simd, frame, encounter.turn, feeler, law.senses.body_radius);
                let body_ahead = encounter.ahead.is_some() || exposures[row].stranger_ahead;
                sensed.0 = around.sense(frame, &lives[row], &genomes[row], body_ahead, law);
            });
        });
    }
}

pub(super) fn think(
    mut bodies: Query<(&Sensed, &mut Mind, &mut Stream, &mut Decision)>,
    law: Res<BodyLaw>,
    prompt: Option<Res<PromptForecasts>>,
    crew: Res<Crew>,
) {
    // A batch's first brain is not prefetched, so batches are as long as they can be while every thread has several.
    let batch = bodies.iter().len().div_ceil(6 * crew.threads()).clamp(8, 128);
    let (law, prompt, crew) = (&law.brain, prompt.is_some(), &*crew);
    for table in bodies.contiguous_iter_mut().expect("bodies are stored in tables") {
        let (sensed, mut minds, mut streams, mut decisions) = table;
        let batches = minds.chunks_mut(batch).zip(streams.chunks_mut(batch)).zip(decisions.chunks_mut(batch));
        crew.each(batches.zip(sensed.chunks(batch)), |(((minds, streams), decisions), sensed)| {
            think_in_turn(sensed, minds, streams, decisions, prompt, law, crew);
        });
    }
}

/// Some bodies' brains decide, one after another on this thread. The slices have an item for each body.
pub(super) fn think_in_turn(
    sensed: &[Sensed],
    minds: &mut [Mind],
    streams: &mut [Stream],
    decisions: &mut [Decision],
    prompt: bool,
    law: &BrainLaw,
    crew: &Crew,
) {
    SCRATCH.with_borrow_mut(|scratch| {
        // Each brain's memory is fetched while the one before it thinks.
        dispatch!(crew.level, simd => for index in 0..minds.len() {
            prefetch(simd, minds.get(index + 2..index + 3).unwrap_or_default());
            if let Some(next) = minds.get(index + 1) {
                next.prefetch(simd, prompt);
            }
            let mind = &mut minds[index];
            mind.decide(simd, &sensed[index].0, &mut streams[index], law, scratch);
            if prompt {
                mind.catch_up(simd, &mut scratch.coder);
            }
            decisions[index] = Decision { motor: *mind.motor(), effort: mind.effort };
        });
    });
}
