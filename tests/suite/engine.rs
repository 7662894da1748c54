mod plugin;

use bevy::prelude::*;
use fearless_simd::{Level, dispatch, prelude::*};
use patchvale::engine::lanes::set_bits;
use patchvale::engine::*;
use patchvale::scene::Scene;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::support::*;

pub fn random_space(stream: &mut Stream, most: usize) -> Space {
    let edges = if stream.chance(0.5) { Edges::Torus } else { Edges::Walls };
    Space { width: 1 + stream.below(most) as i32, height: 1 + stream.below(most) as i32, edges }
}

#[test]
fn the_index_finds_exactly_the_points_within_the_radius() {
    let mut stream = Seed(1).stream("test");
    for round in 0..200 {
        let space = random_space(&mut stream, [6, 60, 131_072][round % 3]);
        let radius = stream.between(0.3, 9.0);
        // Around one corner, so that the points are near each other across the seam of any world.
        let near_corner = |stream: &mut Stream| {
            let cell = stream.cell(Space { width: 30, height: 30, ..space }) - 15;
            stream.within(cell.rem_euclid(space.size()))
        };
        let places: Vec<_> = (0..1 + stream.below(150)).map(|_| near_corner(&mut stream)).collect();
        let mut index = Neighbours::new(space);
        places.iter().zip(0..).for_each(|(place, tag)| index.add(place.cell, place.offset, tag));
        index.sort(radius);
        for &place in &places {
            let mut seen = vec![0; places.len()];
            dispatch!(Level::new(), simd => index.scan(simd, index.spot(place.cell, place.offset), radius, |near| {
                set_bits(near.within.to_bitmask()).for_each(|lane| seen[near.tags[lane] as usize] += 1);
            }));
            for (&other, times) in places.iter().zip(seen) {
                let distance = space.between(place, other).length();
                assert!(
                    times == i32::from(distance < radius) || (distance - radius).abs() < 1e-3,
                    "{space:?}"
                );
            }
        }
    }
}

#[test]
fn skipping_quiet_regions_equals_the_full_sweep() {
    let mut stream = Seed(2).stream("test");
    let spread = |grid: &Grid<u8>, cell| match grid.at(cell).unwrap() {
        0 if grid.around(cell).any(|(_, beside)| beside == 4) => 4,
        count => count.saturating_sub(1),
    };
    for _ in 0..30 {
        let space = random_space(&mut stream, 70);
        let mut full = Sheet::from(Grid::filled(space, 0));
        let mut thrifty = full.clone();
        for _ in 0..80 {
            if stream.chance(0.1) {
                let (cell, value) = (stream.cell(space), stream.below(7) as u8);
                (*full.touch(cell).unwrap(), *thrifty.touch(cell).unwrap()) = (value, value);
            }
            full.sweep(&Crew::new(1), spread);
            thrifty.sweep_stirred(spread);
            assert_eq!(full.cells(), thrifty.cells());
        }
    }
}

#[test]
fn tanh_is_within_a_hundred_thousandth() {
    for x in (-12_000..12_000).map(|step| step as f32 / 1000.0) {
        assert!((maths::tanh(x) - libm::tanhf(x)).abs() < 1e-5 && maths::tanh(x).abs() <= 1.0, "{x}");
    }
}

#[test]
fn the_counter_hash_is_even_and_unrelated_from_cell_to_cell_and_tick_to_tick() {
    let dice = Seed(3).dice("test");
    let draw = |tick: u64, cell: u32| f64::from(dice.roll(tick).unit(cell)) - 0.5;
    let mean = |of: &dyn Fn(u64, u32) -> f64| {
        (0..1_000_000).map(|index| of(index / 1000, index as u32 % 1000)).sum::<f64>() / 1e6
    };
    assert!(mean(&draw).abs() < 1e-3);
    assert!((mean(&|tick, cell| draw(tick, cell) * draw(tick, cell)) - 1.0 / 12.0).abs() < 3e-4);
    assert!(mean(&|tick, cell| draw(tick, cell) * draw(tick, cell + 1)).abs() < 3e-4);
    assert!(mean(&|tick, cell| draw(tick, cell) * draw(tick + 1, cell)).abs() < 3e-4);
}

patchvale::settings! {
    struct Cairn {
        /// Stones that appear from nowhere each tick.
        leak: u32 = 0, 0..=10;
    }
}

#[derive(Resource, Serialize, Deserialize)]
struct Stones(u64);

#[derive(Deserialize)]
struct Stack {
    stones: u8,
}

impl Act for Stack {
    const NAME: &'static str = "stack";

    fn check(&self, _: &World) -> Result<(), String> {
        Ok(())
    }

    fn apply(self, world: &mut World) {
        world.resource_mut::<Stones>().0 += u64::from(self.stones);
        world.resource_mut::<Ledger>().book("stones", self.stones.into());
    }
}

impl Law for Cairn {
    const NAME: &'static str = "cairn";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let count = |stones: Res<Stones>| stones.0;
        law.state(Stones(5)).mass("stones", count).reading("stones", count).act::<Stack>();
        law.systems(Phase::Touch, |mut stones: ResMut<Stones>, law: Res<Cairn>| {
            stones.0 += u64::from(law.leak)
        });
        Ok(())
    }
}

#[test]
fn a_law_from_outside_joins_the_digest_the_readings_the_audit_and_the_acts() {
    let mut scene = Scene::open("hollow").unwrap();
    let mut world = scene.enable(Cairn::default()).start(Crew::new(1)).unwrap();
    let before = world.digest();
    world.act(json!({ "act": "stack", "stones": 3 })).unwrap();
    world.run(2);
    assert_ne!(world.digest().part("cairn").unwrap(), before.part("cairn").unwrap());
    assert_eq!((reading(&mut world, "stones"), reading(&mut world, "mass")), (8.0, 8.0));
    assert_eq!(world.resource::<Ledger>().first_breach(), None);
    assert_says(scene.to_toml(), &["[cairn]", "# Stones that appear", "leak = 0"]);

    scene.set("cairn.leak=1").unwrap();
    let mut leaky = scene.start(Crew::new(1)).unwrap();
    leaky.run(3);
    assert_eq!(leaky.resource::<Ledger>().first_breach(), Some(1));
}

patchvale::settings! {
    struct Muddle {}
}

impl Law for Muddle {
    const NAME: &'static str = "muddle";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let (double, add) =
            (|mut stones: ResMut<Stones>| stones.0 *= 2, |mut stones: ResMut<Stones>| stones.0 += 1);
        law.state(Stones(1)).systems(Phase::Touch, (double, add));
        Ok(())
    }
}

#[test]
#[should_panic(expected = "Ambiguity")]
fn an_ambiguous_order_is_refused() {
    Scene::default().enable(Muddle {}).start(Crew::new(1)).unwrap().step();
}

#[test]
fn a_bad_act_is_refused_with_its_cause_and_changes_nothing() {
    let (mut world, mut untouched) = (start("hollow", &[]), start("hollow", &[]));
    assert_says(world.act(json!({ "act": "quake" })).unwrap_err(), &["spring", "startle"]);
    assert_says(world.act(json!([1])).unwrap_err(), &["an act is an object"]);
    assert_says(world.act(json!({ "act": "spring", "x": 1 })).unwrap_err(), &["missing field `y`"]);
    assert_says(world.act(json!({ "act": "spring", "x": 12, "y": 0 })).unwrap_err(), &["(12, 0) is outside"]);
    world.step();
    untouched.step();
    assert_eq!(world.digest(), untouched.digest());
    assert!(world.acts().is_empty());
}
