//! Who caught the sickness from whom. It only watches, and changes no digest.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

use super::Health;
use super::sickness::{PlaceOrFrame, place_of};
use crate::engine::{ActDone, Clock, Grid, Id, Law, LawError, Phase, Place, Registrar};
use crate::ground::{Taint, TaintLaw};

crate::settings! {
    /// Add it to a running world that has sickness, and [`Cases`] then lists who falls sick.
    pub struct TracingLaw {}
}

/// One bout of the sickness in one creature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    /// Its place among all the cases that have been traced, from 1.
    pub number: u64,
    /// Whether the creature is a body, and not a walker.
    pub is_body: bool,
    /// The creature's id among its kind.
    pub id: Id,
    /// How many times the sickness has been passed on to reach it.
    pub generation: u32,
}

/// How a case began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// It was sick when the tracing began.
    Start,
    /// An act or a rule made it sick.
    Act,
    /// It fell sick on clean ground.
    Chance,
    /// It stood on fouled ground, which this case had fouled last, if any case had.
    Taint(Option<Case>),
}

/// The cases of a world with a [`TracingLaw`].
#[derive(Resource)]
pub struct Cases {
    /// Those that have begun, each with its tick and its place, until whoever reads them takes them away.
    pub latest: Vec<(Case, u64, Place, Cause)>,
    count: u64,
    sick: EntityHashMap<Case>,
    /// The case that last fouled each cell, and the last tick on which that taint can be caught.
    sources: Grid<Option<(Case, u64)>>,
}

type Creatures<'w, 's> = Query<'w, 's, (Entity, &'static Id, &'static Health, PlaceOrFrame)>;

impl Law for TracingLaw {
    const NAME: &'static str = "tracing";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<super::SicknessLaw>()?;
        let sources = Grid::filled(law.space(), None);
        law.derived(Cases { latest: Vec::new(), count: 0, sick: default(), sources });
        note_cases(law.world(), Cause::Start);
        law.upon(|world, ActDone| note_cases(world, Cause::Act));
        let note_rules = |creatures: Creatures, mut cases: ResMut<Cases>, clock: Res<Clock>| {
            cases.note(&creatures, clock.tick, |_, _| Cause::Act)
        };
        law.systems(Phase::Touch, note_who_fouls).systems(Phase::Feel, note_catches);
        law.systems(
            Phase::Sweep,
            (follow_the_drift, note_rules.run_if(resource_exists::<crate::rewrite::Board>)).chain(),
        );
        Ok(())
    }
}

impl Cases {
    /// Forgets those who are no longer sick, and opens a case for each who has become so.
    fn note(&mut self, creatures: &Creatures, tick: u64, cause: impl Fn(&Self, Place) -> Cause) {
        self.sick.retain(|&entity, _| creatures.get(entity).is_ok_and(|(_, _, health, _)| health.is_sick()));
        let new = creatures
            .iter()
            .filter(|(entity, _, health, _)| health.is_sick() && !self.sick.contains_key(entity));
        let mut new: Vec<_> =
            new.map(|(entity, &id, _, at)| (at.1.is_some(), id, entity, place_of(at))).collect();
        new.sort_unstable_by_key(|&(is_body, id, ..)| (is_body, id));
        for (is_body, id, entity, place) in new {
            let cause = cause(self, place);
            let generation = if let Cause::Taint(Some(source)) = cause { source.generation + 1 } else { 0 };
            self.count += 1;
            let case = Case { number: self.count, is_body, id, generation };
            self.sick.insert(entity, case);
            self.latest.push((case, tick, place, cause));
        }
    }
}

fn note_cases(world: &mut World, cause: Cause) {
    let note = move |creatures: Creatures, mut cases: ResMut<Cases>, clock: Res<Clock>| {
        cases.note(&creatures, clock.tick, |_, _| cause)
    };
    world.run_system_once(note).expect("the cases are there");
}

/// Notes which case fouls each cell. Where several of the sick stand on one, a fair roll picks among them.
fn note_who_fouls(creatures: Creatures, cases: ResMut<Cases>, law: Res<TaintLaw>, clock: Res<Clock>) {
    let (Cases { sick, sources, .. }, until) = (cases.into_inner(), clock.tick + u64::from(law.count) - 1);
    let roll = crate::engine::Seed(0).dice("tracing").roll(clock.tick);
    let ticket = |case: Case| (roll.bits(case.number as u32), case.number);
    for (&entity, &case) in sick.iter() {
        let place = creatures.get(entity).ok().map(|(.., at)| place_of(at));
        if let Some(source) = place.and_then(|place| sources.at_mut(place.cell))
            && source.is_none_or(|(other, then)| then != until || ticket(case) > ticket(other))
        {
            *source = Some((case, until));
        }
    }
}

fn note_catches(creatures: Creatures, mut cases: ResMut<Cases>, taint: Res<Taint>, clock: Res<Clock>) {
    cases.note(&creatures, clock.tick, |cases, place| {
        let source = cases.sources.at(place.cell).flatten().filter(|&(_, until)| until >= clock.tick);
        if taint.is_fouled(place.cell) { Cause::Taint(source.map(|(case, _)| case)) } else { Cause::Chance }
    });
}

/// A cell that taint has drifted onto is put down to the case of the neighbour that was fouled most lately.
fn follow_the_drift(
    mut cases: ResMut<Cases>,
    taint: Res<Taint>,
    clock: Res<Clock>,
    mut drifted: Local<Vec<(IVec2, Case)>>,
) {
    let is_fresh = |&(_, until): &(Case, u64)| until >= clock.tick;
    let sources = &cases.sources;
    for cell in
        taint.find(|ticks| ticks == 1).filter(|&cell| sources.at(cell).flatten().filter(is_fresh).is_none())
    {
        let beside = sources.around(cell).filter_map(|(_, source)| source.filter(is_fresh));
        drifted.extend(beside.max_by_key(|&(_, until)| until).map(|(case, _)| (cell, case)));
    }
    for (cell, case) in drifted.drain(..) {
        if let Some(source) = cases.sources.at_mut(cell) {
            *source = Some((case, clock.tick + 1));
        }
    }
}
