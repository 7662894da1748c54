//! Work done outside a world: pens for single bodies, the making of founders, and benchmarks.

mod bench;
mod pen;
mod published;
mod teaching;

pub use bench::{BENCHMARKS, Benchmark, Peer};
pub use pen::Pen;
pub use published::published_founder;
pub use teaching::{Exam, examine, teach};
