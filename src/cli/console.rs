//! Messages and progress, on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::engine::BuildProgress;

/// Prints a line. If nobody is reading any more, the work goes on without it.
pub(super) fn say(words: impl Display) {
    _ = writeln!(io::stderr(), "{words}");
}

/// A bar, which shows only in a terminal.
pub(super) fn progress(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is sound");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Builds a world, and says how far it has come if that takes long: each second in a terminal, and in a log after
/// two seconds and then every ten.
pub(super) fn while_building<T>(progress: &BuildProgress, build: impl FnOnce() -> T) -> T {
    let (building, built) = channel::<()>();
    let show = move || {
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let is_slow = |_: &u32| built.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout);
        for seconds in (1..).take_while(is_slow) {
            let words = format!("Building the world, {seconds} s: {}", progress.latest());
            let words = words.trim_end_matches([':', ' ']).to_owned();
            if !spinner.is_hidden() {
                spinner.set_message(words);
            } else if seconds % 10 == 2 {
                say(words);
            }
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(show);
        // Dropping this, on a panic too, is what ends the other thread.
        let _building = building;
        build()
    })
}
