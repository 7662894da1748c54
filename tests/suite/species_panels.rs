//! Species, likings and habitats in the window and in pictures.

use bevy::prelude::*;
use egui_kittest::kittest::Queryable;
use patchvale::body::{Life, Palate};
use patchvale::engine::{Cell, Id, Simulation};
use patchvale::ground::{Habitat, Habitats};
use patchvale::picture::{Colouring, snapshot};
use patchvale::species::Taxonomy;
use serde_json::json;

use crate::panels::{SIZE, advance, click, harness, press, press_all, stage};
use crate::support::*;

#[test]
fn a_species_has_a_page_that_leads_to_the_true_likings_of_a_member() {
    let mut harness = harness(stage("valley", &[]));
    advance(&mut harness, 300);
    let living = harness.state().snapshot().details.residents.groups.clone();
    let bodies = harness.state().snapshot().status.living;
    assert!(
        living.len() >= 5 && Some(living.iter().map(|species| u64::from(species.members)).sum()) == bodies
    );
    let [grazers, hunters] = ["grazer of the meadow", "hunter"]
        .map(|role| living.iter().find(|it| it.role.starts_with(role)).unwrap());
    press_all(&mut harness, &["Species", &hunters.name]);
    harness.get_by_label_contains("Other bodies and carrion. It has killed most of");
    press_all(&mut harness, &["All species", &grazers.name]);
    harness.get_by_label_contains(&format!("Most were killed by {} (", hunters.name));
    harness.get_by_label(&format!("Why does {} thrive?", grazers.name));
    press(&mut harness, "Meet one");

    let shown = harness.state().snapshot().body().unwrap().clone();
    let world = harness.state().world();
    assert_eq!(world.resource::<Taxonomy>().species_of(shown.id).unwrap().1.name, grazers.name);
    let mut own = None;
    world.each::<(&Id, &Palate)>(|(&id, &palate)| own = own.or((id == shown.id).then_some(palate)));
    let own = own.unwrap();
    assert!(shown.palate == Some(own) && shown.colour() == grazers.colour && own.meals > 0);
    harness.get_by_label("Likings");
    harness.get_by_label(&format!("Bitter mouthfuls: {} of {}.", own.bitter_meals, own.meals));
    harness.get_by_label(&format!("{}: bitter here", shown.bitter_here.unwrap().name()));
}

#[test]
fn a_card_has_no_likings_where_no_law_reads_them() {
    let mut harness = harness(stage("patchworld", &[]));
    harness.state_mut().runner.select_best(|_, _, _, _| Some(0.0));
    advance(&mut harness, 2);
    harness.get_by_label("Portrait");
    assert!(harness.query_by_label("Likings").is_none());
}

#[test]
fn each_habitat_has_a_brush() {
    let mut harness = harness(stage("valley", &["bodies.founders=0"]));
    let cell = harness.state().view.world_from_screen(SIZE / 2.0).unwrap().cell;
    for (brush, habitat) in ["Meadow", "Thicket", "Grove", "Shallows"].into_iter().zip(Habitat::ALL) {
        press(&mut harness, brush);
        click(&mut harness, SIZE / 2.0);
        assert_eq!(harness.state().world().resource::<Habitats>().at(cell), habitat);
    }
}

#[test]
fn bodies_take_their_species_colours() {
    let mut world = start("valley", &[]);
    world.step();
    let mut colours = std::collections::BTreeSet::new();
    world.each::<(&Id, &Life, &patchvale::body::Heredity)>(|(&id, life, genome)| {
        let drawn = Colouring::default().of(world.world(), id, life, genome) * 255.0;
        let own = world.resource::<Taxonomy>().species_of(id).unwrap().1.colour;
        assert_eq!(drawn.round().to_array(), own.map(f32::from));
        colours.insert(own);
    });
    assert_eq!(colours.len() as f64, reading(&mut world, "species"));
}

#[test]
fn the_habitats_differ_in_a_picture() {
    let mean_colour = |world: &Simulation| {
        let picture = snapshot(world);
        picture.pixels().map(|pixel| UVec3::from(pixel.0.map(u32::from))).sum::<UVec3>().as_vec3()
            / (picture.width() * picture.height()) as f32
    };
    let mut world = start(
        "genesis",
        &["world.width=12", "world.height=8", "bodies.founders=0", "sun.night=0", "herd.count=0"],
    );
    let colours = Habitat::ALL.map(|habitat| {
        world.act(json!({ "act": habitat.name(), "x": 6, "y": 4, "radius": 20 })).unwrap();
        assert_eq!(world.resource::<Habitats>().at(Cell::ZERO), habitat);
        mean_colour(&world)
    });
    for (index, one) in colours.iter().enumerate() {
        assert!(colours[..index].iter().all(|other| other.distance(*one) > 12.0), "{colours:?}");
    }
}
