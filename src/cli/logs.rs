//! The files that `run` writes as it goes.

use std::io;

use super::failure::Failure;
use super::outputs::OutFile;
use crate::body::{Life, Mind};
use crate::engine::files::CsvFile;
use crate::engine::{Id, Simulation};
use crate::lab::tables::trace_row;

pub(super) trait Log {
    /// Called after every tick.
    fn note(&mut self, _: &mut Simulation) -> io::Result<()> {
        Ok(())
    }

    /// Called at the first tick, at each `--every`, and at the last.
    fn report(&mut self, _: &Simulation) -> io::Result<()> {
        Ok(())
    }

    /// Puts the file in place.
    fn finish(self: Box<Self>, world: &Simulation) -> io::Result<()>;
}

/// Each log with its file, or why it was given up.
#[derive(Default)]
pub(super) struct Logs<'a>(Vec<(OutFile<'a>, Result<Box<dyn Log>, Failure>)>);

impl<'a> Logs<'a> {
    pub fn add(&mut self, file: OutFile<'a>, log: impl Log + 'static) {
        self.0.push((file, Ok(Box::new(log))));
    }

    /// Adds a log that is a table, if its file is wanted.
    pub fn add_table<L: Log + 'static>(
        &mut self,
        file: Option<OutFile<'a>>,
        begin: impl FnOnce(CsvFile) -> io::Result<L>,
    ) -> Result<(), Failure> {
        let Some(file) = file else { return Ok(()) };
        self.add(file, CsvFile::create(file.path()).and_then(begin).map_err(|error| file.failure(error))?);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Has each log do some work. One that cannot be written is given up, and this says so.
    pub fn each(&mut self, mut work: impl FnMut(&mut dyn Log) -> io::Result<()>) -> Vec<String> {
        let mut messages = Vec::new();
        for (file, log) in &mut self.0 {
            if let Ok(Err(error)) = log.as_mut().map(|log| work(&mut **log)) {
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
pub(super) struct Trace {
    table: CsvFile,
    body: Id,
    has_rows: bool,
}

impl Trace {
    pub fn new(table: CsvFile, body: Id) -> Self {
        Self { table, body, has_rows: false }
    }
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
