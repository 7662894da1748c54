//! The table of `--lives`: a row for every body since tick 0, the dead in the order that they died and then the living.

use std::io;

use super::console::say;
use super::failure::Failure;
use super::lived::{Lived, deaths_of_the_tick, keep_removals, living, replay};
use super::logs::Log;
use super::outputs::OutFile;
use crate::body::{Census, Life};
use crate::engine::Simulation;
use crate::engine::files::CsvFile;
use crate::history::Timeline;
use crate::lab::tables::life_heading;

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
