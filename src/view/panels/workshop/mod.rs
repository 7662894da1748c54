//! The Workshop tab: design a body, try it, train its gait, and release it.

mod anatomy;
mod designs;
mod starts;

use bevy::math::Vec2;
use bevy_egui::egui::{Button, CollapsingHeader, Sides, Ui, vec2};

pub(super) use designs::settle;

use super::pen::{self, Trial};
use super::theme::{self, faint};
use super::{fields, file_button, meters};
use crate::body::{Gene, Ladders};
use crate::engine::Seed;
use crate::lab::{Design, DesignError};
use crate::picture::{Coat, palette};
use crate::runner::{Job, Wanted};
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
    let reduces_motion = stage.reduces_motion;
    let trying = |ui: &mut Ui, stage: &mut Stage, height: f32| {
        let workshop = stage.workshop();
        let coat = Coat::plain(palette::WARM, &workshop.design);
        let trial = workshop.trial.get_or_insert_with(|| Trial::of(&workshop.design));
        pen::show(ui, trial, &coat, vec2(ui.available_width(), height), reduces_motion);
        training(ui, workshop);
        (!workshop.remark.is_empty()).then(|| ui.label(faint(&workshop.remark).color(theme::TEXT)));
        ui.horizontal_wrapped(|ui| release(ui, stage));
        ui.horizontal_wrapped(|ui| files(ui, stage));
        designs::list(ui, stage);
        CollapsingHeader::new("Genes").show_unindented(ui, |ui| genes(ui, stage.workshop()));
    };
    if ui.available_width() < 500.0 {
        // The shape comes first, since a phone's sheet has room for little else.
        anatomy::show(ui, stage.workshop(), 150.0);
        starts::show(ui, stage);
        return trying(ui, stage, 120.0);
    }
    starts::show(ui, stage);
    ui.columns(2, |columns| {
        columns[0].vertical(|ui| anatomy::show(ui, stage.workshop(), 260.0));
        columns[1].vertical(|ui| trying(ui, stage, 200.0));
    });
}

fn files(ui: &mut Ui, stage: &mut Stage) {
    file_button(ui, stage, "Import", Wanted::Genome);
    if ui.button("Export").clicked() {
        let bytes = stage.workshop().design.to_toml().into();
        stage.errands.push(Errand::Export { name: "genome.toml".into(), bytes });
    }
}

fn release(ui: &mut Ui, stage: &mut Stage) {
    let (field, typed) = fields::text(ui, "Lineage's name", &stage.workshop().name, 40, 110.0);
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
        let workshop = stage.workshop();
        let (design, name, count) = (workshop.design.clone(), workshop.name.clone(), workshop.count);
        stage.release(&design, &name, count);
    }
}

fn genes(ui: &mut Ui, workshop: &mut Workshop) {
    for gene in Gene::ALL {
        let buttons = |ui: &mut Ui| {
            let pressed = ["+", "-"].map(|sign| ui.add(theme::short_button(ui, sign)).clicked());
            ui.label(gene.show(&workshop.design));
            pressed
        };
        let [up, down] =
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
