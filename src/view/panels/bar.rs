//! The bar along the bottom: the brushes; and pause, step, speed and the timeline.

use bevy_egui::egui::{Button, ScrollArea, Ui, vec2};

use super::{fields, timeline};
use crate::runner::Speed;
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, narrow: bool) {
    ui.spacing_mut().item_spacing = vec2(3.0, 6.0);
    ui.spacing_mut().button_padding = if narrow { vec2(6.0, 7.0) } else { vec2(6.0, 3.0) };
    if narrow {
        ScrollArea::horizontal().show(ui, |ui| ui.horizontal(|ui| tools(ui, stage)));
    } else {
        ui.horizontal_wrapped(|ui| tools(ui, stage));
    }
    ui.horizontal(|ui| {
        transport(ui, stage, narrow);
        if !narrow {
            ui.add_space(10.0);
            timeline::show(ui, stage);
        }
    });
    if narrow {
        ui.horizontal(|ui| timeline::show(ui, stage));
    }
}

fn tools(ui: &mut Ui, stage: &mut Stage) {
    ui.selectable_value(&mut stage.tool, None, "Look")
        .on_hover_text("Click a creature to open its card, and drag to pan");
    for tool in &stage.snapshot().world.tools {
        let in_hand = stage.tool.as_ref().is_some_and(|held| held.act == tool.act);
        let button = ui.selectable_label(in_hand, tool.label());
        let button = if tool.meaning.is_empty() { button } else { button.on_hover_text(&tool.meaning) };
        match button.clicked() {
            true if in_hand => stage.tool = None,
            true => stage.pick_up(tool),
            false => {}
        }
    }
    if let Some(tool) = &mut stage.tool {
        ui.add_space(8.0);
        ui.add(fields::number(ui, &mut tool.radius, 0..=60).speed(0.1).prefix("radius "))
            .on_hover_text("In cells; drag to change it");
    }
}

fn transport(ui: &mut Ui, stage: &mut Stage, narrow: bool) {
    let is_running = stage.pace().is_playing();
    if ui.add(Button::new(if is_running { "Pause" } else { "Play" }).min_size(vec2(50.0, 0.0))).clicked() {
        stage.pause(is_running);
    }
    if ui.button("Step").clicked() {
        stage.step();
    }
    ui.add_space(if narrow { 0.0 } else { 6.0 });
    for speed in Speed::ALL {
        if ui.selectable_label(stage.pace().speed == speed, speed.label()).clicked() {
            stage.set_speed(speed);
            (!is_running).then(|| stage.pause(false));
        }
    }
    ui.toggle_value(&mut stage.panels.helping, "?").on_hover_text("Every control");
}
