//! The Workshop tab: design a body, try it, train its gait, and release it.

mod anatomy;

use bevy::math::Vec2;
use bevy_egui::egui::{CollapsingHeader, DragValue, ProgressBar, Sides, TextEdit, Ui};

use super::pen::{self, Trial};
use super::theme::{self, faint};
use crate::body::{Gene, Genome, Ladders, founder_in};
use crate::engine::Seed;
use crate::lab::{Design, train_gait};
use crate::view::job::Job;
use crate::view::{Errand, Stage, Tool};

pub struct Bench {
    pub design: Design,
    /// Of the lineage to release, and how many at a time.
    pub name: String,
    pub count: u8,
    picked: Part,
    /// Pixels to a cell, which holds still while a node is dragged.
    framing: Option<(Vec2, f32)>,
    trial: Option<Trial>,
    training: Option<Job<(Genome, [f32; 2])>>,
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
        let (design, framing, trial, training, trainings, remark) = Default::default();
        Self {
            design,
            name: "My bodies".into(),
            count: 20,
            picked: Part::Node(0),
            framing,
            trial,
            training,
            trainings,
            remark,
        }
    }
}

impl Bench {
    pub(super) fn take_up(&mut self, design: Design) {
        *self = Self {
            design,
            name: std::mem::take(&mut self.name),
            count: self.count,
            trainings: self.trainings,
            ..Self::default()
        };
    }

    fn edit(&mut self, change: impl FnOnce(&mut Design) -> Result<(), String>) {
        self.remark =
            change(&mut self.design).err().map(|problem| format!("Not done: {problem}.")).unwrap_or_default();
        (self.trial, self.training) = (None, None);
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let bench = stage.desk.bench.get_or_insert_default();
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Start from none").clicked() {
            bench.take_up(Design::default());
        }
        if ui.button("Founder").clicked()
            && let Ok(design) = founder_in("patchvale", None).and_then(Design::of)
        {
            bench.take_up(design);
        }
        stage.errands.extend(ui.button("Import").clicked().then_some(Errand::Import));
        stage.errands.extend(
            ui.button("Export")
                .clicked()
                .then(|| Errand::Export { name: "genome.toml".into(), bytes: bench.design.to_toml().into() }),
        );
    });
    anatomy::show(ui, bench);
    CollapsingHeader::new("Genes").show_unindented(ui, |ui| genes(ui, bench));
    pen::show(ui, bench.trial.get_or_insert_with(|| Trial::of(&bench.design)));
    training(ui, bench);
    if !bench.remark.is_empty() {
        ui.label(faint(&bench.remark).color(theme::TEXT));
    }

    let release = ui.horizontal(|ui| {
        ui.add(
            TextEdit::singleline(&mut bench.name)
                .char_limit(40)
                .desired_width(130.0)
                .hint_text("the lineage's name"),
        );
        ui.add(DragValue::new(&mut bench.count).range(1..=255).suffix(" bodies"));
        ui.button("Release")
            .on_hover_text("In the middle of the view. The Bodies brush places them anywhere.")
            .clicked()
    });
    if release.inner {
        let middle = stage
            .desk
            .clearing
            .and_then(|middle| stage.view.world_from_screen(middle))
            .unwrap_or(stage.view.centre);
        let before = stage.world.resource::<crate::body::Census>().living();
        stage.dab(Tool { radius: 8, ..Tool::BODIES }, middle.cell, false);
        stage.say(format!("{} released.", stage.world.resource::<crate::body::Census>().living() - before));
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
    if let Some((genome, [before, after])) = Job::finish(&mut bench.training) {
        bench.edit(|design| Design::of(genome).map(|trained| *design = trained));
        bench.remark = match after > before {
            true => format!("Its score for reaching food went from {before:.1} to {after:.1}."),
            false => format!("No gait beat its own, which scores {before:.1}."),
        };
    }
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
            let (genome, seed) = ((*bench.design).clone(), Seed(bench.trainings));
            bench.training = Some(Job::start(async move |progress| {
                train_gait(genome, seed, |share| _ = progress.set(share)).await
            }));
        }
        None => {}
    });
}
