//! Options that several commands share.

use clap::Args;
use fearless_simd::Level;
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::{Crew, Seed, simd_levels};
use crate::scene::{Scene, SceneError};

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
    pub fn open(&self, world: &str) -> Result<Scene, SceneError> {
        let mut scene = Scene::open(world)?;
        self.set.iter().try_for_each(|assignment| scene.set(assignment))?;
        scene.seed = self.seed.map_or(scene.seed, Seed);
        Ok(scene)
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
