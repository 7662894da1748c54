//! A contest: two genomes found a fresh world in equal numbers, and nothing mutates.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Estimate;
use super::tasks::{JobError, Outcome, Task, Threads, Work, Workers};
use super::why::Staging;
use crate::body::{BodyLaw, Genome, Life, Lineage, scatter};
use crate::engine::{Crew, Seed};
use crate::scene::Scene;

#[derive(Serialize, Deserialize)]
pub(super) struct Contest {
    /// As TOML.
    pub scene: Arc<str>,
    pub seed: Seed,
    pub ticks: u64,
    pub sides: [Arc<Genome>; 2],
}

/// The first genome's share of the living above a half, over fresh worlds of a scene. It calls `finished` after each.
pub fn duel(
    scene: &Scene,
    sides: [Arc<Genome>; 2],
    staging: Staging,
    crew: &Crew,
    finished: impl Fn() + Sync,
) -> Result<Estimate, JobError> {
    let tasks = Contest::rounds(scene, sides, staging).collect();
    let edges = Threads::finish(crew, scene, async |threads| threads.run(tasks, finished).await)?;
    Ok(Estimate::of(&Vec::from_iter(edges.iter().map(Outcome::number))))
}

impl Contest {
    /// A contest for each seed. Every pair of genomes meets in the same worlds.
    pub fn rounds(
        scene: &Scene,
        sides: [Arc<Genome>; 2],
        staging: Staging,
    ) -> impl Iterator<Item = Task> + use<> {
        let text = Arc::<str>::from(scene.to_toml());
        staging.world_seeds(scene).map(move |seed| {
            Task(Work::Contest(Self {
                scene: text.clone(),
                seed,
                ticks: staging.ticks,
                sides: sides.clone(),
            }))
        })
    }

    /// The first side's share of the living at the end, above a half. It awaits `pause` before each tick.
    pub async fn run(&self, known: &Scene, mut pause: impl AsyncFnMut()) -> Result<f64, String> {
        let mut scene = Scene::of_stored(known, &self.scene).map_err(|error| error.to_string())?;
        scene.seed = self.seed;
        let law = scene.law_mut::<BodyLaw>().ok_or("its scene has no bodies")?;
        let pairs = (law.founders / 2).max(20);
        (law.founders, law.guests, law.max, law.mutation.on) = (0, 0, law.max.max(2 * pairs), false);
        let mut world = scene.start(Crew::default()).map_err(|error| error.to_string())?;
        let founders = (0..2 * u64::from(pairs))
            .map(|turn| (self.sides[turn as usize % 2].clone(), Some(Lineage(1 + turn % 2))));
        scatter(world.world_mut(), founders, &mut self.seed.stream("contest"))
            .map_err(|error| error.to_string())?;
        for _ in 0..self.ticks {
            pause().await;
            world.step();
        }

        let mut living = [0.0; 2];
        // Bodies that the scene's own acts release are on neither side.
        let side =
            |life: &Life| [Lineage(1), Lineage(2)].iter().position(|&side| side == life.descent.lineage);
        world.each::<&Life>(|life| side(life).into_iter().for_each(|side| living[side] += 1.0));
        Ok(0.5 * (living[0] - living[1]) / f64::max(living[0] + living[1], 1.0))
    }
}
