//! Whole genomes of the leading lineages, gathered now and then.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::body::{Gene, Genome, Heredity, Life, Lineage};
use crate::engine::Id;

const LEADERS: usize = 4;
const MOST_GATHERINGS: usize = 24;

/// The most typical living body of a lineage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Specimen {
    /// The lineage that it stands for.
    pub lineage: Lineage,
    /// Which body it was.
    pub id: Id,
    /// 0 for a founder.
    pub generation: u32,
    /// Its lineage's share of the living.
    pub share: f64,
    /// The genome that it was born with.
    pub genome: Arc<Genome>,
}

/// The specimens of one tick, the largest lineage's first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gathering {
    /// When they were taken.
    pub tick: u64,
    /// One for each of the leading lineages.
    pub specimens: Vec<Specimen>,
}

impl Gathering {
    pub(super) fn new(sample: &Sample, bodies: &[(&Id, &Life, &Heredity)]) -> Self {
        let specimen = |lineage| {
            let kin: Vec<_> = bodies.iter().filter(|(_, life, _)| life.descent.lineage == lineage).collect();
            let traits: Vec<_> = kin.iter().map(|(_, _, genome)| countable_traits(genome)).collect();
            let median = |index: usize| {
                let mut values: Vec<_> = traits.iter().map(|traits| traits[index]).collect();
                *values.select_nth_unstable_by(traits.len() / 2, f32::total_cmp).1
            };
            let medians: Vec<_> = (0..traits.first()?.len()).map(median).collect();
            let oddness =
                |traits: &[f32]| traits.iter().zip(&medians).filter(|(own, usual)| own != usual).count();
            // Among the equally typical, one that has bred is the least likely to carry a fresh defect.
            let rank = |(body, traits): &(&&(&Id, &Life, &Heredity), &Vec<f32>)| {
                (oddness(traits), std::cmp::Reverse(body.1.deeds.children), *body.0)
            };
            let &&(&id, life, genome) = kin.iter().zip(&traits).min_by_key(rank)?.0;
            Some(Specimen {
                lineage,
                id,
                generation: life.descent.generation,
                share: sample.share(lineage),
                genome: genome.0.clone(),
            })
        };
        Self {
            tick: sample.tick,
            specimens: sample.ranking().into_iter().take(LEADERS).filter_map(specimen).collect(),
        }
    }

    /// A lineage's specimen, if it was among the leaders.
    pub fn of(&self, lineage: Lineage) -> Option<&Specimen> {
        self.specimens.iter().find(|specimen| specimen.lineage == lineage)
    }

    /// How far the leaders' shares have moved since another gathering.
    fn change_since(&self, earlier: &Self) -> f64 {
        let share = |gathering: &Self, lineage| gathering.of(lineage).map_or(0.0, |specimen| specimen.share);
        self.specimens.iter().map(|specimen| (specimen.share - share(earlier, specimen.lineage)).abs()).sum()
    }
}

fn countable_traits(genome: &Genome) -> Vec<f32> {
    Gene::ALL.iter().map(|gene| gene.of(genome)).chain(genome.sizes().map(|size| size as f32)).collect()
}

/// Adds a gathering. Past the limit, the one that says least beside its neighbours goes.
pub(super) fn append(gatherings: &mut Vec<Gathering>, gathering: Gathering) {
    gatherings.push(gathering);
    if gatherings.len() > MOST_GATHERINGS {
        let loss = |&index: &usize| {
            let (before, after) = (&gatherings[index - 1], &gatherings[index + 1]);
            ((after.tick - before.tick) as f64).sqrt() * (after.change_since(before) + 0.002)
        };
        let dullest = (1..gatherings.len() - 1).min_by(|a, b| loss(a).total_cmp(&loss(b)));
        gatherings.remove(dullest.unwrap_or(0));
    }
}
