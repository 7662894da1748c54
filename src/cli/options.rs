//! Options that several commands share.

use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use clap::Args;
use fearless_simd::Level;

use super::console::{progress, say, while_building};
use super::failure::Failure;
use crate::engine::files::{read_text, whole_number};
use crate::engine::{Crew, Simulation, simd_levels};
use crate::history::{Chronicle, Opening, Timeline};
use crate::scene::{Scene, dotted_settings, split_assignment};

/// Parses an option that is a whole number within a range, whether it is written `10`, `10.0` or `1e1`.
pub(super) fn whole<T: TryFrom<i128>>(
    range: impl RangeBounds<i128> + Clone,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let number = text.parse().ok().or_else(|| whole_number(&text.parse().ok()?).map(i128::from));
        number.filter(|number| range.contains(number)).and_then(|number| number.try_into().ok()).ok_or_else(
            || {
                use std::ops::Bound::Included;
                match (range.start_bound(), range.end_bound()) {
                    (Included(least), Included(most)) => {
                        format!("it must be a whole number from {least} to {most}")
                    }
                    (Included(least), _) => format!("it must be a whole number from {least} up"),
                    _ => "it must be a whole number".into(),
                }
            },
        )
    }
}

/// Reads a file that `run --chronicle` wrote.
pub(super) fn read_chronicle(path: &Path) -> Result<Chronicle, Failure> {
    let text = read_text(path).map_err(|error| Failure::bad_file(path, error))?;
    Chronicle::from_json(&text).map_err(|error| Failure::bad_file(path, error))
}

/// The files that were read to open `world`.
pub(super) fn files_read(world: &str, opening: &Opening) -> Vec<PathBuf> {
    if let Opening::Scene(scene) = opening { scene.files().to_vec() } else { vec![world.into()] }
}

#[derive(Args)]
pub(super) struct SceneOptions {
    /// The seed, in place of the scene's own
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole::<i64>(0..))]
    seed: Option<i64>,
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
        self.build(self.read(world)?, chronicled, crew)
    }

    /// The first half of [`Self::open`], which builds no world.
    pub fn read(&self, world: &str) -> Result<Opening, Failure> {
        let mut opening = Opening::named(world).map_err(Failure::bad_input)?;
        match &mut opening {
            Opening::Scene(scene) => {
                self.apply(scene)?;
                if let Some(seed) = self.seed {
                    if self
                        .settings()?
                        .iter()
                        .any(|(key, value)| key == "seed" && whole_number(value) != Some(seed))
                    {
                        return Err(Failure::BadInput("--seed and --set give different seeds".into()));
                    }
                    scene.put("seed", seed.into(), "--seed", None)?;
                }
            }
            _ if self.seed.is_some() => {
                return Err(Failure::BadInput("--seed is for a scene; a save or a link has its own".into()));
            }
            Opening::Link(_) if !self.set.is_empty() => {
                return Err(Failure::BadInput("--set is for a scene or a save, not a link".into()));
            }
            _ => {}
        }
        Ok(opening)
    }

    /// What every `--set` gives, by dotted key.
    fn settings(&self) -> Result<Vec<(String, toml::Value)>, Failure> {
        let mut table = toml::Table::new();
        for assignment in &self.set {
            let (key, value) = split_assignment(assignment)?;
            table.extend(dotted_settings(&toml::Table::from_iter([(key.into(), value)]), |_| false));
        }
        Ok(table.into_iter().collect())
    }

    /// Lays every `--set` over a scene, and refuses one that would do nothing.
    fn apply(&self, scene: &mut Scene) -> Result<(), Failure> {
        self.set.iter().try_for_each(|assignment| scene.set(assignment))?;
        let unused = self.settings()?.iter().find_map(|(key, _)| scene.why_unused(key));
        unused.map_or(Ok(()), |cause| Err(Failure::BadInput(format!("--set {cause}"))))
    }

    fn build(
        &self,
        opening: Opening,
        chronicled: bool,
        crew: Crew,
    ) -> Result<(Opening, Timeline, Simulation), Failure> {
        let progress =
            if let Opening::Scene(scene) = &opening { scene.progress.clone() } else { Default::default() };
        let (mut timeline, mut world) =
            while_building(&progress, || opening.open(chronicled, crew)).map_err(Failure::bad_input)?;
        if matches!(opening, Opening::Save(_)) && !self.set.is_empty() {
            for (key, value) in self.settings()? {
                let act = serde_json::json!({ "act": "set", "key": key, "value": value });
                timeline
                    .act(&mut world, act, false)
                    .map_err(|error| Failure::BadInput(format!("--set {key}: {error}")))?;
            }
            let mut changed = timeline.scene.clone();
            self.apply(&mut changed)?;
            if timeline.scene.check_crowding().is_ok() {
                changed.check_crowding()?;
            }
        }
        Ok((opening, timeline, world))
    }

    /// The world of what has been [read](Self::read), with a link replayed, and no keyframes kept.
    pub fn arrive(
        &self,
        opening: Opening,
        chronicled: bool,
        crew: Crew,
    ) -> Result<(Timeline, Simulation), Failure> {
        let (opening, mut timeline, mut world) = self.build(opening, chronicled, crew)?;
        timeline.budget = 0;
        if let Opening::Link(link) = opening {
            if let Some(warning) = link.warning() {
                say(warning);
            }
            for _ in progress(link.tick, "ticks replayed").wrap_iter(0..link.tick) {
                timeline.step(&mut world).map_err(|error| Failure::BadInput(format!("the link: {error}")))?;
            }
            match link.check(&mut world) {
                Err(problem) if link.warning().is_none() => return Err(Failure::failed(problem)),
                outcome => outcome.unwrap_or_else(|problem| say(format!("As expected, {problem}."))),
            }
        }
        Ok((timeline, world))
    }
}

#[derive(Args)]
pub(super) struct CrewOptions {
    /// Threads to run on; results are the same on any number
    #[arg(long, value_name = "N", value_parser = whole::<u16>(1..=1024))]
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
