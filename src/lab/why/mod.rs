//! Why a lineage took the world, or a species thrives: what its chronicle shows, and what contests in fresh worlds confirm.

mod charts;
mod lineage;
mod prose;
mod report;
mod rise;
mod rounds;
mod species;
mod traits;

pub use lineage::{Inquiry, Opponent, Role, Verdict};
pub use report::Report;
pub use rise::{Habit, Rise};
pub use traits::Trait;

use self::rounds::Rounds;
use self::species::SpeciesInquiry;
use super::tasks::{JobError, Threads, Workers};
use crate::engine::{Crew, Id, Seed};
use crate::history::Chronicle;
use crate::scene::Scene;

/// How large the contests are.
#[derive(Clone, Copy, Debug)]
pub struct Staging {
    /// Worlds for each contest; at least 2. From 8 up, a trait that shows nothing in the first half is spared the rest.
    pub seeds: u32,
    /// The length of each world's run.
    pub ticks: u64,
}

impl Staging {
    /// What the window uses, and the command line unless it is told otherwise.
    pub const USUAL: Self = Self { seeds: 8, ticks: 1200 };

    /// The seed of each fresh world. Every test of one scene has the same ones.
    pub(super) fn world_seeds(self, scene: &Scene) -> impl Iterator<Item = Seed> + use<> {
        let dice = scene.seed.dice("contests");
        (0..self.seeds).map(move |round| dice.stream(Id(round.into())).seed())
    }
}

/// Whom `why` is asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject<'a> {
    /// The lineage that was largest at the end.
    LargestLineage,
    /// The species that was largest at the end.
    LargestSpecies,
    /// The species with this name, in any letter case.
    Species(&'a str),
}

impl Subject<'_> {
    /// The largest species if several were alive at the end, and otherwise the largest lineage.
    pub fn usual(chronicle: &Chronicle) -> Self {
        if chronicle.species.living().count() > 1 { Self::LargestSpecies } else { Self::LargestLineage }
    }

    /// Runs the fresh worlds that test it. `progress` is told how many are done, of how many are known to be needed.
    /// `first_verdict` is given the verdict as soon as that is known, which is before the traits are tested.
    pub fn explain(
        self,
        chronicle: &Chronicle,
        staging: Staging,
        crew: &Crew,
        progress: impl Fn(u64, u64) + Sync,
        first_verdict: impl FnOnce(String),
    ) -> Result<Report, JobError> {
        let known = Scene::default();
        Threads::finish(crew, &known, async |threads| {
            self.explain_on(&known, chronicle, staging, threads, progress, first_verdict).await
        })
    }

    /// Like [`explain`](Self::explain), on any workers. `known` is any scene that knows the laws of other crates.
    pub(crate) async fn explain_on(
        self,
        known: &Scene,
        chronicle: &Chronicle,
        staging: Staging,
        workers: &impl Workers,
        progress: impl Fn(u64, u64) + Sync,
        first_verdict: impl FnOnce(String),
    ) -> Result<Report, JobError> {
        let rounds = Rounds::new(workers, &progress);
        let tell =
            |verdict: &str| first_verdict(format!("Verdict: {verdict}. Now testing which traits pay."));
        let name = match self {
            Self::Species(name) => Some(name),
            Self::LargestSpecies => None,
            Self::LargestLineage => {
                let mut inquiry = Inquiry::open_with_laws(known, chronicle, staging)?;
                return inquiry.conduct_on(rounds, tell).await.map(|()| inquiry.report());
            }
        };
        SpeciesInquiry::open(known, chronicle, name, staging)?.conduct(rounds, tell).await
    }
}

fn scene_of(known: &Scene, chronicle: &Chronicle) -> Result<Scene, JobError> {
    Scene::of_stored(known, &chronicle.scene).map_err(|error| JobError::Failed(error.to_string()))
}

/// The scene's name and seed.
fn world_of(chronicle: &Chronicle, scene: &Scene) -> String {
    format!("{} · seed {}", chronicle.name, scene.seed.0)
}
