//! A simulation inside a Bevy app, ticking from `FixedUpdate`.

use std::sync::Mutex;
use std::time::Duration;

use bevy::ecs::system::ScheduleSystem;
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::engine::{Crew, Phase, Simulation};
use crate::scene::{Scene, SceneError};

/// Runs a simulation in an app. Its bodies, walkers and drops become the app's entities, and its sheets and settings
/// the app's resources. An app holds one simulation.
///
/// | to | use |
/// |---|---|
/// | set the ticks a second | `Time<Fixed>`: each fixed step is one tick. The window's 1× is 30 Hz |
/// | pause, or change speed | `Time<Virtual>`, within the [`TickBudget`] |
/// | run a system inside the tick | the [`SimulationTick`](crate::engine::SimulationTick) schedule, ordered by [`Phase`] |
/// | run one before or after the tick | `FixedUpdate`, where the whole tick counts as [`Phase::Move`] |
/// | push on things | [`AddForce::add_force`] |
/// | do an act | [`ActCommands::act`](crate::engine::ActCommands::act) |
/// | get readings or the digest, or step by hand | [`Simulation::of`] |
///
/// The digest stays that of `patchvale run` while the app's systems only read the simulation, or add components of
/// their own to its entities. To remove a creature, use the `cull` act: despawning it would lose its mass.
pub struct SimulationPlugin(Mutex<Option<Simulation>>);

impl SimulationPlugin {
    /// Starts a built-in scene by name, or a scene file by path, on all cores.
    pub fn open(scene: &str) -> Result<Self, SceneError> {
        Scene::open(scene)?.start(Crew::on_all_cores()).map(Self::new)
    }

    /// Takes over a simulation at the tick that it has reached: a scene with other settings or laws, or a loaded save.
    ///
    /// The app gets what a save of it would hold. So a law must have registered all of its state, and adding the
    /// plugin panics if a law finds that state impossible.
    pub fn new(simulation: Simulation) -> Self {
        Self(Mutex::new(Some(simulation)))
    }
}

impl Plugin for SimulationPlugin {
    fn build(&self, app: &mut App) {
        let simulation = self.0.lock().ok().and_then(|mut simulation| simulation.take());
        if let Err(problem) = simulation.expect("a plugin is built once").move_into(app.world_mut()) {
            panic!("the simulation cannot go on in this app: {problem}");
        }
        app.init_resource::<TickBudget>()
            .insert_resource(FixedLoopStart(Instant::now()))
            .configure_sets(FixedUpdate, Phase::in_order())
            .add_systems(RunFixedMainLoop, start_timing.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
            .add_systems(FixedUpdate, step.in_set(Phase::Move))
            .add_systems(FixedLast, keep_to_budget);
    }
}

/// The most real time that one frame spends on fixed steps: 20 ms unless the app inserts another.
///
/// Bevy sets no limit, so at a high speed one slow frame would ask for thousands of ticks, and the next for more. The
/// steps that do not fit are dropped from `Time<Fixed>`: the world runs slower than was asked, and skips no tick. A
/// frame in which a step is due always runs at least one.
#[derive(Resource, Clone, Copy, Debug)]
pub struct TickBudget(pub Duration);

impl Default for TickBudget {
    fn default() -> Self {
        Self(Duration::from_millis(20))
    }
}

/// When this frame's fixed steps began.
#[derive(Resource)]
struct FixedLoopStart(Instant);

fn start_timing(mut start: ResMut<FixedLoopStart>) {
    start.0 = Instant::now();
}

fn step(world: &mut World) {
    Simulation::of(world).step();
}

fn keep_to_budget(mut time: ResMut<Time<Fixed>>, start: Res<FixedLoopStart>, budget: Res<TickBudget>) {
    if start.0.elapsed() >= budget.0 {
        // The part of a step that is left over stays, because drawing interpolates by it.
        let left_over = Duration::from_nanos_u128(time.overstep().as_nanos() % time.timestep().as_nanos());
        let whole_steps = time.overstep() - left_over;
        time.discard_overstep(whole_steps);
    }
}

/// Lets an app push on the simulation's entities without writing a law.
pub trait AddForce {
    /// Adds a system that adds into [`Force`](crate::engine::Force) or [`NodeForces`](crate::engine::NodeForces) each
    /// tick. It runs after the forces added so far, so the sums keep one order, and
    /// [`Watched`](crate::engine::Watched) lists it under this name.
    ///
    /// # Panics
    ///
    /// If the [`SimulationPlugin`] has not been added yet.
    fn add_force<M>(
        &mut self,
        name: &'static str,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

impl AddForce for App {
    fn add_force<M>(
        &mut self,
        name: &'static str,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        Simulation::of(self.world_mut()).registrar().force(name, system);
        self
    }
}
