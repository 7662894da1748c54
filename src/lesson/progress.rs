//! Where the player is in a lesson, and what moves them on.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Lesson;
use super::limits::Spent;
use super::measures::Measures;
use super::text::fill_in;
use crate::body::Census;
use crate::engine::{Act, Acted, Clock, Simulation, ensure};

/// The ticks from one look at a step's condition to the next. It is also looked at after each act.
const EVERY: u64 = 10;

/// The player's place in the world's [`Lesson`].
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The place of the present step in [`Lesson::steps`].
    pub step: usize,
    /// That step's sentences, with the figures of the moment when it began.
    pub text: String,
    /// Whether its claim held then. It is true if it has none.
    pub claim_holds: bool,
    pub(super) began: u64,
    /// The figures at the end of each named step, and the highest ones of this step, by their whole names.
    pub(super) remembered: BTreeMap<String, f64>,
    /// The label of the button that was pressed at each named step.
    pub(super) answers: BTreeMap<String, String>,
    /// How often each act has been done in this step, and on what.
    pub(super) did: BTreeMap<String, u64>,
    pub(super) spent: BTreeMap<String, Spent>,
    /// The highest id among the scene's own founders.
    pub(super) founders: u64,
}

impl Progress {
    /// Whether a challenge has been won, once it is over.
    pub fn has_won(&self, lesson: &Lesson) -> Option<bool> {
        (lesson.challenge && self.step + 1 == lesson.steps.len()).then_some(self.claim_holds)
    }

    /// How many cells a tool has covered in this step, or how many bodies have been released.
    pub fn spent(&self, act: &str) -> u64 {
        self.spent.get(act).map_or(0, Spent::total)
    }
}

/// Presses one of a step's buttons. In a step with none, it goes on to the next.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Choose {
    /// Both count from 1.
    step: usize,
    button: Option<usize>,
}

impl Act for Choose {
    const NAME: &'static str = "choose";

    fn check(&self, world: &World) -> Result<(), String> {
        let (lesson, now) = (world.resource::<Lesson>(), world.resource::<Progress>().step);
        let step = &lesson.steps[now];
        ensure(self.step == now + 1, &format!("the lesson is at step {}", now + 1))?;
        match self.button {
            Some(button) => ensure((1..=step.buttons.len()).contains(&button), "there is no such button"),
            None => {
                let may_go_on = step.buttons.is_empty() && !(lesson.challenge && step.waits());
                ensure(may_go_on && self.step < lesson.steps.len(), "this step cannot be skipped")
            }
        }
    }

    fn apply(self, world: &mut World) {
        let lesson = world.resource::<Lesson>();
        let step = &lesson.steps[self.step - 1];
        let button = self.button.map(|button| &step.buttons[button - 1]);
        let next = button.and_then(|button| lesson.step_named(button.then.as_ref()?.get_ref()));
        let answer =
            step.name.as_ref().zip(button).map(|(name, it)| (name.get_ref().clone(), it.label.clone()));
        world.resource_mut::<Progress>().answers.extend(answer);
        leave(world, next.unwrap_or(self.step));
    }
}

fn measures(world: &mut World) -> Measures<'_> {
    Measures { readings: Simulation::of(world).readings(), world }
}

/// Works out each of the lesson's names that ends in `prefix` and a figure, and gives the name from `prefix` on.
fn figures_after(prefix: &str, measures: &Measures) -> Vec<(String, f64)> {
    let names = measures.world.resource::<Lesson>().names();
    let parts = names.iter().flat_map(|name| [Some(&name[..]), name.split_once('.').map(|(_, rest)| rest)]);
    let wanted =
        parts.flatten().filter_map(|name| Some((name, name.strip_prefix(prefix)?.strip_prefix('.')?)));
    wanted.filter_map(|(name, figure)| Some((name.into(), measures.get(figure)?))).collect()
}

fn note_the_highest(world: &mut World) {
    for (name, value) in figures_after("most", &measures(world)) {
        let most = world.resource_mut::<Progress>().into_inner().remembered.entry(name).or_insert(value);
        *most = if value > *most { value } else { *most };
    }
}

fn leave(world: &mut World, next: usize) {
    note_the_highest(world);
    let step = &world.resource::<Lesson>().steps[world.resource::<Progress>().step];
    if let Some(name) = step.name.as_ref().map(|name| name.get_ref().clone()) {
        let figures = figures_after(&name, &measures(world));
        let remembered = &mut world.resource_mut::<Progress>().into_inner().remembered;
        remembered.retain(|key, _| key.split('.').next() != Some(&name));
        remembered.extend(figures);
    }
    enter(world, next);
}

pub(super) fn enter(world: &mut World, step: usize) {
    let (tick, census) = (world.resource::<Clock>().tick, world.get_resource::<Census>());
    let founders = census.map_or(0, |census| census.living() + census.deaths);
    let mut progress = world.resource_mut::<Progress>();
    if progress.text.is_empty() && step == 0 {
        progress.founders = founders;
    }
    (progress.step, progress.began, progress.did, progress.spent) = (step, tick, default(), default());
    progress.remembered.retain(|name, _| !name.starts_with("most."));
    note_the_highest(world);

    let measures = measures(world);
    let step = &measures.world.resource::<Lesson>().steps[step];
    let holds = step.claim.as_ref().is_none_or(|claim| claim.get_ref().holds(&|name| measures.get(name)));
    let text = fill_in(step.otherwise.as_ref().filter(|_| !holds).unwrap_or(&step.text).get_ref(), &measures);
    let mut progress = world.resource_mut::<Progress>();
    (progress.text, progress.claim_holds) = (text, holds);
}

/// Goes on through each step whose condition holds.
fn go_on(world: &mut World) {
    loop {
        let step = world.resource::<Progress>().step;
        if !world.resource::<Lesson>().steps[step].waits() {
            return;
        }
        note_the_highest(world);
        let measures = measures(world);
        let until = &measures.world.resource::<Lesson>().steps[step].until;
        if !until.as_ref().is_some_and(|until| until.get_ref().holds(&|name| measures.get(name))) {
            return;
        }
        leave(world, step + 1);
    }
}

pub(super) fn watch(world: &mut World) {
    if world.resource::<Clock>().tick.is_multiple_of(EVERY) {
        go_on(world);
    }
}

pub(super) fn note_act(world: &mut World, Acted(act): &Acted) {
    let name = act["act"].as_str().unwrap_or_default();
    if name != Choose::NAME {
        world.resource_scope(|world, mut progress: Mut<Progress>| {
            *progress.did.entry(name.into()).or_default() += 1;
            if world.resource::<Lesson>().challenge {
                progress.spent.entry(name.into()).or_default().add(act, world);
            }
        });
    }
    go_on(world);
}

pub(super) fn check(world: &mut World) -> Result<(), String> {
    ensure(world.resource::<Progress>().step < world.resource::<Lesson>().steps.len(), "it has no such step")
}
