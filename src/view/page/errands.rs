//! The stage's errands in a browser: what `web/errands.js` is asked, and what it answers.

use wasm_bindgen::prelude::*;

use super::with_stage;
use crate::history::{Link, Opening, Save};
use crate::view::{Errand, News, Parcel, Stage};

#[wasm_bindgen]
extern "C" {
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

pub(super) fn serve(stage: &mut Stage) {
    for errand in crate::view::outside_errands(stage) {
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
