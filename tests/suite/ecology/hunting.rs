use patchvale::brain::layout::SCENT_AHEAD;
use patchvale::engine::Cell;

use super::*;

/// A hunter whose head is a cell from its prey's.
fn ambush(settings: &[&str], prey: Appetite) -> (Simulation, Id, Id) {
    let sure = ["hunting={chance=1, bite=6, nourishment=1, stomach=24, digestion=0.25, rot=0}"];
    let mut world = arena(&[&sure, settings].concat());
    let hunter = put(&mut world, &sitter(Appetite::HUNTER), [11.5, 12.5], Vec2::X);
    let prey = put(&mut world, &sitter(prey), [12.5, 12.5], Vec2::NEG_X);
    (world, hunter, prey)
}

#[test]
fn bites_take_the_preys_energy_and_its_nodes_are_left_as_carrion() {
    let (mut world, hunter, prey) = ambush(&[], Appetite::GRAZER);
    world.step();
    assert_eq!([hunter, prey].map(|id| body(&world, id).1.energy), [22, 10]);
    assert!(part::<Stomach>(&world, prey).held > 0 && body(&world, prey).1.pain > 0);
    world.run(2);
    assert_eq!(world.resource::<BirthsAndDeaths>().deaths[0].fate, Fate::KilledBy(hunter));
    let keys = ["kills", "prey_eaten", "carrion", "food", "hunters"];
    assert_eq!(keys.map(|key| reading(&mut world, key)), [1.0, 16.0, 4.0, 0.0, 1.0]);
    assert_eq!(world.resource::<Carrion>().at(Cell::new(12, 12)), Some(1));

    let scavenger = put(&mut world, &sitter(Appetite::HUNTER), [12.5, 12.5], Vec2::Y);
    world.step();
    assert_eq!(part::<Stomach>(&world, scavenger).carrion_eaten, 1);
    world.act(json!({ "act": "set", "key": "hunting.rot", "value": 1 })).unwrap();
    world.run(3);
    assert_eq!(["carrion", "soil"].map(|key| reading(&mut world, key)), [0.0, 3.0]);
    assert_eq!(world.resource::<Ledger>().first_breach(), None);
}

#[test]
fn a_full_stomach_holds_a_hunter_to_what_it_can_digest_and_some_meat_is_wasted() {
    let (mut world, hunter, _) =
        ambush(&["bodies.endowment=1000", "hunting.nourishment=0.8"], Appetite::GRAZER);
    world.run(2000);
    let (eaten, wasted) = (reading(&mut world, "prey_eaten"), reading(&mut world, "soil"));
    assert!(
        (eaten - (24.0 + 0.25 * 2000.0)).abs() <= 6.0 && (wasted / eaten - 0.2).abs() < 0.06,
        "{eaten} {wasted}"
    );
    assert_eq!(f64::from(body(&world, hunter).1.energy), 996.0 + eaten - wasted);
}

#[test]
fn a_hunter_eats_no_plants_and_bites_only_what_it_likes() {
    let (mut world, hunter, _) = ambush(&[], Appetite::HUNTER);
    fill_with_food(&mut world);
    world.run(20);
    assert_eq!((body(&world, hunter).1.energy, reading(&mut world, "prey_eaten")), (16, 0.0));
}

#[test]
fn a_thicket_shelters_prey() {
    let [open, sheltered] = ["meadow", "thicket"].map(|habitat| {
        let settings =
            ["bodies.endowment=1000", "hunting.bite=1", "hunting.stomach=9000", "habitats.cover=0.2"];
        let (mut world, ..) = ambush(&settings, Appetite::GRAZER);
        world.act(json!({ "act": habitat, "x": 12, "y": 12, "radius": 5 })).unwrap();
        world.run(500);
        reading(&mut world, "prey_eaten")
    });
    assert!(open == 500.0 && (sheltered - 100.0).abs() < 30.0, "{open} {sheltered}");
}

#[test]
fn a_bite_teaches_a_taster_to_flee_hunters_and_bodies_smell_at_night() {
    let settings = ["flavours.on=true", "sun.night=1"];
    let (mut world, hunter, prey) = ambush(&settings, Appetite { taste_rate: 0.3, ..Appetite::GRAZER });
    world.step();
    assert_near(&[part::<Palate>(&world, prey).likings[Taste::Hunters]], &[-0.6], 1e-6);
    world.step();
    assert!(
        body(&world, hunter).2.input[SCENT_AHEAD] > 0.1 && body(&world, prey).2.input[SCENT_AHEAD] < -0.1
    );
}

#[test]
fn a_held_body_does_no_work_with_its_muscles() {
    let mut world = arena(&["hunting={chance=1, stomach=1, digestion=0, hold=6}"]);
    put(&mut world, &sitter(Appetite::HUNTER), [11.5, 12.5], Vec2::X);
    let prey = put(&mut world, &founder("published").unwrap(), [12.5, 12.5], Vec2::NEG_X);
    world.step();
    let work = [(); 7].map(|()| {
        world.step();
        body(&world, prey).0.work
    });
    assert!(work[..6] == [0.0; 6] && work[6] > 0.0, "{work:?}");
}

#[test]
fn a_hunter_pays_for_each_other_hunter_in_its_territory_and_a_grazer_for_none() {
    let mut world = arena(&["hunting={rivalry=0.01, territory=5, chance=0}"]);
    let hunters =
        [1.5, 22.5, 4.5, 12.5].map(|x| put(&mut world, &sitter(Appetite::HUNTER), [x, 12.5], Vec2::Y));
    let grazer = put(&mut world, &sitter(Appetite::GRAZER), [2.5, 15.5], Vec2::NEG_Y);
    world.step();
    assert_near(&hunters.map(|id| body(&world, id).1.surcharge), &[0.02, 0.01, 0.01, 0.0], 1e-6);
    assert_eq!(body(&world, grazer).1.surcharge, 0.0);
}

#[test]
fn a_switch_of_diet_brings_the_likings_that_suit_it() {
    let mut world = start("patchworld", &["hunting.switch=0.5", "bodies.founders=100"]);
    world.run(200);
    assert!(reading(&mut world, "hunters") > 5.0);
    world
        .each::<&Heredity>(|genome| assert!([Appetite::GRAZER, Appetite::HUNTER].contains(&genome.appetite)));
}
