//! Short versions of the experiments in `examples/life`.

use crate::support::*;

/// A list of founders in which a share have the second set of genes, and the rest the first.
fn two_sides(genome: &str, [usual, other]: [&str; 2], share: f32) -> String {
    let side = |share: f32, genes: &str| format!("{{genome='{genome}', share={share}, genes={{{genes}}}}}");
    format!("bodies.genome=[{}, {}]", side(1.0 - share, usual), side(share, other))
}

const TASTE_RATES: [&str; 2] = ["taste_rate=0", "taste_rate=0.3"];

/// The learners' share of the grazers after some ticks with no mutation.
fn learners_after(ticks: u64, scene: &str, settings: &[&str]) -> f64 {
    let mut world = start(scene, &[settings, &["bodies.mutation.on=false", "seed=7"]].concat());
    world.run(ticks);
    let [bodies, hunters, tasters, tasting_hunters] =
        ["bodies", "hunters", "tasters", "tasting_hunters"].map(|key| reading(&mut world, key));
    (tasters - tasting_hunters) / (bodies - hunters)
}

#[test]
#[ignore = "takes half a minute"]
fn learners_invade_only_where_some_food_is_bitter() {
    let rare = two_sides("natives", TASTE_RATES, 0.05);
    let [bitter, sweet] =
        [true, false].map(|it| learners_after(3000, "valley", &[&rare, &format!("flavours.bitter={it}")]));
    assert!(bitter > 0.5 && sweet < 0.15, "{bitter} with bitter food, and {sweet} without");
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn in_genesis_learners_lose_ground_when_nothing_is_bitter() {
    let half = two_sides("patchvale", TASTE_RATES, 0.5);
    let share = learners_after(6000, "genesis", &[&half, "flavours.bitter=false"]);
    assert!(share < 0.45, "{share}");
}

#[test]
#[ignore = "takes ten seconds"]
fn learners_beat_bodies_that_evolved_without_learning() {
    let share =
        learners_after(3000, "valley", &["bodies.genome=['natives', 'examples/life/never-taught.toml']"]);
    assert!(share > 0.8, "{share}");
}

#[test]
#[ignore = "takes ten seconds"]
fn a_planner_that_learns_invades_bodies_stronger_than_their_genes_expect_if_it_may_use_its_plans() {
    let world = [
        "seed=7",
        "terrain.mud=0",
        "bodies.horizon=0",
        "bodies.birth_noise=0.08",
        "bodies.physics.stroke=0.7",
        "bodies.mutation.on=false",
        "bodies.prices={records=0.001, writing=0.0008, weight=0.0000004, pass=0.0001}",
    ];
    let [used, unused] = [1, 0].map(|radius| {
        let brain = format!(
            "horizon=1, plan_radius={radius}, record_cells=128, slow_rate=3, energy_drive=0, pain_drive=0, speed_drive=0"
        );
        let genomes = two_sides("patchvale", ["horizon=0, record_cells=0, slow_rate=0", &brain], 0.2);
        let mut world = start("minds", &[&world[..], &[&genomes]].concat());
        world.run(3000);
        reading(&mut world, "planners") / reading(&mut world, "bodies")
    });
    assert!(used > 0.8 && unused < 0.4, "{used} with its plans, and {unused} without");
}

#[test]
#[ignore = "takes half a minute"]
fn the_valley_keeps_its_species_and_its_hunters_live_on_prey() {
    let mut world = start("valley", &["seed=7"]);
    for _ in 0..10 {
        world.run(500);
        assert!(reading(&mut world, "bodies") >= 200.0);
    }
    let [bodies, species, hunters, prey, carrion] =
        ["bodies", "species", "hunters", "prey_eaten", "carrion_eaten"].map(|key| reading(&mut world, key));
    assert!(
        species >= 5.0 && (0.03..0.3).contains(&(hunters / bodies)) && prey > carrion,
        "{species} {hunters}"
    );
}
