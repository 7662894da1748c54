//! Who won, when it rose, and what its bodies did differently meanwhile.

use crate::body::Lineage;
use crate::history::{Chronicle, Specimen, Tally};

/// The rise of the lineage that was largest at the end.
pub struct Rise {
    /// The winner.
    pub lineage: Lineage,
    /// The last tick at which anything lived.
    pub last_tick: u64,
    /// The winner's bodies at that tick.
    pub bodies: u64,
    /// Its share of the living at that tick.
    pub share: f64,
    /// The tick at which the rise began, and its share then.
    pub from: (u64, f64),
    /// The tick at which the rise ended, and its share then.
    pub to: (u64, f64),
    /// What its bodies did during the rise, beside the others.
    pub habits: Vec<Habit>,
}

/// A mean for each body during the rise.
pub struct Habit {
    /// What is measured, with its unit.
    pub name: &'static str,
    /// The mean of the winner's bodies.
    pub winner: f64,
    /// The mean of the other bodies, or `None` if there were no others.
    pub others: Option<f64>,
}

/// Each habit's name, its sum, and what its mean for a tick is multiplied by.
const HABITS: [(&str, fn(&Tally) -> u64, f64); 15] = [
    ("meals in 1,000 ticks", |tally| tally.meals, 1e3),
    ("births in 1,000 ticks", |tally| tally.births, 1e3),
    ("starvations in 1,000 ticks", |tally| tally.starved, 1e3),
    ("deaths by fire in 1,000 ticks", |tally| tally.burnt, 1e3),
    ("times killed in 1,000 ticks", |tally| tally.killed, 1e3),
    ("bites in 1,000 ticks", |tally| tally.bites, 1e3),
    ("kills in 1,000 ticks", |tally| tally.kills, 1e3),
    ("cells moved in 1,000 ticks", |tally| tally.speed, 1e-3),
    ("nodes", |tally| tally.nodes, 1.0),
    ("muscles", |tally| tally.muscles, 1.0),
    ("channels", |tally| tally.channels, 1.0),
    ("record cells", |tally| tally.record_cells, 1.0),
    ("plans and dreams a tick", |tally| tally.passes, 1.0),
    ("percent of the time asleep", |tally| tally.asleep, 100.0),
    ("model error x 1,000", |tally| tally.error, 1e-3),
];

impl Rise {
    /// The rise runs from a tenth to nine tenths of the way between the lineage's first share and its last.
    pub(super) fn of(chronicle: &Chronicle) -> Option<Self> {
        let samples =
            &chronicle.samples[..=chronicle.samples.iter().rposition(|sample| sample.living() > 0)?];
        let last = samples.last()?;
        let lineage = *last.ranking().first()?;
        let (first_share, share) = (samples[0].share(lineage), last.share(lineage));
        let level = |way: f64| first_share + way * (share - first_share);
        let from = samples[..samples.len() - 1]
            .iter()
            .rposition(|sample| sample.share(lineage) <= level(0.1))
            .unwrap_or(0);
        let to = (from + 1..samples.len())
            .find(|&index| samples[index].share(lineage) >= level(0.9))
            .unwrap_or(samples.len() - 1);

        let (mut own, mut others) = (Tally::default(), Tally::default());
        for (&whose, tally) in samples[from + 1..=to].iter().flat_map(|sample| &sample.lineages) {
            *if whose == lineage { &mut own } else { &mut others } += tally;
        }
        let habit = |(name, sum, scale): (_, fn(&Tally) -> u64, f64)| {
            let mean = |tally: &Tally| {
                (tally.ticks_survived() > 0)
                    .then(|| scale * sum(tally) as f64 / tally.ticks_survived() as f64)
            };
            (sum(&own) > 0 || sum(&others) > 0).then_some(Habit {
                name,
                winner: mean(&own)?,
                others: mean(&others),
            })
        };
        let point = |index: usize| (samples[index].tick, samples[index].share(lineage));
        let habits = HABITS.into_iter().filter_map(habit).collect();
        Some(Self {
            lineage,
            last_tick: last.tick,
            bodies: last.bodies(lineage),
            share,
            from: point(from),
            to: point(to),
            habits,
        })
    }

    /// The winner and its rivals, from the gathering nearest to the middle of the rise.
    pub(super) fn gathering<'a>(
        &self,
        chronicle: &'a Chronicle,
    ) -> Option<(u64, &'a Specimen, Vec<&'a Specimen>)> {
        let middle = self.from.0.midpoint(self.to.0);
        let with_winner =
            chronicle.gatherings.iter().filter(|gathering| gathering.of(self.lineage).is_some());
        let nearest = with_winner
            .min_by_key(|gathering| (gathering.specimens.len() == 1, gathering.tick.abs_diff(middle)))?;
        let rivals = nearest.specimens.iter().filter(|specimen| specimen.lineage != self.lineage).collect();
        Some((nearest.tick, nearest.of(self.lineage)?, rivals))
    }
}
