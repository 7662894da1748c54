//! Finding every body that has lived in a world: the living, those that have just died, and by replay the long dead.

use std::sync::Arc;

use bevy::prelude::{Resource, World};

use super::console::{progress, while_building};
use super::failure::Failure;
use crate::body::{BirthsAndDeaths, Death, Fate, Genome, Heredity, Life, Mind, Removed};
use crate::brain::Surprise;
use crate::engine::{Crew, Id, Law, LawError, Registrar, Simulation};
use crate::history::{Recorder, Timeline, start};
use crate::lab::tables::life_row;

crate::settings! {
    /// Keeps the bodies that acts take out of the world, until their rows are written.
    struct RemovalsLaw {}
}

#[derive(Resource, Default)]
struct Removals(Vec<Death>);

impl Law for RemovalsLaw {
    const NAME: &'static str = "removals";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let keep = |world: &mut World, Removed(death): &Removed| {
            world.resource_mut::<Removals>().0.push(death.clone())
        };
        law.derived(Removals::default()).upon(keep);
        Ok(())
    }
}

/// One body's life, whether or not it has ended.
pub(super) struct Lived<'a> {
    pub id: Id,
    pub genome: &'a Arc<Genome>,
    life: &'a Life,
    surprise: Surprise,
    end: Option<(u64, Fate)>,
}

impl<'a> From<&'a Death> for Lived<'a> {
    fn from(Death { id, tick, fate, life, genome, surprise, .. }: &'a Death) -> Self {
        Self { id: *id, genome, life, surprise: *surprise, end: Some((*tick, *fate)) }
    }
}

impl Lived<'_> {
    pub fn row(&self, world: &Simulation) -> Vec<String> {
        life_row(self.id, self.life, self.genome, self.surprise, self.end, world.resource(), world.get())
    }
}

/// Plays the scene and the acts that led to a world, and visits each body that died on the way.
pub(super) fn replay(
    timeline: &Timeline,
    world: &mut Simulation,
    mut visit: impl FnMut(Lived, &Simulation) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if !timeline.replays() {
        let problem =
            "the world began under older laws, so it cannot be played again to find its earlier lives";
        return Err(Failure::bad_input(problem));
    }
    let (scene, crew) = (&timeline.scene, world.resource::<Crew>().clone());
    // An act may change a setting of the chronicle.
    let chronicled = world.get::<Recorder>().is_some();
    let mut again =
        while_building(&scene.progress, || start(scene, chronicled, crew)).map_err(Failure::bad_input)?;
    keep_removals(&mut again);
    let mut replay = timeline.leading_to(world);
    replay.approach(&mut again, 0).map_err(Failure::bad_input)?;
    for _ in progress(world.tick(), "ticks played again").wrap_iter(0..world.tick()) {
        replay.step(&mut again).map_err(Failure::bad_input)?;
        deaths_of_the_tick(&mut again).iter().try_for_each(|death| visit(death.into(), &again))?;
    }
    if again.digest() != world.digest() {
        return Err(Failure::bad_input(
            "its scene and acts lead to another world, so its earlier lives are not known",
        ));
    }
    again.resource::<Removals>().0.iter().try_for_each(|death| visit(death.into(), &again))
}

/// Those who died in the last tick, among those whom acts have removed before it or after it.
pub(super) fn deaths_of_the_tick(world: &mut Simulation) -> Vec<Death> {
    let mut deaths = world.resource::<BirthsAndDeaths>().deaths.clone();
    deaths.append(&mut world.world_mut().resource_mut::<Removals>().0);
    deaths.sort_by_key(|death| death.tick);
    deaths
}

/// Makes [`deaths_of_the_tick`] include the bodies that acts remove.
pub(super) fn keep_removals(world: &mut Simulation) {
    world.add(RemovalsLaw {}).expect("it needs no other law");
}

/// In order of id.
pub(super) fn living(world: &Simulation) -> impl Iterator<Item = Lived<'_>> {
    let mut living = Vec::new();
    world.each::<(&Id, &Life, &Heredity, &Mind)>(|body| living.push(body));
    living.sort_unstable_by_key(|&(id, ..)| id);
    living.into_iter().map(|(&id, life, genome, mind)| Lived {
        id,
        genome,
        life,
        surprise: mind.forecast().surprise(),
        end: None,
    })
}
