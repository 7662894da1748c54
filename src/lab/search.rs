//! The search, outside any world, for a shape and a rhythm that crawl and turn toward food.

use bevy::prelude::*;

use super::design::make_shareable;
use super::published::untaught;
use super::tasks::{JobError, Task, Work, Workers};
use super::{Bearings, score, teach};
use crate::body::{Gene, Genome, Grip, Ladders, MutationLaw, Node, Spring, mutate_shape};
use crate::brain::Temperament;
use crate::brain::layout::MUSCLES;
use crate::engine::{Crew, Seed, Stream};

/// What the search varies.
#[derive(Clone)]
struct Candidate {
    nodes: Vec<Node>,
    springs: Vec<Spring>,
    reflexes: [[f32; 6]; MUSCLES],
    clock_rate: f32,
    score: f32,
}

impl Candidate {
    /// A triangle of muscles with random reflexes, changed a few times over.
    fn random(stream: &mut Stream) -> Self {
        let nodes = [Vec2::ZERO, Vec2::new(-1.0, 0.5), Vec2::new(-1.0, -0.5)]
            .map(|at| Node { at, grip: Grip::RATCHET });
        let springs = [(0, 1, 0), (0, 2, 1), (1, 2, 2)].map(|(a, b, port)| Spring { a, b, port: Some(port) });
        let plain = Self::with_random_reflexes(nodes.into(), springs.into(), stream);
        (0..stream.below(12)).fold(plain, |candidate, _| candidate.child(stream))
    }

    fn with_random_reflexes(nodes: Vec<Node>, springs: Vec<Spring>, stream: &mut Stream) -> Self {
        let reflexes =
            std::array::from_fn(|_| [2.0, 0.5, 1.5, 1.5, 0.5, 1.5].map(|size| size * stream.normal()));
        Self { nodes, springs, reflexes, clock_rate: 0.25, score: 0.0 }
    }

    fn genome(&self, stream: &mut Stream) -> Genome {
        let mut genome = untaught(self.nodes.clone(), self.springs.clone(), &self.reflexes, stream);
        genome.temperament.clock_rate = self.clock_rate;
        genome
    }

    fn child(&self, stream: &mut Stream) -> Self {
        let mut genome = self.genome(stream);
        if stream.chance(0.6) {
            mutate_shape(&mut genome, &MutationLaw::default(), stream);
        }
        Self { nodes: genome.nodes, springs: genome.springs, ..self.with_another_rhythm(stream) }
    }

    fn with_another_rhythm(&self, stream: &mut Stream) -> Self {
        let size = [0.1, 0.3, 0.8][stream.below(3)];
        let mut nudged =
            |weight: f32| if stream.chance(0.25) { weight + size * stream.normal() } else { weight };
        let reflexes = self.reflexes.map(|reflex| reflex.map(&mut nudged));
        let stepped = Ladders::default().step(Gene::ClockRate, self.clock_rate, stream.chance(0.5));
        let clock_rate = if stream.chance(0.08) { stepped } else { self.clock_rate };
        Self { reflexes, clock_rate, ..self.clone() }
    }
}

/// An evolution strategy: each generation keeps its best, and fills up with their children.
#[derive(Clone, Copy)]
pub struct Search {
    /// Decides every draw of the search.
    pub seed: Seed,
    /// How many rounds of selection there are.
    pub generations: u32,
    /// How many candidates each round has.
    pub population: u32,
}

impl Search {
    /// The default number of generations.
    pub const GENERATIONS: u32 = 200;
    /// The default number of candidates.
    pub const POPULATION: u32 = 96;

    /// The best genome found, with its model taught. `progress` is given each generation's best score.
    /// The result is the same on any number of threads.
    pub fn run(self, crew: &Crew, mut progress: impl FnMut(f32)) -> Genome {
        let mut stream = self.seed.stream("search");
        let (population, parents) = (self.population as usize, (self.population as usize / 6).max(1));
        let mut candidates: Vec<_> = (0..population).map(|_| Candidate::random(&mut stream)).collect();
        for _ in 0..self.generations {
            while candidates.len() < population {
                candidates.push(candidates[stream.below(parents)].child(&mut stream));
            }
            // Parents are judged afresh with their children, so that one lucky round cannot hold a place.
            rank(&mut candidates, 2, stream.seed(), crew);
            candidates.truncate(parents);
            progress(candidates[0].score);
        }
        rank(&mut candidates, 32, stream.seed(), crew);
        let mut genome = candidates[0].genome(&mut stream);
        teach(&mut genome, self.seed);
        genome
    }
}

/// Best first.
fn rank(candidates: &mut [Candidate], rounds: u32, seed: Seed, crew: &Crew) {
    crew.each(candidates.iter_mut(), |candidate| {
        candidate.score =
            score(&candidate.genome(&mut seed.stream("cortices")), Bearings::SEARCHED, rounds, seed);
    });
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
}

/// Searches over the rhythm alone, for a shape that stays as it is, and tells `progress` the share done. It gives
/// the better of what it found and what it was given, with the scores of the given one and the found one.
pub(crate) async fn train_gait(
    genome: Genome,
    seed: Seed,
    workers: &impl Workers,
    progress: impl Fn(f32),
) -> Result<(Genome, [f32; 2]), JobError> {
    const GENERATIONS: usize = 40;
    const POPULATION: usize = 24;
    const PARENTS: usize = 4;
    let mut stream = seed.stream("gait");
    let mut candidates: Vec<_> = (0..2 * POPULATION)
        .map(|_| Candidate::with_random_reflexes(genome.nodes.clone(), genome.springs.clone(), &mut stream))
        .collect();
    for generation in 0..GENERATIONS {
        while candidates.len() < POPULATION {
            candidates.push(candidates[stream.below(PARENTS)].with_another_rhythm(&mut stream));
        }
        let trials = stream.seed();
        let genomes = candidates.iter().map(|candidate| candidate.genome(&mut trials.stream("cortices")));
        let scores =
            workers.run(genomes.map(|genome| Task(Work::Score(genome.into(), trials))).collect(), || {});
        for (candidate, score) in candidates.iter_mut().zip(scores.await?) {
            candidate.score = score.number() as f32;
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        candidates.truncate(PARENTS);
        progress((generation + 1) as f32 / GENERATIONS as f32);
    }
    let mut trained =
        Genome { split_at: genome.split_at, appetite: genome.appetite, ..candidates[0].genome(&mut stream) };
    trained.temperament = Temperament { clock_rate: trained.temperament.clock_rate, ..genome.temperament };
    make_shareable(&mut trained);
    let judgings = [&genome, &trained].map(|genome| Task(Work::Judge(genome.clone().into(), seed)));
    let judged = workers.run(judgings.into(), || {}).await?;
    let scores = [0, 1].map(|side| judged[side].number() as f32);
    if scores[1] <= scores[0] {
        return Ok((genome, scores));
    }
    let teaching = vec![Task(Work::Teach(trained.into(), seed))];
    let mut taught = workers.run(teaching, || {}).await?.remove(0).into_genome();
    make_shareable(&mut taught);
    Ok((taught, scores))
}
