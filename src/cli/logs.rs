//! The tables that `run` writes as it goes.

use std::io;
use std::path::Path;

use crate::body::{Census, Heredity, Life, Mind, Passages};
use crate::engine::files::CsvFile;
use crate::engine::{Id, Simulation};
use crate::lab::tables::{life_heading, life_row, trace_row};

pub(super) struct Logs {
    lives: Option<CsvFile>,
    trace: Option<(CsvFile, Id)>,
    traced_ticks: u64,
}

impl Logs {
    pub fn create(lives: Option<&Path>, trace: Option<(&Path, Id)>) -> io::Result<Self> {
        let mut lives = lives.map(CsvFile::create).transpose()?;
        lives.iter_mut().try_for_each(|file| file.row(life_heading()))?;
        let trace = trace.map(|(path, id)| CsvFile::create(path).map(|file| (file, id))).transpose()?;
        Ok(Self { lives, trace, traced_ticks: 0 })
    }

    /// Call after every tick.
    pub fn note(&mut self, world: &Simulation) -> io::Result<()> {
        if let Some(file) = &mut self.lives {
            for dead in &world.resource::<Passages>().deaths {
                file.row(life_row(
                    dead.id,
                    &dead.life,
                    &dead.genome,
                    dead.surprise,
                    Some((dead.tick, dead.fate)),
                    world.resource(),
                ))?;
            }
        }
        let Some((file, wanted)) = &mut self.trace else { return Ok(()) };
        let mut row = None;
        world.each::<(&Id, &Life, &Mind)>(|(id, life, mind)| {
            row = row.take().or_else(|| (id == wanted).then(|| trace_row(world.tick(), life, mind)))
        });
        let Some((names, values)): Option<(Vec<_>, Vec<_>)> = row.map(|row| row.into_iter().unzip()) else {
            return Ok(());
        };
        self.traced_ticks += 1;
        (self.traced_ticks == 1)
            .then_some(names)
            .into_iter()
            .chain([values])
            .try_for_each(|row| file.row(row))
    }

    /// Adds the lives that have not ended.
    pub fn finish(self, world: &Simulation) -> io::Result<()> {
        if let Some(mut file) = self.lives {
            let mut living = Vec::new();
            world.each::<(&Id, &Life, &Heredity, &Mind)>(|body| living.push(body));
            living.sort_unstable_by_key(|&(id, ..)| id);
            living.into_iter().try_for_each(|(&id, life, genome, mind)| {
                file.row(life_row(id, life, genome, mind.surprise, None, world.resource::<Census>()))
            })?;
            file.finish()?;
        }
        match self.trace {
            Some((_, id)) if self.traced_ticks == 0 => Err(io::Error::other(format!(
                "body {id} was not alive on any tick of this run, so there is no trace"
            ))),
            other => other.map_or(Ok(()), |(file, _)| file.finish()),
        }
    }
}
