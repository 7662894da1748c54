//! The table of `--trace`: a row for each tick of one body's brain.

use std::io;

use super::logs::Log;
use crate::body::{Life, Mind};
use crate::engine::files::CsvFile;
use crate::engine::{Id, Simulation};
use crate::lab::tables::trace_row;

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
