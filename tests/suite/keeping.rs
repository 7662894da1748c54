//! Autosaves, files in and out, and links, through the stage and a real folder.

use std::path::Path;
use std::time::Duration;

use egui_kittest::kittest::Queryable;
use patchvale::history::{Link, Opening};
use patchvale::view::clerk::Clerk;
use patchvale::view::{Errand, News, Parcel, Stage};

use crate::panels::{harness, press, stage};
use crate::support::*;

/// Runs the stage's errands, and those that their news leads to.
fn serve(stage: &mut Stage, folder: &Path) {
    for _ in 0..2 {
        let mut clerk = Clerk::with_folders(stage, folder.into(), folder.join("exports"));
        clerk.serve(stage);
        clerk.finish(stage);
    }
}

fn play_a_minute(stage: &mut Stage, folder: &Path) {
    (0..1000).for_each(|_| stage.step());
    stage.play(Duration::from_secs(60));
    serve(stage, folder);
}

fn kept(stage: &Stage) -> Vec<(&str, u64)> {
    stage.shelf.kept.iter().map(|kept| (&kept.title[..], kept.tick)).collect()
}

#[test]
fn each_world_keeps_its_latest_two_and_the_next_start_offers_to_continue() {
    let (folder, mut first) = (tempfile::tempdir().unwrap(), stage("hollow", &[]));
    serve(&mut first, folder.path());
    (0..3).for_each(|_| play_a_minute(&mut first, folder.path()));
    assert_eq!(kept(&first), [("hollow", 3000), ("hollow", 2000)]);
    first.step();
    first.change_world(&Opening::Scene(scene("sandbox", &[]))).unwrap();
    serve(&mut first, folder.path());
    (0..3).for_each(|_| play_a_minute(&mut first, folder.path()));
    assert_eq!(kept(&first), [("sandbox", 3000), ("sandbox", 2000), ("hollow", 3001), ("hollow", 3000)]);

    let mut second = stage("hollow", &[]);
    serve(&mut second, folder.path());
    let mut harness = harness(second);
    press(&mut harness, "Continue");
    serve(harness.state_mut(), folder.path());
    assert_eq!(harness.state_mut().world.digest(), first.world.digest());
}

#[test]
fn a_world_that_is_slow_to_save_is_kept_less_often() {
    let (folder, mut stage) = (tempfile::tempdir().unwrap(), stage("hollow", &[]));
    serve(&mut stage, folder.path());
    stage.shelf.pause = Duration::from_secs(3);
    (0..3).for_each(|_| play_a_minute(&mut stage, folder.path()));
    assert_eq!(kept(&stage), [("hollow", 3000)]);
}

#[test]
fn another_act_in_place_of_one_that_was_undone_is_kept_too() {
    let (folder, mut stage) = (tempfile::tempdir().unwrap(), stage("hollow", &[]));
    serve(&mut stage, folder.path());
    for act in ["rock", "mud"] {
        stage.undo();
        stage.act(serde_json::json!({ "act": act, "x": 5, "y": 1 }), false);
        stage.autosave();
        serve(&mut stage, folder.path());
    }
    let latest = folder.path().join(stage.shelf.kept[0].name());
    let (_, mut world) =
        Opening::named(latest.to_str().unwrap()).unwrap().open(false, Default::default()).unwrap();
    assert_eq!(world.digest(), stage.world.digest());
}

#[test]
fn a_damaged_autosave_is_set_aside_and_the_world_runs_on() {
    let (folder, mut stage) = (tempfile::tempdir().unwrap(), stage("hollow", &[]));
    serve(&mut stage, folder.path());
    (0..2).for_each(|_| play_a_minute(&mut stage, folder.path()));
    let (name, digest) = (stage.shelf.kept[0].name(), stage.world.digest());
    std::fs::write(folder.path().join(&name), b"\x1f\x8b").unwrap();
    stage.errands.push(Errand::Fetch(name.clone()));
    serve(&mut stage, folder.path());
    assert_says(&stage.messages[0].words, &["set aside", "cut short"]);
    assert!(folder.path().join(name + ".damaged").exists() && stage.world.digest() == digest);
    assert_eq!(kept(&stage), [("hollow", 1000)]);
}

#[test]
fn an_autosave_that_fails_is_reported() {
    let (file, mut stage) = (tempfile::NamedTempFile::new().unwrap(), stage("hollow", &[]));
    serve(&mut stage, file.path());
    play_a_minute(&mut stage, file.path());
    assert_says(&stage.messages[0].words, &["Cannot write"]);
}

#[test]
fn a_dropped_file_opens_or_gets_a_message_and_an_export_never_replaces_a_file() {
    let (folder, mut harness) = (tempfile::tempdir().unwrap(), harness(stage("patchworld", &[])));
    let drop = |stage: &mut Stage, path: &str| stage.hear(News::Imported(Parcel::at(path.as_ref())));
    for foreign in ["docs/valley.jpg", "Cargo.toml", "web/package.json", "src"] {
        drop(harness.state_mut(), foreign);
        assert_says(&harness.state().messages.back().unwrap().words, &["Cannot open", foreign]);
    }
    assert_eq!(harness.state_mut().world.digest(), start("patchworld", &[]).digest());
    drop(harness.state_mut(), "assets/founders/published.toml");
    harness.run_steps(2);
    (0..2).for_each(|_| press(&mut harness, "Export"));
    serve(harness.state_mut(), folder.path());
    assert_eq!(
        patchvale::body::founder(folder.path().join("exports/genome-2.toml").to_str().unwrap()),
        patchvale::body::founder("published")
    );
    drop(harness.state_mut(), "tests/samples/snad.json");
    harness.run_steps(2);
    harness.get_by_label("Ink pink_sand");
}

#[test]
fn a_link_plays_forward_can_be_stopped_and_says_how_it_came_out() {
    let mut sharer = stage("hollow", &[]);
    (0..50).for_each(|_| sharer.step());
    let link = Link::read(&sharer.link().unwrap()).unwrap();
    let mut tampered = link.clone();
    tampered.digest = "0".repeat(16);
    for (link, words) in [(link, "bit for bit"), (tampered, "came out differently")] {
        let mut harness = harness(Stage::open(&Opening::Link(link), Default::default()).unwrap());
        press(&mut harness, "Stop");
        harness.state_mut().play(Duration::from_millis(16));
        assert_eq!(harness.state().world.tick(), 0);
        (0..50).for_each(|_| harness.state_mut().step());
        assert_says(&harness.state().messages[0].words, &[words]);
    }
}
