//! Playing in a browser, and the handle that the page gives to scripts.

use std::cell::RefCell;

use bevy::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::Stage;
use crate::body::Frame;
use crate::engine::{Crew, Id};
use crate::picture::body_on_screen;
use crate::scene::Scene;

#[wasm_bindgen]
extern "C" {
    /// The page's own functions, in `page.js`.
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn panicked(message: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn drawn();
}

thread_local! {
    /// Scripts run between frames, and the stage waits here for them.
    static RESTING: RefCell<Option<Stage>> = const { RefCell::new(None) };
}

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Opens a built-in scene on the canvas `#valley`. `seed` may be empty, and each of `settings` is `KEY=VALUE`.
#[wasm_bindgen]
pub fn start(scene: &str, seed: &str, settings: Vec<String>, paused: bool) -> Result<(), JsError> {
    let mut scene = Scene::built_in(scene)?;
    let seed = (!seed.is_empty()).then(|| format!("seed={seed}"));
    seed.iter().chain(&settings).try_for_each(|assignment| scene.set(assignment))?;
    let world = scene.start(Crew::default())?;
    let mut stage = Stage::new(scene, world);
    stage.pace.paused = paused;

    let window = Window {
        canvas: Some("#valley".into()),
        fit_canvas_to_parent: true,
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins(super::default_plugins(window).disable::<bevy::app::PanicHandlerPlugin>());
    app.insert_resource(stage)
        .add_plugins(super::plugin)
        .add_systems(First, wake)
        .add_systems(Last, rest)
        .run();
    Ok(())
}

fn wake(world: &mut World) {
    if let Some(stage) = RESTING.take() {
        world.insert_resource(stage);
    }
}

fn rest(world: &mut World) {
    RESTING.set(world.remove_resource());
    drawn();
}

fn with_stage<R>(work: impl FnOnce(&mut Stage) -> R) -> Result<R, JsError> {
    RESTING
        .with_borrow_mut(|stage| stage.as_mut().map(work))
        .ok_or_else(|| JsError::new("the world has not started"))
}

/// Pauses, runs this many ticks at once, and gives the tick reached.
#[wasm_bindgen]
pub fn step(ticks: u32) -> Result<f64, JsError> {
    with_stage(|stage| {
        (0..ticks).for_each(|_| stage.step());
        stage.world.tick() as f64
    })
}

#[wasm_bindgen]
pub fn pause(paused: bool) -> Result<(), JsError> {
    with_stage(|stage| stage.pace.paused = paused)
}

/// What `run --json` prints.
#[wasm_bindgen]
pub fn report() -> Result<String, JsError> {
    with_stage(|stage| Value::from(stage.world.report()).to_string())
}

#[wasm_bindgen]
pub fn act(act: &str) -> Result<(), JsError> {
    let act = serde_json::from_str(act)?;
    Ok(with_stage(|stage| stage.world.act(act))??)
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
    let card = |body: &super::Portrait| json!({ "id": body.id, "alive": body.death.is_none(), "energy": body.life.energy });
    with_stage(|stage| stage.selected.as_ref().map_or(Value::Null, card).to_string())
}
