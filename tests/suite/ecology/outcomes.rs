//! Short versions of the experiments in `examples/life`.

use crate::support::*;

/// The learners' share of the grazers, once the valley's species have lived for a while with this share at the start.
fn learners_after_a_start_of(share: f32, settings: &[&str]) -> f64 {
    let side =
        |share: f32, rate: f32| format!("{{genome='natives', share={share}, genes={{taste_rate={rate}}}}}");
    let genomes = format!("bodies.genome=[{}, {}]", side(1.0 - share, 0.0), side(share, 0.3));
    let mut world = start("valley", &[settings, &[&genomes, "bodies.mutation.on=false", "seed=7"]].concat());
    world.run(3000);
    let [bodies, hunters, tasters, tasting_hunters] =
        ["bodies", "hunters", "tasters", "tasting_hunters"].map(|key| reading(&mut world, key));
    (tasters - tasting_hunters) / (bodies - hunters)
}

#[test]
#[ignore = "takes half a minute"]
fn learners_invade_only_where_some_food_is_bitter() {
    let [bitter, sweet] =
        [true, false].map(|it| learners_after_a_start_of(0.05, &[&format!("flavours.bitter={it}")]));
    assert!(bitter > 0.5 && sweet < 0.15, "{bitter} with bitter food, and {sweet} without");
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
