//! Autosaves, files in and out, and links, through the stage, the world's own thread and a real folder.

use std::path::Path;
use std::time::{Duration, Instant};

use egui_kittest::kittest::Queryable;
use patchvale::history::{Link, Opening};
use patchvale::runner::{Export, Request, Wanted};
use patchvale::view::desktop::{Desktop, Folders};
use patchvale::view::panels::Tab;
use patchvale::view::{Errand, Stage};

use crate::panels::{harness, press, stage};
use crate::rig::Rig;
use crate::support::*;

/// A paused stage as an app on a desktop has it.
pub struct Window {
    pub stage: Stage,
    desktop: Desktop,
}

impl Window {
    pub fn open(name: &str, folder: &Path) -> Self {
        let mut stage = Stage::open(&Opening::Scene(scene(name, &[])), Default::default()).unwrap();
        stage.pause(true);
        let folders = Folders { autosaves: folder.into(), exports: folder.join("exports") };
        Self { desktop: Desktop::start(&mut stage, folders, || {}).unwrap(), stage }
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&Stage) -> bool) {
        let start = Instant::now();
        while !is_done(&self.stage) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
            self.desktop.send(&mut self.stage);
            std::thread::sleep(Duration::from_millis(1));
            self.desktop.receive(&mut self.stage);
        }
    }

    /// Takes the offer, and waits until that world is back.
    pub fn continue_the_last(&mut self) {
        self.wait_until(|stage| stage.snapshot().details.autosaves.offer.is_some());
        let offer = self.stage.snapshot().details.autosaves.offer.clone().unwrap();
        self.stage.send(Request::Continue(offer.id));
        self.wait_until(|stage| stage.snapshot().world.number == 1 && !stage.pace().is_seeking());
    }

    /// Saves the world, and opens that save.
    pub fn saved(&mut self) -> patchvale::engine::Simulation {
        self.stage.messages.clear();
        self.stage.send(Request::Export(Export::Save));
        self.wait_until(|stage| !stage.messages.is_empty());
        let path = self.stage.messages[0].words.strip_prefix("Written to ").unwrap();
        Opening::named(path).unwrap().open(false, Default::default()).unwrap().1
    }
}

#[test]
fn each_world_is_kept_and_the_next_start_offers_the_last_though_the_program_ended_in_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut expected) = (Window::open("hollow", folder.path()), start("sandbox", &[]));
    first.stage.send(Request::Step(1000));
    first.stage.send(Request::StartScene { name: "sandbox".into(), seed: 1 });
    first.stage.pause(true);
    first.wait_until(|stage| stage.snapshot().world.number == 1 && stage.snapshot().status.pace.paused);
    let head_start = first.stage.snapshot().status.tick;
    expected.run(head_start);
    for x in 0..100 {
        let act = serde_json::json!({ "act": "paint", "x": x, "y": 1, "type": "sand" });
        first.stage.step();
        first.stage.act(act.clone(), x > 0);
        first.desktop.send(&mut first.stage);
        expected.step();
        expected.act(act).unwrap();
    }
    // All that a panic or Cmd+Q does.
    drop(first);

    let mut second = Window::open("hollow", folder.path());
    second.stage.panels.tab = Some(Tab::Worlds);
    second.wait_until(|stage| stage.snapshot().details.autosaves.worlds.len() >= 2);
    let autosaves = second.stage.snapshot().details.autosaves.clone();
    let kept: Vec<_> = autosaves.worlds.iter().map(|world| (world.title.as_str(), world.tick)).collect();
    assert_eq!(
        (kept, folder.path().read_dir().unwrap().count()),
        (vec![("sandbox", head_start + 100), ("hollow", 1000)], 4)
    );
    second.continue_the_last();
    assert_eq!(second.saved().digest(), expected.digest());
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_until_it_can() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("autosaves");
    std::fs::write(&folder, "a file in the way").unwrap();
    let (mut window, problem) =
        (Window::open("hollow", &folder), |stage: &Stage| stage.snapshot().details.autosaves.problem.clone());
    window.stage.send(Request::Step(1000));
    window.wait_until(|stage| stage.snapshot().status.tick == 1000 && problem(stage).is_some());
    assert_says(problem(&window.stage).unwrap(), &["autosaves"]);
    std::fs::remove_file(&folder).unwrap();
    window.wait_until(|stage| {
        problem(stage).is_none() && folder.read_dir().is_ok_and(|files| files.count() > 0)
    });
}

#[test]
fn a_dropped_file_opens_or_gets_a_message_and_an_export_never_replaces_a_file() {
    let (folder, mut harness) = (tempfile::tempdir().unwrap(), harness(stage("patchworld", &[])));
    let drop = |rig: &mut Rig, path: &str| {
        rig.send(Request::OpenPath(path.into(), Wanted::Anything));
        rig.exchange();
    };
    for foreign in ["docs/valley.jpg", "Cargo.toml", "web/package.json", "src"] {
        drop(harness.state_mut(), foreign);
        assert_says(&harness.state().messages.back().unwrap().words, &["Cannot open", foreign]);
    }
    assert_eq!(harness.state_mut().digest(), start("patchworld", &[]).digest());
    drop(harness.state_mut(), "assets/founders/published.toml");
    harness.run_steps(2);
    (0..2).for_each(|_| press(&mut harness, "Export"));
    assert!(matches!(harness.state().errands[..], [Errand::Export { .. }, Errand::Export { .. }]));
    let mut window = Window::open("hollow", folder.path());
    window.stage.errands.append(&mut harness.state_mut().errands);
    window.desktop.finish(&mut window.stage);
    let exported = folder.path().join("exports/genome-2.toml");
    assert_eq!(
        patchvale::body::founder(exported.to_str().unwrap()).unwrap(),
        patchvale::body::founder("published").unwrap()
    );
    drop(harness.state_mut(), "tests/samples/snad.json");
    harness.run_steps(2);
    harness.get_by_label("Ink pink_sand");
}

#[test]
fn a_link_plays_forward_can_be_stopped_and_says_how_it_came_out() {
    let mut sharer = stage("hollow", &[]);
    sharer.run(50);
    let link = Link::read(&sharer.runner.link("").unwrap()).unwrap();
    let mut tampered = link.clone();
    tampered.digest = "0".repeat(16);
    for (link, words) in [(link, "bit for bit"), (tampered, "came out differently")] {
        let mut harness = harness(Rig::open(&Opening::Link(link)));
        press(&mut harness, "Stop");
        harness.state_mut().play(Duration::from_millis(16));
        assert_eq!(harness.state().world().tick(), 0);
        harness.state_mut().run(50);
        assert_says(&harness.state().messages[0].words, &[words]);
    }
}

#[test]
fn a_pasted_link_opens() {
    let mut sharer = stage("sandbox", &[]);
    sharer.run(20);
    let mut harness = harness(stage("hollow", &[]));
    harness.event(bevy_egui::egui::Event::Paste(sharer.runner.link("https://example.org/").unwrap()));
    harness.run_steps(2);
    crate::panels::finish_seeking(&mut harness);
    assert_eq!(harness.state_mut().digest(), sharer.digest());
}
