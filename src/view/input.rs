//! The pointer and the keys. The world is egui's lowest layer, so what is meant for a panel never reaches it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, CursorIcon, Key, LayerId, Sense, Ui, UiBuilder};

use super::Stage;
use super::panels::{cell_card, pixel, was_typing};
use crate::history::Link;
use crate::runner::{Choice, Request};

pub(super) fn handle(ctx: &Context, stage: &mut Stage) {
    let whole_screen = UiBuilder::new().layer_id(LayerId::background()).max_rect(ctx.viewport_rect());
    pointer(&mut Ui::new(ctx.clone(), "stage".into(), whole_screen), stage);
    if !(ctx.egui_wants_keyboard_input() || was_typing(ctx)) {
        let is_key_held = ctx.input(|input| keys(input, stage));
        is_key_held.then(|| ctx.request_repaint());
    }
}

fn pointer(ui: &mut Ui, stage: &mut Stage) {
    let world = ui.interact(ui.max_rect(), ui.id().with("world"), Sense::CLICK | Sense::DRAG);

    if let Some(fingers) = ui
        .input(egui::InputState::multi_touch)
        .filter(|fingers| ui.ctx().layer_id_at(fingers.start_pos).is_none_or(|layer| layer == ui.layer_id()))
    {
        // A pinch zooms on a creature that is being followed, and keeps to it.
        if stage.following && stage.is_card_open() {
            stage.view.zoom_at(stage.middle_of_the_clearing(), fingers.zoom_delta);
        } else {
            stage.view.pan(pixel(fingers.translation_delta.to_pos2()));
            stage.view.zoom_at(stage.pixel_at(pixel(fingers.center_pos)), fingers.zoom_delta);
        }
        stage.panels.pinched = true;
        return;
    }
    let (pressed, touching) = ui.input(|input| (input.pointer.primary_down(), input.any_touches()));
    // A finger may be the first of a pinch, so it paints only once it has moved or lifted.
    let painting = if touching { world.dragged() } else { pressed && world.is_pointer_button_down_on() };
    let is_on_the_other = |point| stage.is_on_the_other(pixel(point));
    let [uses_the_other, hovers_the_other] =
        [world.interact_pointer_pos(), world.hover_pos()].map(|it| it.is_some_and(is_on_the_other));
    match world.interact_pointer_pos().map(|point| stage.pixel_at(pixel(point))) {
        _ if stage.panels.pinched => {}
        // A stroke that strays over the other branch is only left off there.
        _ if uses_the_other && stage.panels.stroke.is_some() => {}
        _ if uses_the_other && (world.clicked() || (painting && stage.tool.is_some())) => {
            stage.say("This side stays as it was. Use the What if side.")
        }
        Some(at)
            if stage.tool.is_some() && (painting || (world.clicked() && stage.panels.stroke.is_none())) =>
        {
            stage.panels.stroke = stage.stroke(stage.panels.stroke, at);
        }
        Some(at) if world.clicked() && stage.tool.is_none() => {
            stage.select(stage.creature_at(at).unwrap_or(Choice::Nothing))
        }
        _ if world.dragged() => {
            stage.take_the_camera();
            stage.view.pan(pixel(world.drag_delta().to_pos2()));
        }
        _ => {}
    }
    if !pressed {
        stage.panels.stroke = None;
        stage.panels.pinched &= touching;
    }

    let hovered = world.hover_pos().filter(|_| !hovers_the_other);
    let hovered = hovered.and_then(|point| stage.view.world_from_screen(stage.pixel_at(pixel(point))));
    stage.panels.pointer = hovered.map(|place| place.cell);
    let Some(point) = world.hover_pos() else { return };
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 500.0).exp());
    if factor != 1.0 {
        stage.view.zoom_at(stage.pixel_at(pixel(point)), factor);
    }
    if hovers_the_other {
        return;
    }
    if let Some(tool) = &stage.tool {
        let radius = (f32::from(tool.radius) + 0.5) * stage.view.zoom;
        ui.painter().circle_stroke(point, radius, egui::Stroke::new(1.5, egui::Color32::WHITE));
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    } else if stage.creature_at(stage.pixel_at(pixel(point))).is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    } else if let Some(cell) = stage.snapshot().cell.as_ref().filter(|_| hovered.is_some()) {
        let in_full = stage.panels.shows_numbers || stage.style.overlay.is_some();
        world.on_hover_ui_at_pointer(|ui| cell_card(ui, cell, in_full));
    }
}

/// Says whether a key is being held that moves the view.
fn keys(input: &egui::InputState, stage: &mut Stage) -> bool {
    let held =
        |more: Key, less: Key| f32::from(i8::from(input.key_down(more)) - i8::from(input.key_down(less)));
    let seconds = input.stable_dt.min(0.1);
    let pan = Vec2::new(held(Key::ArrowLeft, Key::ArrowRight), held(Key::ArrowUp, Key::ArrowDown));
    if pan != Vec2::ZERO {
        stage.take_the_camera();
        stage.view.pan(pan * 700.0 * seconds);
    }
    for event in &input.events {
        if let egui::Event::Paste(text) = event
            && Link::is_meant(text)
        {
            stage.send(Request::OpenLink(text.clone()));
        }
        let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
        match key {
            Key::Z if modifiers.command && modifiers.shift => stage.redo(),
            Key::Z if modifiers.command => stage.undo(),
            _ if modifiers.command || modifiers.alt => {}
            Key::Space => stage.pause(stage.pace().is_playing()),
            Key::Comma => stage.seek(stage.goal().saturating_sub(1)),
            Key::Period => stage.step(),
            Key::OpenBracket => stage.set_speed(stage.pace().speed.shifted(-1)),
            Key::CloseBracket => stage.set_speed(stage.pace().speed.shifted(1)),
            Key::Plus | Key::Equals => stage.view.zoom_at(stage.view.size / 2.0, 1.25),
            Key::Minus => stage.view.zoom_at(stage.view.size / 2.0, 0.8),
            Key::Num0 => stage.see_the_whole_world(),
            Key::F => stage.following = !stage.following,
            Key::I => stage.panels.inspecting = !stage.panels.inspecting && stage.snapshot().body().is_some(),
            Key::W => stage.toggle_watch(),
            Key::H | Key::Questionmark => stage.panels.helping = !stage.panels.helping,
            Key::Escape if stage.panels.helping => stage.panels.helping = false,
            Key::Escape if stage.is_watching() => stage.stop_watching(),
            Key::Escape if stage.panels.tray.is_some() => stage.panels.tray = None,
            Key::Escape if stage.panels.inspecting => stage.panels.inspecting = false,
            Key::Escape if stage.tool.is_some() => stage.tool = None,
            Key::Escape => stage.select(Choice::Nothing),
            _ => {}
        }
    }
    pan != Vec2::ZERO
}
