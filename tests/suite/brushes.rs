use patchvale::body::{Census, Frame, Life};
use patchvale::engine::{Crew, Ledger, Place, Seed, Simulation};
use patchvale::ground::Terrain;
use patchvale::herd::{HerdLaw, Walker};
use serde_json::json;

use crate::support::*;

fn assert_sound(world: &Simulation) {
    let ledger = world.resource::<Ledger>();
    assert_eq!((ledger.counted(), ledger.first_breach()), (ledger.expected(), None));
    if let Some(terrain) = world.get::<Terrain>() {
        world.each::<&Frame>(|frame| assert!(frame.cells().all(|cell| !terrain.tile(cell).is_rock())));
        world.each::<(&Walker, &Place)>(|(_, place)| assert!(terrain.tile(place.cell).can_flood()));
    }
}

#[test]
fn any_brush_anywhere_keeps_the_audit_and_keeps_creatures_out_of_rock_and_replays() {
    let mut stream = Seed(50).stream("test");
    let small = |edges| {
        scene("valley", &["world.width=37", "world.height=23", "bodies.founders=40", "rain.drops=200", edges])
    };
    for scene in every_scene().chain(["world.edges=walls", "world.edges=torus"].map(small)) {
        let mut world = scene.start(Crew::new(1)).unwrap();
        for _ in 0..150 {
            world.act(random_act(&world, &mut stream)).unwrap();
            assert_sound(&world);
            world.run(stream.below(4) as u64);
            assert_sound(&world);
        }
        let mut replay = scene.start(Crew::new(2)).unwrap();
        for stamped in world.acts() {
            replay.run(stamped.tick - replay.tick());
            replay.act(stamped.act.clone()).unwrap();
        }
        replay.run(world.tick() - replay.tick());
        assert_eq!(replay.digest(), world.digest(), "{}", scene.name);
    }
}

#[test]
fn a_pond_dug_on_a_hill_does_not_spill() {
    let mut world = start("hollow", &[]);
    world.act(json!({ "act": "water", "x": 10, "y": 1 })).unwrap();
    world.run(20);
    assert_eq!(["water", "walkers"].map(|key| reading(&mut world, key)), [17.0, 120.0]);
}

#[test]
fn bodies_released_under_one_name_are_one_lineage() {
    let mut world = start("patchworld", &["bodies.founders=0"]);
    for x in [20, 60] {
        world.act(json!({ "act": "bodies", "x": x, "y": 40, "radius": 9, "count": 6, "genome": "published", "name": "Crabs" })).unwrap();
    }
    world.each::<&Life>(|life| assert_eq!(world.resource::<Census>().name(life.descent.lineage), "Crabs"));
    assert_eq!(["bodies", "lineages"].map(|key| reading(&mut world, key)), [12.0, 1.0]);
    assert_says(
        world.act(json!({ "act": "bodies", "x": 1, "y": 1, "genome": "Cargo.toml" })).unwrap_err(),
        &["not a built-in genome (patchvale, published, natives, evolved)"],
    );
}

#[test]
fn a_setting_changes_as_the_world_runs_or_is_refused_with_the_cause() {
    let mut world = start("hollow", &[]);
    let mut set = |key: &str, value: f64| world.act(json!({ "act": "set", "key": key, "value": value }));
    set("herd.speed", 0.0).unwrap();
    assert_says(set("herd.speed", 2.0).unwrap_err(), &["from 0 to 1"]);
    assert_says(set("herd.count", 5.0).unwrap_err(), &["only when a world starts"]);
    assert_says(set("rain.drift", 1.0).unwrap_err(), &["`rain.drift` is not a setting"]);
    assert_eq!((world.resource::<HerdLaw>().speed, world.acts().len()), (0.0, 1));
}
