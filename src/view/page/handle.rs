//! The calls of `window.patchvale` that need only what is on screen. The world's worker answers the others.

use std::cell::RefCell;

use bevy::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::{change_stage, wake, with_stage};
use crate::runner::BodyDetails;
use crate::view::connection::Sent;
use crate::view::undo::Step;

thread_local! {
    /// Listed only once a script has asked.
    static CONTROLS: RefCell<Option<Vec<Value>>> = const { RefCell::new(None) };
}

pub(super) fn list_controls(mut egui: Single<(&mut bevy_egui::EguiContext, &bevy_egui::EguiOutput)>) {
    if CONTROLS.with_borrow(Option::is_none) {
        return;
    }
    egui.0.get_mut().enable_accesskit();
    let nodes = egui.1.platform_output.accesskit_update.iter().flat_map(|update| &update.nodes);
    let controls = nodes.filter_map(|(_, node)| {
        let (label, bounds) = (node.label().or(node.value())?, node.bounds()?);
        Some(
            json!({ "label": label, "x": bounds.x0.midpoint(bounds.x1), "y": bounds.y0.midpoint(bounds.y1) }),
        )
    });
    CONTROLS.set(Some(controls.collect()));
}

/// The zoom, the messages, and from the frame after the first call where each label and control is, as JSON.
#[wasm_bindgen]
pub fn screen() -> Result<String, JsError> {
    let controls = CONTROLS.with_borrow_mut(|controls| controls.get_or_insert_default().clone());
    controls.is_empty().then(wake);
    with_stage(|stage| {
        let messages: Vec<_> = stage.messages.iter().map(|message| &message.words).collect();
        let (zoom, seeking) = (stage.view.zoom, stage.pace().is_seeking());
        json!({ "zoom": zoom, "messages": messages, "seeking": seeking, "controls": controls }).to_string()
    })
}

/// Pauses, or plays unless a jump is under way.
#[wasm_bindgen]
pub fn pause(paused: bool) -> Result<(), JsError> {
    change_stage(|stage| _ = (paused || !stage.pace().is_seeking()).then(|| stage.pause(paused)))
}

/// Gives an act that a script has done its place in the order of undo.
#[wasm_bindgen(js_name = noteAct)]
pub fn note_act() -> Result<(), JsError> {
    change_stage(|stage| stage.note_step(Step::World(Sent::default())))
}

/// The id of each body whose head is in the picture, and where that is in CSS pixels, as JSON.
#[wasm_bindgen]
pub fn bodies() -> Result<String, JsError> {
    let row = |(id, head): (_, Vec2)| json!({ "id": id, "x": head.x, "y": head.y });
    with_stage(|stage| {
        stage
            .bodies_on_screen()
            .map(|(id, head)| row((id, stage.corner() + head)))
            .collect::<Value>()
            .to_string()
    })
}

/// The body whose card is open, as JSON.
#[wasm_bindgen]
pub fn card() -> Result<String, JsError> {
    let card = |body: &BodyDetails| json!({ "id": body.id, "alive": body.death.is_none(), "energy": body.life.energy });
    with_stage(|stage| stage.snapshot().body().map_or(Value::Null, card).to_string())
}
