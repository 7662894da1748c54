//! The figures that laws report.

use std::fmt;

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Ledger;

/// One figure that a law reports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    /// A whole number of things.
    Count(u64),
    /// A finite real number.
    Measure(f64),
    /// There is nothing to measure, as for a mean over no bodies.
    Missing,
}

impl Reading {
    /// Its value, unless it is missing.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(count as f64),
            Self::Measure(measure) => Some(measure),
            Self::Missing => None,
        }
    }
}

impl From<u64> for Reading {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Reading {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<f64> for Reading {
    fn from(measure: f64) -> Self {
        if measure.is_finite() { Self::Measure(measure) } else { Self::Missing }
    }
}

impl<T: Into<Self>> From<Option<T>> for Reading {
    fn from(reading: Option<T>) -> Self {
        reading.map_or(Self::Missing, Into::into)
    }
}

impl From<Reading> for serde_json::Value {
    fn from(reading: Reading) -> Self {
        match reading {
            Reading::Count(count) => count.into(),
            Reading::Measure(measure) => measure.into(),
            Reading::Missing => Self::Null,
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Measure(measure) => f.pad(&format!("{measure:.4}")),
            Self::Missing => f.pad("-"),
        }
    }
}

/// Every reading at one tick, in the order that the laws registered them.
#[derive(Clone, Debug, Default)]
pub struct Readings(Vec<(&'static str, Reading)>);

impl Readings {
    /// Each reading with its key.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Reading)> + '_ {
        self.0.iter().copied()
    }

    /// One reading as a number, if its law is on and there is something to measure.
    pub fn get(&self, key: &str) -> Option<f64> {
        self.iter().find(|&(name, _)| name == key).and_then(|(_, reading)| reading.number())
    }
}

#[derive(Default)]
pub(super) struct ReadingSystems(Vec<(&'static str, BoxedSystem<(), Reading>)>);

impl ReadingSystems {
    pub fn add(&mut self, key: &'static str, mut system: BoxedSystem<(), Reading>, world: &mut World) {
        system.initialize(world);
        self.0.push((key, system));
    }

    pub fn read(&mut self, world: &mut World, is_wanted: &dyn Fn(&str) -> bool) -> Readings {
        let ledger = world.resource::<Ledger>();
        let mass =
            (!ledger.accounts().is_empty() && is_wanted("mass")).then(|| ("mass", ledger.counted().into()));
        let readings = self.0.iter_mut().filter(|(key, _)| is_wanted(key));
        let rest = readings
            .map(|(key, system)| (*key, system.run((), world).expect("a reading uses its own law's state")));
        Readings(mass.into_iter().chain(rest).collect())
    }
}
