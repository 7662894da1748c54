use std::collections::BTreeSet;

use patchvale::body::{Descent, Life, founder};
use patchvale::engine::{Crew, Id, Seed, Simulation};
use patchvale::history::{Chronicle, ChronicleLaw, FamilyTree, Happening, Tally};

use crate::support::*;

pub const SMALL: [&str; 4] = ["world.width=48", "world.height=48", "bodies.founders=60", "bodies.max=200"];

pub fn chronicled(settings: &[&str], law: ChronicleLaw, ticks: u64) -> (Simulation, Chronicle) {
    let scene = scene("patchworld", &[&SMALL[..], settings].concat());
    let mut world = scene.start(Crew::new(1)).unwrap();
    world.add(law).unwrap();
    world.run(ticks);
    let chronicle = Chronicle::from_json(&Chronicle::of(&world, &scene).unwrap().to_json()).unwrap();
    (world, chronicle)
}

fn assert_agrees_with_the_census(world: &mut Simulation, chronicle: &Chronicle) {
    let mut all = Tally::default();
    chronicle.samples.iter().flat_map(|sample| sample.lineages.values()).for_each(|tally| all += tally);
    let living = chronicle.samples.last().unwrap().living();
    let counted = [living, all.births, all.starved + all.killed, all.killed, all.kills, all.body_ticks]
        .map(|count| count as f64);
    assert_eq!(
        counted,
        ["bodies", "births", "deaths", "kills", "kills", "body_ticks"].map(|key| reading(world, key))
    );
    assert_eq!(chronicle.samples.iter().map(|sample| sample.span).sum::<u64>(), world.tick());
}

fn assert_holds_the_living_and_their_ancestors_alone(world: &Simulation, chronicle: &Chronicle) {
    let mut needed = BTreeSet::new();
    world.each::<(&Id, &Life)>(|(&id, life)| {
        let line: Vec<_> = std::iter::successors(Some(id), |id| chronicle.tree[id].ancestor).collect();
        assert_eq!((chronicle.tree[&id].died, line.last().unwrap().0), (None, life.descent.lineage.0));
        needed.extend(line);
    });
    assert!(needed.iter().eq(chronicle.tree.keys()));
}

#[test]
fn the_chronicle_counts_what_the_census_counts_and_leaves_the_world_as_it_was() {
    let fierce = ["bodies.bite_threshold=0", "bodies.prices.bite=0"];
    let (mut world, chronicle) = chronicled(&fierce, ChronicleLaw::default(), 2050);
    assert_eq!(
        chronicle.samples.iter().map(|sample| sample.tick).collect::<Vec<_>>()[19..],
        [1900, 2000, 2050]
    );
    assert_agrees_with_the_census(&mut world, &chronicle);
    assert_holds_the_living_and_their_ancestors_alone(&world, &chronicle);
    assert_eq!(
        chronicle.events.iter().filter(|event| matches!(event.what, Happening::FirstKill { .. })).count(),
        1
    );
    assert_eq!(
        chronicle.founders.iter().map(|founders| founders.lineages.len()).collect::<Vec<_>>(),
        [30, 30]
    );
    assert_eq!(
        chronicle.gatherings.last().unwrap().specimens[0].lineage,
        chronicle.samples.last().unwrap().ranking()[0]
    );

    let mut plain = start("patchworld", &[&SMALL[..], &fierce].concat());
    plain.run(2050);
    assert_eq!(world.digest(), plain.digest());
}

#[test]
fn a_long_story_is_thinned_to_a_bounded_size_with_its_totals_whole() {
    // Sampling every tick makes this the story of two million.
    let (mut world, chronicle) = chronicled(
        &["world.width=32", "world.height=32", "bodies.founders=30"],
        ChronicleLaw { sample: 1, gather: 5 },
        20_000,
    );
    assert_eq!((chronicle.samples.len(), chronicle.gatherings.len()), (600, 24));
    assert_agrees_with_the_census(&mut world, &chronicle);
    assert_holds_the_living_and_their_ancestors_alone(&world, &chronicle);
}

#[test]
fn the_family_tree_stays_bounded_over_thousands_of_generations() {
    let (genome, mut stream, mut tree) =
        (founder("published").unwrap(), Seed(1).stream("test"), FamilyTree::default());
    let mut living: Vec<_> = (1..=20).map(|id| (Id(id), Life::default())).collect();
    living.iter().for_each(|(id, life)| tree.enrol(*id, life, &genome));
    for id in (21..200_000).map(Id) {
        let (parent, life) = &living[stream.below(20)];
        let child = Life::new(
            1,
            id.0,
            Descent { parent: Some(*parent), generation: life.descent.generation + 1, ..life.descent },
        );
        tree.enrol(id, &child, &genome);
        tree.bury(std::mem::replace(&mut living[stream.below(20)], (id, child)).0, id.0);
        tree.thin(20);
        assert!(tree.len() <= 2120);
    }
    let line: Vec<_> = std::iter::successors(Some(living[0].0), |id| tree[id].ancestor)
        .map(|id| tree[&id].generation)
        .collect();
    assert!(line[0] > 8000 && line.is_sorted_by(|a, b| a > b) && line.last() == Some(&0));
    assert!(tree.iter().all(|(id, relative)| relative.branches as usize
        == tree.values().filter(|other| other.ancestor == Some(*id)).count()));
}

#[test]
fn a_damaged_or_newer_chronicle_is_refused() {
    let text = chronicled(&[], ChronicleLaw::default(), 10).1.to_json();
    assert_says(Chronicle::from_json(&text[..text.len() / 2]).unwrap_err(), &["damaged"]);
    assert_says(
        Chronicle::from_json(&text.replacen("\"version\":2", "\"version\":9", 1)).unwrap_err(),
        &["version 9"],
    );
    assert_says(
        Chronicle::from_json(&text.replacen("\"b\":1", "\"b\":77", 1)).unwrap_err(),
        &["unsound", "an end is 77"],
    );
}
