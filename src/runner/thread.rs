//! A runner on a thread of its own, with its autosaves in a folder.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use super::{Reply, Request, Update, WorldRunner};
use crate::autosave::Folder;

/// How often the folder's answers are collected.
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Plays a [`WorldRunner`] by the clock. No method but [`finish`](Self::finish) waits for the world.
///
/// Dropping it waits until the world has been autosaved.
pub struct RunnerThread {
    running: Option<(Sender<Request>, JoinHandle<()>)>,
    updates: Mutex<Receiver<Update>>,
}

impl RunnerThread {
    /// Starts the thread. With no folder, nothing is autosaved. `wake` is called whenever there is a new update.
    pub fn spawn(runner: WorldRunner, autosaves: Option<PathBuf>, wake: impl Fn() + Send + 'static) -> Self {
        let ((requests, waiting), (published, updates)) = (channel(), channel());
        let work = move || play(runner, autosaves.map(Folder::open), &waiting, &Outlet { published, wake });
        let thread =
            Builder::new().name("world".into()).spawn(work).expect("the system has a thread to give");
        Self { running: Some((requests, thread)), updates: updates.into() }
    }

    /// Queues a request.
    pub fn send(&self, request: Request) {
        if let Some((requests, _)) = &self.running {
            _ = requests.send(request);
        }
    }

    /// The updates that have come since the last call, the oldest first.
    pub fn updates(&mut self) -> Vec<Update> {
        self.updates.get_mut().expect("only its owner listens").try_iter().collect()
    }

    /// Waits until every request has been done and the world has been autosaved, and takes no more.
    pub fn finish(&mut self) {
        if let Some((requests, thread)) = self.running.take() {
            drop(requests);
            _ = thread.join();
        }
    }
}

impl Drop for RunnerThread {
    fn drop(&mut self) {
        self.finish();
    }
}

/// Where updates go. If the thread panics, it says so, since the picture would otherwise only stand still.
struct Outlet<Wake: Fn()> {
    published: Sender<Update>,
    wake: Wake,
}

impl<Wake: Fn()> Outlet<Wake> {
    fn publish(&self, update: Update) {
        _ = self.published.send(update);
        (self.wake)();
    }

    fn warn(&self, words: String) {
        self.publish(Update { replies: vec![Reply::Warned(words)], snapshot: None });
    }
}

impl<Wake: Fn()> Drop for Outlet<Wake> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.warn("The world has hit a bug and stopped. Start again, and choose Continue.".into());
        }
    }
}

fn play(
    mut runner: WorldRunner,
    mut folder: Option<Folder>,
    requests: &Receiver<Request>,
    outlet: &Outlet<impl Fn()>,
) {
    if folder.is_some() {
        runner.autosaves().start(RandomState::new().hash_one(()));
    }
    let mut advanced = Instant::now();
    loop {
        match requests.recv_timeout(runner.idle_for().min(LOOK_EVERY)) {
            Err(RecvTimeoutError::Disconnected) => break,
            first => first.into_iter().chain(requests.try_iter()).for_each(|request| runner.handle(request)),
        }
        serve(&mut runner, &mut folder);
        let last = std::mem::replace(&mut advanced, Instant::now());
        runner.advance(advanced - last);
        serve(&mut runner, &mut folder);
        runner.publish().into_iter().for_each(|update| outlet.publish(update));
    }

    // The journal goes first, in case the program is killed while the save is taken.
    for keep in [WorldRunner::write_the_journal, WorldRunner::autosave] {
        keep(&mut runner);
        serve(&mut runner, &mut folder);
    }
    folder.iter_mut().for_each(Folder::finish);
    serve(&mut runner, &mut folder);
    runner.publish().into_iter().for_each(|update| outlet.publish(update));
    let autosaves = runner.autosaves();
    if let Some(problem) = autosaves.problem().filter(|_| autosaves.is_at_risk()) {
        outlet.warn(format!("The world could not be autosaved: {problem}"));
    }
}

/// Gives the runner the folder's answers, and the folder the runner's requests.
fn serve(runner: &mut WorldRunner, folder: &mut Option<Folder>) {
    if let Some(folder) = folder {
        folder.events().into_iter().for_each(|event| runner.hear_from_storage(event));
        runner.storage_requests().into_iter().for_each(|request| folder.ask(request));
    }
}
