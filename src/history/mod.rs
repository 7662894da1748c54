//! What a world remembers of its past. None of it changes what happens, so none of it is in the digest.

mod chronicle;
mod events;
mod family;
mod recorder;
mod sample;
mod specimens;

pub use chronicle::{Chronicle, ChronicleError, Founders};
pub use events::{Event, Happening};
pub use family::{FamilyTree, Relative};
pub use recorder::{ChronicleLaw, Recorder};
pub use sample::{OTHER_LINEAGES, Sample, Tally};
pub use specimens::{Gathering, Specimen};
