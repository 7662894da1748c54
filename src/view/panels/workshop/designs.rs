//! Keeping the workshop's work: each change can be undone and is autosaved, and earlier designs are listed.

use bevy_egui::egui::{CollapsingHeader, Context, Label, Sides, Ui};

use super::{Bench, Part};
use crate::autosave::SavedDesign;
use crate::body::Genome;
use crate::lab::Design;
use crate::view::Stage;
use crate::view::job::Job;
use crate::view::panels::autosaves::{date, delete_button};
use crate::view::panels::{Tab, theme};
use crate::view::undo::Step;

impl Stage {
    /// The first time, it holds the design that was last worked on.
    pub(super) fn bench(&mut self) -> &mut Bench {
        self.desk.bench.get_or_insert_with(|| {
            let latest = self
                .autosaves
                .designs()
                .find_map(|(_, saved)| Some((Design::of(saved.genome.clone()).ok()?, saved)));
            latest.map_or_else(Bench::default, |(design, saved)| Bench::with(design, saved.name.clone()))
        })
    }

    pub(in crate::view) fn open_in_workshop(&mut self, genome: Genome) -> Result<(), String> {
        self.take_up(Design::of(genome)?);
        self.keep_design(None);
        (self.desk.tab, self.desk.inspecting) = (Some(Tab::Workshop), false);
        Ok(())
    }

    /// Puts another design on the bench. The one that was there stays among the autosaved ones.
    pub(super) fn take_up(&mut self, design: Design) {
        if design != self.bench().design {
            let left = self.bench().swap(design);
            self.note_step(Step::Design { design: left.into(), is_edit: false });
        }
    }

    /// For undo and redo. It gives the design that was on the bench.
    pub(in crate::view) fn restore_design(&mut self, design: Design, is_edit: bool) -> Design {
        let left = self.bench().swap(design);
        self.keep_design(is_edit.then_some(&left));
        self.desk.tab = Some(Tab::Workshop);
        left
    }

    pub(super) fn keep_design(&mut self, edited_from: Option<&Genome>) {
        let bench = self.bench();
        let saved = SavedDesign { name: bench.name.clone(), genome: (*bench.design).clone() };
        self.autosaves.keep_design(saved, edited_from);
    }
}

impl Bench {
    fn swap(&mut self, design: Design) -> Design {
        (self.settled, self.picked, self.trial) = (design.clone(), Part::Node(0), None);
        self.remark.clear();
        std::mem::replace(&mut self.design, design)
    }
}

/// Call on every frame, whichever tab is open. A drag is one edit, once the pointer lifts.
pub(in crate::view::panels) fn settle(ctx: &Context, stage: &mut Stage) {
    let Some(bench) = stage.desk.bench.as_mut().filter(|_| !ctx.input(|input| input.pointer.any_down()))
    else {
        return;
    };
    if bench.design != bench.settled {
        let earlier = std::mem::replace(&mut bench.settled, bench.design.clone());
        stage.keep_design(Some(&earlier));
        stage.note_step(Step::Design { design: earlier.into(), is_edit: true });
    }
    finish_training(stage);
}

fn finish_training(stage: &mut Stage) {
    let Some((pupil, genome, [before, after])) = Job::finish(&mut stage.bench().training) else { return };
    let gain = format!("Its score for reaching food went from {before:.1} to {after:.1}.");
    let remark = match Design::of(genome).ok().filter(|_| after > before) {
        None => format!("No gait beat its own, which scores {before:.1}."),
        Some(trained) if pupil == stage.bench().design => {
            stage.take_up(trained);
            stage.keep_design(None);
            gain
        }
        Some(trained) => {
            let name = format!("{:.32} trained", stage.bench().name);
            let remark = format!(
                "The design as it was when training began is now “{name}” under Your designs. {gain}"
            );
            stage.autosaves.keep_design(SavedDesign { name, genome: (*trained).clone() }, None);
            remark
        }
    };
    stage.bench().remark = remark;
}

pub(super) fn list(ui: &mut Ui, stage: &mut Stage) {
    let count = stage.autosaves.designs().count();
    CollapsingHeader::new(format!("Your designs ({count})")).id_salt("designs").show_unindented(ui, |ui| {
        if count == 0 {
            ui.label(theme::faint("Each design that you change is kept here."));
        }
        let mut chosen = None;
        for (stamp, saved) in stage.autosaves.designs() {
            let is_open = stage.desk.bench.as_ref().is_some_and(|bench| *bench.design == saved.genome);
            let words = format!("{}, {} nodes", saved.name, saved.genome.nodes.len());
            let buttons = |ui: &mut Ui| {
                let delete = delete_button(ui, &mut stage.desk.deleting, format!("design {stamp}"));
                let open = if is_open { ui.label(theme::faint("open now")) } else { ui.small_button("Open") }
                    .clicked();
                chosen = chosen.take().or((delete || open).then(|| (delete, saved.clone())));
            };
            Sides::new().height(18.0).shrink_left().show(
                ui,
                |ui| ui.add(Label::new(words).truncate()),
                buttons,
            );
            ui.label(theme::faint(date(stamp)));
        }
        match chosen {
            Some((true, saved)) => stage.autosaves.delete_design(&saved.genome),
            Some((false, SavedDesign { name, genome })) => {
                stage.bench().name = name;
                stage.open_in_workshop(genome).unwrap_or_else(|problem| stage.warn(problem));
            }
            None => {}
        }
    });
}
