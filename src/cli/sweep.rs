//! `patchvale sweep`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::console::progress;
use super::failure::Failure;
use super::options::CrewOptions;
use crate::engine::Crew;
use crate::engine::signals::Signals;
use crate::lab::sweep::{Experiment, Folder, Shard};

/// Run an experiment: a scene under many settings and seeds. Run it again to resume
#[derive(Args)]
pub(super) struct Sweep {
    /// The experiment's TOML file
    experiment: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Count the runs and build a world of each combination, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do only the Ith of N shares, from 1, and do not merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing, and merge what the shards left
    #[arg(long, conflicts_with_all = ["shard", "dry_run"])]
    merge: bool,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Sweep {
    pub fn execute(self) -> Result<(), Failure> {
        let (experiment, crew) = (
            Experiment::open(&self.experiment).map_err(Failure::bad_input)?,
            self.crew.crew_or(Crew::on_all_cores),
        );
        let Some(out) = self.out.as_ref().filter(|_| !self.dry_run) else {
            return dry_run(&experiment, &crew);
        };
        let (folder, shard) = (
            Folder::claim(out, &experiment).map_err(Failure::bad_input)?,
            self.shard.unwrap_or(Shard::WHOLE),
        );
        let (runs, missing) = (
            folder.runs(shard).len(),
            folder.runs(shard).filter(|&run| folder.outcome(run).is_none()).count(),
        );
        if !self.merge {
            let (bar, signals) =
                (progress(missing as u64, "runs"), Signals::catch().map_err(Failure::failed)?);
            bar.tick();
            folder
                .fill_until(|| signals.caught().is_some(), shard, &crew, || bar.inc(1))
                .map_err(Failure::failed)?;
            if let Some(signal) = signals.caught() {
                let words = "the runs that had finished are kept, and the same command does the rest".into();
                return Err(Failure::Interrupted { signal, words });
            }
        }
        if self.shard.is_none() {
            let measures = folder.merge().map_err(Failure::failed)?;
            writeln!(
                io::stdout(),
                "{measures}{runs} runs, of which {} were there already, are merged in {}",
                runs - missing,
                out.display()
            )?;
        }
        let mut failures = folder.runs(shard).filter_map(|run| Some((run, folder.outcome(run)?.error?)));
        match failures.next() {
            Some((run, cause)) => Err(Failure::Failed(format!(
                "{} of {runs} runs failed; the first is run {run}: {cause}",
                1 + failures.count()
            ))),
            None => Ok(()),
        }
    }
}

fn dry_run(experiment: &Experiment, crew: &Crew) -> Result<(), Failure> {
    let (runs, combinations) = (experiment.runs(), experiment.combinations());
    writeln!(
        io::stdout(),
        "{runs} runs: {combinations} combinations on {} seeds, of {} ticks each",
        runs / combinations,
        experiment.ticks
    )?;
    let bar = progress(combinations as u64, "combinations");
    match &experiment.check(crew, || bar.inc(1))[..] {
        [] => Ok(()),
        problems => Err(Failure::BadInput(format!(
            "{} combinations cannot run:\n{}",
            problems.len(),
            problems[..problems.len().min(20)].join("\n")
        ))),
    }
}
