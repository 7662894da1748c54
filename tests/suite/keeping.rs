//! Autosaves, files in and out, and links, through the stage and a real folder.

use std::path::Path;
use std::time::Duration;

use egui_kittest::kittest::Queryable;
use patchvale::history::{Link, Opening};
use patchvale::view::file_worker::FileWorker;
use patchvale::view::{FileData, FileResult, Stage, Wanted};

use crate::panels::{harness, press, stage};
use crate::support::*;

fn files(stage: &mut Stage, folder: &Path) -> FileWorker {
    FileWorker::with_folders(stage, folder.into(), folder.join("exports"))
}

fn serve_until(files: &mut FileWorker, stage: &mut Stage, is_done: impl Fn(&Stage) -> bool) {
    while !is_done(stage) {
        files.serve(stage);
        stage.play(Duration::from_millis(100));
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn each_world_is_kept_and_the_next_start_offers_the_last_though_the_program_ended_in_a_panic() {
    let (folder, mut first) = (tempfile::tempdir().unwrap(), stage("hollow", &[]));
    let mut worker = files(&mut first, folder.path());
    (0..1000).for_each(|_| first.step());
    first.change_world(&Opening::Scene(scene("sandbox", &[]))).unwrap();
    for x in 0..100 {
        first.step();
        first.act(serde_json::json!({ "act": "paint", "x": x, "y": 1, "type": "sand" }), x > 0);
        worker.serve(&mut first);
    }
    // All that a panic or Cmd+Q does.
    drop(worker);

    let mut second = stage("hollow", &[]);
    let mut worker = files(&mut second, folder.path());
    second.pace.paused = true;
    serve_until(&mut worker, &mut second, |stage| stage.autosaves.is_read());
    let worlds = second.autosaves.worlds();
    let kept: Vec<_> = worlds.iter().map(|world| (world.title(), world.tick())).collect();
    assert_eq!(
        (kept, folder.path().read_dir().unwrap().count()),
        (vec![("sandbox", 100), ("hollow", 1000)], 3)
    );
    let mut harness = harness(second);
    press(&mut harness, "Continue");
    serve_until(&mut worker, harness.state_mut(), |stage| stage.world.tick() == 100);
    assert_eq!(harness.state_mut().world.digest(), first.world.digest());
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_until_it_can() {
    let (parent, mut stage) = (tempfile::tempdir().unwrap(), stage("hollow", &[]));
    let folder = parent.path().join("autosaves");
    std::fs::write(&folder, "a file in the way").unwrap();
    let mut worker = files(&mut stage, &folder);
    (0..1000).for_each(|_| stage.step());
    serve_until(&mut worker, &mut stage, |stage| stage.autosaves.is_at_risk());
    assert_says(stage.autosaves.problem().unwrap(), &["autosaves"]);
    std::fs::remove_file(&folder).unwrap();
    serve_until(&mut worker, &mut stage, |stage| stage.autosaves.problem().is_none());
    assert!(folder.read_dir().unwrap().count() > 0);
}

#[test]
fn a_dropped_file_opens_or_gets_a_message_and_an_export_never_replaces_a_file() {
    let (folder, mut harness) = (tempfile::tempdir().unwrap(), harness(stage("patchworld", &[])));
    let drop = |stage: &mut Stage, path: &str| {
        stage.hear(FileResult::Imported(FileData::at(path.as_ref()), Wanted::Anything))
    };
    for foreign in ["docs/valley.jpg", "Cargo.toml", "web/package.json", "src"] {
        drop(harness.state_mut(), foreign);
        assert_says(&harness.state().messages.back().unwrap().words, &["Cannot open", foreign]);
    }
    assert_eq!(harness.state_mut().world.digest(), start("patchworld", &[]).digest());
    drop(harness.state_mut(), "assets/founders/published.toml");
    harness.run_steps(2);
    (0..2).for_each(|_| press(&mut harness, "Export"));
    files(harness.state_mut(), folder.path()).finish(harness.state_mut());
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
