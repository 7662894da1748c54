//! `patchvale founders`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::console::progress;
use super::failure::Failure;
use super::options::{CrewOptions, whole};
use super::outputs::Outputs;
use crate::body::founder;
use crate::engine::{Crew, Seed};
use crate::lab::{Bearings, Exam, Search, examine, published_founder, score};

/// Search for a body that crawls to food, teach its model, and write its genome
#[derive(Args)]
pub(super) struct Founders {
    /// The seed of the search and the teaching
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = whole::<u64>(0..))]
    seed: u64,
    /// The genome file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Generations to search for
    #[arg(long, value_name = "N", default_value_t = Search::GENERATIONS, value_parser = whole::<u32>(1..))]
    generations: u32,
    /// Candidates in each generation
    #[arg(long, value_name = "N", default_value_t = Search::POPULATION, value_parser = whole::<u32>(2..=100_000))]
    population: u32,
    /// Take Patch World's published body in place of a search
    #[arg(long, conflicts_with_all = ["generations", "population"])]
    published: bool,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Founders {
    pub fn execute(self) -> Result<(), Failure> {
        let (file, seed) = (Outputs::apart_from([]).claim(&self.out)?, Seed(self.seed));
        let genome = if self.published {
            published_founder(seed)
        } else {
            let bar = progress(self.generations.into(), "generations");
            let search = Search { seed, generations: self.generations, population: self.population };
            search.run(&self.crew.crew_or(Crew::on_all_cores), |best| {
                bar.set_message(format!("(best score {best:.1})"));
                bar.inc(1);
            })
        };
        file.write(genome.to_toml().as_bytes())?;

        let (mut out, published) = (io::stdout().lock(), founder("published").map_err(Failure::failed)?);
        let (nodes, springs, muscles) = (genome.nodes.len(), genome.springs.len(), genome.ports().count());
        writeln!(
            out,
            "{nodes} nodes, {springs} springs, {muscles} muscles, clock rate {}",
            genome.temperament.clock_rate
        )?;
        for (kind, bearings) in [("published", Bearings::PUBLISHED), ("unseen", Bearings::UNSEEN)] {
            let [ours, theirs] = [&genome, &published].map(|genome| score(genome, bearings, 32, seed));
            writeln!(
                out,
                "score at the {kind} bearings {ours:.1}, against {theirs:.1} for the published founder"
            )?;
        }
        let Exam { error, error_if_no_change } = examine(&genome, seed);
        Ok(writeln!(out, "model error {error:.4}, against {error_if_no_change:.4} for predicting no change")?)
    }
}
