//! The panels and the world's input, driven by label with no window.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use patchvale::engine::{Id, Place};
use patchvale::history::Opening;
use patchvale::runner::{Choice, Speed};
use patchvale::view::panels::Tab;

use crate::rig::Rig;
use crate::support::*;

pub const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

pub fn stage(name: &str, settings: &[&str]) -> Rig {
    let mut stage = Rig::open(&Opening::Scene(scene(name, settings)));
    stage.resize(SIZE);
    stage.exchange();
    stage
}

pub fn harness(stage: Rig) -> Harness<'static, Rig> {
    let size = stage.view.size.to_array();
    let frame = |ui: &mut egui::Ui, rig: &mut Rig| {
        rig.exchange();
        patchvale::view::interface(ui.ctx(), rig);
        rig.exchange();
    };
    let mut harness = Harness::builder().with_size(size).build_ui_state(frame, stage);
    harness.run_steps(3);
    harness
}

/// The body whose head is nearest to a pixel, and where that head is.
pub fn head_near(stage: &Rig, pixel: Vec2) -> (Id, Vec2) {
    stage.bodies_on_screen().min_by(|a, b| a.1.distance(pixel).total_cmp(&b.1.distance(pixel))).unwrap()
}

pub fn click(harness: &mut Harness<Rig>, pixel: Vec2) {
    let pos = egui::Pos2::from(pixel.to_array());
    harness.hover_at(pos);
    for pressed in [true, false] {
        harness.step();
        harness.event(egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: default(),
        });
    }
    harness.run_steps(3);
}

pub fn press(harness: &mut Harness<Rig>, label: &str) {
    harness.get_by_label(label).click_accesskit();
    harness.run_steps(3);
}

pub fn press_all(harness: &mut Harness<Rig>, labels: &[&str]) {
    labels.iter().for_each(|label| press(harness, label));
}

pub fn drag(harness: &mut Harness<Rig>, from: Vec2, to: Vec2) {
    let at = |share: f32| egui::Pos2::from(from.lerp(to, share).to_array());
    harness.hover_at(at(0.0));
    harness.drag_at(at(0.0));
    [0.5, 0.75, 1.0].into_iter().for_each(|share| harness.hover_at(at(share)));
    harness.drop_at(at(1.0));
    harness.run_steps(3);
}

pub fn advance(harness: &mut Harness<Rig>, ticks: u32) {
    harness.state_mut().run(ticks);
    harness.run_steps(2);
}

pub fn finish_seeking(harness: &mut Harness<Rig>) {
    harness.state_mut().exchange();
    while harness.state().runner.pace().is_seeking() {
        harness.state_mut().play(Duration::from_millis(16));
    }
    harness.run_steps(2);
}

/// Goes to a share of the way along the timeline.
pub fn click_timeline(harness: &mut Harness<Rig>, share: f32) {
    let track = harness.get_by_label("Timeline").rect().shrink2(egui::vec2(7.0, 0.0));
    click(harness, Vec2::new(track.left() + share * track.width(), track.center().y));
    finish_seeking(harness);
}

#[test]
fn a_click_near_a_body_opens_its_card_and_leaves_the_world_as_it_was() {
    let mut harness = harness(stage("patchworld", &["bodies.founders=20"]));
    let (id, head) = head_near(harness.state(), SIZE / 2.0);
    click(&mut harness, head + 8.0);
    harness.get_by_label(&format!("Body {id}"));
    ["Portrait", "Energy 17"].into_iter().for_each(|label| _ = harness.get_by_label(label));
    for (tab, label) in [
        ("Senses", "scent ahead"),
        ("Brain", "reads scent, clock"),
        ("Prediction", "energy gain"),
        ("Muscles", "Shape"),
    ] {
        press(&mut harness, tab);
        harness.get_by_label(label);
    }
    press_all(&mut harness, &["Life", "Follow", "Numbers"]);
    (0..12).for_each(|_| press(&mut harness, "Step"));
    harness.get_by_label("Age 12");
    harness.get_by_label("exact");

    let mut unwatched = start("patchworld", &["bodies.founders=20"]);
    unwatched.run(12);
    assert_eq!(harness.state_mut().digest(), unwatched.digest());
    press(&mut harness, "Close");
    assert!(harness.query_by_label("Portrait").is_none());
}

#[test]
fn a_click_on_a_panel_never_reaches_the_body_under_it() {
    let mut harness = harness(stage("valley", &[]));
    let (_, head) = head_near(harness.state(), SIZE / 2.0);
    let under_panel = Vec2::new(150.0, 55.0);
    harness.state_mut().view.pan(under_panel - head);
    assert!(harness.state().creature_at(under_panel).is_some());
    click(&mut harness, under_panel);
    assert!(harness.state().snapshot().selected.is_none());
    press(&mut harness, "Rock");
    for panel in [under_panel, Vec2::new(850.0, 660.0)] {
        click(&mut harness, panel);
    }
    assert_eq!(harness.state().world().acts(), []);
}

#[test]
fn the_card_stays_when_its_body_dies_and_says_how() {
    let mut harness = harness(stage(
        "patchworld",
        &["food.soil=0", "food.growth=0", "bodies.founders=1", "bodies.prices.alive=1"],
    ));
    harness.state_mut().see_the_whole_world();
    harness.run_steps(2);
    let (_, head) = head_near(harness.state(), SIZE / 2.0);
    harness.state_mut().view.pan(SIZE / 2.0 - head);
    click(&mut harness, SIZE / 2.0);
    harness.state_mut().run(30);
    harness.run_steps(2);
    harness.get_by_label_contains("Starved at tick");
    harness.get_by_label("No body is alive.");
}

#[test]
fn buttons_and_keys_pause_step_and_set_the_speed() {
    let mut harness = harness(stage("hollow", &[]));
    press(&mut harness, "Pause");
    harness.state_mut().play(Duration::from_secs(1));
    harness.key_press(Key::Period);
    harness.run_steps(3);
    harness.get_by_label("Tick 1");
    press(&mut harness, "4×");
    harness.key_press(Key::CloseBracket);
    harness.run_steps(3);
    assert_eq!((harness.state().pace().speed, harness.state().pace().paused), (Speed::Times(16.0), false));
}

#[test]
fn in_the_hollow_fire_and_the_spring_are_a_click_away() {
    let mut harness = harness(stage("hollow", &[]));
    assert!(harness.query_by_label("Rain").is_none());
    press(&mut harness, "Pause");
    for (tool, cell, key, after) in
        [("Fire", IVec2::new(5, 1), "alight", 1.0), ("Spring", IVec2::new(10, 1), "water", 19.0)]
    {
        press(&mut harness, tool);
        let pixel = harness.state().view.screen_from_world(Place::centre(cell));
        click(&mut harness, pixel);
        press(&mut harness, "Step");
        assert_eq!(harness.state_mut().runner.report()[key], after);
    }
}

#[test]
fn the_panels_survive_a_tiny_window() {
    let mut stage = stage("valley", &[]);
    let (id, _) = head_near(&stage, SIZE / 2.0);
    stage.select(Choice::Body(id));
    stage.resize(Vec2::new(40.0, 30.0));
    let mut harness = harness(stage);
    harness.get_by_label(&format!("Body {id}"));
    harness.state_mut().panels.inspecting = true;
    harness.run_steps(2);
    harness.state_mut().select(Choice::Nothing);
    for tab in Tab::of(&harness.state().snapshot()) {
        harness.state_mut().panels.tab = Some(tab);
        harness.run_steps(2);
    }
}

#[test]
fn while_the_world_is_busy_the_panels_answer_at_once_and_nothing_that_is_done_is_lost() {
    let play = |is_busy| {
        let mut ui = harness(stage("valley", &["bodies.founders=20"]));
        ui.state_mut().runner.select_best(|_, _, _, _| Some(0.0));
        ui.run_steps(2);
        ui.state_mut().is_busy = is_busy;
        press_all(&mut ui, &["Close", "Pause", "Rock"]);
        assert!(ui.query_by_label("Portrait").is_none() && ui.query_by_label("Play").is_some());
        for y in [200.0, 300.0, 400.0] {
            drag(&mut ui, Vec2::new(500.0, y), Vec2::new(800.0, y));
            press(&mut ui, "Step");
        }
        press_all(&mut ui, &["Undo", "Undo", "Redo"]);
        assert_eq!(ui.state().world().acts().is_empty(), is_busy);
        ui.state_mut().is_busy = false;
        finish_seeking(&mut ui);
        (ui.state().world().tick(), ui.state_mut().digest())
    };
    let (tick, digest) = play(false);
    assert_eq!((tick, play(true)), (2, (2, digest)));
}

#[test]
fn a_click_finds_what_is_drawn_there_even_after_a_pan_and_a_zoom_that_the_world_has_not_seen() {
    let mut stage = stage("valley", &[]);
    let (id, head) = head_near(&stage, SIZE / 2.0);
    let place = stage.view.world_from_screen(head).unwrap();
    stage.view.pan(Vec2::new(130.0, -70.0));
    stage.view.zoom_at(Vec2::new(500.0, 300.0), 1.7);
    assert_eq!(stage.creature_at(stage.view.screen_from_world(place)), Some(Choice::Body(id)));
}

#[test]
fn zooming_keeps_the_place_under_the_pointer() {
    let (mut view, pointer) = (stage("valley", &[]).view, Vec2::new(900.0, 130.0));
    let place = view.world_from_screen(pointer).unwrap();
    view.zoom_at(pointer, 3.0);
    assert!(view.screen_from_world(place).distance(pointer) < 0.01);
    view.pan(Vec2::new(160.0 * view.zoom, 0.0));
    assert!(view.screen_from_world(place).distance(pointer) < 0.01);
}
