use patchvale::body::*;
use patchvale::brain::layout::*;
use patchvale::engine::Seed;
use patchvale::scene::Scene;

use crate::bodies::variant;
use crate::known_answers::flat_weights;
use crate::support::*;

#[test]
fn a_million_mutations_give_only_valid_genomes() {
    let (mut stream, founder) = (Seed(11).stream("test"), founder("published").unwrap());
    let mut reached = [0; 4];
    for _ in 0..500 {
        let mut genome = founder.clone();
        for _ in 0..2000 {
            genome = mutate(&genome, &MutationLaw::default(), &Ladders::default(), &mut stream);
            genome.check().unwrap();
        }
        let sizes = [genome.nodes.len(), genome.springs.len(), genome.ports().count(), genome.policy.width()];
        reached = std::array::from_fn(|size| reached[size].max(sizes[size]));
    }
    assert_eq!(reached, [MOST_NODES, MOST_SPRINGS, MUSCLES, MOST_CHANNELS]);
}

/// Children of `parent` under a law in which every chance is zero but for those given.
fn children(parent: &Genome, chances: &[(&str, f64)]) -> Vec<Genome> {
    let mut scene = Scene::open("patchworld").unwrap();
    let kinds = "gene move_node grip add_node mirror remove_node toggle_muscle add_spring toggle_group add_cortex \
                 remove_cortex resize_cortex split_cortex weight";
    for (kind, chance) in kinds.split_whitespace().map(|kind| (kind, 0.0)).chain(chances.iter().copied()) {
        scene.set(&format!("bodies.mutation.{kind}={chance}")).unwrap();
    }
    let (law, mut stream) = (scene.law::<BodyLaw>().unwrap(), Seed(12).stream("test"));
    (0..300).map(|_| mutate(parent, &law.mutation, &law.genes, &mut stream)).collect()
}

/// The founder with one more limb, on a muscle, to one side of its tail.
fn limbed() -> Genome {
    variant(|genome| {
        genome.nodes.push(Node { at: [-2.5, 0.8].into(), grip: Grip::RATCHET });
        genome.springs.push(Spring { a: 3, b: 4, port: Some(4) });
    })
}

#[test]
fn each_mutation_makes_its_own_change() {
    let parent = limbed();
    assert!(children(&parent, &[]).iter().all(|child| *child == parent));
    let changes: [(&str, fn(&Genome) -> bool); 13] = [
        ("gene", |child| [24, 44].contains(&child.split_at)),
        ("move_node", |child| child.nodes[0].at == [0.0, 0.0].into() && child.nodes[4].at.x != -2.5),
        ("grip", |child| child.nodes[4].grip != Grip::RATCHET),
        ("add_node", |child| child.nodes.len() == 6 && [7, 8].contains(&child.springs.len())),
        ("remove_node", |child| child.nodes.len() == 4 && child.springs.len() == 5),
        ("toggle_muscle", |child| [4, 6].contains(&child.ports().count())),
        ("add_spring", |child| child.springs.len() == 7),
        ("toggle_group", |child| child.model.cortices[0].reads.len() == 6),
        ("add_cortex", |child| {
            [20, 24].contains(&child.model.width())
                && child.model.cortices[1].channels[0].readout == [0.0; 21]
        }),
        ("remove_cortex", |child| (child.policy.cortices.len(), child.model.cortices.len()) == (1, 1)),
        ("resize_cortex", |child| [14, 18].contains(&child.model.width())),
        ("split_cortex", |child| {
            child
                .model
                .cortices
                .iter()
                .map(|half| (half.channels.len(), half.reads.len()))
                .eq([(8, 3), (8, 4)])
        }),
        ("weight", |child| child.policy.bias.iter().all(|&bias| bias != 0.0)),
    ];
    for (kind, made) in changes {
        assert!(children(&parent, &[(kind, 1.0)]).iter().all(made), "{kind}");
    }
}

#[test]
fn two_weights_in_a_hundred_move() {
    let parent = founder("published").unwrap();
    let before = flat_weights(&parent.model);
    let moved =
        |child: &Genome| flat_weights(&child.model).iter().zip(&before).filter(|(a, b)| a != b).count();
    let share = children(&parent, &[("weight", 0.02)]).iter().map(moved).sum::<usize>() as f64
        / (300 * before.len()) as f64;
    assert!((share - 0.02).abs() < 0.001, "{share}");
}

#[test]
fn a_mirrored_limb_copies_its_channel_with_the_scent_reversed() {
    let parent = limbed();
    let child = children(&parent, &[("mirror", 1.0)]).into_iter().find(|child| *child != parent).unwrap();
    assert_eq!(
        (child.nodes[5].at, child.springs[6]),
        ([-2.5, -0.8].into(), Spring { a: 3, b: 5, port: Some(5) })
    );
    let (original, copy) = (&child.policy.cortices[0].channels[4], &child.policy.cortices[0].channels[8]);
    assert_eq!(
        (copy.drive[SCENT_SIDE], copy.drive[CLOCK_SIN]),
        (-original.drive[SCENT_SIDE], original.drive[CLOCK_SIN])
    );
    assert_eq!(child.policy.channels().map(|channel| channel.readout[5]).sum::<f32>(), original.readout[4]);
    assert!(child.model.channels().all(|channel| channel.drive[STRAINS + 5] == channel.drive[STRAINS + 4]));
}

#[test]
fn a_genome_file_holds_every_bit() {
    for genome in
        children(&limbed(), &[("weight", 0.5), ("move_node", 1.0), ("add_cortex", 1.0)]).into_iter().take(10)
    {
        assert_eq!(Genome::from_toml(&genome.to_toml()).unwrap(), genome);
    }
}

#[test]
fn a_malformed_genome_is_refused_with_its_cause() {
    let faults: [(fn(&mut Genome), &str); 10] = [
        (|genome| genome.springs.retain(|spring| spring.b != 3), "node 3: no spring joins it"),
        (|genome| genome.springs[0].port = Some(8), "spring 0-1: its port is 8"),
        (|genome| genome.springs[1].port = Some(0), "port 0 already has a muscle"),
        (|genome| genome.springs[1].b = 9, "an end is 9"),
        (|genome| genome.nodes[2].at.x = f32::NAN, "node 2: its distance from the origin is NaN"),
        (
            |genome| genome.model.cortices[0].channels[1].gate[0] = f32::NAN,
            "the model: cortex 1: channel 2: its gate holds NaN",
        ),
        (
            |genome| genome.policy.cortices[1].channels[0].readout.truncate(5),
            "its readout has 5 weights, and needs 9",
        ),
        (|genome| genome.policy.cortices[0].channels[0].drive[PAIN] = 1.0, "a weight on \"pain\""),
        (|genome| genome.temperament.record_cells = 100, "not a multiple of 16"),
        (|genome| genome.temperament.horizon = 99, "horizon is 99"),
    ];
    for (fault, cause) in faults {
        assert_says(Genome::from_toml(&variant(fault).to_toml()).unwrap_err(), &[cause]);
    }
    let text = founder("published").unwrap().to_toml();
    assert_says(Genome::from_toml(&text.replace("version = 2", "version = 3")).unwrap_err(), &["version 3"]);
    assert_says(
        Genome::from_toml(&text.replace("split_at", "splits_at")).unwrap_err(),
        &["splits_at", "line 5"],
    );
    assert_says(Genome::from_toml("[world]").unwrap_err(), &["not a genome file"]);
}
