//! The accumulators on a body's nodes, and the one tick that worlds and pens share.

use std::sync::Arc;

use bevy::prelude::*;
use patchvale::body::{BodyLaw, founder};
use patchvale::engine::{Cell, Stream, Watched};
use patchvale::lab::Pen;
use patchvale::prelude::*;

use super::{arena, body, put, still};
use crate::support::*;

fn first<Kind: Component>(world: &Simulation) -> Entity {
    let mut found = Vec::new();
    world.each::<(&Id, Entity, &Kind)>(|(&id, entity, _)| found.push((id, entity)));
    found.into_iter().min().unwrap().1
}

fn names<T>(rows: &[(&'static str, T)]) -> Vec<&'static str> {
    rows.iter().map(|&(name, _)| name).collect()
}

#[test]
fn a_push_moves_a_node_once_and_by_its_grip() {
    for (push, forward) in [(0.1, true), (-0.1, false)] {
        let mut world = arena(&["bodies.physics.substeps=1", "bodies.growth=false"]);
        let genome = still(|_| {});
        let (id, grip) = (put(&mut world, &genome, [12.5, 12.5], Vec2::X), genome.nodes[0].grip);
        let (entity, heading) = (first::<Life>(&world), body(&world, id).0.heading());
        world.watch(Some(entity));
        world.world_mut().get_mut::<NodeForces>(entity).unwrap().add_to_all(heading * push);
        world.step();
        assert_near(
            &[body(&world, id).0.speed],
            &[push * if forward { grip.along } else { grip.back }],
            1e-5,
        );
        assert_eq!(world.resource::<Watched>().node_pushes[0], ("other", [heading * push; 10]));
        assert_eq!(**world.world().get::<NodeForces>(entity).unwrap(), [Vec2::ZERO; 10]);
    }
}

#[test]
fn a_watched_bodys_forces_add_up_to_its_move_and_watching_changes_nothing() {
    let crowded =
        ["world.width=24", "world.height=24", "bodies.endowment=200", "herd.count=200", "jostling.on=true"];
    let [mut watched, mut unwatched] = [(); 2].map(|()| start("patchworld", &crowded));
    let (entity, mut seen) = (first::<Life>(&watched), Vec::new());
    watched.watch(Some(entity));
    for _ in 0..100 {
        watched.step();
        let (frame, forces) = (watched.world().get::<Frame>(entity).unwrap(), watched.resource::<Watched>());
        for (node, (now, before)) in frame.nodes().iter().zip(frame.nodes_before()).enumerate() {
            let sum: Vec2 = forces.node_pushes.iter().map(|(_, pushes)| pushes[node]).sum();
            assert_near(&sum.to_array(), &(now - before).to_array(), 1e-5);
        }
        assert!(forces.pushes.is_empty());
        seen.extend(names(&forces.node_pushes));
    }
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen, ["contact", "grip", "jostling", "springs"]);
    unwatched.run(100);
    assert_eq!(watched.digest(), unwatched.digest());
}

#[test]
fn a_watched_walker_lists_its_own_forces_and_none_of_a_bodys() {
    let mut world = start("valley", &[]);
    world.watch(Some(first::<Walker>(&world)));
    world.run(5);
    let forces = world.resource::<Watched>();
    let expected =
        ["separation", "alignment", "cohesion", "whim", "avoidance", "fright", "drag", "wind", "grass"];
    assert_eq!((names(&forces.pushes), forces.node_pushes.len()), (expected.to_vec(), 0));
}

#[test]
fn a_body_lives_the_same_life_in_a_pen_as_alone_in_a_world() {
    let mut world = arena(&[
        "bodies.growth=false",
        "bodies.max=1",
        "bodies.motor_noise=true",
        "bodies.prices.alive=0.03",
        "bodies.prices.work=0.02",
    ]);
    let mut genome = founder("patchvale").unwrap();
    genome.split_at = 200;
    let (id, law) = (put(&mut world, &genome, [12.5, 12.5], Vec2::X), world.resource::<BodyLaw>().clone());
    let stream = |world: &Simulation| world.world().get::<Stream>(first::<Life>(world)).unwrap().clone();
    let mut pen = Pen::new(24, Arc::new(genome), law, stream(&world));
    (pen.body.frame, pen.body.life, pen.body.mind) = body(&world, id);
    pen.body.stream = stream(&world);

    world.act(json!({ "act": "food", "x": 16, "y": 13, "radius": 1 })).unwrap();
    pen.paint([Cell::new(16, 13)]);
    for tick in 1..=200 {
        world.step();
        pen.shine(tick);
        pen.step();
        let (frame, life, mind) = body(&world, id);
        assert_eq!(
            (frame.corner(), frame.nodes(), life.energy, mind.motor()),
            (pen.body.frame.corner(), pen.body.frame.nodes(), pen.body.life.energy, pen.body.mind.motor()),
            "tick {tick}"
        );
    }
    assert!(pen.body.life.deeds.meals > 0);
}
