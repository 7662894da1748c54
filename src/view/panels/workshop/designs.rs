//! Keeping the workshop's work: each change can be undone and is autosaved, and earlier designs are listed.

use bevy_egui::egui::{CollapsingHeader, Context, Label, Sides, Ui};

use super::{Part, Workshop};
use crate::autosave::SavedDesign;
use crate::body::Genome;
use crate::lab::Design;
use crate::runner::{JobResult, Request};
use crate::view::Stage;
use crate::view::panels::autosaves::{date, delete_button, open_button};
use crate::view::panels::{Tab, theme};
use crate::view::undo::Step;

impl Stage {
    /// The first time, it holds the design that was last worked on.
    pub(super) fn workshop(&mut self) -> &mut Workshop {
        self.panels.workshop.get_or_insert_with(|| {
            let designs = &self.connection.snapshot.details.designs;
            let latest = designs
                .iter()
                .filter(|(_, saved)| !saved.is_collected)
                .find_map(|(_, saved)| Some((Design::of(saved.genome.clone()).ok()?, saved)));
            latest
                .map_or_else(Workshop::default, |(design, saved)| Workshop::with(design, saved.name.clone()))
        })
    }

    pub(in crate::view) fn open_in_workshop(&mut self, genome: Genome) {
        match Design::of(genome) {
            Ok(design) => self.load_design(design),
            Err(problem) => return self.warn(format!("Cannot open that in the workshop: {problem}")),
        }
        self.keep_design(None);
        (self.panels.tab, self.panels.inspecting, self.panels.tray) = (Some(Tab::Workshop), false, None);
    }

    /// Puts another design in the workshop. The one that was there stays among the autosaved ones.
    pub(super) fn load_design(&mut self, design: Design) {
        if design != self.workshop().design {
            let left = self.workshop().swap(design);
            self.note_step(Step::Design { design: left.into(), is_edit: false });
        }
    }

    /// For undo and redo. It gives the design that was in the workshop.
    pub(in crate::view) fn restore_design(&mut self, design: Design, is_edit: bool) -> Design {
        let left = self.workshop().swap(design);
        self.keep_design(is_edit.then_some(&left));
        self.panels.tab = Some(Tab::Workshop);
        left
    }

    pub(super) fn keep_design(&mut self, edited_from: Option<&Genome>) {
        let workshop = self.workshop();
        let saved = SavedDesign {
            name: workshop.name.clone(),
            genome: (*workshop.design).clone(),
            is_collected: false,
        };
        let edited_from = edited_from.cloned().map(Box::new);
        self.last_change = self.connection.send(Request::KeepDesign { design: saved.into(), edited_from });
    }
}

impl Workshop {
    fn swap(&mut self, design: Design) -> Design {
        (self.settled, self.picked, self.trial) = (design.clone(), Part::Node(0), None);
        self.remark.clear();
        std::mem::replace(&mut self.design, design)
    }
}

/// Call on every frame, whichever tab is open. A drag is one edit, once the pointer lifts.
pub(in crate::view::panels) fn settle(ctx: &Context, stage: &mut Stage) {
    let Some(workshop) =
        stage.panels.workshop.as_mut().filter(|_| !ctx.input(|input| input.pointer.any_down()))
    else {
        return;
    };
    if workshop.design != workshop.settled {
        let earlier = std::mem::replace(&mut workshop.settled, workshop.design.clone());
        stage.keep_design(Some(&earlier));
        stage.note_step(Step::Design { design: earlier.into(), is_edit: true });
    }
    finish_training(ctx, stage);
}

fn finish_training(ctx: &Context, stage: &mut Stage) {
    let Some((job, original)) = &mut stage.workshop().training else { return };
    let Some(result) = job.result() else { return ctx.request_repaint() };
    let original = original.clone();
    stage.workshop().training = None;
    let (genome, [before, after]) = match result {
        Ok(JobResult::Trained { genome, scores }) => (*genome, scores),
        Ok(_) => return,
        Err(problem) => return stage.warn(format!("Training stopped: {problem}.")),
    };
    let gain = format!("Its score for reaching food went from {before:.1} to {after:.1}.");
    let remark = match Design::of(genome).ok().filter(|_| after > before) {
        None => format!("No gait beat its own, which scores {before:.1}."),
        Some(trained) if original == stage.workshop().design => {
            stage.load_design(trained);
            stage.keep_design(None);
            gain
        }
        Some(trained) => {
            let name = format!("{:.32} trained", stage.workshop().name);
            let remark = format!(
                "The design as it was when training began is now “{name}” under Your designs. {gain}"
            );
            let design = SavedDesign { name, genome: (*trained).clone(), is_collected: false }.into();
            stage.send(Request::KeepDesign { design, edited_from: None });
            remark
        }
    };
    stage.workshop().remark = remark;
}

pub(super) fn list(ui: &mut Ui, stage: &mut Stage) {
    let designs = stage.snapshot().details.designs.clone();
    let designs: Vec<_> = designs.iter().filter(|(_, saved)| !saved.is_collected).collect();
    let count = designs.len();
    CollapsingHeader::new(format!("Your designs ({count})")).id_salt("designs").show_unindented(ui, |ui| {
        if count == 0 {
            ui.label(theme::faint("Each design that you change is kept here."));
        }
        let mut chosen = None;
        for (stamp, saved) in designs {
            let is_open =
                stage.panels.workshop.as_ref().is_some_and(|workshop| *workshop.design == saved.genome);
            let words = format!("{}, {} nodes", saved.name, saved.genome.nodes.len());
            let buttons = |ui: &mut Ui| {
                let delete = delete_button(ui, &mut stage.panels.deleting, format!("design {stamp}"));
                let open = open_button(ui, is_open);
                chosen = chosen.take().or((delete || open).then(|| (delete, saved.clone())));
            };
            Sides::new().height(18.0).shrink_left().show(
                ui,
                |ui| ui.add(Label::new(words).truncate()),
                buttons,
            );
            ui.label(theme::faint(date(*stamp)));
        }
        match chosen {
            Some((true, saved)) => stage.send(Request::DeleteDesign(saved.genome.into())),
            Some((false, SavedDesign { name, genome, .. })) => {
                stage.workshop().name = name;
                stage.open_in_workshop(genome);
            }
            None => {}
        }
    });
}
