//! Times the window's drawing thread at Max with the whole world in sight, and through an autosave, a jump in time and `why`:
//! `cargo run --release --example time_frames -- WORLD [THREADS]`
//!
//! A frame's time is that of Bevy's main schedule. It leaves out the renderer's thread, and the wait for the display.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use patchvale::history::Opening;
use patchvale::prelude::*;
use patchvale::runner::{Request, Speed};
use patchvale::view::panels::Tab;
use patchvale::view::{Stage, desktop};

const EACH: Duration = Duration::from_secs(10);

/// Each stretch's name, and what begins it.
const STRETCHES: [(&str, fn(&mut Stage)); 5] = [
    ("starting", |stage| stage.set_speed(Speed::FlatOut)),
    ("at Max", Stage::see_the_whole_world),
    ("an autosave", |stage| {
        stage.act(json!({ "act": "set", "key": "sun.day", "value": 901 }), false);
        stage.send(Request::Autosave);
    }),
    ("a jump", |stage| stage.seek(stage.snapshot().status.tick * 9 / 10)),
    ("why", |stage| {
        stage.panels.tab = Some(Tab::Story);
        stage.pause(false);
        stage.ask_why();
    }),
];

#[derive(Resource)]
struct Timing {
    frame_began: Instant,
    /// How many stretches have begun, and when and at which tick the last did.
    stretches: usize,
    began: Option<(Instant, u64)>,
    /// The milliseconds of each frame since then.
    frames: Vec<f32>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (world, threads) = (std::env::args().nth(1), std::env::args().nth(2));
    let crew = Crew::new(threads.map_or(Ok(1), |threads| threads.parse())?);
    let stage = Stage::open(&Opening::named(world.as_deref().unwrap_or("valley"))?, crew)?;
    let scratch = tempfile::tempdir()?;
    println!("     stretch  frames   mean ms  99% under   longest   ticks a second   bodies in sight");
    desktop::app(stage, None)?
        .insert_resource(desktop::Folders {
            autosaves: scratch.path().into(),
            exports: scratch.path().into(),
        })
        .insert_resource(Timing {
            frame_began: Instant::now(),
            stretches: 0,
            began: None,
            frames: Vec::new(),
        })
        .add_systems(First, |mut timing: ResMut<Timing>| timing.frame_began = Instant::now())
        .add_systems(Last, end_the_frame)
        .run();
    Ok(())
}

fn end_the_frame(
    mut timing: ResMut<Timing>,
    mut stage: ResMut<Stage>,
    mut redraws: MessageWriter<bevy::window::RequestRedraw>,
    mut exits: MessageWriter<AppExit>,
) {
    let (Timing { frame_began, stretches, began, frames }, tick) =
        (&mut *timing, stage.snapshot().status.tick);
    frames.push(frame_began.elapsed().as_secs_f32() * 1e3);
    redraws.write(bevy::window::RequestRedraw);
    if let Some((at, from)) = *began {
        if at.elapsed() < EACH {
            return;
        }
        frames.sort_by(f32::total_cmp);
        let (name, count) = (STRETCHES[*stretches - 1].0, frames.len());
        let (mean, most, longest) =
            (frames.iter().sum::<f32>() / count as f32, frames[count * 99 / 100], frames[count - 1]);
        let rate = tick.saturating_sub(from) as f32 / at.elapsed().as_secs_f32();
        let in_sight = stage.bodies_on_screen().count();
        println!("{name:>12}{count:>8}{mean:>10.2}{most:>11.2}{longest:>10.2}{rate:>17.0}{in_sight:>18}");
    }
    match STRETCHES.get(*stretches) {
        Some((_, begin)) => begin(&mut stage),
        None => _ = exits.write(AppExit::Success),
    }
    (*stretches, *began, *frames) = (*stretches + 1, Some((Instant::now(), tick)), Vec::new());
}
