//! Autosaves in a browser: what `web/autosaves.js` is asked, and what it answers.

use wasm_bindgen::prelude::*;

use super::with_stage;
use crate::autosave::{Contents, StorageEvent, StorageRequest};
use crate::view::Stage;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = listAutosaves)]
    fn list();
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = readAutosave)]
    fn read(name: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = writeSmall)]
    fn write_small(name: &str, bytes: &[u8], replaces: Vec<String>);
    /// A save comes unpacked, in two pieces, and the browser compresses it away from the frame.
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = writeSave)]
    fn write_save(name: &str, heading: &[u8], state: &[u8], replaces: Vec<String>);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = removeAutosaves)]
    fn remove(names: Vec<String>);
}

pub(super) fn serve(stage: &mut Stage) {
    for request in stage.storage_requests() {
        match request {
            StorageRequest::List => list(),
            StorageRequest::Read(name) => read(&name),
            StorageRequest::Write { name, contents: Contents::Bytes(bytes), replaces } => {
                write_small(&name, &bytes, replaces)
            }
            StorageRequest::Write { name, contents: Contents::Save(save), replaces } => match save.unpacked()
            {
                Ok((heading, state)) => write_save(&name, &heading, state, replaces),
                Err(problem) => stage.hear_from_storage(StorageEvent::Written(name, Err(problem))),
            },
            StorageRequest::Remove(names) => remove(names),
        }
    }
}

/// Requests that follow from an answer go out at once, since a hidden tab gets no frames.
fn hear(event: StorageEvent) -> Result<(), JsError> {
    with_stage(|stage| {
        stage.hear_from_storage(event);
        serve(stage);
    })
}

#[wasm_bindgen(js_name = hearListed)]
pub fn hear_listed(names: Vec<String>, problem: Option<String>) -> Result<(), JsError> {
    hear(StorageEvent::Listed(problem.map_or(Ok(names), Err)))
}

#[wasm_bindgen(js_name = hearRead)]
pub fn hear_read(name: String, bytes: Vec<u8>, problem: Option<String>) -> Result<(), JsError> {
    hear(StorageEvent::Read(name, problem.map_or(Ok(bytes), Err)))
}

#[wasm_bindgen(js_name = hearWritten)]
pub fn hear_written(name: String, problem: Option<String>) -> Result<(), JsError> {
    hear(StorageEvent::Written(name, problem.map_or(Ok(()), Err)))
}

#[wasm_bindgen(js_name = hearCannotRemove)]
pub fn hear_cannot_remove(problem: String) -> Result<(), JsError> {
    hear(StorageEvent::CannotRemove(problem))
}

/// Keeps the world now: its journal, which is quick, and if asked its state too.
#[wasm_bindgen]
pub fn autosave(with_a_save: bool) -> Result<(), JsError> {
    with_stage(|stage| {
        stage.flush(with_a_save);
        serve(stage);
    })
}
