//! Long jobs in a browser. `web/jobs.js` gives each job one worker to lead it, and others to run its tasks.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::lab::{JobError, Outcome, Task, Workers};
use crate::runner::{Job, JobResult, from_bytes, to_bytes};
use crate::scene::Scene;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = startJob)]
    fn start_job(job: Vec<u8>) -> u32;
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = jobProgress)]
    fn job_progress(number: u32) -> f32;
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = jobNews)]
    fn job_news(number: u32) -> Option<String>;
    /// It throws the cause if a worker has failed.
    #[wasm_bindgen(catch, js_namespace = patchvaleHost, js_name = jobResult)]
    fn job_result(number: u32) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = endJob)]
    fn end_job(number: u32);

    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = queueTask)]
    fn queue_task(task: Vec<u8>) -> Promise;
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = tellProgress)]
    fn tell_progress(share: f32);
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = tellNews)]
    fn tell_news(news: String);
    /// Now and then it gives a promise to wait for, since a browser ends a worker promptly only between its tasks.
    #[wasm_bindgen(js_namespace = patchvaleHost, js_name = pauseIfDue)]
    fn pause_if_due() -> Option<Promise>;
}

/// A job under way, as the page sees it. Dropping it ends its workers.
pub(in crate::view) struct WebJob(u32);

impl WebJob {
    pub fn start(job: &Job) -> Self {
        Self(start_job(to_bytes(job)))
    }

    pub fn progress(&self) -> f32 {
        job_progress(self.0)
    }

    pub fn news(&self) -> Option<String> {
        job_news(self.0)
    }

    pub fn result(&mut self) -> Option<Result<JobResult, JobError>> {
        job_result(self.0).map_or_else(|cause| Some(Err(failure(cause))), |bytes| Some(from_bytes(&bytes?)))
    }
}

impl Drop for WebJob {
    fn drop(&mut self) {
        end_job(self.0);
    }
}

fn failure(cause: JsValue) -> JobError {
    JobError::Failed(cause.as_string().unwrap_or_else(|| "a worker failed".into()))
}

struct WebWorkers;

impl Workers for WebWorkers {
    async fn run(&self, tasks: Vec<Task>, finished: impl Fn() + Sync) -> Result<Vec<Outcome>, JobError> {
        let queued: Vec<_> = tasks.iter().map(|task| JsFuture::from(queue_task(to_bytes(task)))).collect();
        let mut outcomes = Vec::new();
        for outcome in queued {
            let bytes = Uint8Array::new(&outcome.await.map_err(failure)?).to_vec();
            outcomes.push(from_bytes::<Result<_, JobError>>(&bytes)?);
            finished();
        }
        Ok(outcomes)
    }
}

/// Leads a job, in a worker.
#[wasm_bindgen(js_name = runJob)]
pub async fn run_job(job: Vec<u8>) -> Vec<u8> {
    to_bytes(&from_bytes::<Job>(&job).run(&Scene::default(), &WebWorkers, tell_progress, tell_news).await)
}

/// Runs one of a job's tasks, in a worker.
#[wasm_bindgen(js_name = runTask)]
pub async fn run_task(task: Vec<u8>) -> Vec<u8> {
    let pause = async || {
        if let Some(resumed) = pause_if_due() {
            _ = JsFuture::from(resumed).await;
        }
    };
    to_bytes(&from_bytes::<Task>(&task).run(&Scene::default(), pause).await)
}
