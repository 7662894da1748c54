//! Work done outside a world: pens, founders, designs, experiments, why a lineage or a species won, and benchmarks.

mod bench;
mod contest;
mod design;
mod invasion;
mod luck;
mod markup;
mod pen;
mod published;
mod run;
mod score;
mod search;
mod statistics;
#[cfg(not(target_arch = "wasm32"))]
pub mod sweep;
pub mod tables;
mod tasks;
mod teaching;
pub mod why;

pub(crate) use bench::BENCHMARKS;
pub use contest::duel;
pub use design::{Design, DesignError};
pub use luck::{Difference, LuckTest};
pub use pen::Pen;
pub use published::published_founder;
pub use score::{Bearings, score};
pub use search::Search;
pub(crate) use search::train_gait;
pub use statistics::Estimate;
pub(crate) use statistics::{Finding, Margins, Moments};
pub use tasks::JobError;
#[cfg(target_arch = "wasm32")]
pub(crate) use tasks::{Outcome, Task};
pub(crate) use tasks::{Threads, Workers};
pub use teaching::{Exam, examine, teach};
