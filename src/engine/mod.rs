//! The machinery under every law: the tick, space, sheets, forces, chance, digests, acts and settings.
//!
//! Nothing here knows a particular law. A law implements [`Law`] and registers what it has with a
//! [`Registrar`]; a [`Simulation`] runs whatever was registered.

mod acting;
mod acts;
mod bitfield;
mod blur;
mod chance;
mod columns;
mod condition;
mod crew;
mod digest;
pub mod files;
mod forces;
mod grid;
mod halo;
mod hooks;
mod influence;
pub mod lanes;
mod law;
mod ledger;
mod line;
pub mod maths;
mod neighbours;
mod overlays;
pub(crate) mod packed;
mod progress;
mod readings;
mod registry;
mod reseeding;
mod resume;
mod settings;
mod sheet;
#[cfg(all(any(feature = "cli", feature = "view"), not(target_arch = "wasm32")))]
pub(crate) mod signals;
mod simulation;
mod space;
mod state;
mod tick;
mod tools;
mod trends;
mod tuning;

pub use acting::ActCommands;
pub use acts::{Act, ActError, Cull, Disc, StampedAct};
pub(crate) use acts::{ActDone, ActLimit, Acted, use_brush};
pub use bitfield::{Bitfield, Block, Shape};
pub(crate) use blur::Blur;
pub use chance::{Dice, Roll, Seed, Stream};
pub use columns::Columns;
pub(crate) use condition::{Condition, Quantity};
pub use crew::{Crew, simd_levels};
pub use digest::{Digest, Id};
pub use forces::{Force, Mass, NodeForces, PerNode, Velocity, Watched};
pub(crate) use grid::Corners;
pub use grid::Grid;
pub use halo::Halo;
pub use hooks::announce;
pub use influence::Influence;
pub use law::{Law, LawError, Registrar};
pub use ledger::{AuditError, Ledger};
pub use neighbours::{Near, Neighbours, Spot};
pub use overlays::Overlay;
pub(crate) use overlays::Overlays;
pub use progress::BuildProgress;
pub use readings::{Reading, Readings};
pub use reseeding::Reseed;
pub use resume::StateError;
pub use settings::{Entry, Field, Limits, SettingError, Settings, Value};
pub use sheet::Sheet;
pub use simulation::Simulation;
pub(crate) use simulation::each_entity;
pub use space::{Cell, Edges, Place, STEPS, Space};
pub(crate) use state::decode;
pub use state::{State, ensure};
pub use tick::{Clock, Phase, SimulationTick};
pub use tools::Tool;
pub(crate) use tools::Tools;
pub use trends::Trends;
pub use tuning::{Dial, Retuned};

/// Goes up whenever a scene and seed come to give another world than they did, which the golden digests show.
pub const LAWS_VERSION: u32 = 1;
