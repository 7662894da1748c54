//! Patch World's score for a body alone in a pen.

use std::sync::Arc;

use super::Pen;
use crate::body::{BodyLaw, Genome};
use crate::engine::maths::direction;
use crate::engine::{Place, Seed};

const TRIAL_TICKS: u32 = 240;
const FOOD_DISTANCE: f32 = 7.0;
const MEAL_SCORE: f32 = 0.5;
const NEWBORN_WEIGHT: f32 = 0.7;
/// Wide enough that no scent comes round the torus.
const PEN_SIDE: i32 = 40;

/// Where the food lies in each trial, in radians from straight ahead.
#[derive(Clone, Copy)]
pub struct Bearings<'a> {
    /// The trials of a body with all its nodes.
    pub adult: &'a [f32],
    /// The trials of a body with only the nodes that it is born with.
    pub newborn: &'a [f32],
}

impl Bearings<'static> {
    /// The bearings that Patch World's own search used.
    pub const PUBLISHED: Self = Self { adult: &[0.5, -0.5, 1.5, -1.5], newborn: &[0.5, -0.5] };
    /// The bearings that [`Search`](super::Search) uses. Some lie behind, or it would find bodies that cannot turn round.
    pub(super) const SEARCHED: Self =
        Self { adult: &[0.5, -0.5, 1.5, -1.5, 2.8, -2.8], newborn: &[0.5, -0.5, 1.8, -1.8] };
    /// Bearings that no search uses, for judging what one found.
    pub const UNSEEN: Self = Self { adult: &[0.0, 1.0, -1.0, 2.2, -2.2], newborn: &[0.2, -0.2, 1.0, -1.0] };
}

/// Patch World's score: the distance closed on a disc of food plus half a point a meal, as a weighted mean
/// over the bearings and over `rounds` draws of the clock's phase and the noise.
pub fn score(genome: &Genome, bearings: Bearings, rounds: u32, seed: Seed) -> f32 {
    let (genome, mut stream) = (Arc::new(genome.clone()), seed.stream("trials"));
    let adults = bearings.adult.iter().map(|&bearing| (bearing, false, 1.0));
    let trials = adults.chain(bearings.newborn.iter().map(|&bearing| (bearing, true, NEWBORN_WEIGHT)));
    let (mut total, mut weights) = (0.0, 0.0);
    for (bearing, newborn, weight) in (0..rounds).flat_map(|_| trials.clone()) {
        total += weight * trial(&genome, bearing, newborn, stream.seed());
        weights += weight;
    }
    total / weights
}

fn trial(genome: &Arc<Genome>, bearing: f32, newborn: bool, seed: Seed) -> f32 {
    let law = BodyLaw { growth: newborn, ..Pen::reflexes_only() };
    let mut pen = Pen::new(PEN_SIDE, genome.clone(), law, seed.stream("body"));
    let start = pen.body.frame.head();
    let food = Place::centre(Place::new(start.cell, start.offset + direction(bearing) * FOOD_DISTANCE).cell);
    pen.paint([food.cell]);
    (0..TRIAL_TICKS).for_each(|_| pen.step());
    let distance = |from| pen.space().between(from, food).length();
    distance(start) - distance(pen.body.frame.head()) + MEAL_SCORE * pen.body.life.deeds.meals as f32
}
