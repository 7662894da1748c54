//! Signals that ask a run, a sweep or the window to stop, which it does at the end of a tick.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// `timeout` sends its signal twice in a row, which is not a second Ctrl-C.
const ECHO: Duration = Duration::from_millis(20);

/// The number of the last signal caught, or 0.
pub(crate) struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// From here on Ctrl-C, SIGTERM and SIGHUP are only noted. A Ctrl-C after one of them ends the program.
    pub fn catch() -> Result<Self, String> {
        Self::catch_and_call(|| {}).map_err(|error| format!("cannot catch signals: {error}"))
    }

    /// Also calls `wake` from another thread, soon after the first signal.
    pub fn catch_and_call(wake: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        let (caught, is_stopping) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, is_stopping.clone())?;
        let note = |signal: i32| flag::register_usize(signal, caught.clone(), signal as usize).map(drop);
        [SIGINT, SIGTERM].into_iter().try_for_each(note)?;
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGXFSZ};
            if is_heeded(SIGHUP) {
                note(SIGHUP)?;
            }
            // A file that outgrows `ulimit -f` is then an error like any other, and not the end of the program.
            flag::register(SIGXFSZ, Arc::default())?;
        }
        let watched = Self(caught.clone());
        std::thread::Builder::new().spawn(move || {
            while watched.caught().is_none() {
                std::thread::sleep(ECHO / 2);
            }
            wake();
            std::thread::sleep(ECHO);
            is_stopping.store(true, Ordering::SeqCst);
        })?;
        Ok(Self(caught))
    }

    pub fn caught(&self) -> Option<u8> {
        Some(self.0.load(Ordering::Relaxed) as u8).filter(|&signal| signal > 0)
    }
}

/// Whether a signal is known not to be ignored, as SIGHUP is under `nohup`. Only Linux tells safe code that.
#[cfg(unix)]
fn is_heeded(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|ignored| ignored & (1 << (signal - 1)) == 0)
}
