//! A force from outside the crate: walkers and bodies long for home. It adds into their accumulators, and knows
//! nothing of the other forces that do.

use bevy::prelude::*;
use patchvale::prelude::*;

patchvale::settings! {
    /// Creatures are drawn to the middle of the world.
    pub struct HomingLaw {
        /// The force on a walker.
        walkers: f32 = 0.003, 0.0..=1.0;
        /// The push on a body's head, in cells a tick.
        bodies: f32 = 0.2, 0.0..=1.0;
    }
}

impl Law for HomingLaw {
    const NAME: &'static str = "homing";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.force("home", (pull_walkers, pull_bodies));
        law.reading("walkers_at_home", |walkers: Query<&Place, With<Walker>>, space: Res<Space>| {
            walkers.iter().filter(|&&place| way_home(place, *space).length() < 15.0).count()
        });
        law.reading("bodies_at_home", |bodies: Query<&Frame>, space: Res<Space>| {
            bodies.iter().filter(|frame| way_home(frame.head(), *space).length() < 15.0).count()
        });
        Ok(())
    }
}

fn pull_walkers(
    mut walkers: Query<(&Place, &mut Force), With<Walker>>,
    law: Res<HomingLaw>,
    space: Res<Space>,
) {
    for (&place, mut force) in &mut walkers {
        force.add(way_home(place, *space).normalize_or_zero() * law.walkers);
    }
}

/// Only the head, node 0, is pulled. Its springs drag the rest along.
fn pull_bodies(mut bodies: Query<(&Frame, &mut NodeForces)>, law: Res<HomingLaw>, space: Res<Space>) {
    for (frame, mut forces) in &mut bodies {
        forces.add(0, way_home(frame.head(), *space).normalize_or_zero() * law.bodies);
    }
}

fn way_home(place: Place, space: Space) -> Vec2 {
    space.between(place, Place::centre(space.size() / 2))
}

fn main() -> Result<(), SceneError> {
    let mut scene = patchvale::scene::Scene::open("patchworld")?;
    scene.set("herd.count=200")?;
    for (case, homing) in [("without", HomingLaw { walkers: 0.0, bodies: 0.0 }), ("with", default())] {
        let mut world = scene.enable(homing).start(Crew::new(1))?;
        world.run(1000);
        let readings = world.readings();
        for kind in ["walkers", "bodies"] {
            let [home, all] = [&format!("{kind}_at_home"), kind].map(|key| readings.get(key).unwrap_or(0.0));
            println!("{case} the pull, {home} of {all} {kind} are at home");
        }
    }
    Ok(())
}
