//! Patchvale: a living valley. Soft bodies evolve and learn, herds roam and rain falls, and the same
//! scene and seed give the same bits on every machine.
//!
//! # Run a scene
//!
//! A [`Scene`](scene::Scene) says which laws are on, and with what settings. Starting it gives a
//! [`Simulation`](engine::Simulation), which you step by hand.
//!
//! ```
//! use patchvale::prelude::*;
//!
//! let mut scene = Scene::open("hollow")?;
//! scene.set("herd.count=60")?;
//! let mut world = scene.start(Crew::new(1))?;
//! world.act(json!({ "act": "spring", "x": 10, "y": 1 }))?;
//! world.run(80);
//! assert_eq!(world.readings().get("walkers"), Some(60.0));
//! println!("{}", world.digest());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An *act* is something that a player does, a *reading* is a figure that a law reports, and the *digest* is a hash of
//! the whole state.
//!
//! # Put it in your Bevy app
//!
//! [`SimulationPlugin`] runs a tick in each `FixedUpdate`. Bodies, walkers and drops are entities of the app, so its
//! systems can query them and push on them.
//!
//! ```
//! use bevy::prelude::*;
//! use patchvale::prelude::*;
//!
//! fn count_hungry(bodies: Query<&Life>) {
//!     println!("{} bodies are hungry", bodies.iter().filter(|life| life.energy < 5).count());
//! }
//!
//! fn blow_east(mut bodies: Query<&mut NodeForces>) {
//!     bodies.iter_mut().for_each(|mut forces| forces.add_to_all(Vec2::X * 0.02));
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, SimulationPlugin::open("valley")?))
//!     .add_systems(SimulationTick, count_hungry.after(Phase::Touch))
//!     .add_force("gale", blow_east);
//!
//! // `app.run()` would tick by the clock. The methods of a `Simulation` work on an app too.
//! let mut valley = Simulation::of(app.world_mut());
//! valley.run(3);
//! assert_eq!(valley.tick(), 3);
//! # Ok::<(), SceneError>(())
//! ```
//!
//! # Write a law
//!
//! A [`Law`](engine::Law) is a struct of settings that registers its state and systems. Scene files, saves, digests
//! and readings then include it.
//!
//! ```
//! use bevy::prelude::*;
//! use patchvale::prelude::*;
//!
//! patchvale::settings! {
//!     /// The ground slopes to the south.
//!     pub struct SlopeLaw {
//!         /// The force on a walker.
//!         pull: f32 = 0.001, 0.0..=1.0;
//!     }
//! }
//!
//! impl Law for SlopeLaw {
//!     const NAME: &'static str = "slope";
//!
//!     fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
//!         law.force("slope", |mut walkers: Query<&mut Force, With<Walker>>, law: Res<Self>| {
//!             walkers.iter_mut().for_each(|mut force| force.add(Vec2::Y * law.pull));
//!         });
//!         Ok(())
//!     }
//! }
//!
//! let mut scene = patchvale::scene::Scene::open("hollow")?;
//! scene.enable(SlopeLaw::default()).set("slope.pull=0.002")?;
//! scene.start(Crew::new(1))?.run(100);
//! # Ok::<(), SceneError>(())
//! ```
//!
//! # Where things are
//!
//! | module | holds |
//! |---|---|
//! | [`prelude`] | what a short program needs |
//! | [`engine`] | the tick, space, sheets, forces, chance, digests and acts |
//! | [`ground`], [`herd`], [`rain`], [`body`], [`rewrite`], [`meetings`] | the built-in laws |
//! | [`brain`] | the bodies' brains, with no ECS |
//! | [`species`], [`lesson`] | the sorting of bodies into species; lessons and challenges |
//! | [`scene`], [`history`] | scene files; saves, links and the chronicle |
//! | [`picture`], [`lab`] | pictures of a world; experiments and benchmarks |
//! | [`autosave`], [`runner`] | keeping a player's work; playing a world on a thread of its own |
//! | `view` | the window and the page, and a camera that draws the valley in your own app |

// Some private items serve only the command line or only the view. A build with both still reports what is unused.
#![cfg_attr(
    not(all(feature = "cli", feature = "view", not(target_arch = "wasm32"))),
    allow(dead_code, unused_imports)
)]

// Each module imports only from those listed before it. The blank lines keep rustfmt from sorting them.

pub mod engine;

pub mod ground;

pub mod herd;

pub mod rain;

pub mod brain;

pub mod body;

pub mod rewrite;

pub mod meetings;

pub mod species;

pub mod lesson;

pub mod scene;

mod plugin;

pub mod prelude;

pub mod history;

pub mod picture;

pub mod lab;

pub mod autosave;

pub mod runner;

#[cfg(feature = "view")]
pub mod view;

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
pub mod cli;

pub use plugin::{AddForce, SimulationPlugin, TickBudget};
pub use {bevy, toml};
