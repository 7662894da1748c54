//! The Worlds tab: sharing and keeping this world, and opening another.

use bevy_egui::egui::{Button, TextEdit, Ui};

use super::theme::{self, count, faint, section};
use super::{autosaves, fields, file_button};
use crate::runner::{Export, Request, Wanted};
use crate::scene::BUILT_IN_SCENES;
use crate::view::{Errand, Stage};

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    section(ui, "This world", "");
    ui.horizontal_wrapped(|ui| files(ui, stage));
    link(ui, stage);
    section(ui, "Another world", "this one is kept");
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::label("seed"));
        let (_, typed) = fields::text(ui, "Seed", &stage.panels.seed, 30, 110.0);
        typed.into_iter().for_each(|seed| stage.panels.seed = seed);
        file_button(ui, stage, "Open a file", Wanted::Anything)
            .on_hover_text("A save, a scene, a rule set, a lesson, a genome, or a map of heights. It can also be dropped here.");
    });
    for &(name, text) in BUILT_IN_SCENES {
        ui.horizontal(|ui| {
            if ui.add(Button::new(name).min_size([84.0, 22.0].into())).clicked() {
                start(stage, name);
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
    autosaves::list(ui, stage);
}

/// The link that was last shared, while it leads to the world on screen.
pub(super) fn link(ui: &mut Ui, stage: &Stage) {
    // The page shows the link in a field of its own, which any browser can copy from.
    if let Some(link) = stage.panels.link.as_ref().filter(|_| cfg!(not(target_arch = "wasm32"))) {
        let label = ui.label(faint(format!("The link to tick {}", count(stage.snapshot().status.tick))));
        ui.add(TextEdit::singleline(&mut link.address.as_str()).desired_width(f32::INFINITY))
            .labelled_by(label.id);
    }
}

pub(super) fn share(ui: &mut Ui, stage: &mut Stage, label: &str) {
    if ui.button(label).on_hover_text("Copy a link that replays what you see, bit for bit").clicked() {
        stage.send(Request::Share { page: stage.page.clone() });
    }
}

pub(super) fn share_and_save(ui: &mut Ui, stage: &mut Stage) {
    share(ui, stage, "Share");
    if ui.button("Save").on_hover_text("The whole world, with all its branches, as one file").clicked() {
        stage.send(Request::Export(Export::Save));
    }
}

fn files(ui: &mut Ui, stage: &mut Stage) {
    share_and_save(ui, stage);
    if ui.button("Export scene").on_hover_text("The settings as they now stand, as TOML").clicked() {
        stage.send(Request::Export(Export::Scene));
    }
    if ui.button("Picture").on_hover_text("The view as a PNG, without the panels").clicked() {
        stage.errands.push(Errand::Photograph);
    }
    let hint = "Up to 20 seconds of the view as a GIF, without the panels";
    if stage.snapshot().status.filmed.is_none() && ui.button("Record a clip").on_hover_text(hint).clicked() {
        stage.send(Request::Film(true));
        stage.panels.tab = None;
    }
}

fn start(stage: &mut Stage, name: &str) {
    match stage.panels.seed.trim().parse::<i64>().ok().and_then(|seed| u64::try_from(seed).ok()) {
        Some(seed) => stage.send(Request::StartScene { name: name.into(), seed }),
        None => stage.warn("The seed must be a whole number from 0 up."),
    }
}
