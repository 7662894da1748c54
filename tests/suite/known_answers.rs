//! Answers computed outside this project: see `tests/vectors/README.md`.

use bevy::prelude::*;
use fearless_simd::{Simd, dispatch};
use patchvale::body::{Frame, Genome, Grip, Node, PhysicsLaw, Spring, founder};
use patchvale::brain::layout::{BIAS, Group, PREDICTIONS};
use patchvale::brain::{Channel, Coder, Cortex, Learner, Patch, PatchGenes, Records, Row, Window};
use patchvale::engine::{Cell, Crew, Edges, Place, Seed, Simulation, Space, simd_levels};
use patchvale::ground::{Burn, Fire, Terrain};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::fire::with_conditions;
use crate::support::*;

fn patch_genes(weights: &Value) -> PatchGenes {
    let with_bias = |matrix: &str, bias: &str, channel: usize| {
        [numbers(&weights[matrix][channel]), vec![number(&weights[bias][channel])]]
            .concat()
            .try_into()
            .unwrap()
    };
    let channel = |channel| Channel {
        gate: with_bias("G", "g", channel),
        drive: with_bias("B", "b", channel),
        readout: items(&weights["C"]).iter().map(|row| number(&row[channel])).collect(),
    };
    let channels = (0..items(&weights["g"]).len()).map(channel).collect();
    PatchGenes {
        bias: numbers(&weights["c"]),
        cortices: vec![Cortex { channels, ..Cortex::empty(Group::ALL, 8) }],
    }
}

pub fn flat_weights(genes: &PatchGenes) -> Vec<f32> {
    let channels =
        genes.channels().flat_map(|channel| [&channel.gate[..], &channel.drive, &channel.readout].concat());
    channels.chain(genes.bias.iter().copied()).collect()
}

fn check_patch<S: Simd>(simd: S, case: &Value) {
    let mut genes = patch_genes(&case["weights"]);
    let mut patch = Patch::new(&genes);
    let mut window = Window::new(&patch);
    for expected in items(&case["windows"]) {
        for moment in 0..8 {
            let mut input = Row::of(&numbers(&expected["inputs"][moment]));
            input[BIAS] = 1.0;
            let readout = window.push(simd, &patch, &input);
            window.teach(simd, &Row::of(&numbers(&expected["targets"][moment])), (1 << patch.outputs()) - 1);
            let context: Vec<_> = window.latest().iter().flat_map(|pulse| pulse.context.0).collect();
            assert_near(&context[..patch.channels()], &numbers(&expected["context"][moment]), 1e-4);
            assert_near(&readout[..patch.outputs()], &numbers(&expected["readout"][moment]), 1e-4);
        }
        Learner::default().learn(simd, &mut patch, &window, number(&case["rate"]), 5.0);
        window.roll();
    }
    patch.copy_into(&mut genes);
    assert_near(&flat_weights(&genes), &flat_weights(&patch_genes(&case["weights_after"])), 1e-5);
}

fn check_records<S: Simd>(simd: S, case: &Value) {
    let mut records =
        Records::new(number(&case["cells"]) as usize, &Patch::new(&founder("published").unwrap().model));
    for step in items(&case["steps"]) {
        let code = Coder::default().code_of(simd, &numbers(&step["drives"]));
        let mut winners: Vec<_> = code.cells.into_iter().zip(code.strengths).collect();
        winners.sort_by_key(|&(cell, _)| cell);
        let (cells, strengths): (Vec<f32>, Vec<f32>) =
            winners.iter().map(|&(cell, strength)| (f32::from(cell), strength)).unzip();
        assert_eq!(cells, numbers(&step["cells"]));
        assert_near(&strengths, &numbers(&step["strengths"]), 1e-4);

        let known = items(&step["known"]).iter().rfold(0, |bits, known| bits << 1 | u32::from(known == true));
        assert_near(&records.read(simd, &code)[..PREDICTIONS], &numbers(&step["read_before"]), 1e-4);
        records.write(simd, &code, &Row::of(&numbers(&step["residual"])), known, number(&case["rate"]));
        assert_near(&records.read(simd, &code)[..PREDICTIONS], &numbers(&step["read_after"]), 1e-4);
    }
}

#[test]
fn patches_and_records_match_cadence_at_every_simd_level() {
    let vectors = vectors("patch");
    for (_, level) in simd_levels() {
        items(&vectors["patches"]).iter().for_each(|case| dispatch!(level, simd => check_patch(simd, case)));
        items(&vectors["records"])
            .iter()
            .for_each(|case| dispatch!(level, simd => check_records(simd, case)));
    }
}

#[test]
fn crawls_match_patch_world_near_the_origin_and_far_from_it() {
    let (space, law) = (Space { width: 131_072, height: 64, edges: Edges::Torus }, PhysicsLaw::default());
    for (case, x) in items(&vectors("crawl")["cases"]).iter().flat_map(|case| [(case, 0), (case, 100_000)]) {
        let grip: Grip = serde_json::from_value(case["grip"].clone()).unwrap();
        let nodes = items(&case["nodes"])
            .iter()
            .map(|at| Node { at: Vec2::from_slice(&numbers(at)), grip })
            .collect();
        let springs: Vec<Spring> = serde_json::from_value(case["springs"].clone()).unwrap();
        let genome = Genome { nodes, springs, ..founder("published").unwrap() };
        let start = Place { cell: Cell::new(x, 0), offset: Vec2::ZERO };
        let mut frame = Frame::new(&genome, 3, start, Vec2::X, 0.0, &law, &mut Seed(0).stream(""));
        let mut checked = 0;
        for tick in 0..300 {
            let commands: [f32; 8] =
                std::array::from_fn(|port| libm::sin(0.25 * f64::from(tick) + 1.2 * port as f64) as f32);
            frame.crawl(&commands, &law, space, |_| 1.0);
            if let Some(expected) = case["nodes_after"].get((tick + 1).to_string()) {
                let from_start =
                    |&offset: &Vec2| space.between(start, Place { cell: frame.corner(), offset }).to_array();
                let found: Vec<_> = frame.nodes().iter().flat_map(from_start).collect();
                assert_near(&found, &items(expected).iter().flat_map(numbers).collect::<Vec<_>>(), 1e-3);
                checked += 1;
            }
        }
        assert_eq!(checked, 4);
    }
}

/// A walled world on a case's map, with more of a scene after it.
fn on_map(case: &Value, more: &str) -> Simulation {
    let map: Vec<_> = items(&case["map"]).iter().map(|row| row.as_str().unwrap()).collect();
    start_text(&format!("world.edges = 'walls'\nterrain.map = '''\n{}'''\n{more}", map.join("\n")))
}

fn fingerprint(states: impl Iterator<Item = u8>) -> String {
    Sha256::digest(states.collect::<Vec<_>>())[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn floods_match_the_hollow_tick_by_tick() {
    for case in items(&vectors("hollow")["flood"]) {
        let mut world = on_map(case, &format!("terrain.flat = {}", case["flat"]));
        let heights = items(&case["heights"]).iter().flat_map(items);
        for (&height, expected) in world.resource::<Terrain>().heights().cells().iter().zip(heights) {
            assert!(expected.is_null() || height == number(expected));
        }
        world.act(json!({ "act": "spring", "x": case["spring"][0], "y": case["spring"][1] })).unwrap();
        for expected in items(&case["ticks"]) {
            let tiles = world.resource::<Terrain>().tiles().cells().iter();
            assert_eq!(
                fingerprint(tiles.map(|tile| u8::from(tile.is_land()) + 2 * u8::from(tile.is_water()))),
                expected["sha256"]
            );
            assert_eq!(reading(&mut world, "water"), expected["water"]);
            world.step();
        }
    }
}

/// Go's `rand.NewPCG(seed, 34).Float64()`, which the source's fires draw from.
fn go_pcg(seed: u64) -> impl FnMut() -> f64 {
    let mut state = u128::from(seed) << 64 | 34;
    move || {
        state = state
            .wrapping_mul(0x2360ED051FC65DA44385DF649FCCF645)
            .wrapping_add(0x5851F42D4C957F2D14057B7EF767814F);
        let (mut high, low) = ((state >> 64) as u64, state as u64);
        high = (high ^ high >> 32).wrapping_mul(0xDA942042E4DD58B5);
        ((high ^ high >> 48).wrapping_mul(low | 1) % (1 << 53)) as f64 / (1u64 << 53) as f64
    }
}

/// The fire at each tick from 0 on, with the catch and lean of `law`.
fn fire_from(case: &Value, law: &Value, seed: u64) -> impl Iterator<Item = Fire> + use<> {
    let world =
        on_map(case, &format!("wind = {{}}\nfire = {{ catch = {}, lean = {} }}", law["catch"], law["lean"]));
    let (mut fire, mut draw) = (world.resource::<Fire>().clone(), go_pcg(seed));
    assert!(fire.light(Vec2::from_slice(&numbers(&case["spark"])).as_ivec2()));
    std::iter::successors(Some(fire), move |fire| {
        let mut next = fire.clone();
        with_conditions(&world, |conditions| next.catch(conditions, &Crew::new(1), &mut draw));
        Some(next)
    })
}

#[test]
fn fires_match_the_hollow_tick_by_tick() {
    let (vectors, mut draw) = (vectors("hollow"), go_pcg(4));
    assert_near(&[0; 4].map(|_| draw() as f32), &numbers(&vectors["first_draws_of_seed_4"]), 0.0);
    for case in items(&vectors["fire"]) {
        for (expected, fire) in
            items(&case["ticks"]).iter().zip(fire_from(case, case, case["seed"].as_u64().unwrap()))
        {
            let states = fire.states();
            let found = json!({
                "alight": states.count(Burn::is_alight),
                "dry": states.count(|state| state == Burn::Dry),
                "ash": states.count(|state| state == Burn::Ash),
                "sha256": fingerprint(states.cells().iter().map(|&state| state as u8)),
            });
            assert_eq!(&found, expected);
        }
    }
}

#[test]
fn sixty_fires_match_the_hollow_at_every_catch() {
    let vectors = vectors("hollow");
    for expected in items(&vectors["sixty_fires"]) {
        let burnt_out = |seed| {
            fire_from(&vectors["fire"][0], expected, seed)
                .find(|fire| fire.states().count(Burn::is_alight) == 0)
                .unwrap()
        };
        let burns: Vec<Vec<Cell>> = (1..=60)
            .map(|seed| burnt_out(seed).states().find(|state| state == Burn::Ash).collect())
            .collect();
        let sizes = || burns.iter().map(Vec::len);
        let east =
            |ash: &Vec<Cell>| ash.iter().map(|cell| f64::from(cell.x - 5)).sum::<f64>() / ash.len() as f64;
        let printed = |value: f64, places: usize| format!("{value:.places$}").parse::<f64>().unwrap();
        let found = json!({
            "catch": expected["catch"],
            "lean": expected["lean"],
            "mean_burnt": printed(sizes().sum::<usize>() as f64 / 60.0, 1),
            "least": sizes().min(),
            "most": sizes().max(),
            "under_5": sizes().filter(|&size| size < 5).count(),
            "over_30": sizes().filter(|&size| size > 30).count(),
            "mean_east": printed(burns.iter().map(east).sum::<f64>() / 60.0, 2),
        });
        assert_eq!(&found, expected);
    }
}
