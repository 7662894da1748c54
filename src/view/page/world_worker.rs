//! The runner in its Web Worker: what `web/world-worker.js` calls, and what it is asked to pass on to the page.

use std::cell::RefCell;

use bevy::platform::time::Instant;
use wasm_bindgen::prelude::*;

use crate::autosave::{Contents, StorageError, StorageEvent, StorageRequest};
use crate::engine::Crew;
use crate::history::{Link, Opening};
use crate::lab::BENCHMARKS;
use crate::runner::{Reply, Request, Update, Wanted, Wire, WorldRunner, for_a_player, from_bytes};
use crate::scene::Scene;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn publish(update: Vec<u8>);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = listAutosaves)]
    fn list();
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = readAutosave)]
    fn read(name: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = writeSmall)]
    fn write_small(name: &str, bytes: &[u8], replaces: Vec<String>);
    /// A save goes unpacked, in two pieces, and another worker compresses it.
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = writeSave)]
    fn write_save(name: &str, heading: &[u8], state: &[u8], replaces: Vec<String>);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = exportSave)]
    fn export_save(name: &str, heading: &[u8], state: &[u8]);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = removeAutosaves)]
    fn remove(names: Vec<String>);
}

struct Running {
    runner: WorldRunner,
    wire: Wire,
    advanced: Instant,
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
}

impl Running {
    fn serve_storage(&mut self) {
        for request in self.runner.storage_requests() {
            match request {
                StorageRequest::List => list(),
                StorageRequest::Read(name) => read(&name),
                StorageRequest::Write { name, contents: Contents::Bytes(bytes), replaces } => {
                    write_small(&name, &bytes, replaces)
                }
                StorageRequest::Write { name, contents: Contents::Save(save), replaces } => {
                    match save.unpacked() {
                        Ok((heading, state)) => write_save(&name, &heading, state, replaces),
                        Err(problem) => {
                            let problem = StorageError::other(problem.to_string());
                            self.runner.hear_from_storage(StorageEvent::Written(name, Err(problem)))
                        }
                    }
                }
                StorageRequest::Remove(names) => remove(names),
            }
        }
    }

    fn publish(&mut self, mut update: Update) {
        let pass_on = |reply| match reply {
            Reply::Save { name, save } => {
                let exported = save.unpacked().map(|(heading, state)| export_save(&name, &heading, state));
                exported.err().map(|problem| Reply::Warned(format!("Cannot save: {problem}")))
            }
            other => Some(other),
        };
        update.replies = update.replies.into_iter().filter_map(pass_on).collect();
        publish(self.wire.encode(update));
    }
}

/// Does some work, and then sends the page what that gives it to store and to show, in that order.
fn run<R>(with_a_snapshot: bool, work: impl FnOnce(&mut Running) -> R) -> Result<R, JsError> {
    RUNNING.with_borrow_mut(|running| {
        let running = running.as_mut().ok_or_else(|| JsError::new("the world has not started"))?;
        let result = work(running);
        running.serve_storage();
        let update =
            if with_a_snapshot { Some(running.runner.publish_now()) } else { running.runner.publish() };
        update.into_iter().for_each(|update| running.publish(update));
        Ok(result)
    })
}

/// For a script's call. By the time that it is answered, the page has a snapshot that shows its effect.
fn for_a_script<R>(work: impl FnOnce(&mut WorldRunner) -> R) -> Result<R, JsError> {
    run(true, |running| work(&mut running.runner))
}

/// Opens the world that `address` links to, or else the one that the page was given. That is the file `bytes` if there
/// are any, and otherwise the built-in lesson or scene of this name. Each of `settings` is `KEY=VALUE`, and `entropy` is
/// a random number.
#[wasm_bindgen(js_name = openWorld)]
pub fn open_world(
    address: &str,
    name: &str,
    is_a_lesson: bool,
    bytes: Option<Vec<u8>>,
    settings: Vec<String>,
    paused: bool,
    entropy: u64,
) -> Result<(), JsError> {
    let refuse = |error: &dyn std::fmt::Display| JsError::new(&for_a_player(error));
    let mut given = match bytes {
        Some(bytes) => Opening::of_file(name, &bytes).map_err(|error| refuse(&error))?,
        None if Link::is_meant(name) => Opening::named(name).map_err(|error| refuse(&error))?,
        None if is_a_lesson => Opening::Scene(Scene::of_lesson(name)?),
        None => Opening::Scene(Scene::built_in(name)?),
    };
    if let Opening::Scene(scene) = &mut given {
        settings.iter().try_for_each(|assignment| scene.set(assignment)).map_err(|error| refuse(&error))?;
    }
    let open = |opening: &Opening| WorldRunner::open(opening, Crew::default());
    let (mut runner, refusal) = match Link::is_meant(address).then(|| open(&Opening::named(address)?)) {
        Some(Ok(runner)) => (runner, None),
        refused => (open(&given)?, refused.and_then(Result::err)),
    };
    if paused && !runner.pace().is_seeking() {
        runner.pause(true);
    }
    runner.autosaves().start(entropy);
    RUNNING.set(Some(Running { runner, wire: Wire::default(), advanced: Instant::now() }));
    run(false, |running| {
        let mut first = running.runner.publish_now();
        first
            .replies
            .extend(refusal.map(|problem| Reply::Warned(for_a_player(format!("Cannot open {problem}")))));
        running.publish(first);
    })
}

/// Does what the stage asks.
#[wasm_bindgen(js_name = handleRequests)]
pub fn handle_requests(requests: &[u8]) -> Result<(), JsError> {
    run(false, |running| {
        from_bytes::<Vec<Request>>(requests).into_iter().for_each(|request| running.runner.handle(request))
    })
}

/// Runs the ticks that are due, and gives the milliseconds until it should be called again.
#[wasm_bindgen]
pub fn advance() -> Result<f64, JsError> {
    run(false, |Running { runner, advanced, .. }| {
        let last = std::mem::replace(advanced, Instant::now());
        runner.advance(*advanced - last);
        runner.idle_for().saturating_sub(advanced.elapsed()).as_secs_f64() * 1e3
    })
}

/// Opens a file that the player has picked or dropped. `wanted` is a place in [`Wanted::ALL`].
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: &str, bytes: &[u8], wanted: usize) -> Result<(), JsError> {
    for_a_script(|runner| runner.open_file(name, bytes, Wanted::ALL[wanted]))
}

/// Pauses, runs this many ticks at once, and gives the tick reached.
#[wasm_bindgen]
pub fn step(ticks: u32) -> Result<f64, JsError> {
    for_a_script(|runner| {
        runner.step(ticks);
        runner.world().tick() as f64
    })
}

/// Does an act that is given as JSON.
#[wasm_bindgen]
pub fn act(act: &str) -> Result<(), JsError> {
    let act = serde_json::from_str(act)?;
    Ok(for_a_script(|runner| runner.act(act, false))??)
}

/// What `run --json` prints.
#[wasm_bindgen]
pub fn report() -> Result<String, JsError> {
    for_a_script(|runner| serde_json::Value::from(runner.report()).to_string())
}

/// A link to the world, on the page with this address.
#[wasm_bindgen]
pub fn link(page: &str) -> Result<String, JsError> {
    Ok(for_a_script(|runner| runner.link(page))??)
}

/// One of `patchvale bench`'s workloads, in units a second.
#[wasm_bindgen]
pub fn bench(name: &str) -> Result<f64, JsError> {
    let bench = BENCHMARKS.iter().find(|bench| bench.name == name);
    Ok(bench.ok_or_else(|| JsError::new("there is no such benchmark"))?.run(Crew::default())?)
}

/// Keeps the world now: its journal, which is quick, and if asked its state too.
#[wasm_bindgen]
pub fn autosave(with_a_save: bool) -> Result<(), JsError> {
    for_a_script(if with_a_save { WorldRunner::autosave } else { WorldRunner::write_the_journal })
}

fn hear(event: StorageEvent) -> Result<(), JsError> {
    run(false, |running| running.runner.hear_from_storage(event))
}

fn outcome<T>(value: T, problem: Option<String>) -> Result<T, StorageError> {
    problem.map_or(Ok(value), |problem| Err(StorageError::other(problem)))
}

/// Storage has listed its files.
#[wasm_bindgen(js_name = hearListed)]
pub fn hear_listed(names: Vec<String>, problem: Option<String>) -> Result<(), JsError> {
    hear(StorageEvent::Listed(outcome(names, problem)))
}

/// Storage has read a file.
#[wasm_bindgen(js_name = hearRead)]
pub fn hear_read(name: String, bytes: Vec<u8>, problem: Option<String>) -> Result<(), JsError> {
    hear(StorageEvent::Read(name, outcome(bytes, problem)))
}

/// Storage has written a file.
#[wasm_bindgen(js_name = hearWritten)]
pub fn hear_written(name: String, problem: Option<String>) -> Result<(), JsError> {
    hear(StorageEvent::Written(name, outcome((), problem)))
}

/// Storage could not remove some files.
#[wasm_bindgen(js_name = hearCannotRemove)]
pub fn hear_cannot_remove(problem: String) -> Result<(), JsError> {
    hear(StorageEvent::CannotRemove(StorageError::other(problem)))
}
