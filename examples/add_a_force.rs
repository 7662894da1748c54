//! A force from outside the crate: walkers long for home. It adds into their accumulators beside the herd's own.

use bevy::prelude::*;
use patchvale::engine::{Crew, Force, Law, LawError, Place, Registrar, Space};
use patchvale::herd::Walker;
use patchvale::scene::Scene;

patchvale::settings! {
    /// Walkers are drawn to the middle of the world.
    pub struct HomingLaw {
        /// The force of it.
        pull: f32 = 0.003, 0.0..=1.0;
    }
}

impl Law for HomingLaw {
    const NAME: &'static str = "homing";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.force(
            "home",
            |mut walkers: Query<(&Place, &mut Force), With<Walker>>, law: Res<Self>, space: Res<Space>| {
                walkers.iter_mut().for_each(|(&place, mut force)| {
                    force.add(way_home(place, *space).normalize_or_zero() * law.pull)
                });
            },
        );
        law.reading("at_home", |walkers: Query<&Place, With<Walker>>, space: Res<Space>| {
            walkers.iter().filter(|&&place| way_home(place, *space).length() < 15.0).count()
        });
        Ok(())
    }
}

fn way_home(place: Place, space: Space) -> Vec2 {
    space.between(place, Place::centre(space.size() / 2))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::default();
    scene.enable(HomingLaw::default()).set("herd.count=200")?;
    for pull in [0.0, 0.003] {
        scene.set(&format!("homing.pull={pull}"))?;
        let mut world = scene.start(Crew::new(1))?;
        world.run(3000);
        println!(
            "with a pull of {pull}, {} of 200 walkers are at home",
            world.readings().get("at_home").unwrap_or(0.0)
        );
    }
    Ok(())
}
