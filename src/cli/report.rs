//! What `run` prints of a tick: a row of a table or a line of JSON, with the world as text if that is asked for.

use std::io::{self, Write};

use crate::engine::Simulation;
use crate::picture::text_map;
use crate::rewrite::Board;

pub(super) fn print(world: &mut Simulation, json: bool, map: bool, first: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if json {
        let mut report = world.report();
        if map {
            report.insert("map".into(), text_map::rows(world).into());
            report.insert("map_key".into(), text_map::key(world).into());
        }
        return writeln!(out, "{}", serde_json::Value::from(report));
    }
    let mut columns = vec![("tick", world.tick().to_string()), ("digest", format!("{:.12}", world.digest()))];
    columns.extend(world.readings().iter().map(|(key, reading)| (key, reading.to_string())));
    let row = |cell: fn(&(&'static str, String)) -> String| {
        let width = |key: &str| if key == "digest" { 12 } else { key.len().max(6) };
        columns
            .iter()
            .map(|column| format!("{:>1$}", cell(column), width(column.0)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    // A rule set's types can change as it runs.
    if map && (first || world.get::<Board>().is_some()) {
        writeln!(out, "{}\n", text_map::key(world))?;
    }
    if first || map {
        writeln!(out, "{}", row(|(key, _)| key.to_string()))?;
    }
    writeln!(out, "{}", row(|(_, value)| value.clone()))?;
    if map { writeln!(out, "{}\n", text_map::rows(world).join("\n")) } else { Ok(()) }
}
