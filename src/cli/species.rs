//! `patchvale species`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::failure::Failure;
use super::options::{read_chronicle, whole};
use super::outputs::Outputs;
use crate::species::{COMMON_SHARE, Form};

/// List the species of a chronicle, and write their genomes to found another world with
#[derive(Args)]
pub(super) struct Species {
    /// A file written by `run --chronicle`
    chronicle: PathBuf,
    /// Average each species' share of the living over the last N ticks, and not the whole run
    #[arg(long, value_name = "N", value_parser = whole::<u64>(0..))]
    last: Option<u64>,
    /// Write a list of genomes for `bodies.genome`: the most typical member of each living species
    #[arg(long, value_name = "FILE")]
    founders: Option<PathBuf>,
}

impl Species {
    pub fn execute(self) -> Result<(), Failure> {
        let chronicle = read_chronicle(&self.chronicle)?;
        let file = Outputs::apart_from([self.chronicle.clone()]).claim_any(self.founders.as_deref())?;
        let bad = |problem| Failure::bad_file(&self.chronicle, problem);
        let record = &chronicle.species;
        let Some(end) = record.headcounts.last().map(|count| count.tick) else {
            return Err(bad("its world kept no species; run it with --set species.on=true"));
        };
        if let Some(file) = file {
            let list = record.founders().ok_or_else(|| bad("none of its species is alive"))?;
            file.write(list.to_toml().as_bytes())?;
        }

        let since = self.last.map_or(0, |last| end.saturating_sub(last));
        let (shares, mut out) = (record.shares_since(since), io::stdout().lock());
        writeln!(
            out,
            "{:8} {:8} {:>8} {:>8} {:>6}  description",
            "species", "parent", "arose", "ended", "share"
        )?;
        for (id, share) in &shares {
            let species = &record.species[id];
            let parent = species.parent.map_or("-", |parent| &record.species[&parent].name);
            let (name, arose, percent) = (&species.name, species.arose, 100.0 * share);
            let ended = species.ended.map_or("-".into(), |tick| tick.to_string());
            writeln!(
                out,
                "{name:8} {parent:8} {arose:>8} {ended:>8} {percent:>5.1}%  {}",
                species.description()
            )?;
        }
        let common = shares.iter().filter(|(_, share)| *share >= COMMON_SHARE);
        let forms: Vec<_> = common.map(|(id, _)| record.species[id].form).collect();
        let (count, percent, plans) = (forms.len(), 100.0 * COMMON_SHARE, Form::count_plans(&forms));
        Ok(writeln!(
            out,
            "ticks {since} to {end}: species that average {percent}% of the living: {count}; body plans among them: {plans}"
        )?)
    }
}
