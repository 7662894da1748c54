//! How many ticks are due. What cannot be kept up with is dropped, so a slow world only runs slower.

use std::ops::Range;
use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::maths::Bounded;

const TICKS_A_SECOND: f64 = 30.0;
/// A stall that is longer than this is not made up for.
const LONGEST_BACKLOG: Duration = Duration::from_millis(250);

/// How fast a world plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speed {
    /// A multiple of 30 ticks a second.
    Times(f32),
    /// As fast as it can.
    FlatOut,
}

impl Speed {
    /// The speeds that the window offers, the slowest first.
    pub const ALL: [Self; 6] = [
        Self::Times(0.25),
        Self::Times(1.0),
        Self::Times(2.0),
        Self::Times(4.0),
        Self::Times(16.0),
        Self::FlatOut,
    ];

    /// The words on its button.
    pub fn label(self) -> String {
        match self {
            Self::Times(0.25) => "¼×".into(),
            Self::Times(times) => format!("{times}×"),
            Self::FlatOut => "Max".into(),
        }
    }

    /// The speed that is this many places further along [`ALL`](Self::ALL).
    pub fn shifted(self, by: isize) -> Self {
        let now = Self::ALL.iter().position(|&speed| speed == self).unwrap_or(1);
        Self::ALL[now.saturating_add_signed(by).min(Self::ALL.len() - 1)]
    }
}

/// Whether a world plays, and how fast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// A jump goes on even while this is set.
    pub paused: bool,
    /// The speed when no jump is under way.
    pub speed: Speed,
    /// The ticks that a jump has to run through, flat out, before it pauses.
    pub running_to: Option<Range<u64>>,
    /// The ticks a second really run, smoothed.
    pub measured: f32,
}

impl Pace {
    /// Whether a jump in time or the replay of a link is under way.
    pub fn is_seeking(&self) -> bool {
        self.running_to.is_some()
    }

    /// Whether ticks are being run.
    pub fn is_playing(&self) -> bool {
        !self.paused || self.is_seeking()
    }

    /// The multiple of 30 ticks a second, if the clock decides when ticks are run.
    fn times(&self) -> Option<f32> {
        match self.speed {
            Speed::Times(times) if times > 0.0 && !self.paused && !self.is_seeking() => {
                Some(times.at_most(1e6))
            }
            _ => None,
        }
    }
}

pub(super) struct Pacer {
    pub pace: Pace,
    /// Its overstep is the world's time that has passed and not been run.
    clock: Time<Fixed>,
    is_clock_running: bool,
}

impl Default for Pacer {
    fn default() -> Self {
        let pace = Pace { paused: false, speed: Speed::Times(1.0), running_to: None, measured: 0.0 };
        Self { pace, clock: Time::from_hz(TICKS_A_SECOND), is_clock_running: false }
    }
}

impl Pacer {
    pub fn pass_time(&mut self, elapsed: Duration) {
        let (times, tick) = (self.pace.times(), self.clock.timestep());
        let was_running = std::mem::replace(&mut self.is_clock_running, times.is_some());
        // Play begins with a tick, however long the pause before it was.
        let (passed, most) = match times.filter(|_| was_running) {
            Some(times) => {
                (elapsed.min(LONGEST_BACKLOG).mul_f32(times), tick + LONGEST_BACKLOG.mul_f32(times))
            }
            None => (tick, tick),
        };
        self.clock.accumulate_overstep(passed);
        self.clock.discard_overstep(self.clock.overstep().saturating_sub(most));
        self.pace.measured *= 1.0 - elapsed.min(Duration::from_secs(1)).as_secs_f32();
    }

    /// How long it is until a tick is due in a world that stands at `tick`, if one will be.
    pub fn until_due(&self, tick: u64) -> Option<Duration> {
        match (&self.pace.running_to, self.pace.times()) {
            (Some(ticks), _) => (tick < ticks.end).then_some(Duration::ZERO),
            (_, Some(times)) => {
                Some(self.clock.timestep().saturating_sub(self.clock.overstep()).div_f32(times))
            }
            _ => (!self.pace.paused && self.pace.speed == Speed::FlatOut).then_some(Duration::ZERO),
        }
    }

    pub fn count_a_tick(&mut self) {
        self.clock.discard_overstep(self.clock.timestep());
        self.pace.measured += 1.0;
    }

    /// How far to draw from the tick before toward the latest one.
    pub fn between(&self) -> f32 {
        self.pace
            .times()
            .filter(|_| self.is_clock_running)
            .map_or(1.0, |_| self.clock.overstep_fraction().at_most(1.0))
    }
}
