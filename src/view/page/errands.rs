//! The stage's errands in a browser: what `web/errands.js` is asked, and what it answers.

use bevy::math::Vec2;
use wasm_bindgen::prelude::*;

use super::{change_stage, with_stage};
use crate::history::Link;
use crate::runner::Request;
use crate::view::panels::TextSize;
use crate::view::{Errand, Stage};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = exportFile)]
    fn export_file(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = importFile)]
    fn import_file(wanted: usize);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = fetchFont)]
    fn fetch_font();
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = keepTextSize)]
    fn keep_text_size(size: usize);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn share(link: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn unshare();
}

pub(super) fn serve(stage: &mut Stage) {
    for errand in stage.outside_errands() {
        match errand {
            Errand::Export { name, bytes } => export_file(&name, &bytes),
            Errand::Import(wanted) => import_file(wanted as usize),
            Errand::FetchFont => fetch_font(),
            Errand::KeepTextSize(size) => keep_text_size(size as usize),
            Errand::Share(link) => share(&link),
            Errand::Unshare => unshare(),
            // The world's worker exports saves itself.
            Errand::ExportSave { .. } | Errand::Photograph | Errand::Print(_) => {}
        }
    }
}

/// If a button that asks for a file is at this pixel, the place in `Wanted::ALL` of what it takes.
#[wasm_bindgen(js_name = fileButtonAt)]
pub fn file_button_at(x: f32, y: f32) -> Result<Option<usize>, JsError> {
    with_stage(|stage| {
        let button = stage.panels.file_buttons.iter().find(|(rect, _)| rect.contains(Vec2::new(x, y)));
        button.map(|&(_, wanted)| wanted as usize)
    })
}

/// Opens the world that the page's address now links to, if it links to one.
#[wasm_bindgen(js_name = hearLink)]
pub fn hear_link(address: String) -> Result<(), JsError> {
    change_stage(|stage| _ = Link::is_meant(&address).then(|| stage.send(Request::OpenLink(address))))
}

/// Shows the player a problem of the page's.
#[wasm_bindgen(js_name = hearFailure)]
pub fn hear_failure(problem: String) -> Result<(), JsError> {
    change_stage(|stage| stage.warn(problem))
}

/// Whether the player has done something that the world's worker has not yet passed on to storage.
#[wasm_bindgen(js_name = hasUnkeptWork)]
pub fn has_unkept_work() -> Result<bool, JsError> {
    with_stage(|stage| !stage.connection.has_done(stage.last_change))
}

/// Takes the font for Chinese and Japanese, once it has been fetched.
#[wasm_bindgen(js_name = hearFont)]
pub fn hear_font(font: Vec<u8>) -> Result<(), JsError> {
    change_stage(|stage| stage.panels.fetched_font = Some(font))
}

/// Tells the stage whether the player's system asks for less motion.
#[wasm_bindgen(js_name = hearMotionPreference)]
pub fn hear_motion_preference(is_reduced: bool) -> Result<(), JsError> {
    change_stage(|stage| stage.reduces_motion = is_reduced)
}

/// Takes the place in `TextSize::ALL` of the size that the player chose on an earlier visit.
#[wasm_bindgen(js_name = hearTextSize)]
pub fn hear_text_size(size: usize) -> Result<(), JsError> {
    change_stage(|stage| stage.panels.text_size = TextSize::ALL.get(size).copied().unwrap_or_default())
}
