//! The Workshop tab: design a body, try it, train its gait, and release it.

mod anatomy;
mod designs;

use bevy::math::Vec2;
use bevy_egui::egui::{Button, CollapsingHeader, Sides, Ui};

pub(super) use designs::settle;

use super::pen::{self, Trial};
use super::theme::{self, faint};
use super::{fields, file_button, meters};
use crate::body::{Gene, Ladders, founder_in};
use crate::engine::Seed;
use crate::lab::{Design, DesignError};
use crate::runner::{Job, Request, Wanted};
use crate::scene::Scene;
use crate::view::job::{self, RunningJob};
use crate::view::{Errand, Stage};

/// A body being designed.
pub struct Workshop {
    /// Its genome, which is always sound.
    pub design: Design,
    /// The design as undo and the autosaves last saw it.
    settled: Design,
    /// The name that its lineage is released under.
    pub name: String,
    /// How many bodies are released at a time.
    pub count: u8,
    picked: Part,
    /// Pixels to a cell, which holds still while a node is dragged.
    framing: Option<(Vec2, f32)>,
    trial: Option<Trial>,
    /// With the design that it began with, since editing goes on meanwhile.
    training: Option<(RunningJob, Design)>,
    trainings: u64,
    /// Why the last change was refused, or what training came to.
    remark: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Node(usize),
    Spring(usize),
}

impl Default for Workshop {
    fn default() -> Self {
        Self::with(Design::default(), "My bodies".into())
    }
}

impl Workshop {
    fn with(design: Design, name: String) -> Self {
        let (settled, (framing, trial, training, trainings, remark)) = (design.clone(), Default::default());
        Self {
            design,
            settled,
            name,
            count: 20,
            picked: Part::Node(0),
            framing,
            trial,
            training,
            trainings,
            remark,
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Design) -> Result<(), DesignError>) {
        self.remark =
            change(&mut self.design).err().map(|problem| format!("Not done: {problem}.")).unwrap_or_default();
        self.trial = None;
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Start from none").clicked() {
            stage.take_up(Design::default());
        }
        if ui.button("Founder").clicked()
            && let Some(design) =
                founder_in("patchvale", None).ok().and_then(|genome| Design::of(genome).ok())
        {
            stage.take_up(design);
        }
        file_button(ui, stage, "Import", Wanted::Genome);
        if ui.button("Export").clicked() {
            let bytes = stage.workshop().design.to_toml().into();
            stage.errands.push(Errand::Export { name: "genome.toml".into(), bytes });
        }
    });
    designs::list(ui, stage);
    let workshop = stage.workshop();
    anatomy::show(ui, workshop);
    CollapsingHeader::new("Genes").show_unindented(ui, |ui| genes(ui, workshop));
    pen::show(ui, workshop.trial.get_or_insert_with(|| Trial::of(&workshop.design)));
    training(ui, workshop);
    if !workshop.remark.is_empty() {
        ui.label(faint(&workshop.remark).color(theme::TEXT));
    }
    ui.horizontal(|ui| release(ui, stage));
}

fn release(ui: &mut Ui, stage: &mut Stage) {
    let (field, typed) = fields::text(ui, "Lineage's name", &stage.workshop().name, 40, 130.0);
    field.on_hover_text("The name of the lineage");
    if let Some(name) = typed {
        stage.workshop().name = name;
        stage.keep_design(None);
    }
    ui.add(fields::number(ui, &mut stage.workshop().count, 1..=255).suffix(" bodies"));
    let button = ui
        .add_enabled(stage.snapshot().world.has_bodies, Button::new("Release"))
        .on_hover_text("In the middle of the view. The Bodies brush places them anywhere.")
        .on_disabled_hover_text(
            "This world has no bodies. Open one that has, such as the valley; the design stays here.",
        );
    if button.clicked() {
        let middle = stage.panels.clearing.and_then(|middle| stage.view.world_from_screen(middle));
        stage.send_act(Request::Release(stage.dab("bodies", 8, middle.unwrap_or(stage.view.centre).cell)));
    }
}

fn genes(ui: &mut Ui, workshop: &mut Workshop) {
    for gene in Gene::ALL {
        let buttons = |ui: &mut Ui| {
            [
                ui.small_button("+").clicked(),
                ui.small_button("-").clicked(),
                ui.label(gene.show(&workshop.design)).clicked(),
            ]
        };
        let [up, down, _] =
            Sides::new().height(16.0).show(ui, |ui| ui.label(theme::label(gene.name())), buttons).1;
        if up || down {
            workshop.edit(|design| {
                design.change(|genome| gene.set(genome, Ladders::default().step(gene, gene.of(genome), up)))
            });
        }
    }
}

fn training(ui: &mut Ui, workshop: &mut Workshop) {
    ui.horizontal(|ui| match &workshop.training {
        Some((job, _)) => {
            let is_cancelled = meters::job_bar(ui, "Training", job.progress());
            workshop.training.take_if(|_| is_cancelled);
        }
        None if ui
            .button("Train its gait")
            .on_hover_text("Search for a rhythm with which this shape reaches food")
            .clicked() =>
        {
            workshop.trainings += 1;
            let training = Job::Training((*workshop.design).clone().into(), Seed(workshop.trainings));
            workshop.training = Some((job::start(training, &Scene::default()), workshop.design.clone()));
        }
        None => {}
    });
}
