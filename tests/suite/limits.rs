//! Past a limit there is a short refusal, before any of the work.

use patchvale::body::Genome;
use patchvale::engine::Crew;
use patchvale::history::Opening;
use patchvale::scene::Scene;

use crate::allocation::peak_bytes_in;
use crate::command_line::{json_lines, patchvale};
use crate::support::*;

#[test]
fn the_estimate_of_a_worlds_memory_is_near_what_it_takes() {
    let large = ["world.width=500", "world.height=500"];
    for scene in [
        scene("patchworld", &["food.settling=0", "bodies.founders=500"]),
        scene(
            "patchworld",
            &["food.settling=0", "bodies={ genome = 'published', records = false, sleep = false }"],
        ),
        scene("pasture", &[&large[..], &["food.settling=0", "bodies.founders=0"]].concat()),
        scene("wildfire", &large),
        scene("sandbox", &large),
        scene("meadow", &["grass.clearings=0", "herd.count=50000"]),
        scene("valley", &[&large[..], &["food.settling=0", "bodies.founders=0"]].concat()),
        scene("pasture", &["food.settling=0", "bodies.founders=0", "rain.drops=200000"]),
    ] {
        let taken = peak_bytes_in(|| scene.start(Crew::new(1)).unwrap().run(7));
        let ratio = scene.memory_needed() as f64 / taken as f64;
        assert!((0.7..1.5).contains(&ratio), "{ratio} for {}", scene.to_brief_toml());
    }
}

#[test]
fn a_crowd_that_would_stall_a_tick_is_refused_before_anything_is_built() {
    for (name, settings, cause) in [
        ("hollow", &["herd.count=1e6"][..], "room here for about 78"),
        ("meadow", &["herd={ count = 1e6, groups = 1, room = 0.01 }"], "walkers"),
        (
            "meadow",
            &[
                "herd={ count = 1e6, groups = 1 }",
                "acts=[{ tick = 9, act = 'set', key = 'herd.radius', value = 999 }]",
            ],
            "walkers",
        ),
        (
            "patchworld",
            &["world={ width = 4, height = 4 }", "bodies={ founders = 1e5, max = 1e5 }"],
            "bodies.founders",
        ),
    ] {
        let scene = scene(name, settings);
        let bytes =
            peak_bytes_in(|| assert_says(scene.start(Crew::new(1)).err().unwrap(), &["too crowded", cause]));
        assert!(bytes < 100_000);
    }
    scene("meadow", &["herd.count=1e6"]).check_crowding().unwrap();
    let dropped = Opening::of_file("it", b"extends = 'hollow'\nherd.count = 1e6").unwrap();
    assert_says(dropped.open(false, Crew::new(1)).err().unwrap(), &["too crowded"]);
}

#[test]
fn a_link_from_before_the_limit_on_crowding_still_opens() {
    let link = include_str!("../samples/crowded-link-1.txt");
    assert_eq!(json_lines(&format!("run {link} --ticks 0 --json"))[0]["walkers"], 100_000);
}

#[test]
fn a_world_says_how_far_its_building_has_come() {
    let mut scene = Scene::default();
    scene.read("it", "terrain = {}\nsun = {}\nfood.settling = 7").unwrap();
    scene.start(Crew::new(1)).unwrap();
    assert_eq!(scene.progress.latest(), "food, settling for tick 7 of 7");
}

#[test]
fn a_huge_file_of_nonsense_gets_one_short_line() {
    let folder = tempfile::tempdir().unwrap();
    let word = "a".repeat(1 << 20);
    for nonsense in [
        "\0".repeat(1 << 20),
        word.clone(),
        format!("{word} = 1"),
        format!("extends = '{word}'"),
        format!("{{\"types\": \"{word}\"}}"),
    ] {
        std::fs::write(folder.path().join("it"), &nonsense).unwrap();
        for line in [
            "run it --ticks 1",
            "sweep it --dry-run",
            "why it",
            "run valley --ticks 1 --set bodies.genome=it",
            "run sandbox --ticks 1 --set rewrite.rules=it",
        ] {
            let output = patchvale(line).current_dir(&folder).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(
                output.status.code() == Some(2) && said.lines().count() == 1 && said.len() < 1300,
                "{line}: {said:.2000}"
            );
        }
        assert!(Genome::from_toml(&nonsense).unwrap_err().to_string().len() < 600);
    }
}
