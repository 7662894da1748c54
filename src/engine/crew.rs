//! The threads and the SIMD level that a world runs on. Neither changes a single bit of any result.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::ecs::query::{ArchetypeFilter, ContiguousQueryData};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures_lite::future::yield_now;
use bevy::tasks::{TaskPool, TaskPoolBuilder};
use fearless_simd::{Level, dispatch};

use super::Columns;

/// How long a thread looks out for more to do before it sleeps. Waking it takes as long as many of a tick's jobs do.
const VIGIL: Duration = Duration::from_micros(300);

/// The cells of a sheet that one thread fills at a time.
const CELLS_A_JOB: usize = 1 << 16;

thread_local! {
    /// This thread's number in its crew. The caller's is 0.
    static NUMBER: Cell<usize> = const { Cell::new(0) };
}

/// What the helpers that are staying awake share.
#[derive(Default)]
struct Vigil {
    awake: AtomicUsize,
    /// Goes up whenever there is new work.
    rounds: AtomicUsize,
}

impl Vigil {
    /// Keeps this many of a pool's threads looking for tasks, until there has been no new work for a while.
    fn keep(self: &Arc<Self>, pool: &TaskPool, threads: usize) {
        self.rounds.fetch_add(1, Relaxed);
        for _ in self.awake.load(Relaxed)..threads {
            self.awake.fetch_add(1, Relaxed);
            let vigil = self.clone();
            let watch = async move {
                let mut latest = (vigil.rounds.load(Relaxed), Instant::now());
                while latest.1.elapsed() < VIGIL {
                    wait_for(Duration::from_micros(20), || vigil.rounds.load(Relaxed) != latest.0);
                    let round = vigil.rounds.load(Relaxed);
                    yield_now().await;
                    latest = if round == latest.0 { latest } else { (round, Instant::now()) };
                }
                vigil.awake.fetch_sub(1, Relaxed);
            };
            pool.spawn(watch).detach();
        }
    }
}

/// Waits without sleeping. If another thread needs this core, it gets it.
fn wait_for(longest: Duration, is_over: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_over() && start.elapsed() < longest {
        std::thread::yield_now();
    }
}

/// The threads and the SIMD level that a world runs on. Neither changes any result. Clones share the threads.
#[derive(Resource, Clone)]
pub struct Crew {
    /// The threads besides the caller's, which always works too.
    helpers: Option<Arc<TaskPool>>,
    vigil: Arc<Vigil>,
    /// The SIMD instructions that kernels use. [`simd_levels`] lists the choices.
    pub level: Level,
}

impl Default for Crew {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Crew {
    /// A crew at the best SIMD level that this processor has.
    pub fn new(threads: usize) -> Self {
        let helpers = (threads > 1).then(|| {
            let next = AtomicUsize::new(1);
            let pool = TaskPoolBuilder::new().on_thread_spawn(move || NUMBER.set(next.fetch_add(1, Relaxed)));
            Arc::new(pool.num_threads(threads - 1).build())
        });
        Self { helpers, vigil: default(), level: Level::new() }
    }

    /// A crew with a thread for each core.
    pub fn on_all_cores() -> Self {
        Self::new(bevy::tasks::available_parallelism())
    }

    /// How many threads work, counting the caller's.
    pub fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, |pool| pool.thread_num())
    }

    /// Does every job, in no particular order. A job should be worth about 20 µs or more.
    pub fn each<J: Send>(&self, jobs: impl Iterator<Item = J>, work: impl Fn(J) + Sync) {
        let Some(pool) = self.helpers.as_ref().filter(|_| !matches!(jobs.size_hint(), (_, Some(0 | 1))))
        else {
            return jobs.for_each(work);
        };
        let jobs: Vec<_> = jobs.map(|job| Mutex::new(Some(job))).collect();
        let take = |number: usize| jobs[number].lock().expect("taking a job does not panic").take();
        self.share_out(pool, jobs.len(), &|number| take(number).into_iter().for_each(&work));
    }

    /// Each thread has its own stretch of the jobs, so that one system after another finds the same entities in its
    /// cache. When it has done those, it takes from the far ends of the others' stretches.
    fn share_out(&self, pool: &TaskPool, jobs: usize, work: &(dyn Fn(usize) + Sync)) {
        let threads = self.threads().min(jobs).max(1);
        let stretches: Vec<_> = (0..threads)
            .map(|thread| Mutex::new(thread * jobs / threads..(thread + 1) * jobs / threads))
            .collect();
        let take_jobs = |own: usize| {
            let stretch = |thread: usize| stretches[thread % threads].lock().expect("a range does not panic");
            std::iter::from_fn(|| stretch(own).next()).for_each(work);
            for other in own + 1..own + threads {
                std::iter::from_fn(|| stretch(other).next_back()).for_each(work);
            }
        };
        let working = AtomicUsize::new(threads - 1);
        pool.scope(|scope| {
            for _ in 1..threads {
                scope.spawn(async {
                    take_jobs(NUMBER.get());
                    working.fetch_sub(1, Relaxed);
                });
            }
            self.vigil.keep(pool, threads - 1);
            take_jobs(0);
            wait_for(VIGIL, || working.load(Relaxed) == 0);
        });
    }

    /// Does the same work on every entity of a query, in no particular order. `batch` is how many are worth a job.
    pub fn each_entity<'w, 's, D: ContiguousQueryData, F: ArchetypeFilter>(
        &self,
        entities: &'w mut Query<'_, 's, D, F>,
        batch: usize,
        work: impl Fn(<D::Contiguous<'w, 's> as Columns>::Row) + Sync,
    ) where
        D::Contiguous<'w, 's>: Columns,
    {
        for table in entities.contiguous_iter_mut().expect("its components are stored in tables") {
            self.each(table.batches(batch), |rows| rows.for_each(&work));
        }
    }

    /// Runs plain loops compiled for this crew's SIMD level. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorised<R>(&self, loops: impl FnOnce() -> R) -> R {
        dispatch!(self.level, _ => loops())
    }

    /// Writes each of `rows` from the iterator that `rule` gives for its number.
    pub(super) fn fill_rows<T: Send, I: Iterator<Item = T>>(
        &self,
        rows: &mut [T],
        stride: usize,
        columns: std::ops::Range<usize>,
        rule: impl Fn(i32) -> I + Sync,
    ) {
        let band = CELLS_A_JOB.div_ceil(stride);
        self.each(rows.chunks_mut(band * stride).enumerate(), |(job, rows)| {
            self.vectorised(
                #[inline(always)]
                || {
                    for (y, row) in rows.chunks_exact_mut(stride).enumerate() {
                        let (row, values) = (&mut row[columns.clone()], rule((job * band + y) as i32));
                        assert!(
                            values.size_hint().0 >= row.len(),
                            "a rule must decide every cell of its row"
                        );
                        for (cell, value) in row.iter_mut().zip(values) {
                            *cell = value;
                        }
                    }
                },
            );
        });
    }
}

/// The SIMD levels that this processor can run, by name, from the plainest to the best.
pub fn simd_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_sse2().map(|token| ("sse2", Level::Sse2(token))),
        best.as_sse4_2().map(|token| ("sse4.2", Level::Sse4_2(token))),
        best.as_avx2().map(|token| ("avx2", Level::Avx2(token))),
        best.as_avx512().map(|token| ("avx512", Level::Avx512(token))),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [Some(("native", best))];
    levels.into_iter().flatten().collect()
}
