//! Long work that goes on beside play: asking why a lineage won, and training a gait.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::body::Genome;
use crate::engine::Seed;
use crate::history::Chronicle;
use crate::lab::why::{Inquiry, Staging};
use crate::lab::{JobError, Workers, train_gait};
use crate::scene::Scene;

/// Work that takes seconds or minutes. It gives the same result on any number of threads.
#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Finds out why the largest lineage won, from a chronicle as JSON.
    Why(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Searches for a rhythm with which a genome's shape reaches food.
    Training(Box<Genome>, Seed),
}

/// What a [`Job`] found.
#[derive(Serialize, Deserialize)]
pub enum JobResult {
    /// The answer to [`Job::Why`].
    Why {
        /// A paragraph of plain text.
        summary: String,
        /// The full report.
        html: String,
    },
    /// The answer to [`Job::Training`].
    Trained {
        /// The better of the genome that was found and the one that was given.
        genome: Box<Genome>,
        /// The scores of the given genome and of the found one.
        scores: [f32; 2],
    },
}

impl Job {
    /// It tells `progress` the share that is done.
    pub(crate) async fn run(
        self,
        known: &Scene,
        workers: &impl Workers,
        progress: impl Fn(f32) + Sync,
    ) -> Result<JobResult, JobError> {
        match self {
            Self::Why(json) => {
                let chronicle = Chronicle::from_json(&String::from_utf8_lossy(&json));
                let chronicle = chronicle.map_err(|error| JobError::Failed(error.to_string()))?;
                let mut inquiry = Inquiry::open_with_laws(known, &chronicle, Staging::USUAL)?;
                // The second round is known only after the first, and is about three times as long.
                let first_round = OnceLock::new();
                let expected =
                    |total| if *first_round.get_or_init(|| total) == total { 4 * total } else { total };
                inquiry
                    .conduct_on(workers, |done, total| progress(done as f32 / expected(total).max(1) as f32))
                    .await?;
                Ok(JobResult::Why { summary: inquiry.summary(), html: inquiry.to_html() })
            }
            Self::Training(genome, seed) => {
                let (genome, scores) = train_gait(*genome, seed, workers, progress).await?;
                Ok(JobResult::Trained { genome: genome.into(), scores })
            }
        }
    }
}
