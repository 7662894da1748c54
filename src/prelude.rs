//! What a short program needs: `use patchvale::prelude::*;`.
//!
//! With its `bevy_scene` feature, Bevy's prelude has a `Scene` too. A program that imports both preludes chooses this
//! one with `use patchvale::scene::Scene;`.

pub use serde_json::json;

pub use crate::body::{Frame, Life};
pub use crate::engine::{
    ActCommands, Clock, Crew, Force, Grid, Id, Law, LawError, NodeForces, Phase, Place, Registrar, Sheet,
    Simulation, SimulationTick, Space, Tool, Velocity,
};
pub use crate::herd::Walker;
pub use crate::rain::Raindrop;
pub use crate::scene::{Scene, SceneError};
pub use crate::{AddForce, SimulationPlugin, TickBudget};
