//! All the tests, in one program so that Bevy is linked once. Each is named as the law that it checks.

mod accounts;
mod allocation;
mod answers;
#[cfg(feature = "view")]
mod autosaves;
mod bodies;
mod brains;
mod brushes;
mod command_line;
mod damage;
mod ecology;
#[cfg(feature = "view")]
mod editors;
mod engine;
mod errors;
mod extremes;
mod fire;
mod founders;
mod genomes;
mod grass;
mod ground;
mod herd;
mod history;
#[cfg(feature = "view")]
mod keeping;
mod known_answers;
mod landscape;
#[cfg(feature = "view")]
mod lessons;
mod limits;
mod links;
mod loaders;
mod mangling;
#[cfg(unix)]
mod manual;
mod maps;
mod meetings;
#[cfg(unix)]
mod outputs;
#[cfg(feature = "view")]
mod panels;
mod picture;
mod rain;
mod released;
mod replay;
mod rewrite;
#[cfg(feature = "view")]
mod rig;
mod rule_files;
mod runner;
mod saves;
mod scenes;
#[cfg(feature = "view")]
mod screens;
mod settings;
mod species;
#[cfg(feature = "view")]
mod species_panels;
mod support;
mod sweeps;
mod tables;
#[cfg(feature = "view")]
mod tabs;
mod timeline;
#[cfg(feature = "view")]
mod what_if;
mod why;
#[cfg(feature = "view")]
mod window;
