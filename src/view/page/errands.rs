//! The stage's errands in a browser: what `web/errands.js` is asked, and what it answers.

use bevy::math::Vec2;
use wasm_bindgen::prelude::*;

use super::with_stage;
use crate::history::{Link, Opening};
use crate::view::{Errand, FileData, FileResult, Stage, Wanted};

#[wasm_bindgen]
extern "C" {
    /// A save comes unpacked, in two pieces, and the browser compresses it away from the frame.
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = exportSave)]
    fn export_save(name: &str, heading: &[u8], state: &[u8]);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = exportFile)]
    fn export_file(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = importFile)]
    fn import_file(genome_only: bool);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn share(link: &str);
    #[wasm_bindgen(js_namespace = patchvaleHost)]
    fn unshare();
}

pub(super) fn serve(stage: &mut Stage) {
    for errand in stage.outside_errands() {
        match errand {
            Errand::ExportSave { name, save } => match save.unpacked() {
                Ok((heading, state)) => export_save(&name, &heading, state),
                Err(problem) => stage.warn(format!("Cannot save: {problem}")),
            },
            Errand::Export { name, bytes } => export_file(&name, &bytes),
            Errand::Import(wanted) => import_file(wanted == Wanted::Genome),
            Errand::Share(link) => share(&link),
            Errand::Unshare => unshare(),
            Errand::Photograph(_) => {}
        }
    }
}

/// If a button that asks for a file is at this pixel, whether it takes only a genome.
#[wasm_bindgen(js_name = fileButtonAt)]
pub fn file_button_at(x: f32, y: f32) -> Result<Option<bool>, JsError> {
    with_stage(|stage| {
        let button = stage.desk.file_buttons.iter().find(|(rect, _)| rect.contains(Vec2::new(x, y)));
        button.map(|&(_, wanted)| wanted == Wanted::Genome)
    })
}

#[wasm_bindgen(js_name = hearFile)]
pub fn hear_file(name: &str, bytes: &[u8], genome_only: bool) -> Result<(), JsError> {
    let wanted = if genome_only { Wanted::Genome } else { Wanted::Anything };
    with_stage(|stage| stage.hear(FileResult::Imported(FileData::of_file(name, bytes), wanted)))
}

#[wasm_bindgen(js_name = hearLink)]
pub fn hear_link(address: &str) -> Result<(), JsError> {
    with_stage(|stage| {
        if Link::is_meant(address) {
            stage.hear(FileResult::Imported(Opening::named(address).map(FileData::World), Wanted::Anything));
        }
    })
}

#[wasm_bindgen(js_name = hearFailure)]
pub fn hear_failure(problem: String) -> Result<(), JsError> {
    with_stage(|stage| stage.warn(problem))
}
