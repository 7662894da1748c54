//! What each input and output of the two patches is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub const SCENT_SIDE: usize = 0;
pub const SCENT_AHEAD: usize = 1;
pub const FOOD_HERE: usize = 2;
pub const ROCK_AHEAD: usize = 3;
pub const BODY_AHEAD: usize = 4;
pub const ENERGY: usize = 5;
pub const PAIN: usize = 6;
pub const LIGHT: usize = 7;
pub const FOOTING: usize = 8;
pub const SPEED: usize = 9;
pub const TURN: usize = 10;
pub const GROWN: usize = 11;
/// The first of one strain for each muscle.
pub const STRAINS: usize = 12;
/// The senses and strains together. The model predicts the change of each.
pub const READINGS: usize = STRAINS + MUSCLES;
pub const CLOCK_SIN: usize = READINGS;
pub const CLOCK_COS: usize = READINGS + 1;
/// The first of the motor values.
pub const MOTOR: usize = READINGS + 2;
pub const INPUTS: usize = MOTOR + MOTORS;
/// A last input that is always 1, so that biases are weights like the rest.
pub const BIAS: usize = INPUTS;

pub const MUSCLES: usize = 8;
pub const MOUTH: usize = MUSCLES;
/// The policy's outputs.
pub const MOTORS: usize = MUSCLES + 1;

/// The model's last output: what meals, bites and the price of living did to the energy.
pub const GAIN: usize = READINGS;
/// The model's outputs.
pub const PREDICTIONS: usize = READINGS + 1;

pub const MOST_CHANNELS: usize = 64;
pub const MOST_RECORD_CELLS: usize = 1024;
/// The moments that one slow step learns from.
pub const WINDOW: usize = 8;

#[rustfmt::skip]
pub const INPUT_NAMES: [&str; INPUTS] = [
    "scent side", "scent ahead", "food here", "rock ahead", "body ahead", "energy", "pain", "light",
    "footing", "speed", "turn", "grown",
    "strain 1", "strain 2", "strain 3", "strain 4", "strain 5", "strain 6", "strain 7", "strain 8",
    "clock sine", "clock cosine",
    "muscle 1", "muscle 2", "muscle 3", "muscle 4", "muscle 5", "muscle 6", "muscle 7", "muscle 8", "mouth",
];

/// A bit for each prediction that can be checked, given a bit for each muscle that the body has.
pub fn known_predictions(muscles: u8) -> u32 {
    ((1 << STRAINS) - 1) | (u32::from(muscles) << STRAINS) | (1 << GAIN)
}

/// Inputs that a cortex reads all of, or none of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Scent,
    Obstacles,
    #[serde(rename = "self")]
    Oneself,
    Motion,
    Strains,
    Clock,
    Motor,
}

impl Group {
    pub const ALL: [Self; 7] =
        [Self::Scent, Self::Obstacles, Self::Oneself, Self::Motion, Self::Strains, Self::Clock, Self::Motor];

    pub fn inputs(self) -> Range<usize> {
        let starts = [SCENT_SIDE, ROCK_AHEAD, ENERGY, SPEED, STRAINS, CLOCK_SIN, MOTOR, INPUTS];
        starts[self as usize]..starts[self as usize + 1]
    }

    pub fn name(self) -> &'static str {
        ["scent", "obstacles", "self", "motion", "strains", "clock", "motor"][self as usize]
    }
}
