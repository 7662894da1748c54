//! Playing in a browser. One compiled module runs in the page and in each of its Web Workers.
//!
//! | where | what it calls |
//! |---|---|
//! | the page | this file, `errands` and `handle` |
//! | the world's worker | `world_worker` |
//! | the workers of a long job | `jobs` |
//!
//! Each calls back through a global `patchvaleHost`, which its script sets.

mod errands;
mod handle;
mod jobs;
mod world_worker;

use std::cell::{Cell, RefCell};

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

pub(super) use jobs::WebJob;

use super::{Stage, idle};
use crate::runner::{Update, Wire, to_bytes};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn panicked(message: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn drawn();
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = sendRequests)]
    fn send_requests(requests: Vec<u8>);
}

thread_local! {
    /// Scripts and messages run between frames, and the stage waits here for them.
    static RESTING: RefCell<Option<Stage>> = const { RefCell::new(None) };
    static WIRE: RefCell<Wire> = RefCell::default();
    /// Makes an idle page draw a frame.
    static WAKE: RefCell<Option<Box<dyn Fn()>>> = const { RefCell::new(None) };
    /// Each waking puts off the frame that the last one asked for, so there is only one between frames.
    static IS_WAKING: Cell<bool> = const { Cell::new(false) };
}

/// Tells the script about a panic, which ends this instance of the program.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Takes what the world's worker has published. The first update makes the stage.
#[wasm_bindgen(js_name = hearUpdate)]
pub fn hear_update(bytes: &[u8]) -> Result<(), JsError> {
    let Update { replies, mut snapshot } = WIRE.with_borrow_mut(|wire| wire.decode(bytes));
    RESTING
        .with_borrow_mut(|stage| *stage = stage.take().or_else(|| Some(Stage::watching(*snapshot.take()?))));
    with_stage(|stage| {
        stage.receive(Update { replies, snapshot });
        // A hidden tab gets no frames, and its exports should not wait for one.
        errands::serve(stage);
    })?;
    wake();
    Ok(())
}

/// Draws the stage on the canvas `#valley`. `address` is the page's own.
#[wasm_bindgen]
pub fn start(address: &str) -> Result<(), JsError> {
    with_stage(|stage| stage.page = address.split(['?', '#']).next().unwrap_or(address).into())?;
    let window = Window { canvas: Some("#valley".into()), fit_canvas_to_parent: true, ..default() };
    let mut app = App::new();
    app.add_plugins(super::default_plugins(window).disable::<bevy::app::PanicHandlerPlugin>());
    WAKE.set(Some(Box::new(idle::waker(app.world().get_resource()))));
    app.add_plugins((super::plugin, idle::plugin))
        .add_systems(First, take_the_stage)
        .add_systems(Last, (handle::list_controls, put_the_stage_back).chain().after(super::LastLook))
        .run();
    Ok(())
}

fn take_the_stage(world: &mut World) {
    if let Some(stage) = RESTING.take() {
        world.insert_resource(stage);
    }
}

fn put_the_stage_back(world: &mut World) {
    errands::serve(&mut world.resource_mut());
    send(&mut world.resource_mut());
    RESTING.set(world.remove_resource());
    IS_WAKING.set(false);
    drawn();
}

fn send(stage: &mut Stage) {
    let requests = stage.take_requests();
    if !requests.is_empty() {
        send_requests(to_bytes(&requests));
    }
}

fn wake() {
    if !IS_WAKING.replace(true) {
        WAKE.with_borrow(|wake| wake.iter().for_each(|wake| wake()));
    }
}

fn with_stage<R>(work: impl FnOnce(&mut Stage) -> R) -> Result<R, JsError> {
    RESTING
        .with_borrow_mut(|stage| stage.as_mut().map(work))
        .ok_or_else(|| JsError::new("the world has not started"))
}

/// Changes the stage between frames. Its requests go at once, so that they come before a script's next call.
fn change_stage(change: impl FnOnce(&mut Stage)) -> Result<(), JsError> {
    with_stage(|stage| {
        change(stage);
        send(stage);
    })
    .inspect(|()| wake())
}
