//! How many ticks a frame runs. A frame has a budget, and what does not fit in it is dropped.

use std::time::Duration;

use bevy::platform::time::Instant;

const TICKS_A_SECOND: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// A multiple of 30 ticks a second.
    Times(f32),
    FlatOut,
}

impl Speed {
    pub const ALL: [Self; 6] = [
        Self::Times(0.25),
        Self::Times(1.0),
        Self::Times(2.0),
        Self::Times(4.0),
        Self::Times(16.0),
        Self::FlatOut,
    ];

    pub fn label(self) -> String {
        match self {
            Self::Times(0.25) => "¼×".into(),
            Self::Times(times) => format!("{times}×"),
            Self::FlatOut => "Max".into(),
        }
    }
}

pub struct Pace {
    pub paused: bool,
    pub speed: Speed,
    /// The ticks to run through flat out, before pausing.
    pub running_to: Option<std::ops::Range<u64>>,
    /// The ticks a second really run, smoothed.
    pub measured: f32,
    /// The milliseconds of a frame's work besides its ticks and the GPU's, smoothed.
    pub frame_work: f32,
    /// The part of a tick that has passed since the last one ran.
    owed: f32,
    /// How long the last frame's ticks took.
    spent: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            paused: false,
            speed: Speed::Times(1.0),
            running_to: None,
            measured: 0.0,
            frame_work: 0.0,
            owed: 1.0,
            spent: Duration::ZERO,
        }
    }
}

impl Pace {
    /// How far to draw from the tick before toward the latest one.
    pub fn between(&self) -> f32 {
        if self.paused || self.speed == Speed::FlatOut { 1.0 } else { self.owed }
    }

    pub fn run_to(&mut self, from: u64, to: u64) {
        self.running_to = Some(from..to);
    }

    /// Takes how long a frame took to prepare, with its ticks.
    pub(super) fn note_work(&mut self, work: Duration) {
        self.frame_work += (work.saturating_sub(self.spent).as_secs_f32() * 1e3 - self.frame_work) * 0.05;
    }

    /// Goes up or down the list of speeds.
    pub fn shift(&mut self, by: isize) {
        let now = Speed::ALL.iter().position(|&speed| speed == self.speed).unwrap_or(1);
        self.speed = Speed::ALL[now.saturating_add_signed(by).min(Speed::ALL.len() - 1)];
    }

    /// Calls `step` for each tick that is due after a frame of this length, in a world that stands at `tick`.
    pub fn frame(&mut self, length: Duration, tick: u64, mut step: impl FnMut()) {
        let due = match (&self.running_to, self.speed) {
            (Some(ticks), _) => ticks.end.saturating_sub(tick),
            _ if self.paused => 0,
            (_, Speed::FlatOut) => u64::MAX,
            (_, Speed::Times(times)) => {
                // A long stall, such as a hidden tab, is not made up for.
                let owed = self.owed + length.as_secs_f32().min(0.25) * TICKS_A_SECOND * times;
                self.owed = owed.fract();
                owed as u64
            }
        };
        // Where drawing is slow, the world gets as much time as the drawing does.
        let least = Duration::from_millis(if self.running_to.is_some() { 60 } else { 12 });
        let budget = length.saturating_sub(self.spent).clamp(least, Duration::from_millis(80));
        let (start, mut done) = (Instant::now(), 0);
        while done < due && start.elapsed() < budget {
            step();
            done += 1;
        }
        self.spent = start.elapsed();
        self.paused |= self.running_to.take_if(|ticks| tick + done >= ticks.end).is_some();
        let seconds = length.as_secs_f32().max(1e-4);
        self.measured += (done as f32 / seconds - self.measured) * seconds.min(1.0);
    }
}
