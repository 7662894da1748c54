//! Lights the same cell of the hollow under sixty seeds, in still air and in wind, and then walks up the chance of catching.

use patchvale::engine::{Cell, Crew, Seed};
use patchvale::ground::{Burn, Fire};
use patchvale::scene::Scene;

const SPARK: Cell = Cell::new(5, 1);

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// How many cells one fire burns, and how far east of the spark they lie on average.
fn burn_out(scene: &Scene) -> Outcome<(usize, f64)> {
    let mut world = scene.start(Crew::new(1))?;
    world.act(serde_json::json!({ "act": "fire", "x": SPARK.x, "y": SPARK.y }))?;
    world.step();
    while world.readings().get("alight") > Some(0.0) {
        world.step();
    }
    let ash: Vec<_> = world.resource::<Fire>().states().find(|state| state == Burn::Ash).collect();
    Ok((ash.len(), ash.iter().map(|cell| f64::from(cell.x - SPARK.x)).sum::<f64>() / ash.len() as f64))
}

fn print_row(catch: f64, lean: f64) -> Outcome<()> {
    let mut scene = Scene::open("hollow")?;
    for setting in
        ["herd.on=false", "fire.every=1", &format!("fire.catch={catch}"), &format!("fire.lean={lean}")]
    {
        scene.set(setting)?;
    }
    let (mut burnt, mut east) = (Vec::new(), 0.0);
    for seed in 1..=60 {
        scene.seed = Seed(seed);
        let (cells, eastward) = burn_out(&scene)?;
        burnt.push(cells);
        east += eastward / 60.0;
    }
    burnt.sort_unstable();
    let mean = burnt.iter().sum::<usize>() as f64 / 60.0;
    let (under_5, over_30) =
        (burnt.partition_point(|&cells| cells < 5), 60 - burnt.partition_point(|&cells| cells <= 30));
    let bar = "#".repeat(mean.round() as usize);
    println!(
        "{catch:>5.2} {lean:>5} {mean:>6.1} {:>6} {:>5} {under_5:>8} {over_30:>8} {east:>6.2}  {bar}",
        burnt[0], burnt[59]
    );
    Ok(())
}

fn main() -> Outcome<()> {
    println!(
        "Cells burnt of 44, over sixty fires\n\ncatch  lean   mean  least  most  under 5  over 30   east"
    );
    print_row(0.55, 0.0)?;
    print_row(0.55, 1.0)?;
    println!();
    [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8]
        .into_iter()
        .try_for_each(|catch| print_row(catch, 0.0))
}
