//! The mass audit: every unit is counted, every tick.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Counts the world's mass each tick, to catch a law that creates or loses any.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Ledger {
    #[serde(skip)]
    accounts: Vec<(&'static str, u64)>,
    expected: u64,
    first_breach: Option<u64>,
}

/// Mass appeared or vanished without being booked in the [`Ledger`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the mass audit failed at tick {tick}, which is a bug in a law")]
pub struct AuditError {
    /// The first tick at which the count was wrong.
    pub tick: u64,
}

impl Ledger {
    /// Each place that holds mass, with its units at the last count.
    pub fn accounts(&self) -> &[(&'static str, u64)] {
        &self.accounts
    }

    /// The units in all places at the last count.
    pub fn counted(&self) -> u64 {
        self.accounts.iter().map(|(_, units)| units).sum()
    }

    /// The units that the world began with, plus those booked in and less those booked out.
    pub fn expected(&self) -> u64 {
        self.expected
    }

    /// The first tick at which the count was wrong. Any such tick is a bug in a law.
    pub fn first_breach(&self) -> Option<u64> {
        self.first_breach
    }

    /// An error that names the first tick at which the count was wrong, if there is one.
    pub fn check(&self) -> Result<(), AuditError> {
        self.first_breach.map_or(Ok(()), |tick| Err(AuditError { tick }))
    }

    /// Books mass that comes into a place from outside the world, or leaves it.
    pub fn book(&mut self, place: &str, units: i64) {
        self.expected = self.expected.saturating_add_signed(units);
        for (_, held) in self.accounts.iter_mut().filter(|(name, _)| *name == place) {
            *held = held.saturating_add_signed(units);
        }
    }

    /// Adds a place with its opening balance, and gives the number of its account.
    pub(super) fn open(&mut self, place: &'static str, units: u64) -> usize {
        self.accounts.push((place, units));
        self.expected += units;
        self.accounts.len() - 1
    }

    pub(super) fn enter(&mut self, account: usize, units: u64) {
        self.accounts[account].1 = units;
    }

    /// Counts a place again, in a ledger that has just been restored.
    pub(super) fn reopen(&mut self, place: &'static str, units: u64) {
        self.accounts.push((place, units));
    }

    pub(super) fn audit(&mut self, tick: u64) {
        if self.counted() != self.expected {
            self.first_breach.get_or_insert(tick);
        }
    }
}
