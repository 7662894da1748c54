//! Answers computed outside this project: see `tests/vectors/README.md`.

use bevy::prelude::*;
use fearless_simd::{Simd, dispatch};
use patchvale::body::{Frame, Genome, Grip, Node, PhysicsLaw, Spring, founder};
use patchvale::brain::layout::{BIAS, Group, PREDICTIONS};
use patchvale::brain::{Channel, Coder, Cortex, Learner, Patch, PatchGenes, Records, Row, Window};
use patchvale::engine::{Cell, Edges, Place, Seed, Simulation, Space, simd_levels};
use patchvale::ground::Terrain;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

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
