//! Work done outside a world: pens, founders, designs, experiments, why a lineage won, and benchmarks.

mod bench;
mod design;
mod markup;
mod pen;
mod published;
mod score;
mod search;
mod statistics;
#[cfg(not(target_arch = "wasm32"))]
pub mod sweep;
pub mod tables;
mod teaching;
pub mod why;

pub use bench::{BENCHMARKS, Benchmark};
pub use design::Design;
pub use pen::Pen;
pub use published::published_founder;
pub use score::{Bearings, score};
pub use search::{Search, train_gait};
pub use statistics::{Estimate, Margins, Moments};
pub use teaching::{Exam, examine, teach};
