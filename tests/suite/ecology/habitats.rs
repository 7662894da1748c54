use patchvale::brain::layout::SCENT_AHEAD;
use patchvale::ground::{Habitat, Habitats, HabitatsLaw, Terrain};

use super::*;

/// A straight chain of nodes that lies still.
fn chain(nodes: u8, span: f32) -> Genome {
    let mut genome = sitter(Appetite::GRAZER);
    let node = |index| Node {
        at: Vec2::NEG_X * span * f32::from(index) / f32::from(nodes - 1),
        grip: Grip::RATCHET,
    };
    genome.nodes = (0..nodes).map(node).collect();
    genome.springs = (1..nodes).map(|b| Spring { a: b - 1, b, port: None }).collect();
    genome
}

/// One body in an arena that is all one habitat, and full of food.
fn alone_in(habitat: Habitat, genome: &Genome) -> (Simulation, Id) {
    let law = "habitats={meadow_all=2, meadow_none=4, bulk_all=3, bulk_none=7, thicket_all=1, thicket_none=2, grove_none=2, grove_all=4, filtering=0.1, filter_nodes=8, length_price=0.002, span_price=0.001}";
    let mut world = arena(&[law, "food.most=250", "bodies.night=false", "bodies.growth=false"]);
    world.act(json!({ "act": habitat.name(), "x": 12, "y": 12, "radius": 20 })).unwrap();
    fill_with_food(&mut world);
    let id = put(&mut world, genome, [12.5, 12.5], Vec2::X);
    (world, id)
}

#[test]
fn each_habitat_feeds_its_own_shape_best() {
    let shapes = [chain(2, 1.0), chain(2, 1.5), chain(3, 3.0), chain(8, 4.0), chain(5, 1.0)];
    let expected = [
        [1.0, 1.0, 0.25, 0.0, 0.25],
        [1.0, 0.25, 0.0, 0.0, 0.25],
        [0.0, 0.0, 0.25, 1.0, 0.0],
        [0.01, 0.01, 0.04, 0.8, 0.2],
    ];
    for (habitat, expected) in Habitat::ALL.into_iter().zip(expected) {
        let meals = shapes.each_ref().map(|genome| {
            let (mut world, id) = alone_in(habitat, genome);
            world.run(250);
            body(&world, id).1.deeds.meals as f32 / 250.0
        });
        assert_near(&meals, &expected, 0.09);
    }
}

#[test]
fn in_genesis_no_shape_feeds_well_in_both_grove_and_shallows() {
    let world = start("genesis", &["bodies.founders=0", "food.settling=0"]);
    let law = world.resource::<HabitatsLaw>();
    for (span, nodes) in (10..80).flat_map(|tenths| (2..=10).map(move |nodes| (tenths as f32 / 10.0, nodes)))
    {
        let [.., grove, shallows] = law.fitness(span, nodes);
        assert!(grove < 0.4 || shallows < 0.4, "{span} {nodes}");
    }
    assert_near(&law.fitness(4.6, 6)[2..], &[0.25, (0.9f32 / 2.3) * (0.9 / 2.3)], 1e-4);
    assert_eq!(
        [(2.5, 3), (1.2, 3), (5.0, 4), (3.0, 7)].map(|(span, nodes)| law.best_for(span, nodes)),
        Habitat::ALL
    );
}

#[test]
fn plants_smell_only_to_a_body_that_can_eat_them() {
    let smelt = [Habitat::Thicket, Habitat::Grove].map(|habitat| {
        let (mut world, id) = alone_in(habitat, &chain(2, 1.0));
        world.step();
        body(&world, id).2.input[SCENT_AHEAD]
    });
    assert_near(&smelt, &[1.0, 0.0], 1e-3);
}

#[test]
fn the_price_of_size_rises_faster_than_size() {
    let prices = [2.0, 4.0].map(|span| {
        let (mut world, id) = alone_in(Habitat::Meadow, &chain(3, span));
        world.step();
        body(&world, id).1.surcharge
    });
    assert_near(&prices, &[0.008, 0.024], 1e-6);
}

#[test]
fn habitats_have_their_shares_of_any_land_with_shallows_lowest_and_groves_highest() {
    let map = format!("terrain.map={}", "~~~.................\n".repeat(20));
    for ground in ["terrain.shape=valley", "terrain.shape=blobs", "terrain.shape=speckle", &map] {
        let world = start("genesis", &[ground, "bodies.founders=0", "food.settling=0"]);
        let (terrain, habitats) = (world.resource::<Terrain>(), world.resource::<Habitats>());
        let (land, law) = (terrain.land(), world.resource::<HabitatsLaw>());
        let [meadow, thicket, grove, shallows] = Habitat::ALL.map(|habitat| {
            let cells = land.iter().filter(|&&cell| habitats.at(cell) == habitat);
            cells.map(|&cell| terrain.heights().at(cell).unwrap()).collect::<Vec<_>>()
        });
        let shares = [&thicket, &grove, &shallows].map(|cells| cells.len() as f32 / land.len() as f32);
        assert_near(&shares, &[law.thicket, law.grove, law.shallows], 0.01);
        let heights = [shallows, meadow, grove].map(|heights| median(heights.into_iter().map(f64::from)));
        assert!(heights.is_sorted(), "{ground}: {heights:?}");
    }
    assert_says(
        scene("genesis", &["habitats.grove=0.9"]).start(Crew::new(1)).err().unwrap(),
        &["more than 1"],
    );
}
