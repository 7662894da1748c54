//! One undo, for whatever the player did last: to the world, or to the design in the workshop.

use super::Stage;
use crate::lab::Design;

const MOST_STEPS: usize = 1000;

pub(super) enum Step {
    /// A stroke, a setting or a change of the rules. The timeline knows which.
    World,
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
}

impl Step {
    fn is_of_a_design(&self) -> bool {
        matches!(self, Self::Design { .. })
    }
}

impl Stage {
    pub(super) fn note_step(&mut self, step: Step) {
        self.timeline.forget_undos();
        self.steps.undone.clear();
        self.steps.done.push(step);
        self.steps.done.drain(..self.steps.done.len().saturating_sub(MOST_STEPS));
    }

    pub fn can_undo(&self) -> bool {
        self.timeline.can_undo(&self.world) || self.steps.done.iter().any(Step::is_of_a_design)
    }

    pub fn can_redo(&self) -> bool {
        self.timeline.can_redo() || !self.steps.undone.is_empty()
    }

    pub fn undo(&mut self) {
        // After a jump back in time, some of the strokes are still to come.
        let has_a_stroke = self.timeline.can_undo(&self.world);
        let last = self.steps.done.iter().rposition(|step| has_a_stroke || step.is_of_a_design());
        let step = last.map_or(Step::World, |last| self.steps.done.remove(last));
        let reverse = self.take_step(step, |stage| stage.timeline.undo(&stage.world));
        self.steps.undone.extend(reverse);
    }

    pub fn redo(&mut self) {
        let step = self.steps.undone.pop().unwrap_or(Step::World);
        let reverse = self.take_step(step, |stage| stage.timeline.redo());
        self.steps.done.extend(reverse);
    }

    /// Gives the step that reverses it. `travel` moves along the timeline, and gives the tick to go to.
    fn take_step(&mut self, step: Step, travel: fn(&mut Self) -> Option<u64>) -> Option<Step> {
        match step {
            Step::Design { design, is_edit } => {
                Some(Step::Design { design: self.restore_design(*design, is_edit).into(), is_edit })
            }
            Step::World => {
                let tick = travel(self)?;
                self.link = None;
                self.seek(tick);
                Some(Step::World)
            }
        }
    }
}
