use bevy::prelude::*;
use patchvale::engine::{Cell, Simulation, Velocity};
use patchvale::ground::Moisture;
use patchvale::rain::Raindrop;

use crate::support::*;

pub const RAINY: &str =
    "terrain = { shape = 'blobs', rock = 0, ponds = 0 }\nsun = {}\nwind = {}\nmoisture = {}\nwindage = {}\n";

#[test]
fn drops_reach_a_terminal_speed_and_drift_with_the_wind() {
    let mut world = start_text(&format!("{RAINY}rain.height = 40"));
    world.run(200);
    let mut low = 0;
    world.each::<(&Raindrop, &Velocity)>(|(drop, velocity)| {
        if drop.falling && drop.height < 5.0 {
            assert_near(
                &[drop.descent, velocity.x, velocity.y],
                &[0.06 / 0.15, 0.04 * 0.5 / 0.15, 0.0],
                1e-4,
            );
            low += 1;
        }
    });
    assert!(low > 50);
}

#[test]
fn rain_wets_the_ground_and_every_drop_returns_to_the_pool() {
    let mut world =
        start_text(&format!("{RAINY}rain = {{ storms = 1, duration = 200, calm = 1_000_000_000 }}"));
    let wet = |world: &Simulation| world.resource::<Moisture>().count(|moisture| moisture > 0.0);
    world.run(100);
    assert!(reading(&mut world, "drops") > 1000.0 && wet(&world) > 300);
    world.run(3000);
    assert_eq!((reading(&mut world, "drops"), wet(&world)), (0.0, 0));
}

#[test]
fn ground_dries_faster_in_the_light() {
    let mut world = start_text("[sun]\nday = 1_000_000\nleast_contrast = 1\n[moisture]");
    let (noon, midnight) = (Cell::ZERO, Cell::new(80, 0));
    [noon, midnight].into_iter().for_each(|cell| world.world_mut().resource_mut::<Moisture>().wet(cell, 1.0));
    world.run(100);
    assert_near(
        &[noon, midnight].map(|cell| world.resource::<Moisture>().at(cell).unwrap()),
        &[0.76, 0.96],
        1e-4,
    );
}
