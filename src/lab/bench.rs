//! Benchmarks. Each runs a real scene through the real tick, and checks its own result.

use bevy::platform::time::Instant;

use crate::engine::{Cell, Crew, Id, Ledger, Place, Seed, Shape, Simulation, Space, ensure};
use crate::ground::{Burn, Fire, Grass};
use crate::herd::{Flockmates, HerdLaw};
use crate::scene::{Scene, SceneError};

pub struct Benchmark {
    pub name: &'static str,
    /// What `per_second` counts.
    pub unit: &'static str,
    scene: &'static str,
    ticks: u64,
    /// How many fresh worlds to time, each with a seed of its own.
    worlds: u64,
    prepare: fn(&mut Simulation),
    /// Checks the finished world, and says how many units of work were done.
    verify: fn(&mut Simulation) -> Result<f64, String>,
}

/// Why a benchmark gave no figure.
#[derive(Debug, thiserror::Error)]
pub enum BenchmarkError {
    /// Its world cannot be built, as when there is too little memory.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The finished world is not what the workload should give.
    #[error("{0}")]
    WrongResult(String),
}

const SPECKLED_FUEL: &str = "world = { width = 4096, height = 4096 }\nterrain = { shape = 'speckle', rock = 0.1, ponds = 0.1, mud = 0 }\nfire = {}";

macro_rules! falling_sand {
    () => {
        concat!("rewrite.rules = '''\n", include_str!("../../assets/rules/benchmark.toml"), "'''")
    };
}

pub const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "bodies",
        unit: "body ticks",
        scene: "extends = 'patchworld'\nbodies = { genome = 'published', night = false, sleep = false }",
        ticks: 2000,
        worlds: 1,
        prepare: |_| {},
        verify: body_ticks,
    },
    Benchmark {
        name: "bodies-10k",
        unit: "body ticks",
        scene: "extends = 'patchworld'\nworld = { width = 480, height = 480 }\n\
            bodies = { genome = 'published', night = false, sleep = false, founders = 5500, max = 10_000 }",
        ticks: 2000,
        worlds: 1,
        prepare: |_| {},
        verify: body_ticks,
    },
    Benchmark {
        name: "herd-10k",
        unit: "walker ticks",
        scene: "world = { width = 316, height = 316 }\nherd = { count = 10_000, radius = 10, room = 5, speed = 0.7, steering = 0.04 }",
        ticks: 200,
        worlds: 1,
        prepare: |_| {},
        verify: walker_ticks,
    },
    Benchmark {
        name: "herd-100k",
        unit: "walker ticks",
        scene: "world = { width = 1000, height = 1000 }\nherd = { count = 100_000, radius = 10, room = 5, speed = 0.7, steering = 0.04 }",
        ticks: 200,
        worlds: 1,
        prepare: |_| {},
        verify: walker_ticks,
    },
    Benchmark {
        name: "fire-front",
        unit: "burning cells",
        scene: SPECKLED_FUEL,
        ticks: 40,
        worlds: 1,
        prepare: |world| {
            let mut fire = world.world_mut().resource_mut::<Fire>();
            (2048..).find(|&x| fire.light(Cell::new(x, 2048)));
        },
        verify: |world| cells_lit(world, 300.0),
    },
    Benchmark {
        name: "fire-dense",
        unit: "cells",
        scene: SPECKLED_FUEL,
        ticks: 10,
        worlds: 1,
        prepare: |world| {
            let (space, mut stream) = (*world.resource::<Space>(), Seed(1).stream("sparks"));
            let mut fire = world.world_mut().resource_mut::<Fire>();
            space.cells().filter(|_| stream.chance(0.01)).for_each(|cell| fire.set(cell, Burn::Flame));
        },
        verify: |world| {
            cells_lit(world, 3e6).map(|_| (world.resource::<Space>().area() * world.tick()) as f64)
        },
    },
    Benchmark {
        name: "grass",
        unit: "growth steps",
        scene: "world = { width = 131072, height = 131072 }\ngrass = { every = 1, seeds = 0 }",
        ticks: 1000,
        worlds: 10,
        prepare: |world| {
            let tiles = &mut world.world_mut().resource_mut::<Grass>().into_inner().tiles;
            tiles.fill(Shape::rect(Cell::ZERO, tiles.size()), false);
            tiles.set(tiles.size() / 2, true);
        },
        verify: |world| match ["grass", "grass_bytes"].map(|key| reading(world, key)) {
            [2_002_001.0, ..=37_000.0] => Ok(world.tick() as f64),
            [tiles, bytes] => Err(format!("it grew to {tiles} tiles in {bytes} bytes")),
        },
    },
    Benchmark {
        name: "rewrite-32",
        unit: "rewrites",
        scene: concat!("world = { width = 32, height = 32, edges = 'walls' }\n", falling_sand!()),
        ticks: 10,
        worlds: 300,
        prepare: |_| {},
        verify: rewrites,
    },
    Benchmark {
        name: "rewrite-256",
        unit: "rewrites",
        scene: concat!("world = { width = 256, height = 256, edges = 'walls' }\n", falling_sand!()),
        ticks: 10,
        worlds: 10,
        prepare: |_| {},
        verify: rewrites,
    },
    Benchmark {
        name: "valley",
        unit: "ticks",
        scene: "extends = 'valley'",
        ticks: 2000,
        worlds: 1,
        prepare: |_| {},
        verify: |world| body_ticks(world).map(|_| world.tick() as f64),
    },
    Benchmark {
        name: "pasture",
        unit: "ticks",
        scene: "extends = 'pasture'",
        ticks: 2000,
        worlds: 1,
        prepare: |_| {},
        verify: |world| body_ticks(world).map(|_| world.tick() as f64),
    },
    Benchmark {
        name: "drops",
        unit: "ticks of 100,000 drops",
        scene: "terrain = {}\nsun = {}\nwind = {}\nmoisture = {}\nwindage = {}\nrain = { drops = 100_000, storms = 1, duration = 10_000 }",
        ticks: 2000,
        worlds: 1,
        prepare: |_| {},
        verify: |world| match reading(world, "drops") {
            90_000.0.. => Ok(world.tick() as f64),
            drops => Err(format!("only {drops} drops were falling")),
        },
    },
];

impl Benchmark {
    /// Units of work a second, by the wall clock. Building the world is not timed.
    pub fn run(&self, crew: Crew) -> Result<f64, BenchmarkError> {
        let mut scene = Scene::default();
        scene.read(self.name, self.scene)?;
        let (mut work, mut seconds) = (0.0, 0.0);
        for seed in 1..=self.worlds {
            scene.seed = Seed(seed);
            let mut world = scene.start(crew.clone())?;
            (self.prepare)(&mut world);
            let start = Instant::now();
            world.run(self.ticks);
            seconds += start.elapsed().as_secs_f64();
            work += (self.verify)(&mut world).map_err(BenchmarkError::WrongResult)?;
        }
        Ok(work / seconds)
    }
}

fn reading(world: &mut Simulation, key: &str) -> f64 {
    world.readings().get(key).unwrap_or(0.0)
}

fn body_ticks(world: &mut Simulation) -> Result<f64, String> {
    world.resource::<Ledger>().check().map_err(|error| error.to_string())?;
    if reading(world, "bodies") < 100.0 || reading(world, "births") < 100.0 {
        return Err("life did not thrive".into());
    }
    Ok(reading(world, "body_ticks"))
}

/// Checks the index against a full search, and that about a quarter of the cells are still sand.
fn rewrites(world: &mut Simulation) -> Result<f64, String> {
    let board = world.resource::<crate::rewrite::Board>();
    let sand = board.grid().count(|kind| kind == 1) as f64 / world.resource::<Space>().area() as f64;
    ensure(board.index_is_whole() && (0.2..0.3).contains(&sand), "the sand or its index went wrong")
        .map(|()| board.rewrites() as f64)
}

/// Checks that the fire is still going, and that it has burnt a fair amount.
fn cells_lit(world: &mut Simulation, least_ash: f64) -> Result<f64, String> {
    let [alight, ash] = ["alight", "ash"].map(|key| reading(world, key));
    if alight == 0.0 || ash < least_ash {
        return Err(format!("the fire left {alight} cells alight and {ash} of ash"));
    }
    Ok(alight + ash)
}

/// Runs one more tick, and compares the flockmates that a hundred walkers saw with a search of the whole herd.
fn walker_ticks(world: &mut Simulation) -> Result<f64, String> {
    let (space, radius, ticks) =
        (*world.resource::<Space>(), world.resource::<HerdLaw>().radius, world.tick());
    let (mut places, mut seen) = (Vec::new(), Vec::new());
    world.each::<(&Id, &Place)>(|(&id, &place)| places.push((id, place)));
    world.step();
    world.each::<(&Id, &Flockmates)>(|(&id, flockmates)| seen.push((id, flockmates.count as usize)));
    places.sort_by_key(|&(id, _)| id);
    seen.sort();
    for (&(id, place), &(_, seen)) in places.iter().zip(&seen).step_by(places.len() / 100) {
        let others_within = |reach| {
            places.iter().filter(|(_, other)| space.between(place, *other).length() < reach).count() - 1
        };
        if !(others_within(radius - 1e-4)..=others_within(radius + 1e-4)).contains(&seen) {
            return Err(format!("walker {id} saw {seen} neighbours of {}", others_within(radius)));
        }
    }
    Ok(places.len() as f64 * ticks as f64)
}
