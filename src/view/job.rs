//! A long job under way, on every core that the world can spare.

#[cfg(target_arch = "wasm32")]
pub(super) use super::page::WebJob as RunningJob;
use crate::runner::Job;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use crate::runner::JobThread as RunningJob;
use crate::scene::Scene;

/// Dropping what it gives cancels the job. `known` is any scene that knows the laws of other crates.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn start(job: Job, known: &Scene) -> RunningJob {
    RunningJob::start(job, known.clone(), bevy::tasks::available_parallelism() - 1)
}

/// The page has only the built-in laws.
#[cfg(target_arch = "wasm32")]
pub(super) fn start(job: Job, _: &Scene) -> RunningJob {
    RunningJob::start(&job)
}
