//! Each row of how the laws meet, alone on plain ground; and then the whole valley.

use bevy::prelude::*;
use patchvale::body::{BirthsAndDeaths, Fate, Life};
use patchvale::brain::layout::{BODY_AHEAD, PAIN};
use patchvale::engine::{Cell, Crew, Id, Ledger, Place, Simulation, Space};
use patchvale::ground::*;
use patchvale::herd::Walker;
use patchvale::meetings::{Health, Lightning};
use serde_json::json;

use crate::bodies::{arena, body, put, still};
use crate::fire::states;
use crate::support::*;

/// A walled meadow of 40 x 12 full of food, with a sure fire, and more of a scene after it.
fn meadow(more: &str) -> Simulation {
    start_text(&format!(
        "world = {{ width = 40, height = 12, edges = 'walls' }}\nsun.most_contrast = 0\nsun.least_contrast = 0\nfood.soil = 12\n\
         terrain.shape = 'blobs'\nterrain.rock = 0\nterrain.mud = 0\nterrain.ponds = 0\nfire.catch = 1\n{more}"
    ))
}

fn act(world: &mut Simulation, act: &str, [x, y]: [i32; 2], radius: u8) {
    world.act(json!({ "act": act, "x": x, "y": y, "radius": radius })).unwrap();
}

fn burnt_east_of(world: &Simulation, x: i32) -> usize {
    states(world).find(|state| state > Burn::Dry).filter(|cell| cell.x > x).count()
}

#[test]
fn burnt_food_becomes_soil_and_burnt_ground_greens_again() {
    let mut world = meadow("fuel = {}");
    let food = reading(&mut world, "food");
    act(&mut world, "fire", [0, 6], 1);
    world.run(50);
    assert!(reading(&mut world, "ash") > 400.0 && reading(&mut world, "food") < 0.25 * food);
    world.run(1200);
    assert!(reading(&mut world, "ash") < 5.0 && reading(&mut world, "food") > 0.9 * food);
    assert_eq!(world.resource::<Ledger>().first_breach(), None);
}

#[test]
fn ground_with_no_fuel_does_not_catch() {
    let mut world = meadow("fuel = {}\nfood.growth = 0");
    act(&mut world, "fire", [20, 6], 0);
    world.run(20);
    assert_eq!(reading(&mut world, "ash"), 1.0);
}

#[test]
fn a_wet_strip_stops_a_fire_and_grows_more() {
    let mut world = meadow(
        "moisture = { drying = 0, sun_drying = 0 }\nsoaking.growth = 3\nfood.most = 250\nfood.decay = 0.02",
    );
    let strip = || (20..22).flat_map(|x| (0..12).map(move |y| Cell::new(x, y)));
    strip().for_each(|cell| world.world_mut().resource_mut::<Moisture>().wet(cell, 0.5));
    act(&mut world, "fire", [0, 6], 1);
    world.run(600);
    assert_eq!((reading(&mut world, "ash"), burnt_east_of(&world, 19)), (240.0, 0));
    let on_strip =
        strip().map(|cell| f64::from(world.resource::<Food>().at(cell).unwrap())).sum::<f64>() / 24.0;
    assert!(on_strip > 2.0 * reading(&mut world, "food") / 480.0);
}

#[test]
fn a_downpour_puts_flames_out() {
    for (rain, alight) in [(false, true), (true, false)] {
        let mut world = meadow(&format!(
            "moisture = {{}}\nsoaking = {{}}\nfire.every = 1000\nrain = {{ calm = 1_000_000_000, duration = 1000, drops = {} }}",
            u32::from(rain) * 6000
        ));
        act(&mut world, "fire", [20, 6], 2);
        act(&mut world, "rain", [18, 6], 6);
        world.run(100);
        assert_eq!(reading(&mut world, "alight") > 0.0, alight);
    }
}

#[test]
fn lightning_lights_dry_ground_and_not_wet() {
    for (wetness, burns) in [(0.0, true), (1.0, false)] {
        let storm = "moisture = { drying = 0, sun_drying = 0 }\nsoaking = {}\nrain = { drops = 0, radius = 4, drift = 0 }\nlightning.chance = 0.2";
        let mut world = meadow(storm);
        world
            .resource::<Space>()
            .cells()
            .for_each(|cell| world.world_mut().resource_mut::<Moisture>().wet(cell, wetness));
        world.run(300);
        assert!(world.resource::<Lightning>().strikes > 10);
        assert_eq!(reading(&mut world, "ash") > 0.0, burns);
    }
}

#[test]
fn storms_open_springs_whose_floods_drain_afterwards() {
    let hills = "terrain = { spring = 100, drain = 0.5 }\nsun = {}\nmoisture = {}\nsprings.chance = 0.02";
    let mut world = start_text(&format!(
        "{hills}\nrain = {{ storms = 1, duration = 400, calm = 1_000_000_000, drops = 0 }}"
    ));
    world.run(200);
    assert!(reading(&mut world, "water") > 1229.0 + 20.0);
    world.run(1000);
    assert_eq!(reading(&mut world, "water"), 1229.0);
}

#[test]
fn a_flood_stops_fire_rots_food_and_slows_bodies() {
    let mut world = meadow("flooding = {}\nterrain.spring = 100\nterrain.drain = 1");
    (0..12).for_each(|y| act(&mut world, "spring", [20, y], 0));
    act(&mut world, "fire", [0, 6], 1);
    world.run(80);
    let flooded = Cell::new(20, 5);
    assert_eq!((burnt_east_of(&world, 19), world.resource::<Food>().at(flooded)), (0, Some(0)));
    assert_eq!(
        (states(&world).at(flooded), world.resource::<Terrain>().footing(flooded)),
        (Some(Burn::Wet), 0.45)
    );
    world.run(30);
    assert_eq!(
        (states(&world).at(flooded), world.resource::<Ledger>().first_breach()),
        (Some(Burn::Dry), None)
    );
}

#[test]
fn walkers_flee_from_fire() {
    let near_the_fire = |more: &str| {
        let mut world = meadow(&format!("herd.count = 200\nfire.every = 1000\n{more}"));
        act(&mut world, "fire", [20, 6], 1);
        world.run(120);
        let mut near = 0;
        world.each::<(&Walker, &Place)>(|(_, place)| {
            near += u32::from(place.cell.distance_squared(Cell::new(20, 6)) <= 16)
        });
        near
    };
    assert!(near_the_fire("") > 5);
    assert_eq!(near_the_fire("burning = {}"), 0);
}

#[test]
fn a_body_in_flames_feels_pain_and_loses_energy_to_the_soil() {
    let mut world = arena(&["fire.every=1000", "burning.harm=1"]);
    let id = put(&mut world, &still(|_| {}), [12.5, 12.5], Vec2::X);
    act(&mut world, "fire", [12, 12], 0);
    world.run(5);
    assert_eq!(
        (body(&world, id).1.energy, body(&world, id).2.input[PAIN], reading(&mut world, "soil")),
        (11, 1.0, 5.0)
    );
    world.run(12);
    assert_eq!(
        (world.resource::<BirthsAndDeaths>().deaths[0].fate, world.resource::<Ledger>().first_breach()),
        (Fate::Burnt, None)
    );
}

#[test]
fn a_sick_body_pays_more_fouls_the_ground_and_is_well_again_when_its_immunity_wanes() {
    let mut world = arena(&[
        "taint.count=2",
        "taint.drift=0",
        "sickness.price=1",
        "sickness.duration=10",
        "sickness.immunity=20",
    ]);
    let id = put(&mut world, &still(|_| {}), [12.5, 12.5], Vec2::X);
    act(&mut world, "sickness", [12, 12], 0);
    let mut after = |ticks| {
        world.run(ticks);
        let mut health = None;
        world.each::<(&Life, &Health)>(|(_, &now)| health = Some(now));
        (health.unwrap(), body(&world, id).1.energy, reading(&mut world, "fouled"))
    };
    assert_eq!(after(5), (Health::Sick { until: 10 }, 11, 1.0));
    assert_eq!(after(10), (Health::Over { since: 10 }, 6, 0.0));
    assert_eq!(after(15), (Health::Well, 6, 0.0));
}

#[test]
fn a_body_senses_a_walker_ahead_and_is_jostled_by_it() {
    for (meeting, sensed) in [("jostling.on=true", true), ("jostling.on=false", false)] {
        let mut world = arena(&["herd.count=1", "herd.speed=0", meeting]);
        let ecs = world.world_mut();
        *ecs.query_filtered::<&mut Place, With<Walker>>().single_mut(ecs).unwrap() =
            Place::new(Cell::ZERO, Vec2::new(13.0, 12.5));
        let id: Id = put(&mut world, &still(|_| {}), [12.5, 12.5], Vec2::X);
        world.step();
        let (frame, _, mind) = body(&world, id);
        assert_eq!((mind.input[BODY_AHEAD] == 1.0, frame.speed < -1e-4), (sensed, sensed));
    }
}

#[test]
fn a_scene_makes_its_acts_at_their_ticks() {
    let mut world = meadow("[[acts]]\ntick = 5\nact = 'fire'\nx = 3\ny = 3");
    world.run(5);
    assert_eq!(reading(&mut world, "alight"), 0.0);
    world.step();
    assert_eq!(reading(&mut world, "alight"), 5.0);
}

/// How many times a figure rises to `high` from `low` or less.
fn episodes(figures: impl Iterator<Item = f64>, low: f64, high: f64) -> usize {
    let mut raging = false;
    let breaks_out = |&figure: &f64| {
        let was_raging = raging;
        raging = figure >= high || (raging && figure > low);
        raging && !was_raging
    };
    figures.filter(breaks_out).count()
}

#[test]
#[ignore = "takes ten minutes"]
fn the_pasture_is_worth_watching_for_50000_ticks_on_ten_seeds() {
    Crew::on_all_cores().each(1..11, |seed| {
        let mut world = start("pasture", &[&format!("seed={seed}")]);
        let story: Vec<_> = (0..1000).map(|_| { world.run(50); world.readings() }).collect();
        let of = |key: &'static str| story.iter().map(move |readings| readings.get(key).unwrap());
        let most = |figures: &mut dyn Iterator<Item = f64>| figures.fold(0.0, f64::max);
        let sick = || of("sick").zip(of("sick_bodies")).map(|(walkers, bodies)| walkers + bodies);
        let recurrences = [episodes(of("alight"), 0.0, 10.0), episodes(of("water"), 1229.0, 1260.0), episodes(sick(), 2.0, 20.0)];
        let sick_share = most(&mut sick().zip(of("bodies")).map(|(sick, bodies)| sick / (bodies + 240.0)));
        let worst = [most(&mut of("ash")) / 15_360.0, most(&mut of("water")) / 15_360.0, sick_share];
        let first_fire = 50 + 50 * of("alight").position(|alight| alight >= 10.0).unwrap();
        let fewest = of("bodies").fold(f64::MAX, f64::min);
        println!("seed {seed}: fewest bodies {fewest}; fires, floods, epidemics {recurrences:?}, at worst {worst:.2?}; first fire {first_fire}");
        assert!(world.resource::<Ledger>().first_breach().is_none() && fewest > 30.0 && most(&mut of("bodies")) < 5000.0, "seed {seed}");
        assert!(recurrences.iter().all(|&times| times >= 4) && worst.iter().all(|&share| share < 0.5), "seed {seed}");
        assert!(first_fire <= 3600 && of("drops").take(72).any(|drops| drops > 1000.0), "seed {seed}");
    });
}
