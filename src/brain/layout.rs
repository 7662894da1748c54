//! What each input and output of the two patches is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// How much stronger the scent of food is on one side of the head than on the other.
pub const SCENT_SIDE: usize = 0;
/// The scent of food ahead.
pub const SCENT_AHEAD: usize = 1;
/// The food under the head, from 0 to 1.
pub const FOOD_HERE: usize = 2;
/// 1 if there is rock just ahead, and otherwise 0.
pub const ROCK_AHEAD: usize = 3;
/// 1 if there is another creature just ahead, and otherwise 0.
pub const BODY_AHEAD: usize = 4;
/// Its energy, from -1 with none to 1 with enough to split.
pub const ENERGY: usize = 5;
/// 1 while it is in pain, and otherwise 0.
pub const PAIN: usize = 6;
/// The light on the head, from -1 to 1.
pub const LIGHT: usize = 7;
/// How firm the ground under the head is, from -1 to 1.
pub const FOOTING: usize = 8;
/// The head's speed along its heading, squashed to between -1 and 1.
pub const SPEED: usize = 9;
/// How fast its heading turns, squashed to between -1 and 1.
pub const TURN: usize = 10;
/// The share of its nodes that it has grown, from -1 to 1.
pub const GROWN: usize = 11;
/// The first of one strain for each muscle.
pub const STRAINS: usize = 12;
/// The senses and strains together. The model predicts the change of each.
pub const READINGS: usize = STRAINS + MUSCLES;
/// The sine of the brain's clock, which gives gaits their rhythm.
pub const CLOCK_SIN: usize = READINGS;
/// The cosine of that clock.
pub const CLOCK_COS: usize = READINGS + 1;
/// The first of the motor values.
pub const MOTOR: usize = READINGS + 2;
/// How many inputs a patch has, not counting the bias.
pub const INPUTS: usize = MOTOR + MOTORS;
/// A last input that is always 1, so that biases are weights like the rest.
pub const BIAS: usize = INPUTS;

/// The most muscles that a body can have. Each is driven by one of the policy's outputs, which is called its port.
pub const MUSCLES: usize = 8;
/// The policy's output that opens the mouth to bite.
pub const MOUTH: usize = MUSCLES;
/// The policy's outputs.
pub const MOTORS: usize = MUSCLES + 1;

/// The model's last output: what meals, bites and the price of living did to the energy.
pub const GAIN: usize = READINGS;
/// The model's outputs.
pub const PREDICTIONS: usize = READINGS + 1;

/// The most channels that a patch can have.
pub const MOST_CHANNELS: usize = 64;
/// The most rows that a table of records can have.
pub const MOST_RECORD_CELLS: usize = 1024;
/// The moments that one slow step learns from.
pub const WINDOW: usize = 8;

/// Each input's name, for cards and tables.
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
    /// The two scents, and the food under the head.
    Scent,
    /// Rock or a creature ahead.
    Obstacles,
    /// Energy, pain, light and footing.
    #[serde(rename = "self")]
    Oneself,
    /// Speed, turn and growth.
    Motion,
    /// How far each muscle is stretched.
    Strains,
    /// The clock's sine and cosine.
    Clock,
    /// The commands to the muscles and the mouth.
    Motor,
}

impl Group {
    /// Every group, in the order of the inputs.
    pub const ALL: [Self; 7] =
        [Self::Scent, Self::Obstacles, Self::Oneself, Self::Motion, Self::Strains, Self::Clock, Self::Motor];

    /// The indices of its inputs.
    pub fn inputs(self) -> Range<usize> {
        let starts = [SCENT_SIDE, ROCK_AHEAD, ENERGY, SPEED, STRAINS, CLOCK_SIN, MOTOR, INPUTS];
        starts[self as usize]..starts[self as usize + 1]
    }

    /// Its name in genome files.
    pub fn name(self) -> &'static str {
        ["scent", "obstacles", "self", "motion", "strains", "clock", "motor"][self as usize]
    }
}
