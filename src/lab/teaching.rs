//! A founder's model is taught by watching its own body move among discs of food.

use std::sync::Arc;

use bevy::tasks::block_on;
use fearless_simd::{Level, Simd, dispatch};

use super::Pen;
use crate::body::{BodyLaw, Genome};
use crate::brain::layout::WINDOW;
use crate::brain::{BrainLaw, Learner, Patch, Row, Window};
use crate::engine::{Seed, Stream};

const TEACHING_TICKS: u32 = 8000;
const EXAM_TICKS: u32 = 2000;
const RATE: f32 = 3.0;
const MOST_HALVINGS: usize = 10;
const MOTOR_NOISE: f32 = 0.08;
const DISCS: usize = 40;
const REPAINT_EVERY: u32 = 400;

/// One tick as the model meets it.
#[derive(Clone, Copy)]
struct Example {
    input: Row,
    outcome: Row,
    known: u32,
}

/// A model's mean squared error on a stream that it was not taught on.
#[derive(Clone, Copy, Debug)]
pub struct Exam {
    /// The model's own.
    pub error: f64,
    /// That of a model which always predicts no change.
    pub error_if_no_change: f64,
}

/// Lets the adult wander with noise and no learning, and shows `watch` each tick's input and the pen after it.
async fn wander(
    genome: &Genome,
    mut stream: Stream,
    ticks: u32,
    mut watch: impl AsyncFnMut(&Row, &Pen),
) -> Pen {
    let mut genome = genome.clone();
    genome.temperament.motor_noise = MOTOR_NOISE;
    let law = BodyLaw { growth: false, ..Pen::reflexes_only() };
    let mut pen = Pen::new(96, Arc::new(genome), law, stream.seed().stream("body"));
    for tick in 0..=ticks {
        if tick.is_multiple_of(REPAINT_EVERY) {
            let space = pen.space();
            pen.paint((0..DISCS).map(|_| stream.cell(space)));
        }
        let input = pen.body.mind.input;
        pen.shine(tick);
        pen.step();
        if tick > 0 {
            watch(&input, &pen).await;
        }
    }
    pen
}

/// Teaches a genome's model, in place.
pub fn teach(genome: &mut Genome, seed: Seed) {
    block_on(teach_with_pauses(genome, seed, async || {}));
}

/// Teaches a genome's model, and awaits `pause` between small steps. At this rate the weights chase the latest
/// windows, so the model keeps their mean over the last quarter of the examples.
pub(super) async fn teach_with_pauses(genome: &mut Genome, seed: Seed, mut pause: impl AsyncFnMut()) {
    let mut examples = Vec::new();
    let note = async |&input: &Row, pen: &Pen| {
        examples.push(Example { input, outcome: pen.body.mind.outcome, known: pen.body.mind.known() });
        pause().await;
    };
    wander(genome, seed.stream("teaching"), TEACHING_TICKS, note).await;

    let mut model = Patch::new(&genome.model);
    let (mut window, mut learner, level) = (Window::new(&model), Learner::default(), Level::new());
    let (mut mean, settled) = (model.clone(), examples.len() / WINDOW * 3 / 4);
    for (number, examples) in examples.chunks_exact(WINDOW).enumerate() {
        dispatch!(level, simd => study(simd, &mut model, &mut window, &mut learner, examples));
        mean.blend_toward(&model, 1.0 / (number.saturating_sub(settled) + 1) as f32);
        pause().await;
    }
    mean.copy_into(&mut genome.model);
}

/// One slow step on a window of examples, halved until it lowers that window's loss.
fn study<S: Simd>(
    simd: S,
    model: &mut Patch,
    window: &mut Window,
    learner: &mut Learner,
    examples: &[Example],
) {
    let replay = |window: &mut Window, model: &Patch| {
        window.rewind();
        for example in examples {
            window.push(simd, model, &example.input);
            window.teach(simd, &example.outcome, example.known);
        }
        window.loss(simd, model)
    };
    let loss = replay(window, model);
    learner.find_gradient(simd, model, window);
    let stepped = |halvings: usize| {
        let mut tried = model.clone();
        learner.descend(simd, &mut tried, RATE / (1 << halvings) as f32, BrainLaw::default().clip);
        tried
    };
    if let Some(better) =
        (0..=MOST_HALVINGS).map(stepped).find(|tried| replay(&mut window.clone(), tried) < loss)
    {
        *model = better;
    }
    window.roll();
}

/// Tests a genome's model on a walk that it was not taught on.
pub fn examine(genome: &Genome, seed: Seed) -> Exam {
    let pen = block_on(wander(genome, seed.stream("exam"), EXAM_TICKS, async |_, _| {}));
    let surprise = pen.body.mind.forecast().surprise();
    let moments = surprise.moments as f64;
    Exam { error: surprise.total / moments, error_if_no_change: surprise.total_if_no_change / moments }
}
