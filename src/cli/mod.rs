//! The command line. Results go to stdout, and progress and errors to stderr. Bad input exits with 2.

mod agents;
mod bench;
mod console;
mod duel;
mod failure;
mod founders;
mod genome;
mod infections;
mod lesson;
mod link;
mod lived;
mod lives;
mod logs;
mod movie;
mod options;
mod outputs;
mod play;
mod report;
mod run;
mod scenes;
mod sheets;
mod species;
mod sweep;
mod trace;
mod why;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// A living valley. With no command, it opens in a window.
#[derive(Parser)]
#[command(name = "patchvale", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Run>),
    Scenes(scenes::Scenes),
    Lesson(lesson::Lessons),
    Link(link::Link),
    Sweep(sweep::Sweep),
    Why(why::Why),
    Species(species::Species),
    Genome(genome::GenomeOf),
    Duel(duel::Duel),
    Founders(founders::Founders),
    Bench(bench::Bench),
}

/// Runs the command that the process's arguments give, and returns its exit status.
pub fn main() -> ExitCode {
    let Cli { command, play } = Cli::parse();
    let outcome = match command {
        None => play.execute(),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Scenes(scenes)) => scenes.execute(),
        Some(Command::Lesson(lesson)) => lesson.execute(),
        Some(Command::Link(link)) => link.execute(),
        Some(Command::Sweep(sweep)) => sweep.execute(),
        Some(Command::Why(why)) => why.execute(),
        Some(Command::Species(species)) => species.execute(),
        Some(Command::Genome(genome)) => genome.execute(),
        Some(Command::Duel(duel)) => duel.execute(),
        Some(Command::Founders(founders)) => founders.execute(),
        Some(Command::Bench(bench)) => bench.execute(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
