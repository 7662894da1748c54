//! Playing in a browser, and the handle that the page gives to scripts.

use std::cell::RefCell;

use bevy::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::{Errand, News, Parcel, Stage};
use crate::body::Frame;
use crate::engine::{Crew, Id};
use crate::history::{Link, Opening, Save};
use crate::picture::body_on_screen;
use crate::scene::Scene;

#[wasm_bindgen]
extern "C" {
    /// The page's own functions, in `page.js`.
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn panicked(message: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn drawn();
    /// A save comes unpacked, in two pieces, and the browser compresses it away from the frame.
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn keep(name: &str, heading: &[u8], state: &[u8], then_forget: Vec<String>);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = exportSave)]
    fn export_save(name: &str, heading: &[u8], state: &[u8]);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = exportFile)]
    fn export_file(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = importFile)]
    fn import_file();
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = fetchKept)]
    fn fetch_kept(name: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn forget(name: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = setAside)]
    fn set_aside(name: &str);
}

thread_local! {
    /// Scripts run between frames, and the stage waits here for them.
    static RESTING: RefCell<Option<Stage>> = const { RefCell::new(None) };
    /// Listed only once a script has asked.
    static CONTROLS: RefCell<Option<Vec<Value>>> = const { RefCell::new(None) };
}

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Opens a world on the canvas `#valley`: the one that `address` links to, or else a built-in scene.
/// Each of `settings` is `KEY=VALUE`, and `now` is in milliseconds since 1970.
#[wasm_bindgen]
pub fn start(
    address: &str,
    scene: &str,
    settings: Vec<String>,
    paused: bool,
    now: f64,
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
    stage.shelf.now = Some(std::time::Duration::from_millis(now as u64));
    stage.page = address.split(['?', '#']).next().unwrap_or(address).into();

    let window = Window { canvas: Some("#valley".into()), fit_canvas_to_parent: true, ..default() };
    let mut app = App::new();
    app.add_plugins(super::default_plugins(window).disable::<bevy::app::PanicHandlerPlugin>());
    app.insert_resource(stage)
        .add_plugins(super::plugin)
        .add_systems(First, wake)
        .add_systems(Last, (list_controls, rest).chain())
        .run();
    Ok(())
}

fn wake(world: &mut World) {
    if let Some(stage) = RESTING.take() {
        world.insert_resource(stage);
    }
}

fn list_controls(mut egui: Single<(&mut bevy_egui::EguiContext, &bevy_egui::EguiOutput)>) {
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

fn rest(world: &mut World) {
    super::job::work();
    serve(&mut world.resource_mut());
    RESTING.set(world.remove_resource());
    drawn();
}

fn serve(stage: &mut Stage) {
    for errand in super::outside_errands(stage) {
        let mut hand_over = |save: &Save, take: &dyn Fn(&[u8], &[u8])| match save.unpacked() {
            Ok((heading, state)) => take(&heading, state),
            Err(problem) => stage.warn(format!("Cannot save: {problem}")),
        };
        match errand {
            Errand::Keep { name, save, then_forget } => {
                hand_over(&save, &|heading, state| keep(&name, heading, state, then_forget.clone()))
            }
            Errand::ExportSave { name, save } => {
                hand_over(&save, &|heading, state| export_save(&name, heading, state))
            }
            Errand::Export { name, bytes } => export_file(&name, &bytes),
            Errand::Import => import_file(),
            Errand::Fetch(name) => fetch_kept(&name),
            Errand::Forget(name) => forget(&name),
            Errand::SetAside(name) => set_aside(&name),
            Errand::Photograph(_) => {}
        }
    }
}

#[wasm_bindgen(js_name = hearShelf)]
pub fn hear_shelf(names: Vec<String>) -> Result<(), JsError> {
    with_stage(|stage| stage.hear(News::Shelf(names)))
}

/// A file from the shelf, or else from the player.
#[wasm_bindgen(js_name = hearFile)]
pub fn hear_file(name: String, bytes: &[u8], kept: bool) -> Result<(), JsError> {
    let parcel = Parcel::of_file(&name, bytes);
    with_stage(|stage| stage.hear(if kept { News::Fetched { name, parcel } } else { News::Imported(parcel) }))
}

#[wasm_bindgen(js_name = hearLink)]
pub fn hear_link(address: &str) -> Result<(), JsError> {
    with_stage(|stage| {
        Link::is_meant(address)
            .then(|| stage.hear(News::Imported(Opening::named(address).map(Parcel::World))))
    })
    .map(drop)
}

#[wasm_bindgen(js_name = hearFailure)]
pub fn hear_failure(problem: String) -> Result<(), JsError> {
    with_stage(|stage| stage.warn(problem))
}

/// Keeps the world now, since a hidden tab gets no frames.
#[wasm_bindgen]
pub fn autosave() -> Result<(), JsError> {
    with_stage(|stage| {
        stage.autosave();
        serve(stage);
    })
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
    with_stage(|stage| stage.try_act(act, false))?.map_err(|problem| JsError::new(&problem))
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
