//! Branches, two of them side by side, and whether their difference is luck.

use std::time::Duration;

use bevy::prelude::*;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use patchvale::engine::{Crew, Digest, Seed};
use patchvale::history::{Opening, Position};
use patchvale::runner::{Job, JobResult, JobThread, Reply, Request, WorldRunner};
use patchvale::scene::Scene;
use patchvale::view::Errand;
use serde_json::json;

use crate::autosaves::Storage;
use crate::command_line::{patchvale, stdout};
use crate::panels::{advance, click, finish_seeking, harness, press, press_all, stage};
use crate::rig::Rig;
use crate::support::*;

fn runner(scene: Scene) -> WorldRunner {
    WorldRunner::open(&Opening::Scene(scene), default()).unwrap()
}

fn arrive(runner: &mut WorldRunner) {
    while runner.pace().is_seeking() || runner.idle_for().is_zero() {
        runner.advance(Duration::ZERO);
    }
}

/// The other world's and the player's.
fn digests(runner: &mut WorldRunner) -> [Digest; 2] {
    let tick = runner.world().tick();
    let other = &mut runner.other().unwrap().world;
    assert_eq!(other.tick(), tick);
    [other.digest(), runner.digest()]
}

/// `hollow`, forked at tick 20, with the sick taken away at tick 25 on one side, and played to tick 120.
fn cured() -> WorldRunner {
    let mut runner = runner(scene("hollow", &[]));
    runner.act(json!({ "act": "mud", "x": 9, "y": 1 }), false).unwrap();
    runner.step(20);
    runner.handle(Request::WhatIf);
    runner.step(5);
    runner.act(json!({ "act": "set", "key": "sickness.catch", "value": 0 }), false).unwrap();
    runner.step(95);
    runner
}

#[test]
fn with_nothing_changed_the_two_stay_identical_in_every_scene() {
    for scene in every_scene() {
        let mut runner = runner(scene);
        runner.step(7);
        runner.handle(Request::WhatIf);
        runner.step(30);
        let [other, own] = digests(&mut runner);
        assert_eq!(other, own);
    }
}

#[test]
fn through_any_acts_jumps_and_undos_each_side_is_what_its_own_acts_give() {
    for seed in 0..8 {
        let (mut stream, scene) = (Seed(seed).stream("test"), scene("hollow", &[]));
        let mut runner = runner(scene.clone());
        for _ in 0..60 {
            let ends: Vec<_> = runner.timeline().branches().ends().collect();
            let any = stream.pick(&ends).unwrap();
            match stream.below(11) {
                0 => runner.handle(Request::WhatIf),
                1 => runner.handle(Request::Compare(Some(any.branch))),
                2 => runner.handle(Request::Seek(stream.below(any.tick as usize + 1) as u64)),
                3 => runner.handle(Request::Visit(any)),
                4 => runner.handle(if stream.chance(0.6) { Request::Undo } else { Request::Redo }),
                5 => runner.handle(Request::DeleteBranch(any.branch)),
                6 => runner.handle(Request::NameBranch(any.branch, "mine".into())),
                7 | 8 => _ = runner.act(random_act(runner.world(), &mut stream), false),
                _ => runner.step(stream.below(300) as u32),
            }
            runner.pause(true);
            arrive(&mut runner);
            let (tree, tick) = (runner.timeline().branches().clone(), runner.world().tick());
            let Some(compared) = tree.compared() else { continue };
            let replay = |branch| {
                let mut world = scene.start(Crew::new(1)).unwrap();
                for act in tree
                    .line(branch)
                    .into_iter()
                    .map(|act| &tree.act(act).stamped)
                    .filter(|it| it.tick <= tick)
                {
                    world.run(act.tick - world.tick());
                    world.act(act.act.clone()).unwrap();
                }
                world.run(tick - world.tick());
                world.digest()
            };
            assert_eq!(
                digests(&mut runner),
                [compared.branch, tree.here().branch].map(replay),
                "seed {seed}"
            );
        }
        let file = runner.save().to_bytes().unwrap();
        let opened = WorldRunner::open(&Opening::of_file("it", &file).unwrap(), default()).unwrap();
        assert_eq!(opened.timeline().branches(), runner.timeline().branches());
    }
}

#[test]
fn a_pair_comes_back_from_a_save_and_from_a_link() {
    let mut runner = cured();
    let pair = digests(&mut runner);
    assert_ne!(pair[0], pair[1]);
    let stored = [
        Opening::of_file("it", &runner.save().to_bytes().unwrap()),
        Opening::named(&runner.link("").unwrap()),
    ];
    for opening in stored {
        let mut opened = WorldRunner::open(&opening.unwrap(), default()).unwrap();
        arrive(&mut opened);
        assert_eq!(digests(&mut opened), pair);
        assert_eq!(opened.timeline().branches().compared(), Some(Position { branch: 1, tick: 20 }));
        assert!(!opened.publish_now().replies.iter().any(|reply| matches!(reply, Reply::Warned(_))));
    }
}

#[test]
fn fresh_draws_change_every_scene_and_the_same_draws_repeat() {
    for scene in every_scene() {
        let [plain, one, again, two] = [None, Some(1), Some(1), Some(2)].map(|seed| {
            let mut world = scene.start(Crew::new(1)).unwrap();
            seed.into_iter().for_each(|seed| world.act(json!({ "act": "reseed", "seed": seed })).unwrap());
            world.run(40);
            // The engine's own part holds the reseeding itself, so only the laws' parts show that it has had an effect.
            let digest = world.digest();
            Vec::from_iter(world.laws().map(|law| digest.part(law)))
        });
        assert!(one == again && one != plain && one != two, "{}", scene.name);
    }
}

#[test]
fn is_it_luck_gives_the_numbers_that_its_experiment_does() {
    let (mut runner, folder) = (cured(), tempfile::tempdir().unwrap());
    runner.handle(Request::LuckTest { page: String::new() });
    let Some(Reply::LuckTest { test, link }) = runner.publish_now().replies.pop() else {
        panic!("there is no test")
    };
    let mut job = JobThread::start(Job::Luck(test.clone()), Scene::default(), 2);
    let Ok(JobResult::Differences(answer)) =
        std::iter::repeat_with(|| job.result()).flatten().next().unwrap()
    else {
        panic!("there is no answer")
    };
    let of = |reading: &str| answer.iter().find(|it| it.reading == reading).unwrap();
    assert!(of("well").is_clear() && of("well").mean > 20.0 && of("well").margin > 0.0, "{answer:?}");
    assert_eq!((of("walkers").mean, of("walkers").is_clear()), (0.0, false));

    std::fs::write(folder.path().join("fork.save"), &test.fork).unwrap();
    for (out, fork) in [("link", link.unwrap()), ("save", "fork.save".into())] {
        std::fs::write(folder.path().join("it.toml"), test.to_experiment(&fork)).unwrap();
        stdout(patchvale(&format!("sweep it.toml --out {out}")).current_dir(&folder));
        let table = |name: &str| std::fs::read_to_string(folder.path().join(out).join(name)).unwrap();
        let rows = answer.iter().map(|it| {
            format!("{},10,{},{},{}", it.reading, it.mean, it.mean - it.margin, it.mean + it.margin)
        });
        assert_eq!(Vec::from_iter(table("difference.csv").lines().skip(1)), Vec::from_iter(rows));
        // A run's own scene plays that very run.
        let last =
            stdout(patchvale(&format!("run {out}/runs/20.toml --ticks 120 --json")).current_dir(&folder));
        let last: serde_json::Value = serde_json::from_str(last.lines().last().unwrap()).unwrap();
        assert!(table("runs.csv").lines().last().unwrap().contains(last["digest"].as_str().unwrap()));
    }
}

#[test]
fn an_experiment_from_a_save_refuses_what_cannot_be_done_there() {
    let folder = tempfile::tempdir().unwrap();
    stdout(patchvale("run hollow --ticks 30 --save it.save").current_dir(&folder));
    let mistakes = [
        ("[vary]\nherd.count = [10, 20]", "used only when a world starts"),
        ("[set]\nacts = [{ tick = 5, act = 'fire', x = 1, y = 1 }]", "the runs start at tick 30"),
    ];
    for (lines, cause) in mistakes {
        std::fs::write(
            folder.path().join("it.toml"),
            format!("scene = 'it.save'\nticks = 9\nseeds = 2\n{lines}"),
        )
        .unwrap();
        let refusal = patchvale("sweep it.toml --out out").current_dir(&folder).output().unwrap();
        assert_eq!(refusal.status.code(), Some(2));
        assert_says(String::from_utf8(refusal.stderr).unwrap(), &[cause]);
    }
}

#[test]
fn the_panes_share_a_camera_and_only_one_takes_a_tool() {
    for (size, are_stacked) in [([1280.0, 720.0], false), ([390.0, 720.0], true)] {
        let mut rig = stage("hollow", &[]);
        rig.resize(size.into());
        let mut ui = harness(rig);
        press_all(&mut ui, &["Menu", "What if", "Fork the world here"][usize::from(!are_stacked)..]);
        let [other, own] = ui.state().panes().unwrap();
        assert!(
            other.size() == own.size()
                && other.intersect(own).is_empty()
                && (other.min.x == own.min.x) == are_stacked
        );
        let snapshot = ui.state().snapshot();
        assert_eq!(snapshot.other.as_ref().unwrap().figures.view, snapshot.figures.view);

        press_all(&mut ui, &["Tools", "Rock"][usize::from(!are_stacked)..]);
        let [other, own] = ui.state().panes().unwrap();
        click(&mut ui, other.center());
        assert!(ui.state().world().acts().is_empty());
        click(&mut ui, own.center());
        let act = &ui.state().world().acts()[0].act;
        assert!(
            act["x"].as_i64().unwrap().abs_diff(6) <= 1 && act["y"].as_i64().unwrap().abs_diff(4) <= 1,
            "{act}"
        );
    }
}

#[test]
fn the_tab_says_when_they_are_identical_maps_the_difference_and_asks_about_luck() {
    let mut ui = harness(stage("hollow", &[]));
    press_all(&mut ui, &["What if", "Fork the world here"]);
    advance(&mut ui, 20);
    ui.get_by_label_contains("identical, bit for bit");
    ui.get_by_label("They differ in 0% of the world");
    ui.state_mut().act(json!({ "act": "set", "key": "sickness.catch", "value": 0 }), false);
    advance(&mut ui, 100);
    assert!(ui.query_by_label("They differ in 0% of the world").is_none());
    press_all(&mut ui, &["well", "Is it luck?"]);
    while ui.query_by_label("Cancel").is_some() {
        ui.step();
    }
    ui.get_by_label_contains("It is not luck. With the change, “well” is +");
    press(&mut ui, "Export experiment");
    assert!(matches!(&ui.state().errands[..], [Errand::Export { name, .. }] if name.ends_with(".toml")));
    press(&mut ui, "Stop comparing");
    assert!(ui.state().panes().is_none() && ui.state().view.size == crate::panels::SIZE);
}

#[test]
fn the_map_marks_creatures_that_stand_where_they_did_but_have_fallen_sick() {
    let mut ui = harness(stage("hollow", &[]));
    press_all(&mut ui, &["What if", "Fork the world here"]);
    let marked = |ui: &mut Harness<Rig>| {
        ui.run_steps(3);
        let snapshot = ui.state().snapshot();
        Option::as_ref(&snapshot.details.comparison).unwrap().map.creatures.contains(&true)
    };
    assert!(!marked(&mut ui));
    ui.state_mut().act(json!({ "act": "sickness", "x": 9, "y": 4, "radius": 4 }), false);
    assert!(marked(&mut ui));
}

fn names(ui: &Harness<Rig>) -> Vec<Option<String>> {
    ui.state().snapshot().details.history.branches.iter().map(|row| row.name.clone()).collect()
}

#[test]
fn a_branch_keeps_its_name_as_it_grows_and_is_deleted_only_when_asked_twice() {
    let mut storage = Storage::default();
    let mut tab = storage.open(stage("hollow", &[]));
    let mud = |ui: &mut Harness<Rig>| {
        ui.state_mut().act(json!({ "act": "mud", "x": 9, "y": 1 }), false);
        advance(ui, 50);
    };
    advance(&mut tab.ui, 100);
    tab.ui.state_mut().send(Request::NameBranch(0, " Plain ".into()));
    tab.ui.state_mut().seek(40);
    finish_seeking(&mut tab.ui);
    mud(&mut tab.ui);
    tab.ui.state_mut().send(Request::NameBranch(1, "Muddy".into()));
    mud(&mut tab.ui);
    press_all(&mut tab.ui, &["Branches", "Compare"]);
    storage.settle(&mut tab);

    let mut tab = storage.reload(tab);
    assert_eq!(names(&tab.ui), [Some("Muddy".into()), Some("Plain".into())]);
    assert!(tab.ui.state().panes().is_some());
    assert_eq!(
        tab.ui.state().snapshot().details.history.branches[0].parent,
        Some(Position { branch: 0, tick: 40 })
    );
    press_all(&mut tab.ui, &["Branches", "Delete", "Keep it", "Delete", "Delete for good"]);
    storage.settle(&mut tab);
    assert_eq!(names(&storage.reload(tab).ui), [Some("Muddy".into())]);
}
