//! Times what a player can ask of a valley, from the request to the snapshot that shows it done:
//! `cargo run --release --example time_features -- FILE [--window]`
//!
//! FILE is a scene or a map of heights. The requests go straight to a `WorldRunner`, or through the real window.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use patchvale::autosave::Folder;
use patchvale::history::Opening;
use patchvale::prelude::*;
use patchvale::runner::Request::{self, *};
use patchvale::runner::{Export, Wanted, WorldRunner};
use patchvale::view::{Stage, desktop};

/// A name, and the requests to time. One with no name only prepares for the next.
type Feature = (&'static str, Vec<Request>);

fn features(file: &str) -> Vec<Feature> {
    let act = |act| Act { act, continues: false };
    let mut features = vec![
        ("opening", vec![OpenPath(file.into(), Wanted::Anything), Pause(true)]),
        ("1,000 ticks", vec![Step(1000)]),
        ("a snapshot", vec![Pause(true)]),
        ("a jump to a keyframe", vec![Seek(500)]),
        ("a jump to the tick before one", vec![Seek(999)]),
    ];
    for x in 0..20 {
        features.push(("", vec![Seek(1000)]));
        features.push(("", vec![act(json!({ "act": "food", "x": x, "y": 9, "radius": 3 })), Step(2)]));
    }
    features.extend([
        ("autosaving 20 branches", vec![Autosave]),
        ("100 ticks", vec![Step(100)]),
        ("forking for what if", vec![WhatIf]),
        ("100 ticks of the pair", vec![Step(100)]),
        ("", vec![Compare(None)]),
        ("adding lava", vec![act(json!({ "act": "rules", "rules": "lava" }))]),
        ("100 ticks with lava", vec![Step(100)]),
        ("a frame of a clip", vec![Film(true), Film(false), Pause(true)]),
        ("exporting a save", vec![Request::Export(Export::Save)]),
        ("opening a lesson", vec![StartLesson("hunters".into()), Pause(true)]),
    ]);
    features
}

fn report(name: &str, start: Instant) {
    if !name.is_empty() {
        println!("{name:<32}{:>8} ms", start.elapsed().as_millis());
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let features = features(&std::env::args().nth(1).ok_or("name a scene's file, or a map")?);
    let (scratch, first) = (tempfile::tempdir()?, Opening::named("hollow")?);
    if std::env::args().any(|option| option == "--window") {
        let folders = desktop::Folders { autosaves: scratch.path().into(), exports: scratch.path().into() };
        let mut app = desktop::app(Stage::open(&first, Crew::new(1))?, None)?;
        app.insert_resource(folders).add_systems(Last, ask_the_stage(features)).run();
    } else {
        ask_the_runner(
            WorldRunner::open(&first, Crew::new(1))?,
            Folder::open(scratch.path().into()),
            features,
        );
    }
    Ok(())
}

fn ask_the_runner(mut runner: WorldRunner, mut folder: Folder, features: Vec<Feature>) {
    runner.autosaves().start(1);
    for (name, requests) in features {
        let start = Instant::now();
        requests.into_iter().for_each(|request| runner.handle(request));
        while runner.pace().is_seeking() {
            runner.advance(Duration::ZERO);
        }
        folder.events().into_iter().for_each(|event| runner.hear_from_storage(event));
        runner.storage_requests().into_iter().for_each(|request| folder.ask(request));
        runner.publish_now();
        report(name, start);
    }
    folder.finish();
}

fn ask_the_stage(
    features: Vec<Feature>,
) -> impl FnMut(ResMut<Stage>, MessageWriter<AppExit>, MessageWriter<bevy::window::RequestRedraw>) {
    let (mut features, mut waiting, mut frames) = (features.into_iter(), ("", Instant::now(), 0), 0);
    move |mut stage, mut exits, mut redraws| {
        redraws.write(bevy::window::RequestRedraw);
        frames += 1;
        let ((name, start, number), done) = (waiting, stage.snapshot().requests_done);
        // The first frames compile the shaders.
        if frames < 10 || done < number || stage.pace().is_seeking() {
            return;
        }
        report(name, start);
        let Some((name, requests)) = features.next() else {
            exits.write(AppExit::Success);
            return;
        };
        // The stage's own request for a snapshot has a number too.
        waiting = (name, Instant::now(), done + requests.len() as u64 + 1);
        requests.into_iter().for_each(|request| stage.send(request));
    }
}
