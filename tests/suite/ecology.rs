//! Flavours, hunting, habitats and ageing: each law by itself, and then all together.

mod flavours;
mod habitats;
mod hunting;
mod outcomes;

use bevy::prelude::*;
use patchvale::body::*;
use patchvale::engine::{Crew, Id, Ledger, Simulation, simd_levels};
use patchvale::history::{Opening, Save};
use serde_json::json;

use crate::bodies::{arena, body, put, still};
use crate::support::*;

/// A component of one body.
fn part<C: Component + Clone>(world: &Simulation, wanted: Id) -> C {
    let mut found = None;
    world.each::<(&Id, &C)>(|(&id, part)| found = found.take().or((id == wanted).then(|| part.clone())));
    found.unwrap()
}

fn fill_with_food(world: &mut Simulation) {
    world.act(json!({ "act": "food", "x": 12, "y": 12, "radius": 20 })).unwrap();
}

/// A body that lies still, and never splits.
fn sitter(appetite: Appetite) -> Genome {
    still(|genome| (genome.appetite, genome.split_at) = (appetite, 10_000))
}

const SMALL: [&str; 6] = [
    "world.width=64",
    "world.height=48",
    "bodies.founders=80",
    "herd.count=20",
    "rain.drops=200",
    "hunting.switch=0.2",
];

#[test]
fn the_old_pay_more_with_each_tick_past_the_onset() {
    let mut world = arena(&["ageing.onset=100", "ageing.price=0.5", "bodies.endowment=1000"]);
    let id = put(&mut world, &sitter(Appetite::GRAZER), [12.5, 12.5], Vec2::X);
    world.run(100);
    assert_eq!(body(&world, id).1.energy, 996);
    world.run(1000);
    let life = body(&world, id).1;
    assert!(life.surcharge == 0.5 && life.energy.abs_diff(996 - 250) < 40, "{life:?}");
}

#[test]
fn any_mixture_of_the_laws_keeps_the_mass_and_resumes_from_a_save() {
    for mixture in 0..16 {
        let laws = ["flavours", "hunting", "habitats", "ageing"].into_iter().enumerate();
        let switches: Vec<_> =
            laws.map(|(bit, law)| format!("{law}.on={}", mixture >> bit & 1 == 1)).collect();
        let settings: Vec<_> = SMALL.into_iter().chain(switches.iter().map(String::as_str)).collect();
        let (timeline, mut world) =
            Opening::Scene(scene("genesis", &settings)).open(true, Crew::new(1)).unwrap();
        world.run(250);
        let save = Save::of_timeline(&timeline, &mut world).to_bytes().unwrap();
        let (_, mut resumed) = Opening::of_file("it", &save).unwrap().open(true, Crew::new(1)).unwrap();
        world.run(150);
        resumed.run(150);
        assert_eq!(resumed.report(), world.report(), "{switches:?}");
        assert_eq!(world.resource::<Ledger>().first_breach(), None, "{switches:?}");
    }
}

#[test]
fn threads_simd_levels_and_the_order_of_storage_change_nothing() {
    #[derive(Component)]
    struct Tag;
    let settings = [&SMALL[..], &["bodies.founders=300"]].concat();
    let mut plain = start("genesis", &settings);
    plain.run(300);
    assert!(["kills", "bitter_meals", "carrion_eaten"].iter().all(|key| reading(&mut plain, key) > 0.0));
    for (name, level) in simd_levels() {
        let mut crew = Crew::new(2);
        crew.level = level;
        let mut world = scene("genesis", &settings).start(crew).unwrap();
        for stride in 2..8 {
            world.run(50);
            let ecs = world.world_mut();
            let all: Vec<_> =
                ecs.query::<(Entity, &Id)>().iter(ecs).map(|(entity, id)| (entity, id.0)).collect();
            for (entity, _) in all.into_iter().rev().filter(|(_, id)| id % stride == 0) {
                ecs.entity_mut(entity).insert(Tag);
            }
        }
        assert_eq!(world.report(), plain.report(), "{name}");
    }
}

#[test]
fn an_appetite_does_nothing_and_never_mutates_without_its_laws() {
    let [mut plain, mut hunters] = [Appetite::GRAZER, Appetite::HUNTER].map(|appetite| {
        crate::bodies::start_with(&["bodies.founders=60"], |genome| genome.appetite = appetite)
    });
    plain.run(300);
    hunters.run(300);
    assert_eq!(plain.digest().part("food"), hunters.digest().part("food"));
    assert!(reading(&mut hunters, "births") > 20.0);
    hunters.each::<&Heredity>(|genome| assert_eq!(genome.appetite, Appetite::HUNTER));
}

#[test]
fn nothing_of_an_appetite_mutates_when_mutation_is_off() {
    let often = ["flavours.rate_mutation=1", "flavours.liking_mutation=1", "bodies.mutation.on=false"];
    let mut world = start("genesis", &[&SMALL[..], &often].concat());
    world.run(300);
    assert!(reading(&mut world, "births") > 20.0);
    world.each::<&Heredity>(|genome| assert_eq!(genome.appetite, Appetite::GRAZER));
}

#[test]
fn a_genome_file_holds_an_appetite_and_one_without_is_a_plain_grazer() {
    let mut genome = founder("tests/samples/genome-1.toml").unwrap();
    assert_eq!(genome.appetite, Appetite::GRAZER);
    Gene::Diet.set(&mut genome, 1.0);
    assert_eq!(genome.appetite, Appetite::HUNTER);
    Gene::liking(Taste::Hunters).set(&mut genome, -0.5);
    assert_eq!(genome.appetite.likings[Taste::Hunters], -0.5);
    assert_eq!(Genome::from_toml(&genome.to_toml()).unwrap(), genome);
    genome.appetite.taste_rate = 2.0;
    assert_says(Genome::from_toml(&genome.to_toml()).unwrap_err(), &["taste rate is 2"]);
}
