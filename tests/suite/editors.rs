//! Typing, the rule editor and the workshop lose nothing, and no control panics.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::accesskit::{Action, Role};
use bevy_egui::egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use patchvale::body::Genome;
use patchvale::engine::Seed;
use patchvale::herd::HerdLaw;
use patchvale::lab::Design;
use patchvale::lesson::{BUILT_IN_LESSONS, Lesson};
use patchvale::rewrite::{Board, RuleSet};
use patchvale::runner::{Request, Wanted};
use patchvale::view::Errand;

use crate::autosaves::Storage;
use crate::panels::{SIZE, advance, click, drag, finish_seeking, harness, press, press_all, stage};
use crate::rig::Rig;
use crate::support::*;

fn type_over(ui: &mut Harness<Rig>, text: &str) {
    ui.run_steps(2);
    ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
    ui.event(Event::Text(text.into()));
    ui.run_steps(2);
}

fn type_in(ui: &mut Harness<Rig>, field: &str, text: &str) {
    ui.get_by_label(field).click();
    type_over(ui, text);
}

/// A press and a release within one frame, as a tap or a slow machine gives.
fn click_quickly(ui: &mut Harness<Rig>, label: &str) {
    let pos = ui.get_by_label(label).rect().center();
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: default() };
    ui.input_mut().events.extend([Event::PointerMoved(pos), button(true), button(false)]);
    ui.run_steps(4);
}

fn key(ui: &mut Harness<Rig>, modifiers: Modifiers, key: Key) {
    ui.key_press_modifiers(modifiers, key);
    ui.run_steps(3);
    finish_seeking(ui);
}

fn undo(ui: &mut Harness<Rig>) {
    key(ui, Modifiers::COMMAND, Key::Z);
}

fn redo(ui: &mut Harness<Rig>) {
    key(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
}

fn rules(ui: &Harness<Rig>) -> RuleSet {
    ui.state().world().resource::<Board>().rules().clone()
}

fn cells(ui: &Harness<Rig>, kind: &str) -> usize {
    let kind = rules(ui).type_named(kind).unwrap();
    ui.state().world().resource::<Board>().grid().count(|cell| usize::from(cell) == kind)
}

fn exported(ui: &mut Harness<Rig>) -> String {
    match ui.state_mut().errands.pop() {
        Some(Errand::Export { bytes, .. }) => String::from_utf8(bytes).unwrap(),
        _ => panic!("nothing was exported"),
    }
}

#[test]
fn a_typed_number_applies_on_enter_or_on_leaving_and_esc_or_a_slip_changes_nothing() {
    for (typed, then, speed, complaint) in [
        ("0,5", "Enter", 0.5, ""),
        (" 0.125 ", "Worlds", 0.125, ""),
        ("0.5", "Esc", 0.25, ""),
        ("fast", "Enter", 0.25, "not a number"),
        ("1,000", "Enter", 0.25, "1000 or 1.000"),
        ("-3", "Enter", 0.25, "must be from"),
    ] {
        let mut ui = harness(stage("hollow", &[]));
        press_all(&mut ui, &["Rock", "Settings", "herd"]);
        ui.get_by(|node| node.numeric_value() == Some(0.25)).click();
        type_over(&mut ui, typed);
        match Key::from_name(then) {
            Some(named) => key(&mut ui, Modifiers::NONE, named),
            None => click_quickly(&mut ui, then),
        }
        let stage = ui.state();
        assert_eq!(
            (stage.world().resource::<HerdLaw>().speed, stage.tool.is_some()),
            (speed, true),
            "{typed}"
        );
        assert_eq!(stage.messages.is_empty(), complaint.is_empty(), "{typed}");
        stage.messages.iter().for_each(|message| assert_says(&message.words, &[complaint]));
    }
}

#[test]
fn a_name_left_without_enter_applies_before_the_button_that_was_clicked() {
    let mut ui = harness(stage("sandbox", &[]));
    let water = cells(&ui, "water");
    press(&mut ui, "Ink water");
    type_in(&mut ui, "Name", "juice");
    click_quickly(&mut ui, "New type");
    assert_eq!((cells(&ui, "juice"), cells(&ui, "new")), (water, 0));
    type_in(&mut ui, "Name", "water");
    click_quickly(&mut ui, "Export rules");
    assert_eq!(RuleSet::read(&exported(&mut ui)).unwrap().types.last().unwrap().name, "water");
    assert!(water > 0 && (cells(&ui, "juice"), cells(&ui, "water")) == (water, 0));
}

#[test]
fn a_type_keeps_its_cells_through_any_change_of_name_and_place() {
    let mut ui = harness(stage("sandbox", &[]));
    let (mut set, before) = (rules(&ui), ["sand", "water"].map(|kind| cells(&ui, kind)));
    let [sand, water] = ["sand", "water"].map(|kind| set.type_named(kind).unwrap());
    (set.types[sand].name, set.types[water].name) = ("water".into(), "sand".into());
    let same: Vec<_> = (0..set.types.len()).collect();
    let edit =
        |from: &[usize]| serde_json::json!({ "act": "rules", "rules": set.to_toml(), "types_from": from });
    assert_says(ui.state_mut().runner.act(edit(&same[1..]), false).unwrap_err(), &["types_from"]);
    ui.state_mut().runner.act(edit(&same), false).unwrap();
    assert_eq!(["water", "sand"].map(|kind| cells(&ui, kind)), before);
}

#[test]
fn a_bad_name_is_refused_with_the_cause_and_holds_back_no_other_edit() {
    let mut ui = harness(stage("sandbox", &[]));
    let before = rules(&ui);
    type_in(&mut ui, "Name", "water");
    key(&mut ui, Modifiers::NONE, Key::Enter);
    ui.get_by_label_contains("two types or groups are named `water`");
    type_in(&mut ui, "Name", "grit");
    key(&mut ui, Modifiers::NONE, Key::Escape);
    assert_eq!(rules(&ui), before);
    press(&mut ui, "New type");
    assert!(
        rules(&ui).types.len() == before.types.len() + 1 && ui.query_by_label_contains("Not done").is_none()
    );
}

#[test]
fn undo_restores_the_world_as_well_as_the_rules() {
    for edit in [&["bees"][..], &["Ink sand", "Delete type"], &["Start again"]] {
        let mut ui = harness(stage("sandbox", &[]));
        advance(&mut ui, 20);
        let before = ui.state_mut().digest();
        press_all(&mut ui, edit);
        assert_ne!(ui.state_mut().digest(), before);
        advance(&mut ui, 5);
        undo(&mut ui);
        assert_eq!(ui.state_mut().digest(), before, "{edit:?}");
    }
}

#[test]
fn the_valley_takes_a_rule_that_is_drawn_with_words_and_undo_takes_it_all_back() {
    let mut ui = harness(stage("valley", &["bodies.founders=20"]));
    let before = ui.state_mut().digest();
    press_all(&mut ui, &["Rules", "blank", "New rule", "After 1,1", "Word pond", "Before 1,1", "Word lit"]);
    press_all(&mut ui, &["Before 1,1", "Before 1,1", "Run this rule"]);
    assert_says(rules(&ui).to_toml(), &["\"?+pond+!lit ?", "\"moss ?"]);
    advance(&mut ui, 5);
    let ponds =
        ui.state().world().resource::<patchvale::ground::Terrain>().tiles().count(|tile| tile.is_water());
    assert!((1..=ponds).contains(&cells(&ui, "moss")));
    while ui.state().snapshot().status.can_undo {
        undo(&mut ui);
    }
    assert_eq!(ui.state_mut().digest(), before);
    ui.get_by_label_contains("Give this world a new law");
}

#[test]
fn a_clip_has_a_frame_for_each_moment_of_play_and_none_for_a_pause() {
    let mut ui = harness(stage("hollow", &[]));
    press_all(&mut ui, &["Worlds", "Record a clip"]);
    for is_paused in [false, true] {
        ui.state_mut().pause(is_paused);
        (0..5).for_each(|_| ui.state_mut().play(Duration::from_secs(60)));
    }
    ui.run_steps(2);
    press(&mut ui, "Save the clip");
    let Some(Errand::Export { name, bytes }) = ui.state_mut().errands.pop() else {
        panic!("nothing was exported")
    };
    let clip = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    assert_eq!((name.ends_with(".gif"), clip.width(), clip.into_iter().count()), (true, 720, 6));
}

#[test]
fn a_rule_that_is_drawn_while_the_world_is_busy_comes_out_the_same() {
    let [prompt, late] = [false, true].map(|is_busy| {
        let mut ui = harness(stage("sandbox", &[]));
        ui.state_mut().is_busy = is_busy;
        press_all(&mut ui, &crate::tabs::MELTING);
        ui.state_mut().is_busy = false;
        advance(&mut ui, 5);
        (rules(&ui), ui.state_mut().digest())
    });
    assert!(prompt.0.rules[0].on && prompt == late);
}

#[test]
fn a_half_drawn_rule_does_not_run_and_neither_does_one_that_is_being_redrawn() {
    let mut ui = harness(stage("sandbox", &[]));
    press_all(&mut ui, &["New rule", "Ink stone", "After 1,1"]);
    let stone = cells(&ui, "stone");
    advance(&mut ui, 5);
    assert_eq!(cells(&ui, "stone"), stone);
    press_all(&mut ui, &["Before 1,1", "Run this rule"]);
    assert!(rules(&ui).rules[0].on);
    press_all(&mut ui, &["Ink blank", "Before 1,1"]);
    advance(&mut ui, 5);
    assert_eq!(cells(&ui, "stone"), stone);
}

#[test]
fn shrinking_a_rule_and_growing_it_again_brings_its_cells_back() {
    let mut ui = harness(stage("sandbox", &[]));
    press_all(&mut ui, &["New rule", "Ink stone", "Before 2,1", "Ink copy", "Before 2,1", "After 1,1"]);
    let drawn = rules(&ui).rules[0].cells.clone();
    for (from, way, width) in [(2.0, -20.0, 1), (1.0, 20.0, 2)] {
        let wide =
            ui.get_all_by(|node| node.numeric_value() == Some(from) && node.max_numeric_value() == Some(9.0));
        let at = Vec2::from(<[f32; 2]>::from(wide.into_iter().next().unwrap().rect().center()));
        drag(&mut ui, at, at + Vec2::new(way, 0.0));
        assert_eq!(rules(&ui).rules[0].width, width);
    }
    assert_eq!(rules(&ui).rules[0].cells, drawn);
}

fn design(ui: &Harness<Rig>) -> Genome {
    (*ui.state().panels.workshop.as_ref().unwrap().design).clone()
}

fn import(ui: &mut Harness<Rig>, path: &str, wanted: Wanted) {
    ui.state_mut().send(Request::OpenPath(path.into(), wanted));
    ui.run_steps(3);
}

#[test]
fn one_undo_takes_back_strokes_and_designs_in_the_order_that_they_were_made() {
    let mut ui = harness(stage("patchworld", &["bodies.founders=3"]));
    let state = |ui: &Harness<Rig>| (ui.state().world().acts().len(), design(ui).nodes.len());
    press_all(&mut ui, &["Workshop", "Add a node", "Release"]);
    advance(&mut ui, 10);
    press_all(&mut ui, &["Add a node", "Two nodes"]);
    import(&mut ui, "assets/founders/patchvale.toml", Wanted::Genome);
    let states = [(0, 2), (0, 3), (1, 3), (1, 4), (1, 2), (1, 3)];
    for (undone, &expected) in states.iter().rev().skip(1).enumerate() {
        undo(&mut ui);
        assert_eq!((state(&ui), ui.state().world().tick()), (expected, if undone < 3 { 10 } else { 0 }));
    }
    for &expected in &states[1..] {
        redo(&mut ui);
        assert_eq!(state(&ui), expected);
    }
}

#[test]
fn a_design_outlasts_an_edit_during_its_training_another_design_and_a_reload() {
    let mut storage = Storage::default();
    let mut tab = storage.open(stage("patchworld", &["bodies.founders=3"]));
    press_all(&mut tab.ui, &["Workshop", "Node 1", "Add a node", "Train its gait", "Add a node"]);
    let edited = design(&tab.ui);
    press(&mut tab.ui, "Two nodes");
    while tab.ui.query_by_label("Cancel").is_some() {
        std::thread::sleep(Duration::from_millis(50));
        tab.ui.step();
    }
    tab.ui.get_by_label_contains("“My bodies trained” under Your designs");
    storage.settle(&mut tab);

    let mut tab = storage.open(stage("patchworld", &["bodies.founders=3"]));
    press_all(&mut tab.ui, &["Workshop", "Your designs (2)"]);
    assert!(design(&tab.ui).nodes.len() == 3 && design(&tab.ui).model != Design::default().model);
    press(&mut tab.ui, "Open");
    assert_eq!(design(&tab.ui), edited);
}

#[test]
fn the_workshop_imports_only_genomes_and_a_world_that_a_file_replaces_is_offered_back() {
    let mut storage = Storage::default();
    let mut tab = storage.open(stage("patchworld", &["bodies.founders=3"]));
    press_all(&mut tab.ui, &["Workshop", "Release", "Import"]);
    assert!(matches!(tab.ui.state_mut().errands.pop(), Some(Errand::Import(Wanted::Genome))));
    let digest = tab.ui.state_mut().digest();
    import(&mut tab.ui, "assets/rules/bees.toml", Wanted::Genome);
    tab.ui.get_by_label_contains("not a genome");
    assert_eq!(tab.ui.state_mut().digest(), digest);

    import(&mut tab.ui, "assets/rules/bees.toml", Wanted::Anything);
    press(&mut tab.ui, "Continue");
    storage.settle(&mut tab);
    assert_eq!(tab.ui.state_mut().digest(), digest);
}

#[test]
fn a_link_on_show_goes_when_the_world_changes() {
    let mut ui = harness(stage("hollow", &[]));
    press_all(&mut ui, &["Worlds", "Share"]);
    assert!(matches!(ui.state_mut().errands.pop(), Some(Errand::Share(_))) && ui.state().pace().paused);
    assert!(ui.query_all_by_label("The link to tick 0").next().is_some());
    press(&mut ui, "Step");
    assert!(matches!(ui.state_mut().errands.pop(), Some(Errand::Unshare)));
    assert!(ui.query_all_by_label_contains("The link to").next().is_none());
}

/// `PATCHVALE_PRESSES` makes it press more.
#[test]
fn no_control_panics_in_any_scene() {
    let presses = std::env::var("PATCHVALE_PRESSES").map_or(420, |presses| presses.parse().unwrap());
    let keys =
        [Key::Z, Key::Escape, Key::Enter, Key::Comma, Key::Period, Key::I, Key::F, Key::Num0, Key::Tab];
    let lessons: Vec<_> =
        BUILT_IN_LESSONS.iter().map(|(_, text)| Lesson::read(text).unwrap().title).collect();
    for (scene, seed) in every_scene().zip(0..) {
        let (name, mut stream) = (scene.name.clone(), Seed(seed).stream("presses"));
        let mut storage = Storage::default();
        let mut tab = storage.open(Rig::open(&patchvale::history::Opening::Scene(scene)));
        import(&mut tab.ui, "assets/founders/published.toml", Wanted::Anything);
        press(&mut tab.ui, "Release");
        // A click anywhere can open another world, which has no acts yet.
        let mut most_acts = 0;
        for _ in 0..presses {
            let ui = &mut tab.ui;
            most_acts = most_acts.max(ui.state().runner.timeline().branches().acts().len());
            let mut anywhere = || Vec2::new(stream.unit(), stream.unit()) * SIZE;
            let (here, there) = (anywhere(), anywhere());
            match stream.below(24) {
                0 | 6 | 7 => click(ui, here),
                1 | 8 | 9 => drag(ui, here, here.lerp(there, 0.1)),
                2 => advance(ui, 3),
                3 => key(
                    ui,
                    stream.pick(&[Modifiers::NONE, Modifiers::COMMAND]).unwrap(),
                    stream.pick(&keys).unwrap(),
                ),
                4 => _ = ui.state_mut().runner.select_best(|id, _, _, _| Some(id.0 as f32)),
                5 if stream.chance(0.2) => import(ui, "assets/founders/patchvale.toml", Wanted::Anything),
                _ => {
                    // Those that leave the scene or start minutes of work have tests of their own.
                    let is_apart = |label: String| {
                        patchvale::scene::built_in_scene(&label).is_some()
                            || lessons.contains(&label)
                            || ["Why d", "Train", "Start a new", "Is it luck"]
                                .iter()
                                .any(|start| label.starts_with(start))
                    };
                    let controls: Vec<_> = ui
                        .query_all_by(|node| {
                            (node.data().supports_action(Action::Click) || node.role() == Role::SpinButton)
                                && !node.label().is_some_and(is_apart)
                        })
                        .collect();
                    let control = &controls[stream.below(controls.len())];
                    let takes_text =
                        matches!(control.accesskit_node().role(), Role::SpinButton | Role::TextInput);
                    if takes_text {
                        control.focus();
                        type_over(ui, stream.pick(&["0", "1", "3", "0,5", "", "a b", "-1", "sand"]).unwrap());
                    } else {
                        control.click_accesskit();
                    }
                }
            }
            ui.run_steps(2);
            storage.settle(&mut tab);
        }
        let world = tab.ui.state().world();
        assert_eq!(world.resource::<patchvale::engine::Ledger>().first_breach(), None, "{name}");
        assert!(most_acts > 1, "{name}");
    }
}
