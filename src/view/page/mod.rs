//! Playing in a browser.

mod errands;
mod handle;
mod storage;

use std::cell::RefCell;

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::Stage;
use crate::engine::Crew;
use crate::history::{Link, Opening};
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

/// Opens a world on the canvas `#valley`: the one that `address` links to, or else a built-in scene.
/// Each of `settings` is `KEY=VALUE`, and `entropy` is a random number.
#[wasm_bindgen]
pub fn start(
    address: &str,
    scene: &str,
    settings: Vec<String>,
    paused: bool,
    entropy: u64,
) -> Result<(), JsError> {
    let mut scene = Scene::built_in(scene)?;
    settings.iter().try_for_each(|assignment| scene.set(assignment))?;
    let open = |opening: &Opening| Stage::open(opening, Crew::default());
    let mut stage = match Link::is_meant(address).then(|| open(&Opening::named(address)?)) {
        Some(Ok(stage)) => stage,
        refused => {
            let mut stage = open(&Opening::Scene(scene)).map_err(|problem| JsError::new(&problem))?;
            refused
                .and_then(Result::err)
                .into_iter()
                .for_each(|problem| stage.warn(format!("Cannot open {problem}")));
            stage
        }
    };
    stage.pace.paused = paused;
    stage.autosaves.start(entropy);
    stage.page = address.split(['?', '#']).next().unwrap_or(address).into();

    let window = Window { canvas: Some("#valley".into()), fit_canvas_to_parent: true, ..default() };
    let mut app = App::new();
    app.add_plugins(super::default_plugins(window).disable::<bevy::app::PanicHandlerPlugin>());
    app.insert_resource(stage)
        .add_plugins(super::plugin)
        .add_systems(First, wake)
        .add_systems(Last, (handle::list_controls, rest).chain())
        .run();
    Ok(())
}

fn wake(world: &mut World) {
    if let Some(stage) = RESTING.take() {
        world.insert_resource(stage);
    }
}

fn rest(world: &mut World) {
    super::job::work(world.resource::<Time<Real>>().delta());
    errands::serve(&mut world.resource_mut());
    storage::serve(&mut world.resource_mut());
    RESTING.set(world.remove_resource());
    drawn();
}

fn with_stage<R>(work: impl FnOnce(&mut Stage) -> R) -> Result<R, JsError> {
    RESTING
        .with_borrow_mut(|stage| stage.as_mut().map(work))
        .ok_or_else(|| JsError::new("the world has not started"))
}
