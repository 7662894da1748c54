//! The panels on screens of every size, the first screen, Watch and the collection.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{self, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use patchvale::body::{Census, Flavours};
use patchvale::ground::Food;
use patchvale::picture::Colouring;
use patchvale::runner::{Choice, Request, Wanted};
use patchvale::view::panels::{Tab, TextSize};
use serde_json::json;

use crate::autosaves::Storage;
use crate::panels::{SIZE, advance, finish_seeking, harness, press, press_all, stage};
use crate::rig::Rig;

const SCREENS: [[f32; 2]; 5] =
    [[1920.0, 1080.0], [1100.0, 700.0], [390.0, 720.0], [750.0, 342.0], [320.0, 568.0]];

fn on_a_screen(name: &str, settings: &[&str], size: [f32; 2]) -> Harness<'static, Rig> {
    let mut stage = stage(name, settings);
    stage.resize(size.into());
    harness(stage)
}

/// The panels that are on screen.
fn panels(ui: &Harness<Rig>) -> Vec<egui::Rect> {
    let layers = ui.ctx.memory(|memory| memory.areas().visible_layer_ids());
    let panels = layers.into_iter().filter(|layer| layer.order == egui::Order::Middle);
    panels.filter_map(|layer| ui.ctx.memory(|memory| memory.area_rect(layer.id))).collect()
}

#[track_caller]
fn assert_the_world_has_half(ui: &Harness<Rig>, what: &str) {
    let (screen, panels) = (ui.ctx.viewport_rect(), panels(ui));
    assert!(
        panels.iter().all(|&panel| screen.expand(1.0).contains_rect(panel)),
        "{what}: {panels:?} in {screen}"
    );
    let covered = panels.iter().map(egui::Rect::area).sum::<f32>() / screen.area();
    assert!(panels.len() >= 2 && covered <= 0.51, "{what}: {covered} of {screen}");
}

#[test]
fn on_any_screen_the_panels_fit_leave_half_to_the_world_and_keep_the_chosen_body_in_sight() {
    for size in SCREENS {
        let mut ui = on_a_screen("valley", &["bodies.founders=40"], size);
        advance(&mut ui, 100);
        assert_the_world_has_half(&ui, "the first screen");
        press(&mut ui, "Open a brain");
        (0..12).for_each(|_| ui.state_mut().pass_time(Duration::from_millis(250)));
        ui.run_steps(3);
        let body = ui.state().view.screen_from_world(ui.state().snapshot().focus.unwrap());
        let body = egui::Pos2::from(body.to_array());
        assert!(panels(&ui).iter().all(|panel| !panel.expand(30.0).contains(body)), "{size:?}");
        for tab in [
            "Life",
            "Senses",
            "Brain",
            "Prediction",
            "Plan",
            "Muscles",
            "Genes",
            "Prices",
            "Experiment",
            "Inspect",
        ] {
            press(&mut ui, tab);
            assert_the_world_has_half(&ui, tab);
        }
        press(&mut ui, "Close");
        for tab in Tab::of(&ui.state().snapshot()).collect::<Vec<_>>() {
            ui.state_mut().panels.tab = Some(tab);
            ui.run_steps(4);
            assert_the_world_has_half(&ui, &format!("{tab:?}"));
        }
    }
}

#[test]
fn on_a_phone_every_button_is_as_large_as_a_finger() {
    let assert_large = |ui: &Harness<Rig>| {
        let small =
            ui.query_all_by_role(Role::Button).filter(|button| button.rect().size().min_elem() < 43.5);
        let small: Vec<_> =
            small.map(|button| (button.accesskit_node().label(), button.rect().size())).collect();
        assert_eq!(small, []);
    };
    let mut ui = on_a_screen("valley", &["bodies.founders=40"], [320.0, 568.0]);
    let sheets: [&[&str]; 6] = [&[], &["Open a brain"], &["Experiment"], &["Tools"], &["Time"], &["Menu"]];
    for presses in sheets {
        press_all(&mut ui, presses);
        assert_large(&ui);
    }
    for name in ["valley", "sandbox"] {
        let mut ui = on_a_screen(name, &[], [320.0, 568.0]);
        for tab in Tab::of(&ui.state().snapshot()).collect::<Vec<_>>() {
            ui.state_mut().panels.tab = Some(tab);
            ui.run_steps(4);
            assert_large(&ui);
        }
    }
}

#[test]
fn a_cards_heading_stays_put_as_it_scrolls_and_the_next_card_opens_at_its_top() {
    let mut ui = on_a_screen("valley", &["bodies.founders=40", "bodies.endowment=40"], [750.0, 342.0]);
    let tops = |ui: &Harness<Rig>| ["Close", "Experiment"].map(|label| ui.get_by_label(label).rect().top());
    let open = |ui: &mut Harness<Rig>, body| {
        ui.state_mut().select(Choice::Body(patchvale::engine::Id(body)));
        ui.run_steps(5);
    };
    open(&mut ui, 1);
    let [close, tab] = tops(&ui);
    ui.get_by_label("Keep").scroll_to_me();
    ui.run_steps(5);
    assert!(tops(&ui)[0] == close && tops(&ui)[1] < tab - 50.0);
    open(&mut ui, 2);
    assert_eq!(tops(&ui), [close, tab]);
}

#[test]
fn the_first_brain_to_be_opened_avoids_what_is_bitter_where_it_stands() {
    let mut ui = harness(stage("valley", &[]));
    advance(&mut ui, 200);
    press(&mut ui, "Open a brain");
    let body = ui.state().snapshot().body().unwrap().clone();
    let bitter = body.bitter_here.unwrap();
    assert!(body.palate.unwrap().likings[bitter] < 0.0 && body.genome.appetite.likings[bitter] > 0.0);
    ui.get_by_label("Well");
}

#[test]
fn a_cell_is_told_of_in_words_and_in_numbers_once_those_are_open() {
    let mut ui = harness(stage("valley", &["bodies.founders=0", "herd.count=0"]));
    let point = egui::pos2(700.0, 400.0);
    let cell = ui.state().view.world_from_screen(Vec2::new(point.x, point.y)).unwrap().cell;
    for act in ["soil", "grove", "food"] {
        ui.state_mut().act(json!({ "act": act, "x": cell.x, "y": cell.y, "radius": 1 }), false);
    }
    ui.hover_at(point);
    ui.run_steps(12);
    let world = ui.state().world();
    let (units, flavour) =
        (world.resource::<Food>().at(cell).unwrap(), world.resource::<Flavours>().at(cell));
    ui.get_by_label_contains(&format!("{units} mouthfuls of {}", flavour.name()));
    assert!(ui.query_by_label("height").is_none());
    press(&mut ui, "Numbers");
    ui.hover_at(point);
    ui.run_steps(12);
    ui.get_by_label("height");
}

#[test]
fn a_sick_bodys_card_says_so() {
    let mut ui = harness(stage("valley", &["bodies.founders=10"]));
    press(&mut ui, "Open a brain");
    ui.get_by_label("Well");
    ui.state_mut().act(json!({ "act": "sickness", "x": 80, "y": 44, "radius": 200 }), false);
    advance(&mut ui, 1);
    ui.get_by_label("Sick");
}

#[test]
fn a_long_name_stretches_no_panel_a_chinese_one_has_its_letters_and_text_can_be_larger() {
    let mut ui = harness(stage("patchworld", &["bodies.founders=0"]));
    let widths = |ui: &Harness<Rig>| panels(ui).iter().map(|panel| panel.width() as u32).min();
    press(&mut ui, "Story");
    let (usual, height) = (widths(&ui), ui.get_by_label("Step").rect().height());
    ui.state_mut()
        .act(json!({ "act": "bodies", "x": 9, "y": 9, "radius": 8, "name": "山谷".repeat(20) }), false);
    advance(&mut ui, 100);
    ui.get_by_label_contains("山谷 began");
    assert_eq!(widths(&ui), usual);
    assert!(ui.ctx.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::proportional(13.0), "山谷")));
    ui.state_mut().panels.text_size = TextSize::Largest;
    ui.run_steps(3);
    assert!(ui.get_by_label("Step").rect().height() > 1.25 * height);
}

#[test]
fn the_whole_world_shows_beside_the_panels_and_fills_a_picture() {
    for name in ["patchworld", "hollow"] {
        let mut ui = harness(stage(name, &[]));
        press(&mut ui, "Dismiss");
        ui.key_press(Key::Num0);
        ui.run_steps(3);
        let Rect { min, max } = ui.state().view.world_rect();
        let world = egui::Rect::from_min_max(min.to_array().into(), max.to_array().into());
        assert!(panels(&ui).iter().all(|panel| !panel.intersects(world)), "{name}");
        // It fills the room beside the world card, and every body is drawn on it.
        assert!(world.width() > 0.7 * SIZE.x || world.height() > 0.8 * SIZE.y, "{name}: {world}");
        let heads: Vec<_> = ui.state().bodies_on_screen().collect();
        assert_eq!(heads.len() as u64, ui.state().snapshot().status.living.unwrap_or(0), "{name}");
        assert!(heads.iter().all(|(_, head)| world.expand(30.0).contains(head.to_array().into())), "{name}");
        let pictured = ui.state().view_for_a_picture().world_rect();
        assert!(
            pictured.center().distance(SIZE / 2.0) < 0.5 && (pictured.size() / SIZE).max_element() > 0.999,
            "{name}"
        );
    }
}

#[test]
fn each_colouring_has_a_key_only_while_there_are_bodies() {
    for (founders, has_keys) in [("bodies.founders=200", true), ("bodies.founders=0", false)] {
        let mut ui = harness(stage("patchworld", &[founders]));
        for colouring in &Colouring::ALL[1..] {
            ui.state_mut().style.colouring = *colouring;
            ui.run_steps(3);
            assert_eq!(
                ui.query_by_label(&format!("Bodies: {}", colouring.label())).is_some(),
                has_keys,
                "{colouring:?}"
            );
        }
    }
}

#[test]
fn the_leading_lineages_are_named_with_their_true_numbers() {
    let mut ui = harness(stage("patchworld", &[]));
    advance(&mut ui, 3000);
    press(&mut ui, "Family");
    ui.get_by_label("Lineage 19: 21 living");
    ui.get_by_label("Lineage 187: 21 living");
    press(&mut ui, "Story");
    ui.get_by_label("Why did Lineage 19 win?");
    let snapshot = ui.state().snapshot();
    let lanes = &snapshot.details.charts.lineages.as_ref().unwrap().series;
    let leaders = [0, 1].map(|lane| (&lanes[lane].name[..], *lanes[lane].points.last().unwrap()));
    assert_eq!(leaders, [("Lineage 19", [3000.0, 21.0]), ("Lineage 187", [3000.0, 21.0])]);
    assert!(
        (1..lanes.len())
            .all(|lane| lanes[..lane].iter().all(|it| it.colour.distance(lanes[lane].colour) > 0.1))
    );
}

#[test]
fn watch_glides_from_sight_to_sight_and_with_reduced_motion_it_jumps() {
    for reduces_motion in [false, true] {
        let mut ui = harness(stage("valley", &[]));
        advance(&mut ui, 60);
        ui.state_mut().reduces_motion = reduces_motion;
        press(&mut ui, "Take a tour");
        let mut captions = std::collections::BTreeSet::new();
        for _ in 0..4 {
            let sight = ui.state().snapshot().sight.clone().unwrap();
            let distance = |ui: &Harness<Rig>| {
                ui.state().view.space.between(ui.state().view.centre, sight.place).length()
            };
            ui.get_by_label(&sight.caption);
            let before = distance(&ui);
            ui.state_mut().pass_time(Duration::from_millis(16));
            assert!(
                before < 20.0 || (distance(&ui) < 12.0) == reduces_motion,
                "{before} to {}",
                distance(&ui)
            );
            (0..30).for_each(|_| ui.state_mut().pass_time(Duration::from_millis(250)));
            assert!(distance(&ui) < 12.0);
            (0..3).for_each(|_| ui.state_mut().pass_time(Duration::from_millis(250)));
            ui.run_steps(2);
            captions.insert(sight.caption);
        }
        assert_eq!(captions.len(), 4, "{captions:?}");
        ui.key_press(Key::Escape);
        ui.run_steps(2);
        assert!(!ui.state().is_watching());
    }
}

#[test]
fn watch_says_when_its_creature_has_died() {
    let mut ui = harness(stage("valley", &["bodies.founders=40"]));
    advance(&mut ui, 60);
    press(&mut ui, "Take a tour");
    assert!(ui.query_by_label_contains("has died").is_none());
    ui.state_mut().act(json!({ "act": "cull", "x": 80, "y": 44, "radius": 200 }), false);
    ui.run_steps(3);
    ui.get_by_label("The creature that was here has died.");
}

#[test]
fn a_kept_body_outlasts_its_world_and_an_edit_and_can_be_released_in_another() {
    let mut storage = Storage::default();
    let mut tab = storage.open(stage("valley", &["bodies.founders=10"]));
    press_all(&mut tab.ui, &["Open a brain", "Keep"]);
    let kept = tab.ui.state().snapshot().body().unwrap().genome.clone();
    press_all(&mut tab.ui, &["Edit in the workshop", "Add a node"]);
    storage.settle(&mut tab);

    let mut tab = storage.open(stage("patchworld", &["bodies.founders=0"]));
    press_all(&mut tab.ui, &["Collection", "Release 12"]);
    let world = tab.ui.state().world();
    assert_eq!(world.resource::<Census>().living(), 12);
    world.each::<&patchvale::body::Heredity>(|genome| assert!(genome.0 == kept.0));
    press(&mut tab.ui, "Workshop");
    tab.ui.get_by_label("Your designs (1)");
}

#[test]
fn a_moment_of_a_life_takes_the_world_back_to_it() {
    let mut ui = harness(stage("valley", &["bodies.founders=60"]));
    advance(&mut ui, 300);
    ui.state_mut().runner.select_best(|_, _, life, _| Some(life.deeds.children as f32));
    ui.run_steps(2);
    let body = ui.state().snapshot().body().unwrap().clone();
    press(&mut ui, "Had its latest child");
    finish_seeking(&mut ui);
    let mut children = 0;
    let world = ui.state().world();
    world.each::<&patchvale::body::Life>(|life| {
        children += u32::from(life.descent.parent == Some(body.id) && life.born == world.tick())
    });
    assert_eq!((children, ui.state().snapshot().body().unwrap().id), (1, body.id));
}

#[test]
fn rules_are_imported_as_an_act_and_a_problem_goes_once_a_file_opens() {
    let mut ui = harness(stage("sandbox", &[]));
    let import = |ui: &mut Harness<Rig>, path: &str| {
        ui.state_mut().send(Request::OpenPath(path.into(), Wanted::Rules));
        ui.run_steps(4);
    };
    import(&mut ui, "assets/scenes/hollow.toml");
    ui.get_by_label_contains("not a rule set");
    import(&mut ui, "tests/samples/snad.json");
    ui.get_by_label("Ink pink_sand");
    assert!(ui.state().messages.is_empty() && ui.state().world().acts().len() == 1);
}
