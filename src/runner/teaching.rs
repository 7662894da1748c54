//! Playing a lesson: pressing its buttons, and keeping to each step's pace.

use serde_json::json;

use super::{Speed, WorldRunner};
use crate::history::Position;
use crate::lesson::{Lesson, Progress};

impl WorldRunner {
    /// Does a button's acts, and leaves its step. A second press of one that has already gone does nothing.
    pub(super) fn choose(&mut self, step: usize, button: Option<usize>) {
        let Some(lesson) = self.world.get::<Lesson>().filter(|_| self.lesson_step() == Some(step)) else {
            return;
        };
        let pressed = button.and_then(|button| lesson.steps[step].buttons.get(button));
        let mut acts: Vec<_> =
            pressed.iter().flat_map(|it| &it.acts).map(|act| act.get_ref().clone()).collect();
        let mut choice = json!({ "act": "choose", "step": step + 1 });
        button.into_iter().for_each(|button| choice["button"] = button.saturating_add(1).into());
        acts.push(choice);
        // Its acts may have met the step's condition already.
        for (index, act) in acts.into_iter().enumerate() {
            if (act["act"] != "choose" || self.lesson_step() == Some(step))
                && !self.act_or_refuse(act, index > 0)
            {
                return;
            }
        }
        self.take_the_lessons_pace();
    }

    /// Goes back to tick 0, on the branch with no acts. What was played stays, as branches.
    pub(super) fn start_again(&mut self) {
        if self.timeline.replays() {
            self.travel(|runner| {
                runner.timeline.visit(Position::default());
                Some(0)
            });
        }
    }

    pub(super) fn lesson_step(&self) -> Option<usize> {
        self.world.get::<Progress>().map(|progress| progress.step)
    }

    /// Plays or pauses as the present step says, unless a jump is under way.
    pub(super) fn take_the_lessons_pace(&mut self) {
        let step = self.lesson_step().filter(|_| !self.pace().is_seeking());
        let Some(step) = step.map(|step| &self.world.resource::<Lesson>().steps[step]) else { return };
        let pace = &mut self.pacer.pace;
        pace.paused = step.speed.is_none();
        pace.speed = match step.speed.as_ref().map_or(1.0, |speed| *speed.get_ref()) {
            times @ ..=16.0 => Speed::Times(times),
            _ => Speed::FlatOut,
        };
    }
}
