//! All the tests, in one program so that Bevy is linked once. Each is named as the law that it checks.

mod allocation;
mod bodies;
mod brains;
mod command_line;
mod engine;
mod fire;
mod founders;
mod genomes;
mod ground;
mod herd;
mod history;
mod known_answers;
mod meetings;
#[cfg(feature = "view")]
mod panels;
mod rain;
mod replay;
mod scenes;
mod support;
mod why;
#[cfg(feature = "view")]
mod window;
