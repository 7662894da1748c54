mod forces;

use std::sync::Arc;

use bevy::prelude::*;
use patchvale::body::*;
use patchvale::brain::layout::*;
use patchvale::engine::{Cell, Crew, Id, Law, LawError, Ledger, Phase, Place, Registrar, Simulation, Space};
use patchvale::ground::Terrain;
use serde_json::json;

use crate::support::*;

/// `patchworld`, with a change made to its founders by way of a genome file.
pub fn start_with(settings: &[&str], change: impl FnOnce(&mut Genome)) -> Simulation {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, variant(change).to_toml()).unwrap();
    start("patchworld", &[settings, &[&format!("bodies.genome={}", file.path().display())]].concat())
}

pub fn variant(change: impl FnOnce(&mut Genome)) -> Genome {
    let mut genome = founder("published").unwrap();
    change(&mut genome);
    genome
}

/// Open ground where nothing grows, living is free, and there are no bodies yet.
pub fn arena(settings: &[&str]) -> Simulation {
    let bare = [
        "terrain.rock=0",
        "terrain.mud=0",
        "food.soil=0",
        "food.growth=0",
        "food.decay=0",
        "food.settling=0",
    ];
    let plain = [
        "bodies.founders=0",
        "bodies.birth_noise=0",
        "bodies.motor_noise=false",
        "world.width=24",
        "world.height=24",
    ];
    let mut scene = scene("patchworld", &[&bare[..], &plain].concat());
    for price in
        scene.fields("bodies").unwrap().iter_mut().filter(|field| field.key.starts_with("bodies.prices"))
    {
        price.value.write(&0.into(), price.limits).unwrap();
    }
    settings.iter().for_each(|assignment| scene.set(assignment).unwrap());
    scene.start(default()).unwrap()
}

pub fn still(change: impl FnOnce(&mut Genome)) -> Genome {
    variant(|genome| {
        genome.policy.channels_mut().for_each(|channel| channel.readout.fill(0.0));
        change(genome);
    })
}

pub fn put(world: &mut Simulation, genome: &Genome, at: [f32; 2], facing: Vec2) -> Id {
    release(world.world_mut(), Arc::new(genome.clone()), Place::new(Cell::ZERO, at.into()), facing, None)
        .unwrap()
}

pub fn body(world: &Simulation, wanted: Id) -> (Frame, Life, Mind) {
    let mut found = None;
    world.each::<(&Id, &Frame, &Life, &Mind)>(|(&id, frame, life, mind)| {
        if id == wanted {
            found = Some((frame.clone(), life.clone(), mind.clone()));
        }
    });
    found.unwrap()
}

#[test]
fn mass_is_exact_and_life_lasts_for_20000_ticks_on_five_seeds() {
    let runs: Vec<_> = ["pasture", "patchworld"]
        .into_iter()
        .flat_map(|name| (1..=5).map(move |seed| (name, seed)))
        .collect();
    Crew::on_all_cores().each(runs.into_iter(), |(name, seed)| {
        let mut world = start(name, &[&format!("seed={seed}")]);
        let mass = reading(&mut world, "mass");
        for _ in 0..100 {
            world.run(200);
            let terrain = world.resource::<Terrain>();
            world.each::<&Frame>(|frame| assert!(frame.cells().all(|cell| !terrain.tile(cell).is_rock())));
            assert!(reading(&mut world, "bodies") > 30.0, "{name} {seed} at tick {}", world.tick());
        }
        assert_eq!((world.resource::<Ledger>().first_breach(), reading(&mut world, "mass")), (None, mass));
        assert!(reading(&mut world, "births") > 5000.0);
    });
}

#[test]
fn a_newborn_has_three_nodes_and_grows_only_above_its_reserve() {
    for (reserve, nodes, energy) in [(6, 4, 16), (17, 3, 17)] {
        let mut world = arena(&[&format!("bodies.growth_reserve={reserve}")]);
        let id = put(&mut world, &still(|_| {}), [12.5, 12.5], Vec2::Y);
        assert_eq!((body(&world, id).0.nodes().len(), body(&world, id).1.energy), (3, 17));
        world.run(5);
        let (frame, life, _) = body(&world, id);
        assert_eq!((frame.nodes().len(), life.energy), (nodes, energy));
        assert!(frame.links().iter().all(|link| {
            (frame.nodes()[link.ends().0].distance(frame.nodes()[link.ends().1]) - link.resting).abs() < 1e-4
        }));
    }
}

#[test]
fn a_head_eats_a_unit_a_tick_and_half_goes_to_a_child_behind_the_tail() {
    let mut world = arena(&["bodies.mutation.on=false"]);
    let parent = put(&mut world, &still(|genome| genome.split_at = 24), [12.5, 12.5], Vec2::X);
    world.act(json!({ "act": "food", "x": 12, "y": 12 })).unwrap();
    world.run(7);
    assert_eq!((body(&world, parent).1.energy, reading(&mut world, "food")), (23, 1.0));
    world.step();
    let ((frame, life, _), (child_frame, child, _)) = (body(&world, parent), body(&world, Id(2)));
    assert_eq!((life.energy, child.energy, child_frame.nodes().len()), (12, 9, 3));
    assert_eq!(
        (child.descent.parent, child.descent.lineage, child.descent.generation),
        (Some(parent), Lineage(1), 1)
    );
    let tail = Place { cell: frame.corner(), offset: frame.nodes()[3] };
    assert!(
        (world.resource::<Space>().between(tail, child_frame.head()) + frame.heading() * 1.2).length() < 1e-4
    );
    assert!(child_frame.heading().dot(-frame.heading()) > libm::cosf(0.53));
    assert_eq!(world.resource::<Ledger>().first_breach(), None);
}

#[test]
fn a_body_pays_its_bill_into_the_soil_and_its_nodes_become_food() {
    let mut world = arena(&["bodies.prices.alive=1"]);
    put(&mut world, &still(|_| {}), [12.5, 12.5], Vec2::X);
    world.run(15);
    assert_eq!(reading(&mut world, "bodies"), 1.0);
    world.step();
    assert_eq!(
        ["bodies", "deaths", "kills", "soil", "food"].map(|key| reading(&mut world, key)),
        [0.0, 1.0, 0.0, 16.0, 4.0]
    );
}

#[test]
fn the_published_founders_bill_adds_up() {
    let mut world =
        start("patchworld", &["bodies.sleep=false", "bodies.growth=false", "bodies.genome=published"]);
    world.step();
    let (frame, _, mind) = body(&world, Id(1));
    let weights = 2 * 16 * 64 + 17 * 9 + 17 * 21;
    let expected = 0.035
        + 4.0 * 0.006
        + 0.02 * frame.work
        + 67.0 * 0.0001
        + 32.0 * 0.0003
        + 0.01
        + 0.008
        + weights as f32 * 0.000004;
    assert_near(&[Prices::default().bill(&frame, &mind.effort, &default()).total()], &[expected], 1e-6);
}

#[test]
fn a_bite_takes_energy_hurts_and_can_kill() {
    let duel = |settings: &[&str]| {
        let mut world = arena(&[&["bodies.bite_chance=1", "bodies.max=2"], settings].concat());
        put(&mut world, &still(|genome| genome.policy.bias[MOUTH] = 1.0), [11.0, 12.0], Vec2::X);
        put(&mut world, &still(|_| {}), [12.2, 12.0], Vec2::NEG_X);
        world.run(3);
        world
    };
    let mut world = duel(&[]);
    let ((_, biter, _), (_, victim, mind)) = (body(&world, Id(1)), body(&world, Id(2)));
    assert_eq!((biter.energy, biter.gain, victim.energy, victim.pain), (19, 1, 13, 3));
    assert_eq!((mind.input[PAIN], mind.input[BODY_AHEAD]), (1.0, 1.0));
    world.run(13);
    assert_eq!(world.resource::<BirthsAndDeaths>().deaths[0].fate, Fate::KilledBy(Id(1)));
    assert_eq!((reading(&mut world, "kills"), world.resource::<Ledger>().first_breach()), (1.0, None));
    assert_eq!(body(&duel(&["bodies.biting=false"]), Id(2)).1.energy, 16);
}

#[test]
fn a_bite_takes_a_node_from_a_body_with_no_energy() {
    for (injury, food) in [(true, 2.0), (false, 3.0)] {
        let mut world = arena(&["bodies.bite_chance=1", &format!("bodies.injury={injury}")]);
        put(&mut world, &still(|genome| genome.policy.bias[MOUTH] = 1.0), [11.0, 12.0], Vec2::X);
        put(&mut world, &still(|_| {}), [12.2, 12.0], Vec2::NEG_X);
        let ecs = world.world_mut();
        ecs.query::<(&Id, &mut Life)>()
            .iter_mut(ecs)
            .filter(|(id, _)| id.0 == 2)
            .for_each(|(_, mut life)| life.energy = 0);
        world.step();
        assert_eq!(reading(&mut world, "food"), food);
    }
}

#[test]
fn the_last_unit_goes_to_either_body_alike() {
    let mut world = arena(&["food.most=1", "bodies.physics.contact=0", "bodies.max=2"]);
    let ids = [Vec2::X, Vec2::NEG_X].map(|facing| put(&mut world, &still(|_| {}), [12.5, 12.5], facing));
    for _ in 0..2000 {
        world.act(json!({ "act": "food", "x": 12, "y": 12 })).unwrap();
        world.step();
    }
    let [first, second] = ids.map(|id| body(&world, id).1.deeds.meals);
    assert_eq!(first + second, 2000);
    assert!(first.abs_diff(1000) < 80, "{first} to {second}");
}

#[test]
fn bodies_in_contact_push_each_other_apart_across_the_seam() {
    let mut world = arena(&[]);
    let ids = [([23.9, 12.0], Vec2::X), ([0.1, 12.0], Vec2::NEG_X)]
        .map(|(at, facing)| put(&mut world, &still(|_| {}), at, facing));
    world.run(100);
    let [left, right] = ids.map(|id| body(&world, id).0.head());
    assert!(world.resource::<Space>().between(left, right).length() > 0.58);
}

#[test]
fn the_founder_turns_toward_food() {
    let travel = |food_row: i32| {
        let mut world = arena(&["world.width=48", "world.height=48", "bodies.night=false", "bodies.max=1"]);
        let id = put(&mut world, &variant(|_| {}), [24.5, 24.5], Vec2::X);
        world.act(json!({ "act": "food", "x": 27, "y": food_row, "radius": 1 })).unwrap();
        world.run(120);
        world.resource::<Space>().between(Place::centre(Cell::splat(24)), body(&world, id).0.head())
    };
    assert!(travel(29).y > travel(19).y + 2.0);
}

#[test]
fn mud_keeps_its_share_of_a_step() {
    let [on_soil, on_mud] = ["terrain.mud=0", "terrain.mud=1"].map(|ground| {
        let mut world = arena(&[ground, "bodies.physics.substeps=1"]);
        let id = put(&mut world, &still(|genome| genome.policy.bias[0] = 1.0), [12.5, 12.5], Vec2::X);
        world.step();
        body(&world, id).0.speed
    });
    assert_near(&[on_mud / on_soil], &[0.45], 1e-4);
}

#[test]
fn the_night_hides_scent_and_food() {
    for (night, senses) in [(true, false), (false, true)] {
        let mut world = arena(&["sun.least_contrast=1", &format!("bodies.night={night}")]);
        let id = put(&mut world, &still(|_| {}), [12.5, 12.5], Vec2::X);
        world.act(json!({ "act": "food", "x": 12, "y": 13, "radius": 3 })).unwrap();
        world.run(2);
        assert_eq!(
            Group::Scent.inputs().map(|input| body(&world, id).2.input[input] != 0.0).collect::<Vec<_>>(),
            [senses; 3]
        );
    }
}

#[test]
fn each_rule_can_be_knocked_out() {
    let run = |switch: &str| {
        let mut world = start_with(&[switch, "sun.least_contrast=1", "bodies.injury=false"], |genome| {
            (genome.temperament.horizon, genome.policy.bias[MOUTH]) = (1, 1.0);
        });
        let mut seen = [false; 12];
        for _ in 0..150 {
            world.step();
            let terrain = world.resource::<Terrain>();
            world.each::<(&Frame, &Life, &Mind, &Heredity)>(|(frame, life, mind, genome)| {
                let (first, plain) = (frame.links()[0], mind.temperament.motor_noise == 0.0);
                let signs = [
                    mind.input[ROCK_AHEAD] == 1.0,
                    terrain.footing(frame.head().cell) < 1.0,
                    life.deeds.bites > 0,
                    frame.nodes().len() < genome.nodes.len(),
                    (first.resting
                        - genome.nodes[first.ends().0]
                            .at
                            .distance(genome.nodes[first.ends().1].at)
                            .clamp(0.35, 99.0))
                    .abs()
                        > 1e-3,
                    life.born < world.tick() && mind.input[SCENT_AHEAD] == 0.0,
                    mind.records.is_some(),
                    mind.effort.learning_weights > 0,
                    mind.effort.passes > 0 && !mind.asleep,
                    !plain,
                    mind.asleep,
                    life.descent.generation > 0 && genome.temperament.clock_rate != 0.25,
                ];
                seen = std::array::from_fn(|rule| seen[rule] || signs[rule]);
            });
        }
        seen
    };
    assert_eq!(run("seed=1"), [true; 12]);
    let switches = "terrain.rock=0 terrain.mud=0 bodies.biting=false bodies.growth=false bodies.birth_noise=0 bodies.night=false \
                    bodies.records=false bodies.slow_learning=false bodies.planning=false bodies.motor_noise=false \
                    bodies.sleep=false bodies.mutation.on=false";
    switches.split(' ').enumerate().for_each(|(rule, switch)| assert!(!run(switch)[rule], "{switch}"));
}

patchvale::settings! {
    struct Stork {}
}

impl Law for Stork {
    const NAME: &'static str = "stork";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let (genome, mut stream) = (Arc::new(founder("published").unwrap()), law.stream());
        law.systems(Phase::Move, move |world: &mut World| {
            let head = Place::centre(stream.cell(*world.resource()));
            release(world, genome.clone(), head, Vec2::X, None);
        });
        Ok(())
    }
}

#[test]
fn mass_is_exact_when_another_law_releases_bodies_in_the_middle_of_a_tick() {
    let mut world =
        scene("patchworld", &["bodies.founders=20"]).enable(Stork {}).start(Crew::new(1)).unwrap();
    world.run(200);
    assert!(reading(&mut world, "lineages") > 100.0);
    assert_eq!(world.resource::<Ledger>().first_breach(), None);
}
