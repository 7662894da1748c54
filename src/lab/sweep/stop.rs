//! Ending a run early, once a reading passes a bound.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::values::Count;
use crate::engine::{Simulation, StampedAct};

#[derive(Debug, Deserialize)]
#[serde(try_from = "StopText")]
pub(super) struct Stop {
    pub reading: String,
    /// Whether to stop when the reading is below, at and above the bound.
    when: [bool; 3],
    bound: f64,
    every: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StopText {
    when: String,
    every: Option<Count>,
}

impl TryFrom<StopText> for Stop {
    type Error = &'static str;

    fn try_from(text: StopText) -> Result<Self, Self::Error> {
        let signs = [
            ("<=", [true, true, false]),
            (">=", [false, true, true]),
            ("==", [false, true, false]),
            ("<", [true, false, false]),
            (">", [false, false, true]),
        ];
        let read = |(sign, when): (&str, [bool; 3])| {
            let (reading, bound) = text.when.split_once(sign)?;
            let bound = bound.trim().parse::<f64>().ok().filter(|bound| bound.is_finite())? + 0.0;
            let every = Some(text.every.map_or(10, |Count(every)| every)).filter(|&every| every > 0)?;
            Some(Self { reading: reading.trim().to_lowercase(), when, bound, every })
        };
        signs.into_iter().find_map(read).ok_or(
            "stop.when is a reading, one of < <= == >= >, and a number, such as \"bodies == 0\"; stop.every is at least 1",
        )
    }
}

/// A [`Stop`] in one run. A condition that has held from the start, such as no fire before the scene lights one,
/// does not count until the scene has done its last act.
pub(super) struct StopCheck<'a> {
    stop: &'a Stop,
    /// The ticks at which the scene's acts first show.
    acts_show: BTreeSet<u64>,
    has_been_unmet: bool,
}

impl<'a> StopCheck<'a> {
    pub fn new(stop: &'a Stop, acts: &[StampedAct], ticks: u64) -> Self {
        let acts_show = acts.iter().map(|act| act.tick + 1).filter(|&tick| tick <= ticks).collect();
        Self { stop, acts_show, has_been_unmet: false }
    }

    /// Ask at every tick.
    pub fn should_stop(&mut self, world: &mut Simulation) -> bool {
        let (Stop { reading, when, bound, every }, tick) = (self.stop, world.tick());
        let is_due = tick.is_multiple_of(*every);
        if !is_due && !self.acts_show.contains(&tick) {
            return false;
        }
        let is_met = world
            .readings()
            .get(reading)
            .is_some_and(|value| when[(value.total_cmp(bound) as i8 + 1) as usize]);
        self.has_been_unmet |= !is_met;
        is_due && is_met && (self.has_been_unmet || self.acts_show.last() <= Some(&tick))
    }
}
