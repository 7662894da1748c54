//! A founder's model is taught by watching its own body move among discs of food.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::Pen;
use crate::body::{BodyLaw, Genome};
use crate::brain::layout::WINDOW;
use crate::brain::{BrainLaw, Learner, Patch, Row, Window};
use crate::engine::Seed;

const TEACHING_TICKS: u32 = 8000;
const EXAM_TICKS: u32 = 2000;
const RATE: f32 = 3.0;
const MOST_HALVINGS: usize = 10;
const MOTOR_NOISE: f32 = 0.08;
const DISCS: usize = 40;
const REPAINT_EVERY: u32 = 400;

/// One tick as the model meets it.
#[derive(Clone, Copy)]
struct Lesson {
    input: Row,
    outcome: Row,
    known: u32,
}

/// A model's mean squared error on a stream that it was not taught on.
#[derive(Clone, Copy, Debug)]
pub struct Exam {
    pub error: f64,
    pub error_if_no_change: f64,
}

/// Lets the adult wander with noise and no learning, and shows `watch` the pen before and after each tick.
fn wander(genome: &Genome, seed: Seed, name: &str, ticks: u32, mut watch: impl FnMut(&Row, &Pen)) -> Pen {
    let mut genome = genome.clone();
    genome.temperament.motor_noise = MOTOR_NOISE;
    let law = BodyLaw { growth: false, ..Pen::reflexes_only() };
    let mut stream = seed.stream(name);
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
            watch(&input, &pen);
        }
    }
    pen
}

/// Teaches a genome's model, in place.
pub fn teach(genome: &mut Genome, seed: Seed) {
    let mut lessons = Vec::new();
    wander(genome, seed, "teaching", TEACHING_TICKS, |&input, pen| {
        lessons.push(Lesson { input, outcome: pen.body.mind.outcome, known: pen.body.mind.known() });
    });
    let mut model = Patch::new(&genome.model);
    dispatch!(Level::new(), simd => study(simd, &mut model, &lessons));
    model.copy_into(&mut genome.model);
}

/// One slow step a window, halved until it lowers that window's loss. At this rate the weights chase the latest
/// windows, so the model keeps their mean over the last quarter of the lessons.
fn study<S: Simd>(simd: S, model: &mut Patch, lessons: &[Lesson]) {
    let (mut window, mut learner) = (Window::new(model), Learner::default());
    let (mut mean, settled) = (model.clone(), lessons.len() / WINDOW * 3 / 4);
    for (number, lessons) in lessons.chunks_exact(WINDOW).enumerate() {
        let replay = |window: &mut Window, model: &Patch| {
            window.rewind();
            for lesson in lessons {
                window.push(simd, model, &lesson.input);
                window.teach(simd, &lesson.outcome, lesson.known);
            }
            window.loss(simd, model)
        };
        let loss = replay(&mut window, model);
        learner.find_gradient(simd, model, &window);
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
        mean.blend_toward(model, 1.0 / (number.saturating_sub(settled) + 1) as f32);
    }
    *model = mean;
}

pub fn examine(genome: &Genome, seed: Seed) -> Exam {
    let surprise = wander(genome, seed, "exam", EXAM_TICKS, |_, _| {}).body.mind.surprise;
    let moments = surprise.moments as f64;
    Exam { error: surprise.total / moments, error_if_no_change: surprise.total_if_no_change / moments }
}
