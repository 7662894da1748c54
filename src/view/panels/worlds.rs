//! The Worlds tab: sharing and keeping this world, and opening another.

use bevy_egui::egui::{Button, Sides, TextEdit, Ui};

use super::theme::{self, count, faint, section};
use crate::engine::Seed;
use crate::history::Opening;
use crate::scene::{BUILT_IN_SCENES, Scene};
use crate::view::{Errand, Stage};

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    section(ui, "This world", "");
    ui.horizontal_wrapped(|ui| files(ui, stage));
    if let Some(link) = &stage.desk.link {
        ui.add(TextEdit::singleline(&mut link.as_str()).desired_width(f32::INFINITY));
    }
    section(ui, "Another world", "this one is kept");
    ui.horizontal(|ui| {
        let label = ui.label(theme::label("seed"));
        ui.add(TextEdit::singleline(&mut stage.desk.seed).desired_width(110.0)).labelled_by(label.id);
        if ui
            .button("Open a file")
            .on_hover_text("A save, a scene, a rule set or a genome. It can also be dropped here.")
            .clicked()
        {
            stage.errands.push(Errand::Import);
        }
    });
    for &(name, text) in BUILT_IN_SCENES {
        ui.horizontal(|ui| {
            if ui.add(Button::new(name).min_size([84.0, 22.0].into())).clicked() {
                start(stage, name).unwrap_or_else(|problem| stage.warn(problem));
            }
            ui.add(
                bevy_egui::egui::Label::new(faint(
                    text.lines()
                        .find_map(|line| line.strip_prefix("about = "))
                        .unwrap_or_default()
                        .trim_matches('"'),
                ))
                .wrap(),
            );
        });
    }
    if !stage.shelf.kept.is_empty() {
        section(ui, "Autosaves", "the latest first");
    }
    for kept in stage.shelf.kept.clone() {
        let is_asked = stage.desk.deleting == Some(kept.name());
        let buttons = |ui: &mut Ui| {
            [if is_asked { "Delete for good" } else { "Delete" }, "Open"]
                .map(|label| ui.small_button(label).clicked())
        };
        match Sides::new()
            .height(18.0)
            .show(ui, |ui| ui.label(format!("{}, tick {}", kept.title, count(kept.tick))), buttons)
            .1
        {
            [true, _] if is_asked => stage.errands.push(Errand::Forget(kept.name())),
            [true, _] => stage.desk.deleting = Some(kept.name()),
            [_, true] => stage.errands.push(Errand::Fetch(kept.name())),
            _ => {}
        }
    }
}

fn files(ui: &mut Ui, stage: &mut Stage) {
    if ui.button("Share").on_hover_text("Copy a link that replays this world, bit for bit").clicked() {
        stage.desk.link =
            stage.link().map_err(|problem| stage.warn(format!("There is no link: {problem}."))).ok();
        if let Some(link) = stage.desk.link.clone() {
            ui.ctx().copy_text(link);
            stage.say("The link is on the clipboard.");
        }
    }
    if ui.button("Save").on_hover_text("The whole world as one file").clicked() {
        let errand = Errand::ExportSave { name: stage.file_name("save"), save: stage.save() };
        stage.errands.push(errand);
    }
    if ui.button("Export scene").on_hover_text("The settings as they now stand, as TOML").clicked() {
        stage.errands.push(Errand::Export {
            name: format!("{}.toml", stage.file_title()),
            bytes: stage.scene_now().to_toml().into(),
        });
    }
    if ui.button("Picture").on_hover_text("The view as a PNG, without the panels").clicked() {
        stage.errands.push(Errand::Photograph(stage.file_name("png")));
    }
}

fn start(stage: &mut Stage, name: &str) -> Result<(), String> {
    let mut scene = Scene::built_in(name).map_err(|error| error.to_string())?;
    let seed = stage.desk.seed.trim().parse::<i64>().ok().and_then(|seed| u64::try_from(seed).ok());
    scene.seed = Seed(seed.ok_or("The seed must be a whole number from 0 up.")?);
    stage.change_world(&Opening::Scene(scene))
}
