//! Patchvale: a living valley. Soft bodies evolve and learn, herds roam and rain falls, and the same
//! scene and seed give the same bits on every machine.
//!
//! ```
//! use patchvale::{engine::Crew, scene::Scene};
//!
//! let mut scene = Scene::open("hollow")?;
//! scene.set("herd.count=60")?;
//! let mut world = scene.start(Crew::new(1))?;
//! world.run(80);
//! assert_eq!(world.readings().get("walkers"), Some(60.0));
//! # Ok::<(), patchvale::scene::SceneError>(())
//! ```
//!
//! Each module imports only from those listed before it.

pub mod engine;

pub mod ground;

pub mod herd;

pub mod rain;

pub mod brain;

pub mod body;

pub mod rewrite;

pub mod meetings;

pub mod scene;

pub mod history;

pub mod picture;

pub mod lab;

pub mod autosave;

#[cfg(feature = "view")]
pub mod view;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;

pub use {bevy, toml};
