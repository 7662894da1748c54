//! Finding the mistakes in a lesson, each with its line in the file.

use std::collections::BTreeSet;

use bevy::prelude::*;
use toml::Spanned;

use super::Lesson;
use super::measures::{self, PREFIXES};
use super::text::pieces;
use crate::engine::{Quantity, Simulation, Tools, ensure};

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

impl Lesson {
    /// Checks all that does not depend on its world. `text` is its file.
    pub(super) fn check(&self, text: &str) -> Result<(), String> {
        self.check_steps().map_err(|mistake| mistake.in_words(text))
    }

    fn check_steps(&self) -> Result<(), Mistake> {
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
            for text in std::iter::once(&step.text).chain(&step.otherwise) {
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
