//! The table of `--lives`: a row for every body since tick 0, the dead in the order that they died and then the living.

use std::io;
use std::sync::Arc;

use bevy::prelude::{Resource, World};

use super::console::{progress, say, while_building};
use super::failure::Failure;
use super::logs::Log;
use super::outputs::OutFile;
use crate::body::{BirthsAndDeaths, Census, Death, Fate, Genome, Heredity, Life, Mind, Removed};
use crate::brain::Surprise;
use crate::engine::files::CsvFile;
use crate::engine::{Crew, Id, Law, LawError, Registrar, Simulation};
use crate::history::{Recorder, Timeline, start};
use crate::lab::tables::{life_heading, life_row};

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

pub(super) struct Lives(CsvFile);

impl Lives {
    /// Those who have died already are no part of a world. Their rows come from the file, if it was written at this
    /// very moment of this world, or else from playing the world again.
    pub fn begin(file: OutFile, timeline: &Timeline, world: &mut Simulation) -> Result<Self, Failure> {
        let create = || {
            let mut table = CsvFile::create(file.path())?;
            table.row(life_heading()).map(|()| Self(table))
        };
        let failure = |error| file.failure(error);
        let mut lives = create().map_err(failure)?;
        if world.resource::<Census>().deaths > 0 && !lives.carry_on(file, world).map_err(failure)? {
            let (name, tick) = (file.path().display(), world.tick());
            let lack = format!("{name} does not hold this world's lives up to tick {tick}");
            say(format!("{lack}, so they are played again first."));
            lives = create().map_err(failure)?;
            replay(timeline, world, |body, world| lives.0.row(body.row(world)).map_err(failure))?;
        }
        keep_removals(world);
        Ok(lives)
    }

    /// Copies the dead from the file that is there, and says whether they are all of this world's.
    fn carry_on(&mut self, file: OutFile, world: &Simulation) -> io::Result<bool> {
        let Ok(mut earlier) = csv::Reader::from_path(file.path()) else { return Ok(false) };
        let (heading, census) = (life_heading(), world.resource::<Census>());
        if !earlier.headers().is_ok_and(|found| *found == heading) {
            return Ok(false);
        }
        let [born, died] = ["born", "died"].map(|name| heading.iter().position(|column| column == name));
        let (mut rows, mut body_ticks) = (earlier.into_records(), 0u64);
        for _ in 0..census.deaths {
            let Some(Ok(row)) = rows.next() else { return Ok(false) };
            let tick = |column: Option<usize>| row.get(column?)?.parse::<u64>().ok();
            let Some((born, died)) = tick(born).zip(tick(died)) else { return Ok(false) };
            body_ticks = body_ticks.saturating_add(died.saturating_sub(born));
            self.0.row(&row)?;
        }
        world.each::<&Life>(|life| body_ticks = body_ticks.saturating_add(world.tick() - life.born));
        let has_the_living =
            living(world).all(|wanted| matches!(rows.next(), Some(Ok(row)) if row == wanted.row(world)));
        Ok(has_the_living && rows.next().is_none() && body_ticks == census.body_ticks)
    }
}

impl Log for Lives {
    fn note(&mut self, world: &mut Simulation) -> io::Result<()> {
        deaths_of_the_tick(world).iter().try_for_each(|death| self.0.row(Lived::from(death).row(world)))
    }

    fn finish(mut self: Box<Self>, world: &Simulation) -> io::Result<()> {
        living(world).try_for_each(|body| self.0.row(body.row(world)))?;
        self.0.finish()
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
