use bevy::prelude::*;
use patchvale::engine::{Cell, Crew, Grid, Seed, Simulation, Space};
use patchvale::ground::*;
use serde_json::json;

use crate::engine::random_space;
use crate::support::*;

pub fn with_conditions<R>(world: &Simulation, work: impl FnOnce(Conditions) -> R) -> R {
    let (law, heights) = (world.resource(), world.resource::<Terrain>().heights());
    work(Conditions { law, heights, wind: world.get(), tinder: world.resource::<Tinder>() })
}

pub fn states(world: &Simulation) -> &Grid<Burn> {
    world.resource::<Fire>().states()
}

#[test]
fn skipping_quiet_regions_equals_the_full_sweep_and_ash_never_relights() {
    let mut stream = Seed(20).stream("test");
    for round in 0..40 {
        let model = ["catching", "messages"][round % 2];
        let mut scene = scene(
            "wildfire",
            &[
                &format!("fire.model={model}"),
                "fire.every=1",
                "acts=[]",
                "terrain.hills=12",
                "terrain.drain=0.2",
            ],
        );
        (scene.space, scene.seed) = (random_space(&mut stream, 75), stream.seed());
        let [mut thrifty, mut full] = [0, 1].map(|_| scene.start(Crew::new(1)).unwrap());
        for _ in 0..150 {
            if stream.chance(0.08) {
                // Often on the last column, so that it crosses the seam.
                let cell = stream.cell(scene.space);
                let x = if stream.chance(0.5) { scene.space.width - 1 } else { cell.x };
                let act =
                    json!({ "act": if stream.chance(0.7) { "fire" } else { "spring" }, "x": x, "y": cell.y });
                [&mut thrifty, &mut full].into_iter().for_each(|world| world.act(act.clone()).unwrap());
            }
            let ash: Vec<_> = states(&thrifty).find(|state| state == Burn::Ash).collect();
            full.world_mut().resource_mut::<Fire>().stir();
            full.world_mut().resource_mut::<Terrain>().stir();
            thrifty.step();
            full.step();
            assert_eq!(thrifty.digest(), full.digest());
            assert!(ash.into_iter().all(|cell| states(&thrifty).at(cell) == Some(Burn::Ash)));
        }
    }
}

#[test]
fn the_catching_fire_equals_its_plain_statement_on_any_map() {
    let mut stream = Seed(21).stream("test");
    for _ in 0..30 {
        let Space { width, height, edges } = random_space(&mut stream, 150);
        let mut scene = scene("wildfire", &["fire.model=catching", "acts=[]", "terrain.shape=speckle"]);
        scene.space = Space { width, height, edges };
        let world = scene.start(Crew::new(1)).unwrap();
        let (mut fire, wind) = (world.resource::<Fire>().clone(), world.resource::<Wind>());
        (0..5).for_each(|_| _ = fire.light(stream.cell(scene.space)));
        let (mut plain, mut plain_draws, mut draws) = (fire.states().clone(), stream.clone(), stream.clone());
        for _ in 0..40 {
            with_conditions(&world, |conditions| fire.catch(conditions, &Crew::new(1), || draws.fine_unit()));
            plain = Grid::from_fn(scene.space, |cell| {
                let chance = |from: Cell| {
                    0.55 * (1.0
                        + world.resource::<FireLaw>().lean
                            * f64::from(wind.in_cell(cell).dot((cell - from).as_vec2())))
                };
                let mut alight = plain.around(cell).filter(|(_, state)| state.is_alight());
                match plain.at(cell).unwrap() {
                    Burn::Flame => Burn::Ember,
                    Burn::Ember => Burn::Ash,
                    Burn::Dry if alight.any(|(from, _)| plain_draws.fine_unit() < chance(from)) => {
                        Burn::Flame
                    }
                    unchanged => unchanged,
                }
            });
            assert_eq!(fire.states(), &plain);
        }
    }
}

#[test]
fn the_message_fire_is_independent_of_visiting_order() {
    let mut world = start("wildfire", &[]);
    world.run(200);
    let (mut fire, mut stream) = (world.resource::<Fire>().clone(), Seed(22).stream("test"));
    let mut fuels = fire.fuels().unwrap().clone();
    let mut order: Vec<_> = fuels.space().cells().collect();
    with_conditions(&world, |conditions| {
        for roll in (0..20).map(|sweep| Seed(22).dice("test").roll(sweep)) {
            fire.exchange_messages(conditions, roll);
            // In place, and in a new order for each phase.
            stream.shuffle(&mut order);
            order.iter().for_each(|&cell| {
                *fuels.at_mut(cell).unwrap() = fuels.at(cell).unwrap().burn(cell, conditions)
            });
            let posted = fuels.clone();
            stream.shuffle(&mut order);
            order.iter().for_each(|&cell| {
                *fuels.at_mut(cell).unwrap() = Fuels::answer(&posted, cell, conditions, roll)
            });
            assert_eq!(fire.fuels(), Some(&fuels));
        }
    });
    assert_ne!(fire.states(), states(&world));
}

const MIDDLE: Cell = Cell::splat(100);

/// A message fire lit in the middle of even fuel on the flat, with more of a scene after it.
fn lit_plain(more: &str) -> Simulation {
    let plain =
        "world = { width = 201, height = 201 }\nterrain = { shape = 'blobs', rock = 0, mud = 0, ponds = 0 }";
    let mut world =
        start_text(&format!("{plain}\nfire.model = 'messages'\nfire.messages.patchiness = 0\n{more}"));
    world.act(json!({ "act": "fire", "x": MIDDLE.x, "y": MIDDLE.y, "radius": 1 })).unwrap();
    world
}

/// How far the fire has come in each of 16 directions from east, by the burnt area of that sector.
fn reach(mut world: Simulation, ticks: u64) -> [f32; 16] {
    world.run(ticks);
    let mut areas = [0.0f32; 16];
    for cell in states(&world).find(|state| state > Burn::Dry) {
        let way = (cell - MIDDLE).as_vec2();
        areas[(libm::atan2f(way.y, way.x) / std::f32::consts::TAU * 16.0 + 16.5) as usize % 16] += 1.0;
    }
    areas.map(|area| (16.0 * area / std::f32::consts::PI).sqrt())
}

#[test]
fn the_message_fire_is_round_in_still_air() {
    let fires: Vec<_> = (1..=4).map(|seed| reach(lit_plain(&format!("seed = {seed}")), 400)).collect();
    let mean = fires.iter().flatten().sum::<f32>() / 64.0;
    assert!((40.0..95.0).contains(&mean), "{mean}");
    for way in 0..16 {
        let along = fires.iter().map(|fire| fire[way]).sum::<f32>() / 4.0;
        assert!((along / mean - 1.0).abs() < 0.05, "{along} against {mean}");
    }
    assert!(
        fires
            .iter()
            .all(|fire| fire.iter().all(|along| (along * 16.0 / fire.iter().sum::<f32>() - 1.0).abs() < 0.1)),
        "{fires:?}"
    );
}

#[test]
fn the_message_fire_is_faster_downwind_uphill_and_in_dry_grass() {
    let still = reach(lit_plain(""), 200)[0];
    let windy = reach(lit_plain("wind = {}"), 200);
    assert!(windy[0] > 1.15 * still && windy[8] < 0.9 * still, "{windy:?} against {still}");

    let mut sloping = lit_plain("");
    let space = *sloping.resource::<Space>();
    let rising_southward = Grid::from_fn(space, |cell| 0.4 * cell.y as f32);
    *sloping.world_mut().resource_mut() =
        Terrain::new(&Grid::filled(space, Ground::Soil), rising_southward, 1.0);
    let sloping = reach(sloping, 200);
    assert!(sloping[4] > 1.15 * still && sloping[12] < 0.9 * still, "{sloping:?} against {still}");

    assert!(reach(lit_plain("fire.messages.grass.moisture = 0.4"), 200)[0] < 0.75 * still);
}

#[test]
fn damp_wood_needs_an_urgent_request_and_then_burns_long() {
    let wood_burnt = |moisture: f32| {
        let mut world = lit_plain(&format!("fire.messages.wood.moisture = {moisture}"));
        let (cell, mut ticks) = (MIDDLE + 5, 0);
        for _ in 0..450 {
            world.step();
            ticks += u32::from(world.resource::<Fire>().fuels().unwrap().at(cell).unwrap().burning[2]);
        }
        assert_eq!(states(&world).at(cell), Some(Burn::Ash));
        ticks
    };
    assert_eq!((wood_burnt(0.3), wood_burnt(0.8)), (260, 0));
}

#[test]
fn a_spring_runs_and_its_flood_drains_but_ponds_stay() {
    let mut world = start("hollow", &["terrain.spring=30", "terrain.drain=0.25"]);
    world.act(json!({ "act": "spring", "x": 10, "y": 1 })).unwrap();
    let water: Vec<_> = (0..70)
        .map(|_| {
            world.step();
            reading(&mut world, "water")
        })
        .collect();
    assert_eq!((water[4], water[32], water[33], water[69]), (33.0, 33.0, 32.0, 16.0));
    assert!(water[32..].is_sorted_by(|a, b| a >= b));
}
