//! Options that several commands share.

use clap::Args;
use fearless_simd::Level;
use indicatif::{ProgressBar, ProgressStyle};

use super::failure::Failure;
use crate::engine::{Crew, Seed, Simulation, simd_levels};
use crate::history::{Opening, Timeline};
use crate::scene::split_assignment;

#[derive(Args)]
pub(super) struct SceneOptions {
    /// The seed, in place of the scene's own
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Change a setting, such as herd.count=200; `patchvale scenes NAME` lists them all
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SceneOptions {
    /// Opens a scene, a save or a link. A link is not replayed yet.
    pub fn open(
        &self,
        world: &str,
        chronicled: bool,
        crew: Crew,
    ) -> Result<(Opening, Timeline, Simulation), Failure> {
        let mut opening = Opening::named(world).map_err(Failure::BadInput)?;
        match &mut opening {
            Opening::Scene(scene) => {
                self.set.iter().try_for_each(|assignment| scene.set(assignment))?;
                scene.seed = self.seed.map_or(scene.seed, Seed);
            }
            _ if self.seed.is_some() => {
                return Err(Failure::BadInput("--seed is for a scene; a save or a link has its own".into()));
            }
            Opening::Link(_) if !self.set.is_empty() => {
                return Err(Failure::BadInput("--set is for a scene or a save, not a link".into()));
            }
            _ => {}
        }
        let (mut timeline, mut simulation) = opening.open(chronicled, crew).map_err(Failure::BadInput)?;
        for assignment in self.set.iter().filter(|_| matches!(opening, Opening::Save(_))) {
            let (key, value) = split_assignment(assignment)?;
            let act = serde_json::json!({ "act": "set", "key": key, "value": value });
            timeline
                .act(&mut simulation, act, false)
                .map_err(|error| Failure::BadInput(format!("--set {assignment}: {error}")))?;
        }
        Ok((opening, timeline, simulation))
    }

    /// The same with a link replayed, and no keyframes kept.
    pub fn arrive(
        &self,
        world: &str,
        chronicled: bool,
        crew: Crew,
    ) -> Result<(Timeline, Simulation), Failure> {
        let (opening, mut timeline, mut world) = self.open(world, chronicled, crew)?;
        timeline.budget = 0;
        if let Opening::Link(link) = opening {
            link.warning().inspect(|warning| eprintln!("{warning}"));
            for _ in progress(link.tick, "ticks replayed").wrap_iter(0..link.tick) {
                timeline.step(&mut world).map_err(|error| Failure::BadInput(format!("the link: {error}")))?;
            }
            match link.check(&mut world) {
                Err(problem) if link.warning().is_none() => return Err(Failure::Failed(problem)),
                outcome => outcome.unwrap_or_else(|problem| eprintln!("As expected, {problem}.")),
            }
        }
        Ok((timeline, world))
    }
}

#[derive(Args)]
pub(super) struct CrewOptions {
    /// Threads to run on; results are the same on any number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A SIMD level below the best, such as sse2 or avx2; results are the same on all
    #[arg(long, value_name = "LEVEL", value_parser = simd_level)]
    simd: Option<Level>,
}

impl CrewOptions {
    pub fn crew_or(&self, usual: fn() -> Crew) -> Crew {
        let mut crew = self.threads.map_or_else(usual, |threads| Crew::new(threads.into()));
        crew.level = self.simd.unwrap_or(crew.level);
        crew
    }
}

fn simd_level(name: &str) -> Result<Level, String> {
    let levels = simd_levels();
    let names: Vec<_> = levels.iter().map(|&(name, _)| name).collect();
    let found = levels.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, level)| level).ok_or_else(|| format!("this processor has {}", names.join(", ")))
}

/// A bar on stderr, which shows only in a terminal.
pub(super) fn progress(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is sound");
    ProgressBar::new(total).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}
