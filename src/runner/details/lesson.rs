//! The step of a lesson that the player is at.

use serde::{Deserialize, Serialize};

use super::Chart;
use crate::engine::{Disc, Simulation};
use crate::lesson::{Lesson, Progress};

/// All that a lesson's card shows.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct LessonPage {
    /// The lesson's.
    pub title: String,
    /// The step's place, from 0.
    pub step: usize,
    /// How many steps there are.
    pub steps: usize,
    /// Its sentences.
    pub text: String,
    /// The labels of its buttons.
    pub buttons: Vec<String>,
    /// Whether a condition on the world ends it.
    pub waits: bool,
    /// Whether it is part of a challenge.
    pub is_a_challenge: bool,
    /// Whether the challenge has been won, once it is over.
    pub has_won: Option<bool>,
    /// The name of what it points at: an area, a tool, a tab, or `body`.
    pub point: Option<String>,
    /// That area.
    pub area: Option<Disc>,
    /// Its readings so far.
    pub chart: Option<Chart>,
    /// Each act that the challenge allows now, with how much of it is left and how much there was.
    pub tools: Vec<(String, u64, u64)>,
}

impl LessonPage {
    pub(super) fn of(world: &Simulation) -> Option<Self> {
        let (lesson, progress) = world.get::<Lesson>().zip(world.get::<Progress>())?;
        let step = &lesson.steps[progress.step];
        let point = step.point.as_ref().map(|point| point.get_ref().clone());
        let tools = step.tools.iter().map(|(act, allowed)| {
            let allowed = u64::from(*allowed.get_ref());
            (act.clone(), allowed.saturating_sub(progress.spent(act)), allowed)
        });
        Some(Self {
            title: lesson.title.clone(),
            step: progress.step,
            steps: lesson.steps.len(),
            text: progress.text.clone(),
            buttons: step.buttons.iter().map(|button| button.label.clone()).collect(),
            waits: step.waits(),
            is_a_challenge: lesson.challenge,
            has_won: progress.has_won(lesson),
            area: point.as_ref().and_then(|name| Some(*lesson.areas.get(name)?.get_ref())),
            point,
            chart: Chart::of_readings(
                world,
                &Vec::from_iter(step.chart.iter().map(|key| &key.get_ref()[..])),
            ),
            tools: tools.collect(),
        })
    }
}
