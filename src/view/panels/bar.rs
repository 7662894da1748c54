//! The bar along the bottom: the tools, the pace and the timeline. On a small screen they open in sheets.

use bevy_egui::egui::{Button, Label, RichText, Sides, Ui, vec2};

use super::icons::{self, Icon};
use super::state::Tray;
use super::{fields, theme, timeline};
use crate::engine::Tool;
use crate::runner::{Speed, WorldInfo};
use crate::view::Stage;

/// The acts of each group of tools. Any other tool comes last.
const GROUPS: [(&str, &[&str]); 3] = [
    ("Life", &["bodies", "walkers", "food", "grass", "sickness", "startle", "cull"]),
    ("Land", &["meadow", "thicket", "grove", "shallows", "water", "rock", "mud", "soil"]),
    ("Weather", &["fire", "rain", "spring"]),
];

/// On terrain, these are offered in the Rules tab, beside the types that they paint with.
pub(super) const PAINTING: [&str; 2] = ["paint", "fill"];

/// The groups that have any of a world's tools.
fn grouped(world: &WorldInfo) -> Vec<(&'static str, Vec<&Tool>)> {
    let tools = &world.tools;
    let is_elsewhere = |tool: &Tool| world.has_terrain() && PAINTING.contains(&&tool.act[..]);
    let known =
        |acts: &[&str]| acts.iter().filter_map(|&act| tools.iter().find(|tool| tool.act == act)).collect();
    let others = tools
        .iter()
        .filter(|tool| GROUPS.iter().all(|(_, acts)| !acts.contains(&&tool.act[..])) && !is_elsewhere(tool))
        .collect();
    let groups = GROUPS.iter().map(|&(name, acts)| (name, known(acts))).chain([("Other", others)]);
    groups.filter(|(_, tools): &(_, Vec<_>)| !tools.is_empty()).collect()
}

pub(super) fn roomy(ui: &mut Ui, stage: &mut Stage) {
    ui.spacing_mut().item_spacing = vec2(1.0, 4.0);
    in_hand(ui, stage);
    ui.horizontal_wrapped(|ui| {
        looking(ui, stage);
        for (_, tools) in grouped(&stage.snapshot().world) {
            let (gap, _) = ui.allocate_exact_size(vec2(9.0, 26.0), bevy_egui::egui::Sense::hover());
            ui.painter().vline(gap.center().x, gap.y_range(), (1.0, theme::LINE));
            tools.into_iter().for_each(|tool| tool_button(ui, stage, tool));
        }
    });
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.horizontal(|ui| {
        let is_playing = stage.pace().is_playing();
        if ui.add(Button::new(if is_playing { "Pause" } else { "Play" }).min_size(vec2(54.0, 0.0))).clicked()
        {
            stage.pause(is_playing);
        }
        step_button(ui, stage);
        speeds(ui, stage);
        ui.toggle_value(&mut stage.panels.helping, "Help");
        timeline::show(ui, stage, true);
    });
}

pub(super) fn compact(ui: &mut Ui, stage: &mut Stage) {
    let (is_playing, tray) = (stage.pace().is_playing(), stage.panels.tray);
    ui.spacing_mut().item_spacing.x = ((ui.available_width() - 6.0 * 44.0) / 5.0 - 1.0).max(0.0);
    ui.horizontal(|ui| {
        let (icon, label) = if is_playing { (Icon::PAUSE, "Pause") } else { (Icon::PLAY, "Play") };
        icons::button(ui, icon, label, false).clicked().then(|| stage.pause(is_playing));
        let opens = |ui: &mut Ui, stage: &mut Stage, icon, label, own: Tray| {
            if icons::button(ui, icon, label, tray == Some(own)).clicked() {
                stage.panels.tray = (tray != Some(own)).then_some(own);
            }
        };
        opens(ui, stage, Icon::TIME, "Time", Tray::Time);
        opens(ui, stage, Icon::BRUSH, "Tools", Tray::Tools);
        let undo =
            ui.add_enabled_ui(stage.can_undo(), |ui| icons::button(ui, Icon::UNDO, "Undo", false)).inner;
        undo.clicked().then(|| stage.undo());
        watch_button(ui, stage);
        opens(ui, stage, Icon::MENU, "Menu", Tray::Menu);
    });
}

pub(super) fn tool_tray(ui: &mut Ui, stage: &mut Stage) {
    for (name, tools) in grouped(&stage.snapshot().world) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.label(theme::faint(name));
        ui.horizontal_wrapped(|ui| tools.into_iter().for_each(|tool| tool_button(ui, stage, tool)));
    }
}

pub(super) fn time_tray(ui: &mut Ui, stage: &mut Stage) {
    ui.horizontal(|ui| {
        step_button(ui, stage);
        timeline::show(ui, stage, false);
    });
    ui.spacing_mut().button_padding.x = 6.0;
    ui.horizontal_wrapped(|ui| speeds(ui, stage));
}

/// What the tool in hand does, and its size.
pub(super) fn in_hand(ui: &mut Ui, stage: &mut Stage) {
    let Some(tool) = &mut stage.tool else { return };
    let how = if tool.strokes { "Drag on the world." } else { "Click on the world." };
    let meaning = if tool.meaning.is_empty() { tool.label() } else { tool.meaning.clone() };
    let words = |ui: &mut Ui| {
        ui.add(Label::new(RichText::new(format!("{meaning}. {how}")).color(theme::BRIGHT)).wrap())
    };
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_done = ui.button("Done").clicked();
        ui.add(fields::number(ui, &mut tool.radius, 0..=60).speed(0.1).prefix("radius "))
            .on_hover_text("In cells; drag to change it");
        is_done
    };
    if Sides::new().height(22.0).shrink_left().wrap().show(ui, words, buttons).1 {
        stage.tool = None;
    }
}

fn looking(ui: &mut Ui, stage: &mut Stage) {
    let look = icons::button(ui, Icon::LOOK, "Look", stage.tool.is_none() && !stage.is_watching());
    if look.on_hover_text("Click a creature to open its card, and drag to pan").clicked() {
        stage.tool = None;
        stage.stop_watching();
    }
    watch_button(ui, stage);
}

fn watch_button(ui: &mut Ui, stage: &mut Stage) {
    let world = stage.snapshot().world.clone();
    if world.has_bodies || world.has_walkers {
        let button = icons::button(ui, Icon::WATCH, "Watch", stage.is_watching());
        if button.on_hover_text("Let the camera find chases, births and fires").clicked() {
            stage.toggle_watch();
        }
    }
}

fn tool_button(ui: &mut Ui, stage: &mut Stage, tool: &Tool) {
    let button = icons::button(ui, Icon::of_tool(&tool.act), &tool.label(), stage.is_in_hand(tool));
    let button = if tool.meaning.is_empty() { button } else { button.on_hover_text(&tool.meaning) };
    if button.clicked() {
        stage.toggle_tool(tool);
        stage.panels.tray = None;
    }
}

fn step_button(ui: &mut Ui, stage: &mut Stage) {
    ui.button("Step")
        .on_hover_text("Run one tick, the smallest step of time")
        .clicked()
        .then(|| stage.step());
}

fn speeds(ui: &mut Ui, stage: &mut Stage) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for speed in Speed::ALL {
        let (label, is_chosen) = (speed.label(), stage.pace().speed == speed);
        if ui
            .add(theme::short_button(ui, &label).selected(is_chosen).frame_when_inactive(is_chosen))
            .clicked()
        {
            stage.set_speed(speed);
            (!stage.pace().is_playing()).then(|| stage.pause(false));
        }
    }
}
