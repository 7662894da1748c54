//! `patchvale bench`

use std::io::{self, Write};

use clap::Args;
use clap::builder::PossibleValuesParser;
use indicatif::HumanCount;

use super::failure::Failure;
use super::options::CrewOptions;
use crate::engine::Crew;
use crate::lab::BENCHMARKS;

/// Time the product's workloads, on one thread unless told otherwise
#[derive(Args)]
pub(super) struct Bench {
    /// The workloads to run; all of them by default
    #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(BENCHMARKS.iter().map(|bench| bench.name)))]
    names: Vec<String>,
    /// Print one {"name", "per_second"} object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Bench {
    pub fn execute(self) -> Result<(), Failure> {
        let crew = self.crew.crew_or(Crew::default);
        for bench in BENCHMARKS
            .iter()
            .filter(|bench| self.names.is_empty() || self.names.iter().any(|name| name == bench.name))
        {
            let name = bench.name;
            let per_second = bench
                .run(crew.clone())
                .map_err(|problem| Failure::Failed(format!("{name} failed its check: {problem}")))?;
            let line = if self.json {
                serde_json::json!({ "name": name, "per_second": per_second }).to_string()
            } else {
                format!("{name:<12}{:>16} {}/s", HumanCount(per_second as u64).to_string(), bench.unit)
            };
            writeln!(io::stdout(), "{line}")?;
        }
        Ok(())
    }
}
