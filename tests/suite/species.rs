//! Species, and founding a world from a list of genomes.

use std::sync::Arc;

use bevy::prelude::*;
use patchvale::body::*;
use patchvale::engine::{Crew, Id, Simulation};
use patchvale::ground::{Habitat, Habitats};
use patchvale::history::{Chronicle, ChronicleLaw, Happening};
use patchvale::species::{Form, SpeciesId, Taxonomy};
use serde_json::json;

use crate::bodies::{arena, put, still};
use crate::command_line::{patchvale, stdout};
use crate::support::*;

/// Thirty founders of one species, in a row for each fifteen.
fn one_species() -> Simulation {
    let mut world =
        arena(&["species={size=10, lasting=300, every=100}", "world.width=120", "bodies.mutation.on=false"]);
    for place in 0..30 {
        let at = [4.5 + 8.0 * (place % 15) as f32, 6.5 + 12.0 * (place / 15) as f32];
        put(&mut world, &still(|_| {}), at, Vec2::X);
    }
    world.add(ChronicleLaw::default()).unwrap();
    world.step();
    world
}

/// The first `count` founders each have one child, which inherits a change.
fn breed(world: &mut Simulation, count: u64, change: fn(&mut Genome)) {
    let ecs = world.world_mut();
    let mut bodies = ecs.query::<(&Id, &mut Heredity)>();
    let mut set = |ecs: &mut World, genome: Genome| {
        let parents = bodies.iter_mut(ecs).filter(|(id, _)| id.0 <= count);
        parents.for_each(|(_, mut own)| own.0 = Arc::new(genome.clone()));
    };
    let mut changed = still(change);
    changed.split_at = 12;
    set(ecs, changed);
    world.step();
    set(world.world_mut(), still(|_| {}));
    assert_eq!(reading(world, "births"), count as f64);
}

fn names(world: &Simulation) -> Vec<String> {
    world.resource::<Taxonomy>().record().living().map(|(_, species)| species.name.clone()).collect()
}

#[test]
fn an_unlike_branch_becomes_a_species_once_it_is_large_and_has_lasted() {
    let mut world = one_species();
    breed(&mut world, 12, |genome| genome.appetite = Appetite::HUNTER);
    world.run(390);
    assert_eq!(reading(&mut world, "species"), 1.0);
    world.run(10);
    let taxonomy = world.resource::<Taxonomy>();
    let [(_, parent), (id, daughter)] = [1, 31].map(|body| taxonomy.species_of(Id(body)).unwrap());
    assert_eq!(
        (daughter.parent, daughter.arose, daughter.members, parent.members),
        (Some(SpeciesId(1)), 400, 12, 30)
    );
    assert!(
        daughter.name[..2] == parent.name[..2]
            && daughter.name != parent.name
            && daughter.colour != parent.colour
    );
    assert_says(daughter.description(), &["still hunter", "4 nodes"]);

    world.act(json!({ "act": "cull", "x": 60, "y": 12, "radius": 99 })).unwrap();
    world.run(100);
    let chronicle = Chronicle::of(&world, &scene("patchworld", &[])).unwrap();
    let chronicle = Chronicle::from_json(&chronicle.to_json()).unwrap();
    let events = chronicle.events.iter().filter(|event| event.what.species() == Some(id));
    let expected =
        [(400, Happening::SpeciesArose { species: id }), (500, Happening::SpeciesDiedOut { species: id })];
    assert_eq!(events.map(|event| (event.tick, event.what)).collect::<Vec<_>>(), expected);
    assert_eq!(chronicle.species.species[&id].ended, Some(500));
}

#[test]
fn a_branch_that_is_small_or_alike_is_no_species() {
    let changes: [(u64, fn(&mut Genome)); 2] =
        [(9, |genome| genome.appetite = Appetite::HUNTER), (15, |genome| genome.nodes[3].at.x -= 0.4)];
    for (count, change) in changes {
        let mut world = one_species();
        breed(&mut world, count, change);
        world.run(1000);
        assert_eq!(reading(&mut world, "species"), 1.0);
    }
}

#[test]
fn a_species_keeps_its_name_when_a_branch_replaces_the_rest_of_it() {
    let mut world = one_species();
    let before = names(&world);
    breed(&mut world, 12, |genome| genome.nodes[3].at.x -= 2.0);
    let ecs = world.world_mut();
    ecs.query::<(&Id, &mut Life)>()
        .iter_mut(ecs)
        .filter(|(id, _)| id.0 <= 30)
        .for_each(|(_, mut life)| life.energy = 0);
    world.run(1000);
    assert_eq!(names(&world), before);
    assert!(world.resource::<Taxonomy>().species_of(Id(31)).unwrap().1.form.span > 3.5);
}

#[test]
fn species_change_nothing_that_happens() {
    let [with, without] = ["species.on=true", "species.on=false"].map(|switch| {
        let mut world = start("genesis", &[switch, "world.width=64", "bodies.founders=80"]);
        world.run(300);
        world.digest()
    });
    assert_eq!(with, without);
}

#[test]
fn body_plans_count_only_if_each_differs_from_all_the_others() {
    let plans = |shapes: &[(f32, f32)]| {
        Form::count_plans(
            &shapes.iter().map(|&(span, nodes)| Form { span, nodes, ..default() }).collect::<Vec<_>>(),
        )
    };
    assert_eq!([plans(&[]), plans(&[(2.0, 3.0), (2.9, 4.0)])], [0, 1]);
    assert_eq!(plans(&[(2.5, 3.0), (2.0, 3.0), (3.0, 3.0), (2.5, 6.0)]), 3);
}

const LIST: &str = "bodies.genome=[{genome='published', share=3, name='Crabs', home='grove'}, \
                    {genome='patchvale', name='Wolves', genes={diet=1, taste_rate=0.3}}]";

#[test]
fn a_list_of_genomes_founds_a_world_by_share_name_and_home() {
    let scene = scene("genesis", &[LIST, "bodies.founders=40"]);
    let mut world = start_text(&scene.to_toml());
    assert_eq!(world.digest(), scene.start(Crew::new(1)).unwrap().digest());
    let keys = ["bodies", "hunters", "tasters", "lineages", "sleepers"];
    assert_eq!(keys.map(|key| reading(&mut world, key)), [40.0, 10.0, 10.0, 2.0, 0.0]);
    assert_eq!(names(&world), ["Crabs", "Wolves"]);
    world.each::<(&Frame, &Heredity)>(|(frame, genome)| {
        assert!(
            genome.appetite.is_hunter()
                || world.resource::<Habitats>().at(frame.head().cell) == Habitat::Grove
        );
    });

    world.act(json!({ "act": "bodies", "x": 80, "y": 48, "radius": 40, "count": 200 })).unwrap();
    assert!((reading(&mut world, "hunters") - 60.0).abs() < 20.0 && reading(&mut world, "lineages") == 2.0);
}

#[test]
fn a_malformed_list_is_refused_with_its_cause() {
    for (list, cause) in [
        ("[]", "the number of genomes is 0"),
        ("[3]", "item 1: it must be a genome's name"),
        ("['published', 'nobody']", "item 2: nobody is not a built-in genome"),
        ("[{genome='published', share=0}]", "its share is 0"),
        ("[{genome='published', name=''}]", "1 to 40 characters"),
        ("[{genome='published', home='cave'}]", "cave"),
        ("[{genome='published', genes={wings=1}}]", "`wings` is not a gene"),
        ("[{genome='published', genes={diet=2}}]", "diet is 2"),
        ("[{genome='published', genes={record_cells=100}}]", "multiple of 16"),
    ] {
        assert_says(scene("genesis", &[]).set(&format!("bodies.genome={list}")).unwrap_err(), &[cause]);
    }
}

#[test]
fn the_species_command_lists_a_chronicles_species_and_writes_founders_for_another_world() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(patchvale(line).current_dir(&folder));
    std::fs::write(
        folder.path().join("two.toml"),
        format!("extends = 'genesis'\nbodies.founders = 80\n{LIST}"),
    )
    .unwrap();
    run("run two.toml --ticks 100 --chronicle story.json --lives lives.csv");
    assert_says(run("species story.json --founders kin.toml"), &["Crabs", "hunter", "5% of the living: 2"]);
    let list = FounderList::open(folder.path().join("kin.toml").to_str().unwrap()).unwrap();
    assert_eq!(
        list.founders().iter().map(|it| it.name.as_deref().unwrap()).collect::<Vec<_>>(),
        ["Crabs", "Wolves"]
    );
    assert_says(run("run genesis --ticks 0 --json --set bodies.genome=kin.toml"), &["\"species\":2"]);

    let lives = std::fs::read_to_string(folder.path().join("lives.csv")).unwrap();
    assert_says(lives.lines().next().unwrap(), &[",diet,", ",span,species"]);
    assert!(lives.lines().skip(1).all(|row| row.ends_with(",Crabs") || row.ends_with(",Wolves")));

    run("run patchworld --ticks 1 --chronicle none.json");
    let refusal = patchvale("species none.json").current_dir(&folder).output().unwrap();
    assert_says(String::from_utf8_lossy(&refusal.stderr), &["kept no species"]);
}
