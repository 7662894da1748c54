//! Long work that does not hold up the window: on a thread, or in a browser a slice of each frame.

use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Waker};

type Shared<T> = Mutex<(f32, Option<T>)>;

/// Dropping it stops the work at its next yield.
pub struct Job<T>(Arc<Shared<T>>);

/// What the work tells of how far it has come.
pub struct Progress<T>(Weak<Shared<T>>);

impl<T> Progress<T> {
    /// Says whether the work is still wanted.
    pub fn set(&self, share: f32) -> bool {
        self.0.upgrade().map(|shared| shared.lock().expect("no job panics with the lock").0 = share).is_some()
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl AsyncFnOnce(Progress<T>) -> T + Send + 'static) -> Self {
        let job = Self(Arc::new(Mutex::new((0.0, None))));
        let shared = Arc::downgrade(&job.0);
        spawn(move || {
            let mut future = Box::pin(work(Progress(shared.clone())));
            // Takes the work on to its next yield, and says whether there is more to do.
            move || {
                let Some(shared) = shared.upgrade() else { return false };
                let std::task::Poll::Ready(outcome) =
                    future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
                else {
                    return true;
                };
                shared.lock().expect("no job panics with the lock").1 = Some(outcome);
                false
            }
        });
        job
    }

    pub fn progress(&self) -> f32 {
        self.0.lock().expect("no job panics with the lock").0
    }

    /// Takes the outcome and empties the slot, if its job is done.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let outcome = slot.as_ref()?.0.lock().expect("no job panics with the lock").1.take()?;
        *slot = None;
        Some(outcome)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn spawn<Step: FnMut() -> bool>(begin: impl FnOnce() -> Step + Send + 'static) {
    std::thread::spawn(|| {
        let mut step = begin();
        while step() {}
    });
}

#[cfg(target_arch = "wasm32")]
thread_local! {
    static RUNNING: std::cell::RefCell<Vec<Box<dyn FnMut() -> bool>>> = std::cell::RefCell::default();
}

#[cfg(target_arch = "wasm32")]
fn spawn<Step: FnMut() -> bool + 'static>(begin: impl FnOnce() -> Step) {
    RUNNING.with_borrow_mut(|running| running.push(Box::new(begin())));
}

/// Gives the jobs their slice of a frame of this length. Where frames are slow anyway, it is larger.
#[cfg(target_arch = "wasm32")]
pub(super) fn work(frame: std::time::Duration) {
    let (start, slice) = (bevy::platform::time::Instant::now(), (frame.as_millis() / 2).clamp(20, 80));
    RUNNING.with_borrow_mut(|running| {
        while !running.is_empty() && start.elapsed().as_millis() < slice {
            running.retain_mut(|step| step());
        }
    });
}
