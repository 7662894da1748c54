//! One undo, for whatever the player did last: to the world, or to the design in the workshop.

use super::Stage;
use super::connection::Sent;
use crate::lab::Design;
use crate::runner::Request;

const MOST_STEPS: usize = 1000;

pub(super) enum Step {
    /// A stroke, a setting or a change of the rules, with the request that made it. The timeline knows which.
    World(Sent),
    /// The design to go back to, and whether the other is an edit of it or a different design.
    Design { design: Box<Design>, is_edit: bool },
}

/// The order in which the player did things, the latest last.
#[derive(Default)]
pub(super) struct Steps {
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl Steps {
    /// The workshop's design outlasts a world.
    pub fn forget_the_world(&mut self) {
        [&mut self.done, &mut self.undone].into_iter().for_each(|steps| steps.retain(Step::is_of_a_design));
    }

    /// Forgets an act that the world has refused.
    pub fn withdraw(&mut self, request: Sent) {
        self.done.retain(|step| !matches!(step, Step::World(made_by) if *made_by == request));
    }
}

impl Step {
    fn is_of_a_design(&self) -> bool {
        matches!(self, Self::Design { .. })
    }
}

impl Stage {
    pub(super) fn note_step(&mut self, step: Step) {
        if step.is_of_a_design() {
            self.send(Request::ForgetUndos);
        }
        self.steps.undone.clear();
        self.steps.done.push(step);
        self.steps.done.drain(..self.steps.done.len().saturating_sub(MOST_STEPS));
    }

    /// After a jump back in time, some of the strokes are still to come. One that is on its way to the world counts.
    fn has_a_stroke(&self) -> bool {
        let is_on_its_way =
            |step: &Step| matches!(step, Step::World(sent) if !self.connection.has_done(*sent));
        self.connection.snapshot.status.can_undo || self.steps.done.iter().any(is_on_its_way)
    }

    /// Whether there is a stroke or a change of the design to take back.
    pub fn can_undo(&self) -> bool {
        self.has_a_stroke() || self.steps.done.iter().any(Step::is_of_a_design)
    }

    /// Whether there is an undo to reverse.
    pub fn can_redo(&self) -> bool {
        self.connection.snapshot.status.can_redo || !self.steps.undone.is_empty()
    }

    /// Takes back the last thing that the player did.
    pub fn undo(&mut self) {
        let has_a_stroke = self.has_a_stroke();
        let last = self.steps.done.iter().rposition(|step| has_a_stroke || step.is_of_a_design());
        let step = last
            .map(|last| self.steps.done.remove(last))
            .or(has_a_stroke.then_some(Step::World(Sent::default())));
        let reverse = step.map(|step| self.take_step(step, Request::Undo));
        self.steps.undone.extend(reverse);
    }

    /// Reverses the last undo.
    pub fn redo(&mut self) {
        let step = self.steps.undone.pop().or(self.can_redo().then_some(Step::World(Sent::default())));
        let reverse = step.map(|step| self.take_step(step, Request::Redo));
        self.steps.done.extend(reverse);
    }

    /// Undoes or redoes a step, and gives the step that reverses that. For one of the world's, it sends `travel`.
    fn take_step(&mut self, step: Step, travel: Request) -> Step {
        match step {
            Step::Design { design, is_edit } => {
                Step::Design { design: self.restore_design(*design, is_edit).into(), is_edit }
            }
            Step::World(_) => Step::World(self.connection.send(travel)),
        }
    }
}
