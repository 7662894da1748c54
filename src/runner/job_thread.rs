//! A job on a desktop's threads.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{Builder, JoinHandle};

use super::{Job, JobResult};
use crate::engine::Crew;
use crate::lab::{JobError, Threads};
use crate::scene::Scene;

/// A [`Job`] under way on threads of its own. Dropping it cancels the job, and does not wait.
pub struct JobThread {
    thread: Option<JoinHandle<Result<JobResult, JobError>>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The bits of an `f32`.
    progress: AtomicU32,
    news: OnceLock<String>,
    cancelled: AtomicBool,
}

impl JobThread {
    /// Starts a job. `known` is any scene that knows the laws of other crates.
    pub fn start(job: Job, known: Scene, threads: usize) -> Self {
        let shared = Arc::<Shared>::default();
        let told = shared.clone();
        let work = move || {
            let workers = Threads { crew: &Crew::new(threads), known: &known, cancelled: &told.cancelled };
            bevy::tasks::block_on(job.run(
                &known,
                &workers,
                |share| told.progress.store(share.to_bits(), Relaxed),
                |news| _ = told.news.set(news),
            ))
        };
        let thread = Builder::new().name("job".into()).spawn(work).expect("the system has a thread to give");
        Self { thread: Some(thread), shared }
    }

    /// The share that is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.shared.progress.load(Relaxed))
    }

    /// What it has found before the end, if anything yet.
    pub fn news(&self) -> Option<String> {
        self.shared.news.get().cloned()
    }

    /// Tells every thread to stop at its next tick.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Takes the result, if every thread has stopped.
    pub fn result(&mut self) -> Option<Result<JobResult, JobError>> {
        let joined = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(joined.unwrap_or_else(|_| Err(JobError::Failed("it hit a bug".into()))))
    }
}

impl Drop for JobThread {
    fn drop(&mut self) {
        self.cancel();
    }
}
