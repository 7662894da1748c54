//! The panels and the world's input, driven by label with no window.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use patchvale::body::Frame;
use patchvale::engine::{Id, Place};
use patchvale::history::Opening;
use patchvale::picture::body_on_screen;
use patchvale::view::panels::Tab;
use patchvale::view::{Pace, Speed, Stage, panels};

use crate::support::*;

pub const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

pub fn stage(name: &str, settings: &[&str]) -> Stage {
    let mut stage = Stage::open(&Opening::Scene(scene(name, settings)), default()).unwrap();
    stage.resize(SIZE);
    stage
}

pub fn harness(stage: Stage) -> Harness<'static, Stage> {
    let size = stage.view.size.to_array();
    let mut harness =
        Harness::builder().with_size(size).build_ui_state(|ui, stage| panels::show(ui.ctx(), stage), stage);
    harness.run_steps(3);
    harness
}

/// The body whose head is nearest to a pixel, and where that head is.
pub fn head_near(stage: &Stage, pixel: Vec2) -> (Id, Vec2) {
    let mut heads = Vec::new();
    stage.world.each::<(&Id, &Frame)>(|(&id, frame)| {
        heads.push((id, body_on_screen(frame, &stage.pose()).next().unwrap()))
    });
    heads.into_iter().min_by(|a, b| a.1.distance(pixel).total_cmp(&b.1.distance(pixel))).unwrap()
}

pub fn click(harness: &mut Harness<Stage>, pixel: Vec2) {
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

pub fn press(harness: &mut Harness<Stage>, label: &str) {
    harness.get_by_label(label).click_accesskit();
    harness.run_steps(3);
}

pub fn press_all(harness: &mut Harness<Stage>, labels: &[&str]) {
    labels.iter().for_each(|label| press(harness, label));
}

pub fn drag(harness: &mut Harness<Stage>, from: Vec2, to: Vec2) {
    let at = |share: f32| egui::Pos2::from(from.lerp(to, share).to_array());
    harness.hover_at(at(0.0));
    harness.drag_at(at(0.0));
    [0.5, 0.75, 1.0].into_iter().for_each(|share| harness.hover_at(at(share)));
    harness.drop_at(at(1.0));
    harness.run_steps(3);
}

pub fn advance(harness: &mut Harness<Stage>, ticks: u32) {
    (0..ticks).for_each(|_| harness.state_mut().step());
    harness.run_steps(2);
}

pub fn finish_seeking(harness: &mut Harness<Stage>) {
    while harness.state().is_seeking() {
        harness.state_mut().play(Duration::from_millis(16));
    }
    harness.run_steps(2);
}

/// Goes to a share of the way along the timeline.
pub fn click_timeline(harness: &mut Harness<Stage>, share: f32) {
    let track = harness.get_by_label("Timeline").rect().shrink2(egui::vec2(7.0, 0.0));
    click(harness, Vec2::new(track.left() + share * track.width(), track.center().y));
    finish_seeking(harness);
}

#[test]
fn a_click_near_a_body_opens_its_card_and_leaves_the_world_as_it_was() {
    let mut harness = harness(stage("patchworld", &["bodies.founders=20"]));
    let (id, head) = head_near(harness.state(), SIZE / 2.0);
    click(&mut harness, head + 8.0);
    for label in [
        &format!("Body {id}"),
        "Shape",
        "Reading",
        "scent ahead",
        "Prediction",
        "Policy",
        "reads scent, clock",
        "Model",
        "Energy 17",
    ] {
        harness.get_by_label(label);
    }
    press(&mut harness, "Follow");
    (0..12).for_each(|_| press(&mut harness, "Step"));
    harness.get_by_label("Age 12");
    harness.get_by_label("exact");

    let mut unwatched = start("patchworld", &["bodies.founders=20"]);
    unwatched.run(12);
    assert_eq!(harness.state_mut().world.digest(), unwatched.digest());
    press(&mut harness, "Close");
    assert!(harness.query_by_label("Policy").is_none());
}

#[test]
fn a_click_on_a_panel_never_reaches_the_body_under_it() {
    let mut harness = harness(stage("valley", &[]));
    let (_, head) = head_near(harness.state(), SIZE / 2.0);
    let under_panel = Vec2::new(120.0, 100.0);
    harness.state_mut().view.pan(under_panel - head);
    assert!(harness.state().creature_at(under_panel).is_some());
    click(&mut harness, under_panel);
    assert!(harness.state().selected.is_none());
    press(&mut harness, "Rock");
    for panel in [under_panel, Vec2::new(850.0, 660.0)] {
        click(&mut harness, panel);
    }
    assert_eq!(harness.state().world.acts(), []);
}

#[test]
fn the_card_stays_when_its_body_dies_and_says_how() {
    let mut harness = harness(stage(
        "patchworld",
        &["food.soil=0", "food.growth=0", "bodies.founders=1", "bodies.prices.alive=1"],
    ));
    let (_, head) = head_near(harness.state(), SIZE / 2.0);
    harness.state_mut().view.pan(SIZE / 2.0 - head);
    click(&mut harness, SIZE / 2.0);
    (0..30).for_each(|_| harness.state_mut().step());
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
    assert_eq!((harness.state().pace.speed, harness.state().pace.paused), (Speed::Times(16.0), false));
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
        assert_eq!(reading(&mut harness.state_mut().world, key), after);
    }
}

#[test]
fn the_panels_survive_a_tiny_window() {
    let mut stage = stage("valley", &[]);
    stage.select(stage.creature_at(head_near(&stage, SIZE / 2.0).1));
    stage.resize(Vec2::new(40.0, 30.0));
    let mut harness = harness(stage);
    harness.get_by_label("Policy");
    harness.state_mut().desk.inspecting = true;
    harness.run_steps(2);
    harness.state_mut().select(None);
    for tab in Tab::of(&harness.state().world) {
        harness.state_mut().desk.tab = Some(tab);
        harness.run_steps(2);
    }
}

#[test]
fn a_frame_runs_the_ticks_that_are_due_and_drops_any_backlog() {
    let (mut pace, mut ticks) = (Pace::default(), 0);
    (0..600).for_each(|_| pace.frame(Duration::from_micros(16_667), 0, || ticks += 1));
    assert_eq!(ticks, 301);
    pace.frame(Duration::from_secs(3600), 0, || ticks += 1);
    assert!(ticks <= 309);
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
