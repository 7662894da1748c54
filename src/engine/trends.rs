//! The readings over a whole run, in bounded memory.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Readings;

/// The readings over a whole run, for charts. They are sampled less often as the run grows, so their memory is bounded.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Trends {
    keys: Vec<String>,
    /// A tick, and a value for each key.
    rows: Vec<(u64, Vec<Option<f32>>)>,
    /// How many times every other row has been dropped.
    halvings: u8,
}

impl Trends {
    const MOST_ROWS: usize = 400;

    fn spacing(&self) -> u64 {
        20 << self.halvings.min(40)
    }

    pub(super) fn is_due(&self, tick: u64) -> bool {
        tick.is_multiple_of(self.spacing())
    }

    pub(super) fn note(&mut self, tick: u64, readings: &Readings) {
        self.keys = readings.iter().map(|(key, _)| key.into()).collect();
        self.rows.push((
            tick,
            readings.iter().map(|(_, reading)| reading.number().map(|number| number as f32)).collect(),
        ));
        if self.rows.len() > Self::MOST_ROWS {
            self.halvings = self.halvings.saturating_add(1);
            let spacing = self.spacing();
            self.rows.retain(|(tick, _)| tick.is_multiple_of(spacing));
        }
    }

    /// Whether it has a reading with this key.
    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    /// One reading as ticks and values, if its law is on. Ticks with nothing to measure are left out.
    pub fn of(&self, key: &str) -> Option<Vec<[f64; 2]>> {
        let column = self.keys.iter().position(|known| known == key)?;
        let point =
            |(tick, values): &(u64, Vec<Option<f32>>)| Some([*tick as f64, (*values.get(column)?)?.into()]);
        Some(self.rows.iter().filter_map(point).collect())
    }
}
