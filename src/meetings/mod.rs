//! Small systems that join two laws, neither of which knows about the other.

mod sickness;
mod windage;

pub use sickness::{Health, SicknessLaw};
pub use windage::WindageLaw;
