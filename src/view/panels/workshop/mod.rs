//! The Workshop tab: design a body, try it, train its gait, and release it.

mod anatomy;
mod designs;

use bevy::math::Vec2;
use bevy_egui::egui::{Button, CollapsingHeader, ProgressBar, Sides, Ui};

pub(super) use designs::settle;

use super::pen::{self, Trial};
use super::theme::{self, faint};
use super::{fields, file_button};
use crate::body::{Census, Gene, Genome, Ladders, founder_in};
use crate::engine::Seed;
use crate::lab::{Design, train_gait};
use crate::view::job::Job;
use crate::view::{Errand, Stage, Tool, Wanted};

pub struct Bench {
    pub design: Design,
    /// The design as undo and the autosaves last saw it.
    settled: Design,
    /// Of the lineage to release, and how many at a time.
    pub name: String,
    pub count: u8,
    picked: Part,
    /// Pixels to a cell, which holds still while a node is dragged.
    framing: Option<(Vec2, f32)>,
    trial: Option<Trial>,
    /// It gives the design that it began with, what it made of that, and their scores. Editing goes on meanwhile.
    training: Option<Job<(Design, Genome, [f32; 2])>>,
    trainings: u64,
    /// Why the last change was refused, or what training came to.
    remark: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Node(usize),
    Spring(usize),
}

impl Default for Bench {
    fn default() -> Self {
        Self::with(Design::default(), "My bodies".into())
    }
}

impl Bench {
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

    fn edit(&mut self, change: impl FnOnce(&mut Design) -> Result<(), String>) {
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
            && let Ok(design) = founder_in("patchvale", None).and_then(Design::of)
        {
            stage.take_up(design);
        }
        file_button(ui, stage, "Import", Wanted::Genome);
        if ui.button("Export").clicked() {
            let bytes = stage.bench().design.to_toml().into();
            stage.errands.push(Errand::Export { name: "genome.toml".into(), bytes });
        }
    });
    designs::list(ui, stage);
    let bench = stage.bench();
    anatomy::show(ui, bench);
    CollapsingHeader::new("Genes").show_unindented(ui, |ui| genes(ui, bench));
    pen::show(ui, bench.trial.get_or_insert_with(|| Trial::of(&bench.design)));
    training(ui, bench);
    if !bench.remark.is_empty() {
        ui.label(faint(&bench.remark).color(theme::TEXT));
    }
    ui.horizontal(|ui| release(ui, stage));
}

fn release(ui: &mut Ui, stage: &mut Stage) {
    let living = |stage: &Stage| stage.world.get::<Census>().map(Census::living);
    let (field, typed) = fields::text(ui, "Lineage's name", &stage.bench().name, 40, 130.0);
    field.on_hover_text("The name of the lineage");
    if let Some(name) = typed {
        stage.bench().name = name;
        stage.keep_design(None);
    }
    ui.add(fields::number(ui, &mut stage.bench().count, 1..=255).suffix(" bodies"));
    let before = living(stage);
    let button = ui
        .add_enabled(before.is_some(), Button::new("Release"))
        .on_hover_text("In the middle of the view. The Bodies brush places them anywhere.")
        .on_disabled_hover_text(
            "This world has no bodies. Open one that has, such as the valley; the design stays here.",
        );
    if button.clicked() {
        let middle = stage.desk.clearing.and_then(|middle| stage.view.world_from_screen(middle));
        stage.dab(Tool { radius: 8, ..Tool::BODIES }, middle.unwrap_or(stage.view.centre).cell, false);
        stage.say(format!("{} released.", living(stage).unwrap_or(0) - before.unwrap_or(0)));
    }
}

fn genes(ui: &mut Ui, bench: &mut Bench) {
    for gene in Gene::ALL {
        let buttons = |ui: &mut Ui| {
            [
                ui.small_button("+").clicked(),
                ui.small_button("-").clicked(),
                ui.label(gene.show(&bench.design)).clicked(),
            ]
        };
        let [up, down, _] =
            Sides::new().height(16.0).show(ui, |ui| ui.label(theme::label(gene.name())), buttons).1;
        if up || down {
            bench.edit(|design| {
                design.change(|genome| gene.set(genome, Ladders::default().step(gene, gene.of(genome), up)))
            });
        }
    }
}

fn training(ui: &mut Ui, bench: &mut Bench) {
    ui.horizontal(|ui| match &bench.training {
        Some(job) => {
            ui.add(ProgressBar::new(job.progress()).desired_width(230.0).text("Training"));
            bench.training.take_if(|_| ui.button("Cancel").clicked());
        }
        None if ui
            .button("Train its gait")
            .on_hover_text("Search for a rhythm with which this shape reaches food")
            .clicked() =>
        {
            bench.trainings += 1;
            let (pupil, seed) = (bench.design.clone(), Seed(bench.trainings));
            bench.training = Some(Job::start(async move |progress| {
                let (trained, scores) =
                    train_gait((*pupil).clone(), seed, |share| _ = progress.set(share)).await;
                (pupil, trained, scores)
            }));
        }
        None => {}
    });
}
