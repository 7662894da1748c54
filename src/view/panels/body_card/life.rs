//! A body's life so far, and its ancestors.

use bevy_egui::egui::{Sense, Ui, vec2};

use crate::history::Moment;
use crate::runner::{BodyDetails, Choice};
use crate::view::panels::theme::{self, count, faint, section};
use crate::view::panels::{Tab, shape};
use crate::view::{Errand, Stage};

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails) {
    let life = &body.life;
    section(ui, "Its life so far", "click a moment to go back to it");
    let origin =
        life.descent.parent.map_or("Put into the world".into(), |parent| format!("Split from body {parent}"));
    let moments = body.diary.iter().map(|&(tick, moment)| match moment {
        Moment::AteBitter(taste) => (tick, format!("Last ate something bitter: {}", taste.name())),
        Moment::WasBitten => (tick, "Was last bitten".into()),
        Moment::HadChild => (tick, "Had its latest child".into()),
        Moment::Killed => (tick, "Made its latest kill".into()),
    });
    for (tick, words) in [(life.born, origin)].into_iter().chain(moments) {
        if theme::link_row(ui, &words, theme::TEXT, &format!("tick {}", count(tick))).clicked() {
            stage.following = true;
            stage.seek(tick);
        }
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(faint(format!("Age {}", count(body.tick - life.born))));
        ui.label(faint(format!(
            "· meals {} · children {}",
            count(life.deeds.meals.into()),
            life.deeds.children
        )));
        ui.label(faint(format!("· {} of {} nodes grown", body.frame.nodes().len(), body.genome.nodes.len())));
    });
    ui.horizontal_wrapped(|ui| buttons(ui, stage, body));
}

fn buttons(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails) {
    if ui.button("Keep").on_hover_text("Add it to your collection, which outlasts this world").clicked() {
        stage.collect(format!("{:.24} no. {}", body.family_name, body.id), &body.genome);
    }
    if ui.button("Edit in the workshop").clicked() {
        stage.open_in_workshop((**body.genome).clone());
        stage.select(Choice::Nothing);
    }
    if let Some(species) = body.species.filter(|_| ui.button("Its species").clicked()) {
        (stage.panels.tab, stage.panels.guide.page) = (Some(Tab::Species), Some(species));
        stage.panels.is_compact.then(|| stage.select(Choice::Nothing));
    }
    if ui.button("Export genome").clicked() {
        stage.errands.push(Errand::Export {
            name: format!("body-{}.toml", body.id),
            bytes: body.genome.to_toml().into(),
        });
    }
}

pub(super) fn ancestors(ui: &mut Ui, body: &BodyDetails) {
    theme::explain(
        ui,
        if body.ancestors.is_empty() { "It is a founder." } else { "From its parent back to its founder" },
    );
    for (id, ancestor) in &body.ancestors {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(44.0, 28.0), Sense::hover());
            shape::glyph(ui.painter(), rect, ancestor, theme::colour(body.colour()));
            ui.label(faint(format!(
                "Body {id}, generation {}, born at tick {}",
                ancestor.generation,
                count(ancestor.born)
            )));
        });
    }
}
