//! Times what a program does with a world, on one thread, in milliseconds:
//! `cargo run --release --example time_a_world -- WORLD...`

use std::time::Instant;

use patchvale::engine::Crew;
use patchvale::history::{Opening, Save};
use patchvale::picture::snapshot;

const TICKS: u64 = 300;

fn timed<T>(times: u64, work: impl FnOnce() -> T) -> T {
    let (start, outcome) = (Instant::now(), work());
    print!("{:>10.3}", start.elapsed().as_secs_f64() * 1e3 / times as f64);
    outcome
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("   opening    a tick  readings  a digest    a save a picture  world");
    for name in std::env::args().skip(1) {
        let (timeline, mut world) = timed(1, || Opening::named(&name)?.open(true, Crew::new(1)))?;
        timed(TICKS, || world.run(TICKS));
        timed(1, || world.readings());
        timed(1, || world.digest());
        let save = timed(1, || Save::of(&timeline.scene, &mut world, true));
        timed(1, || snapshot(&world));
        println!("  {name}, whose state is {:.1} MB", save.state.bytes.len() as f64 / 1e6);
    }
    Ok(())
}
