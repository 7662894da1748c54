//! A body's card: what it is doing and why, over a tab for each part of it.

mod brain;
mod experiments;
mod life;
mod likings;

use bevy::math::Vec2;
use bevy_egui::egui::{Button, Id, Label, RichText, ScrollArea, Sides, Ui, vec2};

use super::meters::share_bar;
use super::theme::{self, count, sides};
use super::{card, forces, shape, sketch};
use crate::body::{Fate, Gene};
use crate::meetings::Health;
use crate::picture::Pose;
use crate::runner::{BodyDetails, Choice};
use crate::view::Stage;

/// While the world plays, the sentences change no more often than this many seconds, so that they can be read.
const READING_TIME: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum BodyTab {
    #[default]
    Life,
    Senses,
    Brain,
    Prediction,
    Plan,
    Muscles,
    Genes,
    Prices,
    Ancestors,
    Experiment,
}

/// Its name, species, health and energy, or how it died.
pub(super) fn heading(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails) {
    let skin = theme::colour(body.colour());
    let family = RichText::new(format!("{}, generation {}", body.family_name, body.life.descent.generation))
        .color(skin);
    card::creature_title(ui, stage, &format!("Body {}", body.id), family, body.death.is_none());
    let Some(fate) = body.death else {
        let health = match body.health {
            Some(Health::Sick { .. }) => RichText::new("Sick").color(theme::BAD),
            Some(Health::Over { .. }) => theme::label("Immune"),
            _ => theme::label("Well"),
        };
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 15.0;
            ui.horizontal(|ui| {
                ui.label(health);
                ui.label(format!("Energy {}", body.life.energy));
                share_bar(ui, body.life.energy as f32 / body.genome.split_at as f32, skin)
                    .on_hover_text(format!("It starves at 0, and splits in two at {}", body.genome.split_at));
            });
        });
        return ui.add_space(2.0);
    };
    let how = match fate {
        Fate::Starved => format!("Starved at tick {}", count(body.tick)),
        Fate::Burnt => format!("Burnt at tick {}", count(body.tick)),
        Fate::KilledBy(killer) => format!("Killed by body {killer}"),
        Fate::Removed => "Taken out of the world".into(),
    };
    let how = |ui: &mut Ui| ui.add(Label::new(RichText::new(how).color(theme::BAD)).wrap());
    if Sides::new().shrink_left().wrap().show(ui, how, |ui| ui.button("Go to its nearest kin").clicked()).1 {
        stage.find(Choice::KinOf(body.id));
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails) {
    ui.horizontal_top(|ui| {
        if !stage.panels.is_compact {
            let size = Vec2::new(108.0, 88.0);
            sketch::portrait(
                ui,
                &Pose::posed(&body.frame, &body.genome, size).strokes(&body.genome, &body.coat),
                vec2(size.x, size.y),
            );
        }
        ui.vertical(|ui| account(ui, stage, body));
    });
    ui.add_space(3.0);
    if stage.panels.is_compact {
        ScrollArea::horizontal().show(ui, |ui| ui.horizontal(|ui| tabs(ui, stage)));
    } else {
        ui.horizontal_wrapped(|ui| tabs(ui, stage));
    }
    match stage.panels.body_tab {
        BodyTab::Life => {
            likings::show(ui, body);
            life::show(ui, stage, body);
        }
        BodyTab::Senses => brain::senses(ui, body),
        BodyTab::Brain => brain::patches(ui, body),
        BodyTab::Prediction => brain::prediction(ui, body),
        BodyTab::Plan => brain::plan(ui, body),
        BodyTab::Muscles => {
            shape::show(ui, body, vec2(ui.available_width(), 130.0));
            theme::section(ui, "Forces on its nodes", "");
            forces::on_a_body(ui, body);
        }
        BodyTab::Genes => genes(ui, body),
        BodyTab::Prices => prices(ui, body),
        BodyTab::Ancestors => life::ancestors(ui, body),
        BodyTab::Experiment => experiments::show(ui, stage, body),
    }
}

fn tabs(ui: &mut Ui, stage: &mut Stage) {
    use BodyTab::*;
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    ui.spacing_mut().button_padding.x *= 0.75;
    for tab in [Life, Senses, Brain, Prediction, Plan, Muscles, Genes, Prices, Ancestors, Experiment] {
        let button = Button::new(format!("{tab:?}")).selected(stage.panels.body_tab == tab);
        ui.add(button).clicked().then(|| stage.panels.body_tab = tab);
    }
    stage.panels.inspecting |= ui.button("Inspect").on_hover_text("Every neuron and weight, live").clicked();
}

fn account(ui: &mut Ui, stage: &Stage, body: &BodyDetails) {
    let (now, slot) = (ui.input(|input| input.time), Id::new("account"));
    let held = ui.data(|data| data.get_temp::<(u64, f64, [String; 2])>(slot)).filter(|&(id, since, _)| {
        id == body.id.0 && now < since + READING_TIME && stage.pace().is_playing() && body.death.is_none()
    });
    let told = held.unwrap_or_else(|| (body.id.0, now, [body.doing(), body.reason()]));
    ui.data_mut(|data| data.insert_temp(slot, told.clone()));
    let (.., [doing, reason]) = told;
    // Room for the longest usual sentences, so that the tabs under them stay put.
    ui.set_min_height(theme::font(ui, if stage.panels.is_compact { 66.0 } else { 100.0 }).size);
    ui.add(Label::new(RichText::new(doing).color(theme::BRIGHT)).wrap());
    body.death.is_none().then(|| ui.add(Label::new(reason).wrap()));
}

fn genes(ui: &mut Ui, body: &BodyDetails) {
    theme::explain(
        ui,
        "What it inherited, besides its shape and the weights of its brain. A child's may differ by a step.",
    );
    for gene in Gene::ALL.into_iter().filter(|gene| body.has_likings() || !gene.is_of_appetite()) {
        sides(ui, theme::label(gene.name()), gene.show(&body.genome));
    }
}

fn prices(ui: &mut Ui, body: &BodyDetails) {
    let total: f32 = body.bill.iter().map(|(_, price)| price).sum();
    theme::explain(
        ui,
        &format!("Living costs it {total:.3} units of energy a tick, on average. A mouthful gives one."),
    );
    for (item, price) in body.bill.iter().filter(|(_, price)| *price > 0.0) {
        sides(ui, theme::label(item), format!("{price:.4}"));
    }
}
