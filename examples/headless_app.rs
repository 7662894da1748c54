//! The valley in a Bevy app with no window. The app's own systems query the bodies, and stop it at tick 600.

use bevy::prelude::*;
use patchvale::prelude::*;

fn main() -> Result<(), SceneError> {
    App::new()
        .add_plugins((MinimalPlugins, SimulationPlugin::open("valley")?))
        .add_systems(Startup, |mut time: ResMut<Time<Virtual>>| time.set_relative_speed(20.0))
        .add_systems(SimulationTick, name_the_best_fed.after(Phase::Touch).run_if(at_every(200)))
        .add_systems(FixedUpdate, finish.after(Phase::Record).run_if(at_every(600)))
        .run();
    Ok(())
}

fn at_every(ticks: u64) -> impl Fn(Res<Clock>) -> bool {
    move |clock| clock.tick.is_multiple_of(ticks)
}

fn name_the_best_fed(bodies: Query<(&Id, &Life, &Frame)>, clock: Res<Clock>) {
    if let Some((id, life, frame)) = bodies.iter().max_by_key(|&(id, life, _)| (life.deeds.meals, id)) {
        let (tick, meals, cell) = (clock.tick, life.deeds.meals, frame.head().cell);
        println!(
            "tick {tick}: of {} bodies, body {id} at {cell} has had most meals, {meals}",
            bodies.count()
        );
    }
}

/// Prints the same digest as `patchvale run valley --ticks 600`.
fn finish(world: &mut World) {
    println!("digest {}", Simulation::of(world).digest());
    world.write_message(AppExit::Success);
}
