use std::f64::consts::TAU;

use bevy::prelude::*;
use patchvale::engine::{Cell, Crew, Grid, Ledger, Place, Seed, Simulation, Space};
use patchvale::ground::*;
use serde_json::json;

use crate::engine::random_space;
use crate::support::*;

/// The column around which something peaks, by the phase of its first harmonic.
fn peak(columns: &[f64]) -> f64 {
    let turn = |x: usize| TAU * x as f64 / columns.len() as f64;
    let along =
        |wave: fn(f64) -> f64| columns.iter().enumerate().map(|(x, value)| value * wave(turn(x))).sum();
    libm::atan2(along(libm::sin), along(libm::cos)) / TAU * columns.len() as f64
}

#[test]
fn the_empty_substrate_agrees_with_patch_world() {
    let mut world = start("patchworld", &["bodies.founders=0"]);
    let open = world.resource::<Terrain>().land();
    for (tick, published) in [(0, 3.4), (900, 3.96), (4500, 3.65)] {
        world.run(tick - world.tick());
        let per_cell = reading(&mut world, "food") / open.len() as f64;
        assert!((per_cell - published).abs() < 0.08, "{per_cell} at tick {tick}");
    }
    let column_mean = |x| {
        let cells: Vec<_> = open.iter().filter(|cell| cell.x == x).collect();
        cells.iter().map(|&&cell| f64::from(world.resource::<Food>().at(cell).unwrap())).sum::<f64>()
            / cells.len() as f64
    };
    let light: Vec<_> = world.resource::<Light>().columns().iter().map(|&light| f64::from(light)).collect();
    let lag = (peak(&light) - peak(&(0..96).map(column_mean).collect::<Vec<_>>())).rem_euclid(96.0);
    assert!((12.0..18.0).contains(&lag), "the food trails by {lag} columns");
}

#[test]
fn generated_terrain_has_the_shares_asked_for() {
    let count =
        |world: &Simulation, kind| world.resource::<Terrain>().tiles().count(|tile| tile.ground == kind);
    let (blobs, valley) = (start("patchworld", &[]), start("pasture", &[]));
    assert_eq!([Ground::Rock, Ground::Mud, Ground::Pond].map(|kind| count(&blobs, kind)), [922, 2028, 0]);
    assert_eq!(
        [Ground::Rock, Ground::Mud, Ground::Pond].map(|kind| count(&valley, kind)),
        [1075, 1536, 1229]
    );
}

#[test]
fn a_valley_has_no_seam_and_its_ponds_stay_in_their_hollows() {
    let mut world = start_text("[terrain]");
    let heights = world.resource::<Terrain>().heights();
    let step = |x| {
        (0..96)
            .map(|y| (heights.at(Cell::new(x, y)).unwrap() - heights.at(Cell::new(x - 1, y)).unwrap()).abs())
            .sum::<f32>()
    };
    assert!((1..160).any(|x| step(x) > step(0)));
    world.run(50);
    assert_eq!(reading(&mut world, "water"), 1229.0);
}

#[test]
fn the_cycle_conserves_mass_and_rock_holds_none_on_any_ground() {
    let mut stream = Seed(4).stream("test");
    for seed in 0..40 {
        let mut scene = scene(
            "pasture",
            &["bodies.on=false", "herd.on=false", "food.settling=5", "food.diffusion=0.9", "food.growth=0.7"],
        );
        (scene.space, scene.seed) = (random_space(&mut stream, 40), Seed(seed));
        scene.law_mut::<TerrainLaw>().unwrap().rock = stream.between(0.0, 0.8);
        let mut world = scene.start(default()).unwrap();
        for act in ["food", "spring", "food"] {
            let cell = stream.cell(scene.space);
            world.act(json!({ "act": act, "x": cell.x, "y": cell.y })).unwrap();
            world.run(30);
        }
        assert_eq!(world.resource::<Ledger>().first_breach(), None);
        let (terrain, soil, food) =
            (world.resource::<Terrain>(), world.resource::<Soil>(), world.resource::<Food>());
        for cell in scene.space.cells() {
            assert!(food.at(cell) <= Some(8));
            assert!(!terrain.tile(cell).is_rock() || (soil.at(cell), food.at(cell)) == (Some(0), Some(0)));
        }
    }
}

#[test]
fn scent_has_the_bits_of_a_plain_blur_in_any_world_on_any_threads() {
    let (mut stream, crew) = (Seed(3).stream("test"), Crew::new(3));
    for round in 0..60 {
        let mut space = random_space(&mut stream, 12);
        if round % 20 < 2 {
            // Large enough to be cut into bands.
            space = Space { width: 601, height: 101, ..space };
        }
        let (food, passes) = (Grid::from_fn(space, |_| stream.below(9) as u8), stream.below(6) as u32);
        let mut plain = Grid::from_fn(space, |cell| f32::from(food.at(cell).unwrap()));
        for along in (0..passes).flat_map(|_| [Cell::X, Cell::Y]) {
            plain = Grid::from_fn(space, |cell| {
                let [a, b, c, d, e] =
                    [-2, -1, 0, 1, 2].map(|steps| plain.at(cell + along * steps).unwrap_or(0.0));
                ((a + b) + (d + e) + c) * 0.2
            });
        }
        assert!(*Scent::new(&ScentLaw { passes }, &food, &crew) == plain, "{passes} passes in {space:?}");
    }
}

#[test]
fn scent_is_food_under_four_box_blurs_across_the_seam() {
    let flat = "terrain = { shape = 'blobs', rock = 0, mud = 0, ponds = 0 }\nsun = {}\nscent = {}";
    let mut world = start_text(&format!("{flat}\nfood = {{ soil = 0, decay = 0 }}"));
    world.act(json!({ "act": "food", "x": 0, "y": 0 })).unwrap();
    world.step();
    let scent = |x, y| world.resource::<Scent>().at(Cell::new(x, y)).unwrap() * 625.0 * 625.0 / 8.0;
    // Four boxes of five make the kernel 1, 4, 10, 20, 35, 52, 68, 80, 85, 80 ... over 625.
    assert_near(
        &[scent(0, 0), scent(-8, 0), scent(3, -2), scent(9, 0)],
        &[85.0 * 85.0, 85.0, 52.0 * 68.0, 0.0],
        0.01,
    );
}

#[test]
fn the_wind_is_halved_by_soil_and_spills_off_rock() {
    let world = start("hollow", &[]);
    let wind = world.resource::<Wind>();
    assert_eq!(wind.in_cell(Cell::new(6, 1)), Vec2::new(0.5, 0.15));
    assert_near(
        &wind.at(Place { cell: Cell::new(6, 2), offset: Vec2::ZERO }).to_array(),
        &[0.5, 0.075],
        1e-6,
    );
}

#[test]
fn the_light_follows_the_day_and_the_season() {
    let mut world = start_text("world.width = 96\n[sun]");
    let light = |world: &Simulation, x| world.resource::<Light>().at(Cell::new(x, 0));
    assert_near(&[light(&world, 0), light(&world, 48)], &[0.625, 0.375], 1e-6);
    world.run(4500);
    assert_near(&[light(&world, 0), light(&world, 24), light(&world, 48)], &[1.0, 0.5, 0.0], 1e-6);
}
