//! Long work that goes on beside play: asking why a lineage or a species won, testing for luck, and training a gait.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::body::Genome;
use crate::engine::Seed;
use crate::history::Chronicle;
use crate::lab::why::{Staging, Subject};
use crate::lab::{Difference, JobError, LuckTest, Workers, train_gait};
use crate::scene::Scene;

/// Work that takes seconds or minutes. It gives the same result on any number of threads.
#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Finds out why a species or a lineage won.
    Why {
        /// The chronicle, as JSON.
        #[serde(with = "serde_bytes")]
        chronicle: Vec<u8>,
        /// The name of the species to ask about. With none, it is the largest species or lineage.
        species: Option<String>,
    },
    /// Finds out whether two branches differ by more than chance.
    Luck(Box<LuckTest>),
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
    /// The answer to [`Job::Luck`].
    Differences(Vec<Difference>),
    /// The answer to [`Job::Training`].
    Trained {
        /// The better of the genome that was found and the one that was given.
        genome: Box<Genome>,
        /// The scores of the given genome and of the found one.
        scores: [f32; 2],
    },
}

impl Job {
    /// It tells `progress` the share that is done, and `news` what it has found before the end.
    pub(crate) async fn run(
        self,
        known: &Scene,
        workers: &impl Workers,
        progress: impl Fn(f32) + Sync,
        news: impl FnOnce(String),
    ) -> Result<JobResult, JobError> {
        match self {
            Self::Why { chronicle, species } => {
                let chronicle = Chronicle::from_json(&String::from_utf8_lossy(&chronicle));
                let chronicle = chronicle.map_err(|error| JobError::Failed(error.to_string()))?;
                let subject = species.as_deref().map_or_else(|| Subject::usual(&chronicle), Subject::Species);
                // A lineage has a second round, which is known only after the first and is about three times as long.
                let first_round = OnceLock::new();
                let has_more = |total: u64| {
                    subject == Subject::LargestLineage && *first_round.get_or_init(|| total) == total
                };
                let expected = |total| if has_more(total) { 4 * total } else { total };
                let tell = |done, total| progress(done as f32 / expected(total).max(1) as f32);
                let report =
                    subject.explain_on(known, &chronicle, Staging::USUAL, workers, tell, news).await?;
                Ok(JobResult::Why { summary: report.summary(), html: report.to_html() })
            }
            Self::Luck(test) => test.run(workers, progress).await.map(JobResult::Differences),
            Self::Training(genome, seed) => {
                let (genome, scores) = train_gait(*genome, seed, workers, progress).await?;
                Ok(JobResult::Trained { genome: genome.into(), scores })
            }
        }
    }
}
