//! Work done outside a world: pens for single bodies, the making of founders, why a lineage won, and benchmarks.

mod bench;
mod design;
mod pen;
mod published;
mod search;
mod statistics;
mod teaching;
pub mod why;

pub use bench::{BENCHMARKS, Benchmark, Peer};
pub use design::Design;
pub use pen::Pen;
pub use published::published_founder;
pub use search::{Bearings, Search, score, train_gait};
pub use statistics::Estimate;
pub use teaching::{Exam, examine, teach};
