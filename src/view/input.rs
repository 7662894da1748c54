//! The pointer and the keys. The world is egui's lowest layer, so what is meant for a panel never reaches it.

use bevy::prelude::*;
use bevy_egui::egui::{self, CursorIcon, Key, Sense, Ui};

use super::Stage;
use super::panels::{cell_card, pixel, was_typing};

pub(super) const CONTROLS: [(&str, &str); 13] = [
    ("Click or tap a creature", "open its card"),
    ("Drag, or arrows", "pan"),
    ("Right drag, or two fingers", "pan with a brush in hand"),
    ("Scroll, pinch, or + and -", "zoom"),
    ("0", "see the whole world"),
    ("Space", "pause or play"),
    (", and .", "one tick back or on"),
    ("[ and ]", "slower and faster"),
    ("F", "follow the open creature"),
    ("I", "inspect the open brain"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo and redo"),
    ("Esc", "put the brush down, or close a card"),
    ("H or ?", "this help"),
];

pub(super) fn handle(ui: &mut Ui, stage: &mut Stage) {
    pointer(ui, stage);
    if !(ui.ctx().egui_wants_keyboard_input() || was_typing(ui.ctx())) {
        ui.input(|input| keys(input, stage));
    }
}

fn pointer(ui: &mut Ui, stage: &mut Stage) {
    let world = ui.interact(ui.max_rect(), ui.id().with("world"), Sense::CLICK | Sense::DRAG);

    if let Some(fingers) = ui
        .input(egui::InputState::multi_touch)
        .filter(|fingers| ui.ctx().layer_id_at(fingers.start_pos).is_none_or(|layer| layer == ui.layer_id()))
    {
        stage.view.pan(pixel(fingers.translation_delta.to_pos2()));
        stage.view.zoom_at(pixel(fingers.center_pos), fingers.zoom_delta);
        (stage.following, stage.desk.pinched) = (false, true);
        return;
    }
    let (pressed, touching) = ui.input(|input| (input.pointer.primary_down(), input.any_touches()));
    // A finger may be the first of a pinch, so it paints only once it has moved or lifted.
    let painting = if touching { world.dragged() } else { pressed && world.is_pointer_button_down_on() };
    match world.interact_pointer_pos().map(pixel) {
        _ if stage.desk.pinched => {}
        Some(at)
            if stage.tool.is_some() && (painting || (world.clicked() && stage.desk.stroke.is_none())) =>
        {
            stage.desk.stroke = stage.stroke(stage.desk.stroke, at);
        }
        Some(at) if world.clicked() && stage.tool.is_none() => stage.select(stage.creature_at(at)),
        _ if world.dragged() => {
            stage.following = false;
            stage.view.pan(pixel(world.drag_delta().to_pos2()));
        }
        _ => {}
    }
    if !pressed {
        stage.desk.stroke = None;
        stage.desk.pinched &= touching;
    }

    let Some(point) = world.hover_pos() else { return };
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 500.0).exp());
    if factor != 1.0 {
        stage.view.zoom_at(pixel(point), factor);
    }
    if let Some(tool) = stage.tool {
        let radius = (f32::from(tool.radius) + 0.5) * stage.view.zoom;
        ui.painter().circle_stroke(point, radius, egui::Stroke::new(1.5, egui::Color32::WHITE));
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    } else if stage.creature_at(pixel(point)).is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    } else if let Some(place) = stage.view.world_from_screen(pixel(point)) {
        world.on_hover_ui_at_pointer(|ui| cell_card(ui, &stage.world, place.cell));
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
            Key::Z if modifiers.command && modifiers.shift => stage.redo(),
            Key::Z if modifiers.command => stage.undo(),
            _ if modifiers.command || modifiers.alt => {}
            Key::Space => stage.pause(stage.is_playing()),
            Key::Comma => stage.seek(stage.world.tick().saturating_sub(1)),
            Key::Period => stage.step(),
            Key::OpenBracket => stage.pace.shift(-1),
            Key::CloseBracket => stage.pace.shift(1),
            Key::Plus | Key::Equals => stage.view.zoom_at(stage.view.size / 2.0, 1.25),
            Key::Minus => stage.view.zoom_at(stage.view.size / 2.0, 0.8),
            Key::Num0 => stage.see_the_whole_world(),
            Key::F => stage.following = !stage.following,
            Key::I => stage.desk.inspecting = !stage.desk.inspecting && stage.selected.is_some(),
            Key::H | Key::Questionmark => stage.desk.helping = !stage.desk.helping,
            Key::Escape if stage.desk.helping => stage.desk.helping = false,
            Key::Escape if stage.desk.inspecting => stage.desk.inspecting = false,
            Key::Escape if stage.tool.is_some() => stage.tool = None,
            Key::Escape => stage.select(None),
            _ => {}
        }
    }
}
