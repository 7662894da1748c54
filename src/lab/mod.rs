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
#[allow(missing_docs)]
mod teaching;
#[allow(missing_docs)]
pub mod why;

pub(crate) use bench::BENCHMARKS;
pub use design::{Design, DesignError};
pub use pen::Pen;
pub use published::published_founder;
pub use score::{Bearings, score};
pub use search::{Search, train_gait};
pub use statistics::Estimate;
pub(crate) use statistics::{Margins, Moments};
pub use teaching::{Exam, examine, teach};
