use patchvale::engine::{Crew, Seed, Simulation};
use patchvale::history::{Link, Opening, Position, Save, Timeline};
use patchvale::scene::Scene;
use serde_json::json;

use crate::support::*;

fn open(scene: Scene) -> (Timeline, Simulation) {
    Opening::Scene(scene).open(true, Crew::new(1)).unwrap()
}

fn run(timeline: &mut Timeline, world: &mut Simulation, ticks: u64) {
    (0..ticks).for_each(|_| timeline.step(world).unwrap());
}

#[test]
fn rewinding_playing_forward_and_a_link_all_give_the_unbroken_run() {
    let mut stream = Seed(70).stream("test");
    for scene in every_scene() {
        let ((mut timeline, mut world), mut moments) = (open(scene.clone()), Vec::new());
        while world.tick() < 700 {
            timeline
                .act(&mut world, random_act(&scene.start(Crew::new(1)).unwrap(), &mut stream), false)
                .ok();
            moments.push((world.tick(), world.digest()));
            let ticks = if (440..500).contains(&world.tick()) {
                500 - world.tick()
            } else {
                1 + stream.below(60) as u64
            };
            run(&mut timeline, &mut world, ticks);
        }
        let link = Link::to("", &scene, &mut world, true).unwrap();
        moments.push((world.tick(), world.digest()));
        for (tick, digest) in [stream.below(moments.len()), moments.len() - 3, 0, moments.len() - 1]
            .map(|moment| &moments[moment])
        {
            timeline.jump(&mut world, *tick).unwrap();
            assert_eq!(&world.digest(), digest, "{} at {tick}", scene.name);
        }
        let (mut replay, mut shared) = Opening::named(&link).unwrap().open(false, Crew::new(2)).unwrap();
        replay.jump(&mut shared, world.tick()).unwrap();
        assert_eq!(
            (Link::read(&link).unwrap().check(&mut shared), shared.digest()),
            (Ok(()), world.digest())
        );
        shared.step();
        assert_says(Link::read(&link).unwrap().check(&mut shared).unwrap_err(), &["came out differently"]);
    }
}

#[test]
fn acting_in_the_past_branches_and_undo_takes_back_a_whole_stroke() {
    let (mut timeline, mut world) = open(scene("hollow", &[]));
    let rock = |x: i32| json!({ "act": "rock", "x": x, "y": 1 });
    run(&mut timeline, &mut world, 600);
    let untouched = world.digest();
    run(&mut timeline, &mut world, 600);
    let first_end = world.digest();

    timeline.jump(&mut world, 600).unwrap();
    for x in 2..5 {
        timeline.act(&mut world, rock(x), x > 2).unwrap();
        run(&mut timeline, &mut world, 200);
    }
    let second_end = world.digest();
    assert_ne!(second_end, first_end);
    for (branch, expected) in [(0, &first_end), (3, &second_end)] {
        timeline.visit(Position { branch, tick: 1200 });
        timeline.jump(&mut world, 1200).unwrap();
        assert_eq!(&world.digest(), expected);
    }
    let tick = timeline.undo(&world).unwrap();
    timeline.jump(&mut world, tick).unwrap();
    assert_eq!((world.digest(), timeline.end(), timeline.can_undo(&world)), (untouched, 1200, false));
    let tick = timeline.redo().unwrap();
    timeline.jump(&mut world, tick).unwrap();
    assert_eq!((world.digest(), timeline.branches().ends().len()), (second_end, 2));
}

#[test]
fn a_world_that_does_not_replay_keeps_its_branches_in_a_save() {
    let (scene, mut staged) = (scene("hollow", &[]), start("hollow", &["herd.count=5"]));
    staged.run(40);
    let reopen = |save: Save| Opening::Save(save.into()).open(true, Crew::new(1)).unwrap();
    let (mut timeline, mut world) = reopen(Save::of(&scene, &mut staged, false));
    run(&mut timeline, &mut world, 30);
    let first_end = world.digest();
    timeline.jump(&mut world, 50).unwrap();
    timeline.act(&mut world, json!({ "act": "rock", "x": 5, "y": 1 }), false).unwrap();
    run(&mut timeline, &mut world, 30);

    let (mut timeline, mut loaded) = reopen(Save::of_timeline(&timeline, &mut world));
    assert_eq!(loaded.digest(), world.digest());
    timeline.visit(Position { branch: 0, tick: 70 });
    timeline.jump(&mut loaded, 70).unwrap();
    assert_eq!(loaded.digest(), first_end);
}

#[test]
fn a_world_that_was_run_or_acted_on_without_its_timeline_is_still_saved_and_linked_as_it_is() {
    let (mut timeline, mut world) = open(scene("hollow", &[]));
    run(&mut timeline, &mut world, 10);
    for act in [None, Some(json!({ "act": "rock", "x": 5, "y": 1 }))] {
        act.into_iter().for_each(|act| world.act(act).unwrap());
        world.run(10);
        let save = Opening::Save(Save::of_timeline(&timeline, &mut world).into());
        assert_eq!(save.open(true, Crew::new(1)).unwrap().1.digest(), world.digest());
        assert_eq!(
            Link::read(&Link::to_timeline("", &timeline, &mut world).unwrap()).unwrap().acts,
            world.acts()
        );
    }
}

#[test]
fn keyframes_stay_under_their_budget_and_are_densest_near_the_present() {
    let (mut timeline, mut world) = open(scene("hollow", &["herd.count=20"]));
    run(&mut timeline, &mut world, 10_000);
    timeline.budget = 14 * world.state().bytes.len();
    run(&mut timeline, &mut world, 90_000);
    assert!(timeline.keyframe_bytes() <= timeline.budget);
    for (tick, most_to_replay) in [(99_999, 500), (97_001, 500), (90_000, 10_000), (60_000, 40_000)] {
        timeline.approach(&mut world, tick).unwrap();
        assert!(tick - world.tick() <= most_to_replay, "{tick} from {}", world.tick());
    }
}

#[test]
fn a_keyframe_of_bodies_takes_under_half_of_their_state_and_gives_all_of_it_back() {
    let (mut timeline, mut world) = open(scene("patchworld", &["bodies.founders=20", "bodies.max=20"]));
    run(&mut timeline, &mut world, 500);
    let (digest, bytes) = (world.digest().to_string(), world.state().bytes.len());
    assert!((1..bytes / 2).contains(&timeline.keyframe_bytes()), "{} of {bytes}", timeline.keyframe_bytes());
    run(&mut timeline, &mut world, 10);
    timeline.approach(&mut world, 500).unwrap();
    assert_eq!((world.tick(), world.digest().to_string()), (500, digest));
}

#[test]
fn keyframes_are_dense_again_once_a_world_that_outgrew_them_has_shrunk() {
    let (mut timeline, mut world) = open(scene("hollow", &["herd.count=600"]));
    timeline.budget = world.state().bytes.len();
    run(&mut timeline, &mut world, 500);
    timeline.act(&mut world, json!({ "act": "cull", "x": 6, "y": 4, "radius": 12 }), false).unwrap();
    run(&mut timeline, &mut world, 6000);
    timeline.approach(&mut world, 6499).unwrap();
    assert_eq!(world.tick(), 6000);
}
