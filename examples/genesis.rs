//! Measures what evolves in `genesis`, over the last quarter of a long run, and prints a CSV row for each seed:
//! `cargo run --release --example genesis -- 101 102 103`
//!
//! An argument with `=` is a setting, as for `--set`. `ticks=N` shortens the runs from 200,000 ticks.

use std::error::Error;
use std::sync::Arc;

use patchvale::body::{Genome, Heredity, release};
use patchvale::prelude::*;
use patchvale::species::{COMMON_SHARE, Form, Taxonomy};

/// Ticks between samples.
const EVERY: u64 = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut scene, mut seeds, mut ticks) = (Scene::open("genesis")?, Vec::new(), 200_000);
    for argument in std::env::args().skip(1) {
        match argument.split_once('=') {
            Some(("ticks", number)) => ticks = number.parse()?,
            Some(_) => scene.set(&argument)?,
            None => seeds.push(argument.parse()?),
        }
    }
    println!(
        "seed,fewest_bodies,mean_bodies,generation,common_species,body_plans,hunters,live_prey,learning_grazers,\
         bitter_learners,bitter_others"
    );
    for seed in seeds {
        scene.seed.0 = seed;
        let mut world = scene.start(Crew::new(1))?;
        world.run(ticks - ticks / 4);
        let life = measure_life(&mut world, ticks / 4);
        let [learners, others] = bitter_shares(&mut world);
        println!("{seed},{life},{learners:.3},{others:.3}");
    }
    Ok(())
}

/// Runs the world on, and gives the columns from `fewest_bodies` to `learning_grazers`.
fn measure_life(world: &mut Simulation, ticks: u64) -> String {
    let (since, samples) = (world.tick(), (ticks / EVERY) as f64);
    let meat_before = read(world, ["prey_eaten", "carrion_eaten"]);
    let (mut fewest, mut living, mut hunting, mut learning) = (u64::MAX, 0.0, 0.0, 0.0);
    for _ in 0..ticks / EVERY {
        world.run(EVERY);
        let [bodies, hunters, tasters, tasting_hunters] =
            read(world, ["bodies", "hunters", "tasters", "tasting_hunters"]);
        fewest = fewest.min(bodies as u64);
        living += bodies / samples;
        hunting += hunters / bodies / samples;
        learning += (tasters - tasting_hunters) / (bodies - hunters) / samples;
    }
    let [prey, carrion] = growth(world, ["prey_eaten", "carrion_eaten"], meat_before);
    let [generation] = read(world, ["generation"]);

    let record = world.resource::<Taxonomy>().record();
    let common = record.shares_since(since).into_iter().filter(|&(_, share)| share >= COMMON_SHARE);
    let forms: Vec<_> = common.map(|(id, _)| record.species[&id].form).collect();
    let (species, plans, live) = (forms.len(), Form::count_plans(&forms), prey / (prey + carrion));
    format!("{fewest},{living:.0},{generation:.0},{species},{plans},{hunting:.3},{live:.3},{learning:.3}")
}

/// Puts a twin that cannot learn beside every fifth learner, and gives the bitter share of the learners' meals and of
/// the others' over the next 1,000 ticks.
fn bitter_shares(world: &mut Simulation) -> [f64; 2] {
    let mut twins = Vec::new();
    world.each::<(&Id, &Frame, &Heredity)>(|(&id, frame, genome)| {
        if id.0 % 5 == 0 && genome.appetite.is_taster() && !genome.appetite.is_hunter() {
            twins.push((id, Genome::clone(genome), frame.head(), frame.heading()));
        }
    });
    twins.sort_by_key(|&(id, ..)| id);
    for (_, mut genome, head, heading) in twins {
        genome.appetite.taste_rate = 0.0;
        release(world.world_mut(), Arc::new(genome), head, -heading, None);
    }
    let keys = ["meals", "bitter_meals", "taster_meals", "taster_bitter_meals"];
    let before = read(world, keys);
    world.run(1000);
    let [meals, bitter, learners_meals, learners_bitter] = growth(world, keys, before);
    [learners_bitter / learners_meals, (bitter - learners_bitter) / (meals - learners_meals)]
}

/// A reading of a law that is off counts as 0.
fn read<const N: usize>(world: &mut Simulation, keys: [&str; N]) -> [f64; N] {
    let readings = world.readings();
    keys.map(|key| readings.get(key).unwrap_or(0.0))
}

fn growth<const N: usize>(world: &mut Simulation, keys: [&str; N], before: [f64; N]) -> [f64; N] {
    let now = read(world, keys);
    std::array::from_fn(|index| now[index] - before[index])
}
