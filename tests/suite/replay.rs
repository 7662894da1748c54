//! Same scene, seed and acts: same bits.

use bevy::prelude::*;
use patchvale::body::{Mind, PromptForecasts};
use patchvale::engine::{Crew, Id, Simulation, simd_levels};
use serde_json::json;

use crate::support::*;

/// Each scene's digest at a tick, which the browser tests and `.ci/elsewhere` check too. A law that changes on purpose
/// changes these: copy the new values from the failure, raise `LAWS_VERSION` and say so in CHANGELOG.md, because old
/// seeds will give new worlds.
fn golden() -> impl Iterator<Item = (&'static str, u64, &'static str)> {
    include_str!("../samples/golden-digests.txt").lines().map(|line| {
        let [name, ticks, digest] = line.split(' ').collect::<Vec<_>>().try_into().unwrap();
        (name, ticks.parse().unwrap(), digest)
    })
}

fn digest_after(ticks: u64, mut world: Simulation) -> String {
    world.run(ticks);
    world.digest().to_string()
}

#[test]
fn each_scene_reaches_its_golden_digest() {
    let found =
        golden().map(|(name, ticks, _)| format!("{name} {:.16}", digest_after(ticks, start(name, &[]))));
    let expected = golden().map(|(name, _, digest)| format!("{name} {digest}"));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn threads_and_simd_levels_change_nothing() {
    let (name, ticks, golden) = golden().next().unwrap();
    for (level_name, level) in simd_levels() {
        let mut crew = Crew::new(2);
        crew.level = level;
        assert_eq!(&digest_after(ticks, scene(name, &[]).start(crew).unwrap())[..16], golden, "{level_name}");
    }
}

#[test]
fn a_world_large_enough_to_share_out_every_job_is_the_same_on_any_threads() {
    let large = [
        "world.width=400",
        "world.height=330",
        "food.settling=20",
        "bodies.founders=2500",
        "herd.count=9000",
        "rain.drops=30000",
    ];
    let [one, three] =
        [1, 3].map(|threads| digest_after(40, scene("pasture", &large).start(Crew::new(threads)).unwrap()));
    assert_eq!(one, three);
}

#[test]
fn putting_predictions_off_changes_nothing_that_can_be_read() {
    let small =
        ["world.width=40", "world.height=40", "bodies.founders=30", "sun.day=90", "sun.least_contrast=1"];
    let [mut late, mut prompt] = [(); 2].map(|()| start("patchworld", &small));
    prompt.world_mut().insert_resource(PromptForecasts);
    let forecasts = |world: &Simulation| {
        let mut all = Vec::new();
        world.each::<(&Id, &Mind)>(|(&id, mind)| {
            let forecast = mind.forecast();
            let cells = forecast.code().map(|code| code.cells);
            all.push((id, *forecast.prediction(), *forecast.expected(), forecast.surprise().total, cells));
        });
        all
    };
    for tick in 1..=200 {
        late.step();
        prompt.step();
        assert_eq!(forecasts(&late), forecasts(&prompt), "at tick {tick}");
        // A reading makes the predictions there and then, in the middle of a window.
        if tick % 21 == 0 {
            assert_eq!(late.digest().to_string(), prompt.digest().to_string());
            assert_eq!(reading(&mut late, "mean_error"), reading(&mut prompt, "mean_error"));
        }
    }
    assert!(reading(&mut late, "sleepers") > 0.0 && reading(&mut late, "deaths") > 0.0);
}

#[test]
fn a_crew_does_each_job_once_on_any_number_of_threads() {
    for crew in [1, 2, 3, 8].map(Crew::new) {
        for jobs in [0, 1, 2, 7, 100] {
            let mut times_done = vec![0; jobs];
            crew.each(times_done.iter_mut().filter(|_| true), |times| *times += 1);
            assert_eq!(times_done, vec![1; jobs]);
        }
    }
}

#[test]
fn the_order_of_storage_changes_nothing() {
    #[derive(Component)]
    struct Tag;
    let mut shuffled = start("pasture", &[]);
    for stride in 2..8 {
        shuffled.run(50);
        let ecs = shuffled.world_mut();
        let chosen: Vec<_> = ecs
            .query::<(Entity, &Id)>()
            .iter(ecs)
            .filter(|(_, id)| id.0 % stride == 0)
            .map(|(entity, _)| entity)
            .collect();
        chosen.into_iter().rev().for_each(|entity| _ = ecs.entity_mut(entity).insert(Tag));
    }
    assert_eq!(digest_after(0, shuffled), digest_after(300, start("pasture", &[])));
}

#[test]
fn the_acts_replay_a_world_at_every_tick() {
    let chain = |world: &mut Simulation, before_tick: &dyn Fn(&mut Simulation)| {
        (0..60).fold(blake3::hash(b""), |chain, _| {
            before_tick(world);
            world.step();
            world.digest().chained(chain)
        })
    };
    let mut played = start("hollow", &[]);
    let history = chain(&mut played, &|world| match world.tick() {
        10 => world.act(json!({ "act": "spring", "x": 10, "y": 1 })).unwrap(),
        30 => world.act(json!({ "act": "startle", "x": 2, "y": 2, "radius": 4 })).unwrap(),
        _ => {}
    });
    let replay = |world: &mut Simulation| {
        let tick = world.tick();
        played
            .acts()
            .iter()
            .filter(|stamped| stamped.tick == tick)
            .for_each(|stamped| world.act(stamped.act.clone()).unwrap());
    };
    assert_eq!(chain(&mut start("hollow", &[]), &replay), history);
    assert_ne!(chain(&mut start("hollow", &[]), &|_| {}), history);
    assert_ne!(digest_after(0, start("hollow", &["seed=2"])), digest_after(0, start("hollow", &[])));
}
