//! `patchvale duel`

use std::io::{self, Write};
use std::sync::Arc;

use clap::Args;

use super::console::progress;
use super::failure::Failure;
use super::options::{CrewOptions, SceneOptions, whole};
use crate::body::{FounderList, Genome};
use crate::engine::Crew;
use crate::history::Opening;
use crate::lab::why::Staging;
use crate::lab::{Finding, duel};

/// Set two genomes against each other in fresh worlds, and give the first one's edge
#[derive(Args)]
pub(super) struct Duel {
    /// A genome file, or a built-in genome's name
    first: String,
    /// The genome that it is set against
    second: String,
    /// The scene that they meet in
    #[arg(long, value_name = "SCENE", default_value = "valley")]
    scene: String,
    /// How many worlds; more give a narrower interval
    #[arg(long, value_name = "N", default_value_t = Staging::USUAL.seeds, value_parser = whole::<u32>(2..=10_000))]
    seeds: u32,
    /// The length of each
    #[arg(long, value_name = "N", default_value_t = Staging::USUAL.ticks, value_parser = whole::<u64>(1..))]
    ticks: u64,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SceneOptions,
    #[command(flatten)]
    crew: CrewOptions,
}

fn genome(name: &str) -> Result<Arc<Genome>, Failure> {
    match FounderList::open(name).map_err(Failure::bad_input)?.founders() {
        [only] => Ok(Arc::new(only.genome.clone())),
        all => Err(Failure::BadInput(format!(
            "{name} holds {} genomes, and a duel takes one a side; `patchvale genome` writes one",
            all.len()
        ))),
    }
}

impl Duel {
    pub fn execute(self) -> Result<(), Failure> {
        let (sides, Self { first, second, seeds, ticks, .. }) =
            ([genome(&self.first)?, genome(&self.second)?], &self);
        let Opening::Scene(scene) = self.settings.read(&self.scene)? else {
            return Err(Failure::bad_input(
                "--scene takes a scene; `patchvale scenes SAVE` prints that of a save",
            ));
        };
        let (bar, crew) = (progress((*seeds).into(), "worlds"), self.crew.crew_or(Crew::on_all_cores));
        let edge = duel(&scene, sides, Staging { seeds: *seeds, ticks: *ticks }, &crew, || bar.inc(1))
            .map_err(|error| Failure::BadInput(format!("{}: {error}", self.scene)))?;
        drop(bar);

        let (mean, margin) = (100.0 * edge.mean, 100.0 * edge.margin(0.95));
        if self.json {
            let (low, high) = (mean - margin, mean + margin);
            let report =
                serde_json::json!({ "edge": mean, "low": low, "high": high, "seeds": seeds, "ticks": ticks });
            return Ok(writeln!(io::stdout(), "{report}")?);
        }
        let verdict = match Finding::of(edge, 1) {
            Finding::Gain => format!("{first} wins"),
            Finding::Loss => format!("{second} wins"),
            Finding::Unclear => "Neither clearly wins".into(),
        };
        Ok(writeln!(
            io::stdout(),
            "{verdict}. The edge of {first} over {second} is {mean:+.1} ± {margin:.1} points.\n\
             That is its share of the living above 50%, after {ticks} ticks, with a 95% interval over {seeds} worlds."
        )?)
    }
}
