//! Brains: two patches, records, learning, planning and sleep. Plain data and maths, with no ECS.
//!
//! Weights are stored input by input with the channels in the lanes, so a forward pass never sums
//! across lanes, and every SIMD width gives the same bits. Nothing here allocates after birth.

mod block;
mod code;
mod cortex;
mod dense;
mod forecast;
pub mod layout;
mod learning;
mod mind;
mod patch;
mod planning;
mod records;
mod row;
mod sleep;
mod temperament;
mod window;
mod wiring;

pub use code::{Code, Coder};
pub use cortex::{Channel, Cortex, PatchError, PatchGenes};
pub use forecast::{Forecast, Surprise};
pub use learning::Learner;
pub use mind::{Brain, Effort, Percept, Scratch};
pub use patch::{Patch, Pulse};
pub use planning::{Aim, MuscleCommands, Planner};
pub use records::Records;
pub use row::Row;
pub use sleep::{Cue, Sleep};
pub use temperament::{BrainLaw, Drives, Temperament};
pub use window::Window;
