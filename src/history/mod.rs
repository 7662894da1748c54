//! A world's past: its chronicle and family tree, saves, links, and the timeline that rewinds it.

mod chronicle;
mod events;
mod family;
mod link;
mod opening;
mod recorder;
mod sample;
mod save;
mod specimens;
mod timeline;

pub use chronicle::{Chronicle, Founders};
pub use events::{Event, Happening};
pub use family::{FamilyTree, Relative};
pub use link::Link;
pub use opening::Opening;
pub use recorder::{ChronicleLaw, Recorder};
pub use sample::{OTHER_LINEAGES, Sample, Tally};
pub use save::{About, Save};
pub use specimens::{Gathering, Specimen};
pub use timeline::Timeline;
