//! The world card's tabs, Inspect and the timeline, driven by label.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use patchvale::body::{Census, Gene, Heredity, founder};
use patchvale::brain::layout::*;
use patchvale::engine::{Place, Seed, Watched};
use patchvale::herd::{HerdLaw, Walker};
use patchvale::lab::Design;
use patchvale::rewrite::Board;
use patchvale::runner::Choice;
use patchvale::scene::BUILT_IN_SCENES;
use patchvale::view::Errand;
use patchvale::view::panels::{Diagram, Tab};

use crate::panels::{SIZE, advance, click, click_timeline, finish_seeking, harness, press, press_all, stage};
use crate::rig::Rig;
use crate::support::*;

#[test]
fn opening_every_panel_in_every_scene_leaves_the_digest_and_a_change_of_scene_is_handled() {
    let mut harness = harness(stage("valley", &[]));
    for (name, _) in BUILT_IN_SCENES {
        harness.state_mut().panels.tab = Some(Tab::Worlds);
        harness.run_steps(2);
        harness.get_all_by_label(name).last().unwrap().click_accesskit();
        harness.run_steps(2);
        harness.state_mut().style.nodes = true;
        harness.state_mut().select(Choice::NextWalker);
        for tab in Tab::of(&harness.state().snapshot()).collect::<Vec<_>>() {
            harness.state_mut().panels.tab = Some(tab);
            advance(&mut harness, 30);
        }
        assert_eq!(
            harness.query_by_label("Forces").is_some(),
            harness.state().world().get::<HerdLaw>().is_some()
        );
        if harness.state_mut().runner.select_best(|_, _, life, _| Some(life.energy as f32)) {
            harness.run_steps(2);
            press(&mut harness, "Inspect");
            advance(&mut harness, 5);
            harness.get_by_label_contains("neurons and");
            press(&mut harness, "Back to the card");
        }
        let mut unwatched = start(name, &[]);
        unwatched.run(harness.state().world().tick());
        assert_eq!(harness.state_mut().digest(), unwatched.digest(), "{name}");
    }
}

#[test]
fn inspect_draws_the_real_state_of_the_largest_brain() {
    let (mut genome, mut stream) = (founder("published").unwrap(), Seed(80).stream("test"));
    genome.policy.cortices[1].grow(MOST_CHANNELS - 16, MOTORS, 1.0, &mut stream);
    let room = MOST_CHANNELS - genome.model.width();
    genome.model.cortices[0].grow(room, PREDICTIONS, 1.0, &mut stream);
    (genome.temperament.record_cells, genome.temperament.horizon) = (1024, 4);
    let mut harness =
        harness(stage("patchworld", &["bodies.founders=0", "bodies.endowment=40", "bodies.max=1"]));
    harness.state_mut().act(serde_json::json!({ "act": "bodies", "x": 48, "y": 48, "radius": 5, "count": 1, "genome": genome.to_toml() }), false);
    harness.step();
    harness.state_mut().runner.select_best(|_, _, _, _| Some(0.0));
    advance(&mut harness, 20);
    press(&mut harness, "Plan");
    harness.get_by_label_contains("It imagines 4 ticks ahead");
    harness.key_press(Key::I);
    advance(&mut harness, 1);
    // A muscle has a strain, a command and a prediction, which show only if the body has it.
    harness.get_by_label_contains(&format!("{} neurons", 180 - 3 * (MUSCLES - genome.ports().count())));

    let snapshot = harness.state().snapshot();
    let shown = snapshot.body().unwrap();
    let diagram = Diagram::of(&shown.mind, &genome.policy, &genome.model);
    harness.state().world().each::<(&patchvale::body::Mind, &Heredity)>(|(brain, _)| {
        let activities: Vec<_> = diagram.neurons.iter().map(|neuron| neuron.activity).collect();
        let forecast = brain.forecast();
        let contexts = [&brain.policy_window, forecast.window()]
            .map(|window| window.latest().iter().flat_map(|pulse| pulse.context.0).collect::<Vec<_>>());
        assert_eq!(
            activities,
            [&brain.input[..INPUTS], &forecast.prediction()[..PREDICTIONS], &contexts[0], &contexts[1]]
                .concat()
        );
        // The signals into each of the model's channels are what made its candidate.
        let mut weights = genome.model.clone();
        brain.model.copy_into(&mut weights);
        for (number, channel) in weights.channels().enumerate() {
            let into = diagram.wires.iter().filter(|wire| wire.to == 116 + number && !wire.is_gate);
            let sum = into.map(|wire| wire.signal).sum::<f32>() + channel.drive[BIAS];
            assert_near(
                &[libm::tanhf(sum)],
                &[forecast.window().latest()[number / 16].candidate.0[number % 16]],
                1e-4,
            );
        }
    });
}

#[test]
fn a_rewind_keeps_the_card_unless_it_goes_to_before_the_birth() {
    let mut harness = harness(stage("patchworld", &[]));
    advance(&mut harness, 600);
    harness.state_mut().runner.select_best(|_, _, life, _| (life.born < 580).then_some(life.born as f32));
    harness.step();
    let id = harness.state().snapshot().body().unwrap().id;
    harness.key_press(Key::Comma);
    harness.run_steps(2);
    finish_seeking(&mut harness);
    harness.get_by_label("Tick 599");
    press(&mut harness, "Ancestors");
    harness.get_by_label("From its parent back to its founder");

    click_timeline(&mut harness, 0.0);
    harness.get_by_label("Tick 0");
    harness.get_by_label(&format!("Body {id} is not alive at this tick."));
}

#[test]
fn a_dead_bodys_card_offers_its_kin_and_extinction_offers_a_way_back() {
    let mut harness = harness(stage("patchworld", &[]));
    advance(&mut harness, 400);
    harness.state_mut().runner.select_best(|_, _, life, _| Some(life.deeds.children as f32));
    harness.step();
    let (id, head) = harness.state().snapshot().body().map(|body| (body.id, body.frame.head().cell)).unwrap();
    let cull = |radius: u8| serde_json::json!({ "act": "cull", "x": head.x, "y": head.y, "radius": radius });
    harness.state_mut().act(cull(0), false);
    harness.run_steps(2);
    press(&mut harness, "Go to its nearest kin");
    assert_eq!(harness.state().snapshot().body().unwrap().life.descent.parent, Some(id));

    for (way_back, tick) in [("Reseed", 430), ("Rewind", 400)] {
        harness.state_mut().act(cull(255), false);
        advance(&mut harness, 30);
        press(&mut harness, way_back);
        finish_seeking(&mut harness);
        let world = harness.state().world();
        assert!(world.resource::<Census>().living() > 100 && world.tick() <= tick, "{way_back}");
    }
}

#[test]
fn a_walkers_card_shows_the_forces_that_moved_it() {
    let mut harness = harness(stage("valley", &["herd.count=1", "herd.speed=1", "bodies.founders=0"]));
    let motion = |harness: &Harness<Rig>| {
        let mut found = None;
        harness
            .state()
            .world()
            .each::<(&Walker, &Place, &patchvale::engine::Velocity, &patchvale::engine::Mass)>(
                |(_, &place, velocity, mass)| found = Some((place, velocity.0 * mass.0)),
            );
        found.unwrap()
    };
    let (place, before) = motion(&harness);
    harness.state_mut().view.centre = place;
    harness.step();
    click(&mut harness, SIZE / 2.0);
    advance(&mut harness, 1);
    ["Walker 1", "whim", "drag", "wind", "grass"]
        .into_iter()
        .for_each(|label| _ = harness.get_by_label(label));
    let sum: Vec2 = harness.state().world().resource::<Watched>().pushes.iter().map(|&(_, push)| push).sum();
    assert_near(&(motion(&harness).1 - before).to_array(), &sum.to_array(), 1e-6);
}

#[test]
fn a_bodys_card_shows_the_forces_on_its_nodes() {
    let mut harness = harness(stage("patchworld", &["bodies.founders=5"]));
    advance(&mut harness, 100);
    harness.state_mut().runner.select_best(|_, frame, _, _| Some(frame.nodes().len() as f32));
    harness.run_steps(2);
    press(&mut harness, "Muscles");
    harness.get_by_label("They show from the next tick.");
    advance(&mut harness, 1);
    ["springs", "grip"].into_iter().for_each(|label| _ = harness.get_by_label(label));

    let mut unwatched = start("patchworld", &["bodies.founders=5"]);
    unwatched.run(101);
    assert_eq!(harness.state_mut().digest(), unwatched.digest());
}

#[test]
fn a_setting_changes_live_and_goes_into_the_exported_scene_and_undo_takes_it_back() {
    let mut harness = harness(stage("hollow", &[]));
    press_all(&mut harness, &["Settings", "herd"]);
    harness.get_by(|node| node.numeric_value() == Some(0.25)).click();
    harness.run_steps(2);
    harness.get_by(|node| node.is_focused()).type_text("0.5");
    harness.key_press(Key::Enter);
    harness.run_steps(3);
    assert_eq!(
        (harness.state().world().resource::<HerdLaw>().speed, harness.state().world().acts().len()),
        (0.5, 1)
    );
    press_all(&mut harness, &["Worlds", "Export scene", "Undo"]);
    let Some(Errand::Export { bytes, .. }) = harness.state_mut().errands.pop() else {
        panic!("nothing was exported")
    };
    assert_eq!(start_text(str::from_utf8(&bytes).unwrap()).resource::<HerdLaw>().speed, 0.5);
    assert_eq!(harness.state().world().resource::<HerdLaw>().speed, 0.25);
}

/// The clicks that draw a rule which turns stone to water.
pub const MELTING: [&str; 6] =
    ["New rule", "Ink stone", "Before 1,1", "Ink water", "After 1,1", "Run this rule"];

#[test]
fn a_rule_drawn_in_the_editor_changes_the_world_and_undo_restores_the_rules() {
    let mut harness = harness(stage("sandbox", &[]));
    let board = |harness: &Harness<Rig>| {
        harness
            .state()
            .world()
            .get::<Board>()
            .map(|board| (board.rules().clone(), board.grid().count(|kind| kind == 3)))
            .unwrap()
    };
    let (rules, stone) = board(&harness);
    press_all(&mut harness, &MELTING);
    advance(&mut harness, 20);
    assert!(stone > 200 && board(&harness).1 == 0);
    press_all(&mut harness, &["Ink sand", "Delete type"]);
    assert_eq!(board(&harness).0.types.len(), 6);
    press_all(&mut harness, &["Undo"; 5]);
    finish_seeking(&mut harness);
    assert_eq!(board(&harness), (rules, stone));
}

#[test]
fn the_workshop_designs_trains_and_releases_a_lineage_that_the_charts_follow() {
    let mut harness = harness(stage("patchworld", &[]));
    press_all(
        &mut harness,
        &["Workshop", "Node 1", "Add a node", "head", "Train its gait", "Cancel", "Train its gait"],
    );
    while harness.query_by_label("Cancel").is_some() {
        std::thread::sleep(Duration::from_millis(50));
        harness.step();
    }
    harness.get_by_label_contains("Its score for reaching food went from");
    press_all(&mut harness, &["Release", "Story"]);
    advance(&mut harness, 100);
    harness.get_by_label("My bodies began");
    press(&mut harness, "My bodies");
    let genome = harness.state().snapshot().body().unwrap().genome.clone();
    assert_eq!((genome.nodes.len(), genome.springs.len()), (3, 3));
}

#[test]
fn no_edit_in_the_workshop_makes_an_unsound_body() {
    let (mut design, mut stream, mut outcomes) = (Design::default(), Seed(81).stream("test"), [0, 0]);
    for _ in 0..5000 {
        let [node, other, spring] =
            [design.nodes.len(), design.nodes.len(), design.springs.len()].map(|count| stream.below(count));
        let (at, gene) = (stream.normals() * 12.0, stream.pick(&Gene::ALL).unwrap());
        let outcome = match stream.below(7) {
            0 => design.add_node(node, at),
            1 => design.toggle_spring(node, other),
            2 => design.toggle_muscle(spring),
            3 => design.set_rhythm(stream.below(8) as u8, at),
            4 => design.change(|genome| genome.remove_node(node)),
            5 => design.change(|genome| gene.set(genome, at.x)),
            _ => design.change(|genome| genome.nodes[node].at = at),
        };
        outcomes[usize::from(outcome.is_ok())] += 1;
        design.check().unwrap();
    }
    assert!(outcomes.iter().all(|&count| count > 500));
}

#[test]
fn why_is_answered_while_the_world_plays_on() {
    let mut harness = harness(stage(
        "patchworld",
        &[
            "world.width=24",
            "world.height=24",
            "bodies.founders=10",
            "bodies.mutation.on=false",
            "bodies.sleep=false",
        ],
    ));
    advance(&mut harness, 600);
    let leader = harness.state().snapshot().details.residents.leading_lineage.clone();
    press_all(&mut harness, &["Story", &format!("Why did {leader} win?")]);
    while harness.query_by_label("Cancel").is_some() {
        advance(&mut harness, 1);
    }
    harness.get_by_label_contains("Verdict: drift");
}
