//! The table of `--infections`: a row for each time that a creature falls sick.

use std::io;

use super::agents::coordinates;
use super::console::say;
use super::logs::Log;
use crate::engine::Simulation;
use crate::engine::files::CsvFile;
use crate::meetings::{Case, Cases, Cause, TracingLaw};

pub(super) struct Infections {
    table: CsvFile,
    /// How many cases there have been of generations 0 and 1.
    first_generations: [u64; 2],
}

impl Infections {
    pub fn begin(mut table: CsvFile, world: &mut Simulation) -> io::Result<Self> {
        table.row("tick x y cause generation case kind id source_case source_kind source_id".split(' '))?;
        world.add(TracingLaw {}).map_err(io::Error::other)?;
        let mut infections = Self { table, first_generations: [0; 2] };
        infections.note(world).map(|()| infections)
    }
}

fn cells(case: Case) -> [String; 3] {
    [case.number.to_string(), if case.is_body { "body" } else { "walker" }.into(), case.id.to_string()]
}

impl Log for Infections {
    fn note(&mut self, world: &mut Simulation) -> io::Result<()> {
        for (case, tick, place, cause) in world.world_mut().resource_mut::<Cases>().latest.drain(..) {
            let (word, source) = match cause {
                Cause::Start => ("start", None),
                Cause::Act => ("act", None),
                Cause::Chance => ("chance", None),
                Cause::Taint(source) => ("taint", source),
            };
            if let Some(count) = self.first_generations.get_mut(case.generation as usize) {
                *count += 1;
            }
            let [x, y] = coordinates(place);
            let start = [tick.to_string(), x, y, word.into(), case.generation.to_string()];
            self.table
                .row(start.into_iter().chain(cells(case)).chain(source.map(cells).unwrap_or_default()))?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &Simulation) -> io::Result<()> {
        let [first, next] = self.first_generations;
        if first > 0 {
            let mean = next as f64 / first as f64;
            say(format!(
                "R0 is {mean:.2}: generation 0 has {first} of the cases, and generation 1 has {next}."
            ));
        }
        self.table.finish()
    }
}
