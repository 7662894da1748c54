//! What each lineage did in a stretch of ticks. Everything is a sum, so stretches merge with nothing lost but timing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::body::{Frame, Life, Lineage, Mind};

/// Stands for all the lineages too small to be kept apart in a crowded sample. No founder has this id.
pub const OTHER_LINEAGES: Lineage = Lineage(0);

macro_rules! tally {
    ($($(#[$meaning:meta])* $sum:ident,)+) => {
        /// What one lineage did in a stretch of ticks, as sums.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Tally {
            /// Alive at the end of the stretch.
            pub bodies: u64,
            $($(#[$meaning])* #[serde(skip_serializing_if = "is_zero")] pub $sum: u64,)+
        }

        impl std::ops::AddAssign<&Self> for Tally {
            fn add_assign(&mut self, other: &Self) {
                self.bodies = self.bodies.saturating_add(other.bodies);
                $(self.$sum = self.$sum.saturating_add(other.$sum);)+
            }
        }
    };
}

tally! {
    /// Children born.
    births,
    /// Deaths by hunger.
    starved,
    /// Deaths by fire.
    burnt,
    /// Deaths by another body's bite.
    killed,
    /// Culled or buried by an act, between two ticks.
    removed,
    /// Units of food eaten.
    meals,
    /// Bites that landed.
    bites,
    /// Bites that killed.
    kills,
    /// Living bodies, summed over the ticks. The rest are summed over the ticks that bodies survived.
    body_ticks,
    /// The head's speed along its heading, either way, in millionths of a cell a tick.
    speed,
    /// Grown nodes.
    nodes,
    /// Grown muscles.
    muscles,
    /// The channels of both patches.
    channels,
    /// Rows of records.
    record_cells,
    /// Forward passes of the planner, and dreams.
    passes,
    /// Ticks spent asleep.
    asleep,
    /// The model's squared error, in millionths. A sleeper has none.
    error,
}

fn is_zero(sum: &u64) -> bool {
    *sum == 0
}

impl Tally {
    /// The ticks that bodies lived through. Divide a sum such as `speed` by this for its mean.
    pub fn ticks_survived(&self) -> u64 {
        self.body_ticks.saturating_sub(self.starved).saturating_sub(self.burnt).saturating_sub(self.killed)
    }

    /// Adds a body's meals and bites of one tick.
    pub(super) fn count_deeds(&mut self, life: &Life) {
        self.body_ticks += 1;
        self.meals += u64::from(life.ate);
        self.bites += u64::from(life.bit);
    }

    /// Adds what a body is like on one tick.
    pub(super) fn count_form(&mut self, frame: &Frame, mind: &Mind) {
        self.speed += (frame.speed.abs() * 1e6) as u64;
        self.nodes += frame.nodes().len() as u64;
        self.muscles += u64::from(frame.muscles().count_ones());
        self.channels += u64::from(mind.effort.channels);
        self.record_cells += u64::from(mind.effort.record_cells);
        self.passes += u64::from(mind.effort.passes);
        self.asleep += u64::from(mind.asleep);
        self.error += if mind.asleep { 0 } else { (mind.forecast().surprise().latest * 1e6) as u64 };
    }
}

/// What each lineage did in one stretch of ticks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    /// The last tick of the stretch.
    pub tick: u64,
    /// How many ticks the stretch covers.
    pub span: u64,
    /// Each lineage's sums. In a crowded world the smallest are added up under [`OTHER_LINEAGES`].
    pub lineages: BTreeMap<Lineage, Tally>,
    /// How much of the population has changed lineage since the sample before.
    #[serde(default)]
    turnover: f64,
}

impl Sample {
    const MOST_LINEAGES: usize = 320;

    pub(super) fn new(tick: u64, span: u64, lineages: BTreeMap<Lineage, Tally>) -> Self {
        Self { tick, span, lineages, turnover: 0.0 }
    }

    /// How many bodies were alive at its end.
    pub fn living(&self) -> u64 {
        self.lineages.values().fold(0, |living, tally| living.saturating_add(tally.bodies))
    }

    /// How many of one lineage were alive at its end.
    pub fn bodies(&self, lineage: Lineage) -> u64 {
        self.lineages.get(&lineage).map_or(0, |tally| tally.bodies)
    }

    /// A lineage's share of the living.
    pub fn share(&self, lineage: Lineage) -> f64 {
        self.bodies(lineage) as f64 / self.living().max(1) as f64
    }

    /// The living lineages, largest first.
    pub fn ranking(&self) -> Vec<Lineage> {
        let named =
            self.lineages.iter().filter(|&(&lineage, tally)| lineage != OTHER_LINEAGES && tally.bodies > 0);
        let mut ranking: Vec<_> = named.map(|(&lineage, _)| lineage).collect();
        ranking.sort_by_key(|&lineage| std::cmp::Reverse(self.bodies(lineage)));
        ranking
    }

    /// The lineages that were largest at their peaks, with any that are `favoured` first.
    pub fn largest_ever(samples: &[Self], count: usize, favoured: impl Fn(Lineage) -> bool) -> Vec<Lineage> {
        let mut peaks = BTreeMap::new();
        for (&lineage, tally) in samples
            .iter()
            .flat_map(|sample| &sample.lineages)
            .filter(|(lineage, _)| **lineage != OTHER_LINEAGES)
        {
            let peak = peaks.entry(lineage).or_insert(0);
            *peak = tally.bodies.max(*peak);
        }
        let mut largest: Vec<_> = peaks.keys().copied().collect();
        largest.sort_by_cached_key(|&lineage| std::cmp::Reverse((favoured(lineage), peaks[&lineage])));
        largest.truncate(count);
        largest
    }

    fn fold_the_smallest(&mut self) {
        let mut named: Vec<_> =
            self.lineages.keys().copied().filter(|&lineage| lineage != OTHER_LINEAGES).collect();
        named.sort_by_key(|&lineage| std::cmp::Reverse(self.bodies(lineage)));
        for lineage in named.into_iter().skip(Self::MOST_LINEAGES) {
            let tally = self.lineages.remove(&lineage).unwrap_or_default();
            *self.lineages.entry(OTHER_LINEAGES).or_default() += &tally;
        }
    }

    fn absorb(&mut self, earlier: &Self) {
        for (&lineage, tally) in &earlier.lineages {
            *self.lineages.entry(lineage).or_default() += &Tally { bodies: 0, ..*tally };
        }
        self.span += earlier.span;
        self.turnover += earlier.turnover;
        self.fold_the_smallest();
    }
}

/// Adds a sample. Past the limits, the dullest two neighbours become one, so a rise stays sharp however long
/// the calm after it lasts.
pub(super) fn append(samples: &mut Vec<Sample>, mut sample: Sample) {
    const MOST_SAMPLES: usize = 600;
    const MOST_TALLIES: usize = 60_000;
    const NEVER_THINNED: usize = 60;
    sample.fold_the_smallest();
    if let Some(last) = samples.last() {
        let (now, before) = (sample.living().max(1) as f64, last.living().max(1) as f64);
        let gains = sample
            .lineages
            .iter()
            .map(|(&lineage, tally)| tally.bodies as f64 / now - last.bodies(lineage) as f64 / before);
        sample.turnover = gains.filter(|&gain| gain > 0.0).sum();
    }
    samples.push(sample);
    while samples.len() > MOST_SAMPLES
        || samples.iter().map(|sample| sample.lineages.len()).sum::<usize>() > MOST_TALLIES
    {
        let loss = |&first: &usize| {
            let (a, b) = (&samples[first], &samples[first + 1]);
            (a.span + b.span) as f64 * (a.turnover + b.turnover + 0.001)
        };
        // The first sample holds the founders, and stays.
        let Some(first) =
            (1..samples.len().saturating_sub(NEVER_THINNED)).min_by(|a, b| loss(a).total_cmp(&loss(b)))
        else {
            return;
        };
        let earlier = samples.remove(first);
        samples[first].absorb(&earlier);
    }
}
