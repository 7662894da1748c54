use bevy::prelude::*;
use patchvale::engine::{Cell, Id, Place, Simulation, Space, Velocity};
use patchvale::ground::{Ground, Terrain};
use patchvale::herd::{Flockmates, HerdLaw, Walker};
use serde_json::json;

use crate::support::*;

fn walkers(world: &Simulation) -> Vec<(Place, Vec2, Flockmates)> {
    let mut walkers = Vec::new();
    world.each::<(&Id, &Place, &Velocity, &Flockmates)>(|(&id, &place, velocity, &flockmates)| {
        walkers.push((id, (place, velocity.0, flockmates)))
    });
    walkers.sort_by_key(|&(id, _)| id);
    walkers.into_iter().map(|(_, walker)| walker).collect()
}

#[test]
fn the_hollows_epidemic_agrees_with_its_source() {
    let run = |rules: &[&str]| {
        let runs = (1..=20).map(|seed| {
            let mut world = start("hollow", &[rules, &[&format!("seed={seed}")]].concat());
            world.run(80);
            let at_80 = ["sick", "fouled"].map(|key| reading(&mut world, key));
            world.run(160);
            [at_80[0], at_80[1], reading(&mut world, "sick"), reading(&mut world, "over")]
        });
        let runs: Vec<_> = runs.collect();
        [0, 1, 2, 3].map(|figure| median(runs.iter().map(|run| run[figure])))
    };
    let [sick, fouled, sick_at_240, over] = run(&[]);
    let [_, fouled_by_crowd, ..] = run(&["herd.separation=0", "herd.alignment=0", "herd.cohesion=0"]);
    assert!((60.0..=100.0).contains(&sick), "{sick} sick at tick 80");
    assert_eq!((sick_at_240, over), (0.0, 120.0));
    assert!(fouled < fouled_by_crowd, "{fouled} against {fouled_by_crowd}");
}

#[test]
fn retuning_the_sickness_leaves_the_herd_as_it_was() {
    let [one, other] = [&[][..], &["sickness.catch=0.9", "taint.drift=0.5"]].map(|settings| {
        let mut world = start("hollow", settings);
        world.run(100);
        world.digest()
    });
    assert_eq!(one.part("herd").unwrap(), other.part("herd").unwrap());
    assert_ne!(one.part("sickness"), other.part("sickness"));
}

#[test]
fn the_neighbour_pass_is_exact_across_the_seam() {
    let mut world = start_text("world = { width = 23, height = 17 }\nherd.count = 300");
    world.run(20);
    let (before, space) = (walkers(&world), *world.resource::<Space>());
    world.step();
    for (index, (_, _, flockmates)) in walkers(&world).into_iter().enumerate() {
        let others = before.iter().enumerate().filter(|&(other, _)| other != index);
        let near = others.map(|(_, &(place, velocity, _))| (space.between(before[index].0, place), velocity));
        let (ways, paces): (Vec<Vec2>, Vec<Vec2>) = near.filter(|(way, _)| way.length() < 4.0).unzip();
        assert_eq!(flockmates.count as usize, ways.len());
        assert!(flockmates.middle.distance(ways.iter().sum::<Vec2>() / ways.len() as f32) < 1e-4);
        assert!(flockmates.pace.distance(paces.iter().sum::<Vec2>() / ways.len() as f32) < 1e-5);
    }
}

#[test]
fn no_walker_ends_a_tick_in_rock_or_a_pond_or_over_its_top_speed() {
    for settings in [&["herd.avoidance=0", "herd.speed=0.9", "herd.steering=0.3"][..], &["terrain.flat=true"]]
    {
        let mut world = start("hollow", settings);
        world.act(json!({ "act": "spring", "x": 10, "y": 1 })).unwrap();
        for _ in 0..400 {
            world.step();
            for (place, velocity, _) in walkers(&world) {
                assert_eq!(world.resource::<Terrain>().tile(place.cell).ground, Ground::Soil);
                assert!(velocity.length() <= world.resource::<HerdLaw>().speed * 1.0001);
            }
        }
    }
}

#[test]
fn walkers_caught_by_a_flood_wade_out() {
    let mut world = start("hollow", &[]);
    let wading = |world: &Simulation| {
        walkers(world)
            .iter()
            .filter(|(place, ..)| world.resource::<Terrain>().tile(place.cell).is_flooded())
            .count()
    };
    world.act(json!({ "act": "spring", "x": 10, "y": 1 })).unwrap();
    world.run(5);
    assert!(wading(&world) > 20);
    world.run(1500);
    assert_eq!(wading(&world), 0);
}

#[test]
fn startled_walkers_run_away() {
    let mut world = start_text("world = { width = 60, height = 60 }\nherd.count = 400");
    let middle = Place::centre(Cell::splat(30));
    let near = |world: &Simulation| {
        walkers(world)
            .iter()
            .filter(|(place, ..)| world.resource::<Space>().between(middle, *place).length() < 6.0)
            .count()
    };
    let before = near(&world);
    world.act(json!({ "act": "startle", "x": 30, "y": 30, "radius": 10 })).unwrap();
    world.run(60);
    assert!(near(&world) * 3 < before, "{} of {before} stayed", near(&world));
}

#[test]
fn a_herd_needs_no_sheet_and_moves_alike_in_the_far_corner() {
    let path = |corner: i32| {
        let mut world = start_text("world = { width = 131072, height = 131072 }\nherd.count = 1");
        let ecs = world.world_mut();
        let start = Place::centre(Cell::splat(corner));
        *ecs.query_filtered::<&mut Place, With<Walker>>().single_mut(ecs).unwrap() = start;
        world.run(500);
        world.resource::<Space>().between(start, walkers(&world)[0].0)
    };
    assert!(path(0).length() > 1.0);
    assert_eq!(path(0), path(131_000));
}
