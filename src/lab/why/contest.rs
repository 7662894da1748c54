//! A contest: two genomes found a fresh world in equal numbers, and nothing mutates.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::tasks::block_on;
use bevy::tasks::futures_lite::future::yield_now;

use crate::body::{BodyLaw, Genome, Life, Lineage, scatter};
use crate::engine::{Crew, Id, Seed};
use crate::scene::Scene;

#[derive(Clone, Copy, Debug)]
pub struct Staging {
    /// Worlds for each contest; at least 2.
    pub seeds: u32,
    pub ticks: u64,
}

impl Staging {
    pub const USUAL: Self = Self { seeds: 8, ticks: 1200 };

    /// For each opponent and seed, the winner's share of the living above a half.
    pub(super) async fn run(
        self,
        scene: &Scene,
        winner: &Arc<Genome>,
        opponents: &[Arc<Genome>],
        crew: &Crew,
        progress: impl Fn(u64) -> bool + Sync,
    ) -> Result<Vec<Vec<f64>>, String> {
        let (seeds, finished) = (self.seeds as usize, AtomicU64::new(0));
        let mut edges = vec![Err("it was cancelled".to_owned()); opponents.len() * seeds];
        let hold = async |index: usize, edge: &mut Result<f64, String>| {
            if !progress(finished.load(Ordering::Relaxed)) {
                return;
            }
            let seed = scene.seed.dice("contests").stream(Id((index % seeds) as u64)).seed();
            *edge = self.contest(scene, seed, [winner, &opponents[index / seeds]]).await;
            progress(finished.fetch_add(1, Ordering::Relaxed) + 1);
        };
        if crew.threads() > 1 {
            crew.each(edges.iter_mut().enumerate(), |(index, edge)| block_on(hold(index, edge)));
        } else {
            for (index, edge) in edges.iter_mut().enumerate() {
                hold(index, edge).await;
            }
        }
        edges.chunks(seeds).map(|edges| edges.iter().cloned().collect()).collect()
    }

    async fn contest(self, scene: &Scene, seed: Seed, sides: [&Arc<Genome>; 2]) -> Result<f64, String> {
        let mut scene = scene.clone();
        scene.seed = seed;
        let law = scene.law_mut::<BodyLaw>().ok_or("its scene has no bodies")?;
        let pairs = (law.founders / 2).max(20);
        (law.founders, law.guests, law.max, law.mutation.on) = (0, 0, law.max.max(2 * pairs), false);
        let mut world = scene.start(Crew::default()).map_err(|error| error.to_string())?;
        let founders = (0..2 * u64::from(pairs))
            .map(|turn| (sides[turn as usize % 2].clone(), Some(Lineage(1 + turn % 2))));
        scatter(world.world_mut(), founders, &mut seed.stream("contest"))
            .map_err(|error| error.to_string())?;
        for _ in 0..self.ticks {
            world.step();
            yield_now().await;
        }

        let mut living = [0.0; 2];
        world.each::<&Life>(|life| living[life.descent.lineage.0 as usize - 1] += 1.0);
        Ok(0.5 * (living[0] - living[1]) / f64::max(living[0] + living[1], 1.0))
    }
}
