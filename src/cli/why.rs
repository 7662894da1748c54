//! `patchvale why`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::console::{progress, say};
use super::failure::Failure;
use super::options::{CrewOptions, read_chronicle, whole};
use super::outputs::Outputs;
use crate::engine::Crew;
use crate::lab::why::{Staging, Subject};

/// Test why a species of a chronicle thrives, or why a lineage took its world
#[derive(Args)]
pub(super) struct Why {
    /// A file written by `run --chronicle`
    chronicle: PathBuf,
    /// Ask about this species [default: the largest, if several are alive]
    #[arg(long, value_name = "NAME")]
    species: Option<String>,
    /// Ask about the largest lineage, even if there are several species
    #[arg(long, conflicts_with = "species")]
    lineage: bool,
    /// Also write a report with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The most fresh worlds for each contest; more give narrower intervals
    #[arg(long, value_name = "N", default_value_t = Staging::USUAL.seeds, value_parser = whole::<u32>(2..=10_000))]
    seeds: u32,
    /// The length of each contest
    #[arg(long, value_name = "N", default_value_t = Staging::USUAL.ticks, value_parser = whole::<u64>(1..))]
    ticks: u64,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Why {
    pub fn execute(self) -> Result<(), Failure> {
        let chronicle = read_chronicle(&self.chronicle)?;
        let html = Outputs::apart_from([self.chronicle.clone()]).claim_any(self.html.as_deref())?;
        let subject = match &self.species {
            Some(name) => Subject::Species(name),
            None if self.lineage => Subject::LargestLineage,
            None => Subject::usual(&chronicle),
        };
        let bar = progress(0, "worlds");
        let report = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        };
        let (staging, crew) =
            (Staging { seeds: self.seeds, ticks: self.ticks }, self.crew.crew_or(Crew::on_all_cores));
        let answer = subject
            .explain(&chronicle, staging, &crew, report, |verdict| bar.suspend(|| say(verdict)))
            .map_err(|error| Failure::bad_file(&self.chronicle, error))?;
        drop(bar);
        if let Some(html) = html {
            html.write(answer.to_html().as_bytes())?;
        }
        Ok(write!(io::stdout(), "{answer}")?)
    }
}
