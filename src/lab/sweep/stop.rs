//! Ending a run early, once its readings meet a condition.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::values::Count;
use crate::engine::{Condition, Simulation, StampedAct};

#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Stop {
    pub when: Condition,
    pub text: String,
    every: u64,
}

/// An experiment's identity includes this, and does not depend on how its condition is spelt.
impl std::fmt::Debug for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Stop").field("when", &self.when).field("every", &self.every).finish()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StopText {
    when: String,
    every: Option<Count>,
}

impl TryFrom<toml::Value> for Stop {
    type Error = String;

    fn try_from(given: toml::Value) -> Result<Self, String> {
        let text = match given {
            toml::Value::String(when) => StopText { when, every: None },
            table => {
                table.try_into().map_err(|error: toml::de::Error| format!("stop: {}", error.message()))?
            }
        };
        let every = Some(text.every.map_or(10, |Count(every)| every)).filter(|&every| every > 0);
        text.when.parse().ok().zip(every).map(|(when, every)| Self { when, every, text: text.when }).ok_or_else(||
            "stop.when is a reading, one of < <= == >= >, and a number, such as \"bodies == 0\", or several of those \
             joined by `and` or `or`; stop.every is at least 1".into()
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
        let (Stop { when, every, .. }, tick) = (self.stop, world.tick());
        let is_due = tick.is_multiple_of(*every);
        if !is_due && !self.acts_show.contains(&tick) {
            return false;
        }
        let readings = world.some_readings(&|key| when.names().any(|name| name == key));
        let is_met = when.holds(&|key| readings.get(key));
        self.has_been_unmet |= !is_met;
        is_due && is_met && (self.has_been_unmet || self.acts_show.last() <= Some(&tick))
    }
}
