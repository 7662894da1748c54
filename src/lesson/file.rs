//! A lesson's file.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::engine::files::{Format, FormatError};
use crate::engine::{Condition, Disc};

const FORMAT: Format<toml::Table> = Format {
    kind: "lesson",
    hint: "`patchvale lesson NAME --print` gives one to start from",
    migrations: &[],
};
const MOST_BYTES: usize = 64 << 10;

/// Steps that lead a player through a world.
#[derive(Resource, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    /// [`Scene`](crate::scene::Scene) reads this table.
    #[serde(rename = "scene")]
    _scene: BTreeMap<String, IgnoredAny>,
    /// What it is called.
    pub title: String,
    /// A line that describes it.
    #[serde(default)]
    pub about: String,
    /// Whether only each step's tools may be used, and the last step's claim is a goal.
    #[serde(default)]
    pub challenge: bool,
    /// Parts of the world that steps point at and measure.
    #[serde(default)]
    pub areas: BTreeMap<String, Spanned<Disc>>,
    /// At least one.
    pub steps: Vec<Step>,
}

/// A few sentences, and what ends them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub(super) text: Spanned<String>,
    /// Later steps use it for the answer that was chosen here, and for the figures at this step's end.
    pub(super) name: Option<Spanned<String>>,
    /// What the text takes to be true of the world. If it is not, `otherwise` is shown.
    pub(super) claim: Option<Spanned<ParsedCondition>>,
    pub(super) otherwise: Option<Spanned<String>>,
    pub(super) until: Option<Spanned<ParsedCondition>>,
    #[serde(default)]
    choices: Vec<String>,
    /// Those of its file, and then one for each of its `choices`.
    #[serde(default)]
    pub buttons: Vec<Button>,
    /// The multiple of 30 ticks a second at which the world plays. With none, it is paused.
    pub speed: Option<Spanned<f32>>,
    /// An area, a tool, a tab, or `body`.
    pub point: Option<Spanned<String>>,
    /// The readings to chart.
    #[serde(default)]
    pub chart: Vec<Spanned<String>>,
    /// In a challenge, the acts that are allowed, each with how many cells it may cover or bodies it may release.
    #[serde(default)]
    pub tools: BTreeMap<String, Spanned<u32>>,
}

/// A way to leave a step.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Button {
    /// The words on it.
    pub label: String,
    /// What it does to the world.
    #[serde(default)]
    pub acts: Vec<Spanned<serde_json::Value>>,
    /// The name of the step that it leads to, if that is not the next.
    pub(super) then: Option<Spanned<String>>,
}

#[derive(Deserialize, Deref)]
#[serde(try_from = "String")]
pub(super) struct ParsedCondition(Condition);

impl TryFrom<String> for ParsedCondition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl Step {
    /// Whether a condition on the world ends it.
    pub fn waits(&self) -> bool {
        self.until.is_some()
    }
}

impl Lesson {
    /// The tabs that a step can point at.
    pub const TABS: [&str; 9] =
        ["species", "story", "family", "rules", "workshop", "view", "settings", "branches", "what if"];

    /// Whether a text says that it is a lesson. It may still have mistakes.
    pub fn is_meant(text: &str) -> bool {
        FORMAT.is_meant(text)
    }

    /// Reads a lesson's file. What depends on its world is checked when that is built.
    pub fn read(text: &str) -> Result<Self, FormatError> {
        FormatError::too_large_unless(text.len() <= MOST_BYTES, "a lesson is at most 64 KiB")?;
        let mut lesson: Self = FORMAT.read(text)?;
        FormatError::damaged_unless(!lesson.steps.is_empty(), "a lesson needs at least one [[steps]]")?;
        lesson.areas = std::mem::take(&mut lesson.areas)
            .into_iter()
            .map(|(name, area)| (name.to_lowercase(), area))
            .collect();
        for step in &mut lesson.steps {
            let answers = step.choices.drain(..).map(|label| Button { label, acts: Vec::new(), then: None });
            step.buttons.extend(answers);
            let targets = step.buttons.iter_mut().flat_map(|button| &mut button.then);
            for name in targets.chain(&mut step.name).chain(&mut step.point).chain(&mut step.chart) {
                *name.get_mut() = name.get_ref().trim().to_lowercase();
            }
        }
        lesson.check(text).map_err(FormatError::Damaged).map(|()| lesson)
    }

    pub(super) fn step_named(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.name.as_ref().is_some_and(|own| own.get_ref() == name))
    }
}
