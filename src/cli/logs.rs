//! The tables that `run` writes as it goes.

use std::io;

use super::failure::Failure;
use super::lives::Lives;
use super::outputs::OutFile;
use crate::body::{Life, Mind};
use crate::engine::files::CsvFile;
use crate::engine::{Id, Simulation};
use crate::history::Timeline;
use crate::lab::tables::trace_row;

pub(super) trait Log {
    /// Called after every tick.
    fn note(&mut self, world: &mut Simulation) -> io::Result<()>;

    /// Puts the file in place.
    fn finish(self: Box<Self>, world: &Simulation) -> io::Result<()>;
}

/// Each log with its file, or why it was given up.
pub(super) struct Logs<'a>(Vec<(OutFile<'a>, Result<Box<dyn Log>, Failure>)>);

impl<'a> Logs<'a> {
    pub fn begin(
        lives: Option<OutFile<'a>>,
        trace: Option<(OutFile<'a>, Id)>,
        timeline: &Timeline,
        world: &mut Simulation,
    ) -> Result<Self, Failure> {
        let mut logs = Self(Vec::new());
        if let Some(file) = lives {
            logs.0.push((file, Ok(Box::new(Lives::begin(file, timeline, world)?))));
        }
        if let Some((file, body)) = trace {
            let table = CsvFile::create(file.path()).map_err(|error| file.failure(error))?;
            logs.0.push((file, Ok(Box::new(Trace { table, body, has_rows: false }))));
        }
        Ok(logs)
    }

    /// Call after every tick. A log that cannot be written is given up, and this says so.
    pub fn note(&mut self, world: &mut Simulation) -> Vec<String> {
        let mut messages = Vec::new();
        for (file, log) in &mut self.0 {
            if let Ok(Err(error)) = log.as_mut().map(|log| log.note(world)) {
                let failure = file.failure(error);
                messages.push(format!("{failure}. The run goes on without it."));
                *log = Err(failure);
            }
        }
        messages
    }

    pub fn finish(self, world: &Simulation) -> impl Iterator<Item = Result<(), Failure>> {
        self.0.into_iter().map(|(file, log)| log?.finish(world).map_err(|error| file.failure(error)))
    }
}

/// A row for each tick of one body's brain.
struct Trace {
    table: CsvFile,
    body: Id,
    has_rows: bool,
}

impl Log for Trace {
    fn note(&mut self, world: &mut Simulation) -> io::Result<()> {
        let mut row = None;
        world.each::<(&Id, &Life, &Mind)>(|(&id, life, mind)| {
            row = row.take().or_else(|| (id == self.body).then(|| trace_row(world.tick(), life, mind)))
        });
        let Some(row) = row else { return Ok(()) };
        if !std::mem::replace(&mut self.has_rows, true) {
            self.table.row(row.iter().map(|(name, _)| name))?;
        }
        self.table.row(row.iter().map(|(_, value)| value))
    }

    fn finish(self: Box<Self>, _: &Simulation) -> io::Result<()> {
        if !self.has_rows {
            let problem =
                format!("body {} was not alive on any tick of this run, so there is no trace", self.body);
            return Err(io::Error::other(problem));
        }
        self.table.finish()
    }
}
