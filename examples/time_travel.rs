//! Times a save, a load, a keyframe and jumps back, in a world that has first run on for 3,500 ticks:
//! `cargo run --release --example time_travel -- WORLD`

use std::time::Instant;

use patchvale::engine::Crew;
use patchvale::history::{Opening, Save};

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let (start, outcome) = (Instant::now(), work());
    println!("{what:<28}{:>6} ms", start.elapsed().as_millis());
    outcome
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).unwrap_or("valley".into());
    let (mut timeline, mut world) = Opening::named(&name)?.open(true, Crew::on_all_cores())?;
    let end = world.tick() + 3500;
    timeline.jump(&mut world, end)?;
    println!("tick {end}, with {} MiB of keyframes", timeline.keyframe_bytes() >> 20);

    timeline.step(&mut world)?;
    timed("a keyframe", || timeline.keep(&mut world));
    let save = timed("the pause for a save", || Save::of(&timeline.scene, &mut world, true));
    let file = timed("packing it", || save.to_bytes())?;
    timed("loading it", || Opening::of_file("it", &file)?.open(true, Crew::on_all_cores()))?;
    println!("{} kB in the file", file.len() / 1000);
    // Just before a keyframe is the furthest from the last.
    for tick in [end / 500 * 500 - 1, end / 500 * 500 - 2501] {
        timed(&format!("a jump to tick {tick}"), || timeline.jump(&mut world, tick))?;
    }
    Ok(())
}
