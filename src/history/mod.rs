//! A world's past: its chronicle and family tree, saves, links, and the timeline that rewinds it.

mod baseline;
mod branches;
mod chronicle;
mod difference;
mod error;
mod events;
mod family;
mod keyframes;
mod link;
mod migrations;
mod opening;
mod recorder;
mod resuming;
mod sample;
mod save;
mod specimens;
mod strokes;
mod timeline;

pub(crate) use branches::Outline;
pub use branches::{Branches, Position, StoredBranches};
pub use chronicle::{Chronicle, Founders};
pub(crate) use difference::WEIGHT_STEP;
pub use error::{LinkError, OpenError, ResumeError};
pub use events::{Event, Happening};
pub use family::{FamilyTree, Relative};
pub(crate) use keyframes::Checkpoint;
pub use link::Link;
pub use opening::Opening;
pub use recorder::{ChronicleLaw, Recorder};
pub(crate) use resuming::{start, stored_scene};
pub use sample::{OTHER_LINEAGES, Sample, Tally};
pub use save::{About, Save};
pub use specimens::{Gathering, Specimen};
pub(crate) use strokes::PackedActs;
pub use strokes::PlayedAct;
pub use timeline::Timeline;
