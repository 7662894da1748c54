//! The tools; and pause, step and speed.

use bevy_egui::egui::{Button, Popup, Ui, vec2};

use super::theme;
use crate::view::input::CONTROLS;
use crate::view::{Speed, Stage, Tool};

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    ui.spacing_mut().item_spacing = vec2(3.0, 6.0);
    ui.spacing_mut().button_padding.x = 5.0;
    ui.horizontal(|ui| {
        ui.selectable_value(&mut stage.tool, None, "Look").on_hover_text("Click a body to open its brain");
        for tool in Tool::ALL.into_iter().filter(|tool| stage.world.act_names().any(|act| act == tool.act)) {
            ui.selectable_value(&mut stage.tool, Some(tool), tool.label).on_hover_text(tool.meaning);
        }
    });
    ui.horizontal(|ui| {
        if ui
            .add(Button::new(if stage.pace.paused { "Play" } else { "Pause" }).min_size(vec2(50.0, 0.0)))
            .clicked()
        {
            stage.pace.paused = !stage.pace.paused;
        }
        if ui.button("Step").clicked() {
            stage.step();
        }
        ui.add_space(6.0);
        for speed in Speed::ALL {
            if ui.selectable_label(stage.pace.speed == speed, speed.label()).clicked() {
                (stage.pace.speed, stage.pace.paused) = (speed, false);
            }
        }
        ui.add_space(6.0);
        Popup::menu(&ui.button("?")).width(300.0).show(|ui| {
            for (control, effect) in CONTROLS {
                theme::sides(ui, control, theme::faint(effect));
            }
        });
    });
}
