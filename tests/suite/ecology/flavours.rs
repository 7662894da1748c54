use patchvale::brain::layout::{FOOD_HERE, SCENT_AHEAD};
use patchvale::engine::{Cell, Space};

use super::*;

/// An arena full of food, and the middle of a cell that is bitter or is not.
fn pantry(settings: &[&str], bitter: bool) -> (Simulation, [f32; 2], Taste) {
    let mut world = arena(&[&["flavours.period=1000000000", "flavours.price=0"], settings].concat());
    fill_with_food(&mut world);
    let flavours = world.resource::<Flavours>();
    let cell = world.resource::<Space>().cells().find(|&cell| flavours.is_bitter(cell) == bitter).unwrap();
    let flavour = flavours.at(cell);
    (world, (cell.as_vec2() + 0.5).into(), flavour)
}

#[test]
fn flavours_lie_in_patches_and_each_has_about_a_quarter_of_the_ground() {
    let world = start("genesis", &["bodies.founders=0", "food.settling=0"]);
    let (flavours, space) = (world.resource::<Flavours>(), *world.resource::<Space>());
    let share = |holds: &dyn Fn(Cell) -> bool| {
        space.cells().filter(|&cell| holds(cell)).count() as f32 / space.area() as f32
    };
    assert_near(&Taste::FLAVOURS.map(|taste| share(&|cell| flavours.at(cell) == taste)), &[0.25; 4], 0.06);
    assert!(share(&|cell| flavours.at(cell) == flavours.at(cell + Cell::X)) > 0.75);
}

#[test]
fn the_bitter_flavour_changes_once_in_every_period_unless_nothing_is_bitter() {
    let (mut world, mut seen) = (arena(&["flavours.period=10"]), Vec::new());
    for _ in 0..200 {
        seen.push(world.resource::<Flavours>().bitter_around(Cell::ZERO).unwrap());
        world.run(10);
    }
    assert!(seen.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(Taste::FLAVOURS.iter().all(|taste| seen.iter().filter(|&it| it == taste).count() > 30));
    assert_eq!(arena(&["flavours.bitter=false"]).resource::<Flavours>().bitter_around(Cell::ZERO), None);
}

#[test]
fn a_sweet_mouthful_gives_a_unit_and_a_bitter_one_sends_two_to_the_soil() {
    for (bitter, energy, soil) in [(false, 21, 0.0), (true, 11, 10.0)] {
        let (mut world, at, _) = pantry(&[], bitter);
        let id = put(&mut world, &sitter(Appetite::GRAZER), at, Vec2::X);
        world.run(5);
        assert_eq!((body(&world, id).1.energy, reading(&mut world, "soil")), (energy, soil));
        assert_eq!(["meals", "bitter_meals"].map(|key| reading(&mut world, key)), [5.0, soil / 2.0]);
    }
}

#[test]
fn a_taster_leaves_what_was_bitter_until_it_forgets_and_pays_for_that() {
    let (mut world, at, flavour) = pantry(&["flavours.forgetting=0.004", "flavours.price=0.001"], true);
    let id = put(&mut world, &sitter(Appetite { taste_rate: 0.3, ..Appetite::GRAZER }), at, Vec2::X);
    world.step();
    let expected = Taste::FLAVOURS.map(|taste| if taste == flavour { -0.2 } else { 1.0 });
    assert_near(&part::<Palate>(&world, id).likings.0[..4], &expected, 1e-6);
    world.run(40);
    let (_, life, mind) = body(&world, id);
    assert_eq!((part::<Palate>(&world, id).bitter_meals, life.surcharge), (1, 0.001));
    assert!(mind.input[FOOD_HERE] < 0.0);
    world.run(10);
    assert_eq!(part::<Palate>(&world, id).bitter_meals, 2);
}

#[test]
fn scent_counts_as_much_as_it_is_liked() {
    let smelt = |settings: &[&str], liking: f32| {
        let mut world = arena(&[&["bodies.night=false"], settings].concat());
        world.act(json!({ "act": "food", "x": 16, "y": 12, "radius": 1 })).unwrap();
        let genome = sitter(Appetite { likings: Likings([liking; 7]), ..Appetite::GRAZER });
        let id = put(&mut world, &genome, [12.5, 12.5], Vec2::X);
        world.step();
        body(&world, id).2.input[SCENT_AHEAD]
    };
    let plain = smelt(&[], 1.0);
    assert!(plain > 0.2);
    assert_near(
        &[1.0, 0.0, -1.0].map(|liking| smelt(&["flavours.on=true"], liking)),
        &[plain, 0.0, -plain],
        1e-5,
    );
}
