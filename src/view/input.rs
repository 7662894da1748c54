//! The pointer and the keys. The world is egui's lowest layer, so what is meant for a panel never reaches it.

use bevy::prelude::*;
use bevy_egui::egui::{self, CursorIcon, Key, Sense, Ui};

use super::Stage;
use crate::picture::Viewpoint;

pub(super) const CONTROLS: [(&str, &str); 9] = [
    ("Click a body", "open its brain"),
    ("Drag, or arrows", "pan"),
    ("Scroll, or + and -", "zoom"),
    ("0", "see the whole world"),
    ("Space", "pause or play"),
    (".", "step one tick"),
    ("[ and ]", "slower and faster"),
    ("F", "follow the open body"),
    ("Esc", "put the tool down, or close the card"),
];

pub(super) fn handle(ui: &mut Ui, stage: &mut Stage) {
    pointer(ui, stage);
    if !ui.ctx().egui_wants_keyboard_input() {
        ui.input(|input| keys(input, stage));
    }
}

fn pointer(ui: &mut Ui, stage: &mut Stage) {
    let world = ui.interact(ui.max_rect(), ui.id().with("world"), Sense::CLICK | Sense::DRAG);
    let pixel = |point: egui::Pos2| Vec2::new(point.x, point.y);
    if world.dragged() {
        stage.following = false;
        stage.view.pan(pixel(world.drag_delta().to_pos2()));
    }
    if let Some(point) = world.interact_pointer_pos().filter(|_| world.clicked()) {
        stage.click(pixel(point));
    }
    if let Some(point) = world.hover_pos() {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 500.0).exp());
        if factor != 1.0 {
            stage.view.zoom_at(pixel(point), factor);
        }
        if let Some(tool) = stage.tool {
            let radius = (tool.radius(stage.view.space) as f32 + 0.5) * stage.view.zoom;
            ui.painter().circle_stroke(point, radius, egui::Stroke::new(1.5, egui::Color32::WHITE));
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        } else if stage.body_at(pixel(point)).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
    }
}

fn keys(input: &egui::InputState, stage: &mut Stage) {
    let held =
        |more: Key, less: Key| f32::from(i8::from(input.key_down(more)) - i8::from(input.key_down(less)));
    let seconds = input.stable_dt.min(0.1);
    let pan = Vec2::new(held(Key::ArrowLeft, Key::ArrowRight), held(Key::ArrowUp, Key::ArrowDown));
    if pan != Vec2::ZERO {
        stage.following = false;
        stage.view.pan(pan * 700.0 * seconds);
    }
    for event in &input.events {
        let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
        match key {
            _ if modifiers.command || modifiers.alt => {}
            Key::Space => stage.pace.paused = !stage.pace.paused,
            Key::Period => stage.step(),
            Key::OpenBracket => stage.pace.shift(-1),
            Key::CloseBracket => stage.pace.shift(1),
            Key::Plus | Key::Equals => stage.view.zoom_at(stage.view.size / 2.0, 1.25),
            Key::Minus => stage.view.zoom_at(stage.view.size / 2.0, 0.8),
            Key::Num0 => {
                (stage.view, stage.following) = (Viewpoint::whole(stage.view.space, stage.view.size), false)
            }
            Key::F => stage.following = !stage.following,
            Key::Escape if stage.tool.is_some() => stage.tool = None,
            Key::Escape => stage.select(None),
            _ => {}
        }
    }
}
