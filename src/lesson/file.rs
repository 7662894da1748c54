//! A lesson's file, and the checks that name the line of a mistake in it.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::measures::{self, PREFIXES};
use crate::engine::files::{Format, FormatError};
use crate::engine::{Condition, Disc, Quantity, Simulation, Tools, ensure};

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
    pub(super) claim: Option<Spanned<Parsed>>,
    pub(super) otherwise: Option<Spanned<String>>,
    pub(super) until: Option<Spanned<Parsed>>,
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
pub(super) struct Parsed(Condition);

impl TryFrom<String> for Parsed {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

/// The place of a mistake in the file, and its cause.
struct Mistake(usize, String);

fn at<T>(value: &Spanned<T>, outcome: Result<(), String>) -> Result<(), Mistake> {
    outcome.map_err(|problem| Mistake(value.span().start, problem))
}

impl Mistake {
    fn in_words(self, text: &str) -> String {
        format!("line {}: {}", text.bytes().take(self.0).filter(|&byte| byte == b'\n').count() + 1, self.1)
    }
}

/// A text as pairs of plain words and what stands in braces after them. `{{` and `}}` are the braces themselves.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = (String, Option<&str>)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (words, after) = rest?.split_once('{').unzip();
        let words = words.unwrap_or(rest?).replace("}}", "}");
        if let Some(after) = after.and_then(|after| after.strip_prefix('{')) {
            rest = Some(after);
            return Some((words + "{", None));
        }
        let (figure, after) = after.map(|after| after.split_once('}').unwrap_or((after, ""))).unzip();
        rest = after;
        Some((words, figure))
    })
}

impl Step {
    /// Whether a condition on the world ends it.
    pub fn waits(&self) -> bool {
        self.until.is_some()
    }

    fn texts(&self) -> impl Iterator<Item = &Spanned<String>> {
        std::iter::once(&self.text).chain(&self.otherwise)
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
        lesson.check().map_err(|mistake| FormatError::Damaged(mistake.in_words(text))).map(|()| lesson)
    }

    pub(super) fn step_named(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.name.as_ref().is_some_and(|own| own.get_ref() == name))
    }

    fn check(&self) -> Result<(), Mistake> {
        let mut taken: BTreeSet<_> = self.areas.keys().map(String::as_str).chain(PREFIXES).collect();
        for (index, step) in self.steps.iter().enumerate() {
            let (is_last, whole) =
                (index + 1 == self.steps.len(), |sound, problem| at(&step.text, ensure(sound, problem)));
            whole(step.claim.is_some() == step.otherwise.is_some(), "`claim` and `otherwise` go together")?;
            whole(
                !is_last || !step.waits(),
                "the last step cannot have an `until`, since nothing comes after it",
            )?;
            whole(
                !is_last || !self.challenge || step.claim.is_some(),
                "a challenge's last step needs a `claim`, which is its goal",
            )?;
            whole(
                self.challenge || step.tools.is_empty(),
                "`tools` is for a lesson with `challenge = true`",
            )?;
            if let Some(name) = &step.name {
                let is_a_word = name.get_ref().starts_with(char::is_alphabetic)
                    && name.get_ref().chars().all(|letter| letter.is_alphanumeric() || letter == '_');
                at(name, ensure(is_a_word, "a step's name is one word"))?;
                at(
                    name,
                    ensure(taken.insert(name.get_ref()), &format!("the name “{}” is taken", name.get_ref())),
                )?;
            }
            if let Some(speed) = &step.speed {
                at(speed, ensure((0.25..=1000.0).contains(speed.get_ref()), "`speed` is from 0.25 to 1000"))?;
            }
            for button in &step.buttons {
                whole(
                    !self.challenge || button.acts.is_empty(),
                    "a challenge's buttons cannot have `acts`: put them in its scene",
                )?;
                match &button.then {
                    Some(then) => {
                        let problem = format!("no step is named “{}”", then.get_ref());
                        at(then, ensure(self.step_named(then.get_ref()).is_some(), &problem))?
                    }
                    None => whole(!is_last, "each button of the last step needs a `then`")?,
                }
            }
        }
        self.figures().map(drop)
    }

    /// The name of each figure that its conditions and texts use, with where that is in the file.
    fn figures(&self) -> Result<Vec<(usize, String)>, Mistake> {
        let mut used = Vec::new();
        for step in &self.steps {
            for condition in step.claim.iter().chain(&step.until) {
                used.extend(condition.get_ref().names().map(|name| (condition.span().start, name.into())));
            }
            for text in step.texts() {
                let start = text.span().start;
                for figure in pieces(text.get_ref()).filter_map(|(_, figure)| figure) {
                    let quantity: Quantity = figure.parse().map_err(|problem| {
                        Mistake(start, format!("{problem}. For a brace itself, write two"))
                    })?;
                    used.extend(quantity.names().map(|name| (start, name.into())));
                }
            }
        }
        Ok(used)
    }

    /// The names of the figures that it uses.
    pub(super) fn names(&self) -> BTreeSet<String> {
        self.figures().into_iter().flatten().map(|(_, name)| name).collect()
    }

    /// Checks that a world has every figure, area, tool and act that it names. `text` is its file.
    pub(super) fn check_against(&self, world: &mut World, text: &str) -> Result<(), String> {
        self.find_what_is_missing(&mut Simulation::of(world)).map_err(|mistake| mistake.in_words(text))
    }

    fn find_what_is_missing(&self, world: &mut Simulation<&mut World>) -> Result<(), Mistake> {
        let readings: Vec<_> = world.readings().iter().map(|(key, _)| key).collect();
        let acts: Vec<_> = world.act_names().collect();
        let unknown =
            |name: &str| format!("there is no figure `{name}`; this world has {}", readings.join(", "));
        for (start, name) in self.figures()? {
            if self.step_named(&name).is_none() && !measures::is_known(&name, self, &readings, &acts) {
                return Err(Mistake(start, unknown(&name)));
            }
        }
        self.areas.values().try_for_each(|area| at(area, area.get_ref().check(world.world())))?;
        let is_a_tool =
            |act: &str| world.get::<Tools>().is_some_and(|tools| tools.iter().any(|it| it.act == act));
        for step in &self.steps {
            for key in &step.chart {
                at(key, ensure(readings.contains(&&key.get_ref()[..]), &unknown(key.get_ref())))?;
            }
            for (act, amount) in &step.tools {
                at(amount, ensure(is_a_tool(act), &format!("this world has no tool `{act}`")))?;
            }
            if let Some(point) = &step.point {
                let name = &point.get_ref()[..];
                let is_known = self.areas.contains_key(name)
                    || is_a_tool(name)
                    || Self::TABS.contains(&name)
                    || name == "body";
                let problem =
                    format!("“{name}” is not an area, a tool, `body`, or a tab ({})", Self::TABS.join(", "));
                at(point, ensure(is_known, &problem))?;
            }
            for act in step.buttons.iter().flat_map(|button| &button.acts) {
                at(act, world.check_act(act.get_ref()).map_err(|error| error.to_string()))?;
            }
        }
        Ok(())
    }
}
