//! What scripts call, through `window.patchvale`.

use std::cell::RefCell;

use bevy::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::{storage, with_stage};
use crate::body::Frame;
use crate::engine::{Crew, Id};
use crate::picture::body_on_screen;
use crate::view::{Portrait, Stage};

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

#[wasm_bindgen]
pub fn link() -> Result<String, JsError> {
    with_stage(Stage::link)?.map_err(|problem| JsError::new(&problem))
}

/// The zoom, the messages, and from the frame after the first call where each label and control is, as JSON.
#[wasm_bindgen]
pub fn screen() -> Result<String, JsError> {
    with_stage(|stage| {
        let messages: Vec<_> = stage.messages.iter().map(|message| &message.words).collect();
        json!({ "zoom": stage.view.zoom, "messages": messages, "seeking": stage.is_seeking(), "controls": CONTROLS.with_borrow_mut(|controls| controls.get_or_insert_default().clone()) }).to_string()
    })
}

/// Pauses, runs this many ticks at once, and gives the tick reached.
#[wasm_bindgen]
pub fn step(ticks: u32) -> Result<f64, JsError> {
    with_stage(|stage| {
        (0..ticks).for_each(|_| stage.step());
        storage::serve(stage);
        stage.world.tick() as f64
    })
}

#[wasm_bindgen]
pub fn pause(paused: bool) -> Result<(), JsError> {
    with_stage(|stage| {
        if paused || !stage.is_seeking() {
            stage.pause(paused)
        }
    })
}

/// One of `patchvale bench`'s workloads, in units a second.
#[wasm_bindgen]
pub fn bench(name: &str) -> Result<f64, JsError> {
    let bench = crate::lab::BENCHMARKS
        .iter()
        .find(|bench| bench.name == name)
        .ok_or("there is no such benchmark".to_owned());
    bench.and_then(|bench| bench.run(Crew::default())).map_err(|problem| JsError::new(&problem))
}

/// What `run --json` prints.
#[wasm_bindgen]
pub fn report() -> Result<String, JsError> {
    with_stage(|stage| Value::from(stage.world.report()).to_string())
}

#[wasm_bindgen]
pub fn act(act: &str) -> Result<(), JsError> {
    let act = serde_json::from_str(act)?;
    with_stage(|stage| stage.try_act(act, false).map(|()| storage::serve(stage)))?
        .map_err(|problem| JsError::new(&problem))
}

/// The id of each body whose head is in the picture, and where that is in CSS pixels, as JSON.
#[wasm_bindgen]
pub fn bodies() -> Result<String, JsError> {
    with_stage(|stage| {
        let (pose, mut heads) = (stage.pose(), Vec::new());
        stage.world.each::<(&Id, &Frame)>(|(&id, frame)| {
            heads.extend(
                body_on_screen(frame, &pose)
                    .next()
                    .filter(|&head| pose.view.shows(head, 0.0))
                    .map(|head| (id, head)),
            );
        });
        heads.sort_by_key(|&(id, _)| id);
        heads
            .iter()
            .map(|(id, head)| json!({ "id": id, "x": head.x, "y": head.y }))
            .collect::<Value>()
            .to_string()
    })
}

/// The body whose card is open, as JSON.
#[wasm_bindgen]
pub fn card() -> Result<String, JsError> {
    let card =
        |body: &Portrait| json!({ "id": body.id, "alive": body.death.is_none(), "energy": body.life.energy });
    with_stage(|stage| stage.selected.as_ref().map_or(Value::Null, card).to_string())
}
