//! Autosaved worlds: a row for each, in the Worlds tab and in the offer to continue.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, ColorImage, Label, Rect, Sense, Sides, TextureHandle, Ui, vec2};
use chrono::Timelike;

use super::theme::{self, count, faint, section};
use crate::runner::Request;
use crate::runner::details::AutosaveRow;
use crate::view::Stage;

const PICTURE: egui::Vec2 = vec2(60.0, 38.0);
/// With less width than this, the buttons go under the seed and the date.
const ROOM_FOR_ONE_LINE: f32 = 270.0;

/// By the id of each autosaved world, the time that its picture is of, and that picture.
pub(super) type Thumbnails = BTreeMap<String, (u64, Option<TextureHandle>)>;

pub(super) fn list(ui: &mut Ui, stage: &mut Stage) {
    let autosaves = stage.snapshot().details.autosaves.clone();
    stage
        .panels
        .thumbnails
        .retain(|id, _| autosaves.worlds.iter().chain(&autosaves.offer).any(|world| world.id == *id));
    if !autosaves.worlds.is_empty() {
        section(ui, "Autosaves", "the latest first");
    }
    if let Some(problem) = &autosaves.save_problem {
        ui.label(faint(format!(
            "This world is kept, but will be slow to open: its state was not written ({problem})."
        )));
    }
    for world in &autosaves.worlds {
        let (title, deleting) =
            (format!("{}, tick {}", world.title, count(world.tick)), &mut stage.panels.deleting);
        let buttons = |ui: &mut Ui| {
            let delete = delete_button(ui, deleting, world.id.clone());
            (delete, open_button(ui, world.is_current))
        };
        match ui.push_id(&world.id, |ui| row(ui, &mut stage.panels.thumbnails, world, title, buttons)).inner {
            (true, _) => stage.send(Request::DeleteAutosave(world.id.clone())),
            (_, true) => stage.send(Request::Continue(world.id.clone())),
            _ => {}
        }
    }
}

/// A button to open something, unless that is open already. It says whether it was pressed.
pub(super) fn open_button(ui: &mut Ui, is_open: bool) -> bool {
    if is_open { ui.label(faint("open now")) } else { ui.button("Open") }.clicked()
}

/// A button that asks first. `asking` is the thing whose button has been pressed once. It says when it is confirmed.
pub(super) fn delete_button(ui: &mut Ui, asking: &mut Option<String>, thing: String) -> bool {
    let is_asking = asking.as_ref() == Some(&thing);
    let pressed = ui.button(if is_asking { "Delete for good" } else { "Delete" }).clicked();
    if pressed {
        *asking = (!is_asking).then_some(thing);
    }
    pressed && is_asking
}

/// A picture, and beside it some words over the seed, the date and some buttons.
pub(super) fn row<R>(
    ui: &mut Ui,
    thumbnails: &mut Thumbnails,
    world: &AutosaveRow,
    words: String,
    buttons: impl FnOnce(&mut Ui) -> R,
) -> R {
    let seed = world.seed.map(|seed| format!("seed {seed} · ")).unwrap_or_default();
    let details = |ui: &mut Ui| ui.add(Label::new(faint(seed + &date(world.stamp))).truncate());
    let shown = ui.horizontal(|ui| {
        picture(ui, thumbnails, world);
        ui.vertical(|ui| {
            ui.add(Label::new(words).truncate());
            if ui.available_width() < ROOM_FOR_ONE_LINE {
                details(ui);
                return Sides::new().height(18.0).show(ui, |_| {}, buttons).1;
            }
            Sides::new().height(18.0).shrink_left().show(ui, details, buttons).1
        })
    });
    shown.inner.inner
}

/// The local date and time of a moment in milliseconds since 1970.
pub(super) fn date(stamp: u64) -> String {
    let moment = chrono::DateTime::from_timestamp_millis(stamp as i64).unwrap_or_default();
    let local = moment.with_timezone(&chrono::Local);
    format!("{} {:02}:{:02}", local.date_naive(), local.hour(), local.minute())
}

fn picture(ui: &mut Ui, thumbnails: &mut Thumbnails, world: &AutosaveRow) {
    let (frame, response) = ui.allocate_exact_size(PICTURE, Sense::hover());
    if !ui.is_rect_visible(frame) {
        return;
    }
    ui.painter().rect_filled(frame, 4, theme::WELL);
    let (stamp, texture) = thumbnails.entry(world.id.clone()).or_default();
    if std::mem::replace(stamp, world.stamp) != world.stamp {
        *texture = (!world.picture.is_empty()).then(|| {
            let pixels = ColorImage::from_rgb(world.picture_size, &world.picture);
            ui.ctx().load_texture("autosave", pixels, egui::TextureOptions::LINEAR)
        });
    }
    if let Some(texture) = texture {
        let size = texture.size_vec2() * (PICTURE / texture.size_vec2()).min_elem();
        egui::Image::new(&*texture)
            .corner_radius(4)
            .paint_at(ui, Rect::from_center_size(frame.center(), size));
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Picture of the autosave")
        });
    }
}
