//! The files that `run` writes as it goes.

use std::io;

use super::failure::Failure;
use super::outputs::OutFile;
use crate::engine::Simulation;
use crate::engine::files::CsvFile;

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
