//! Small systems that join two laws, neither of which knows about the other.

mod burning;
mod flooding;
mod fuel;
mod grazing;
mod jostling;
mod landscape;
mod lightning;
mod sickness;
mod soaking;
mod springs;
mod tracing;
mod windage;

pub use burning::BurningLaw;
pub use flooding::FloodingLaw;
pub use fuel::FuellingLaw;
pub use grazing::GrazingLaw;
pub use jostling::JostlingLaw;
pub use landscape::LANDSCAPE_WORDS;
pub(crate) use landscape::{lay_rules_on_the_ground, rules_on_the_ground, vocabulary};
pub use lightning::{Lightning, LightningLaw};
pub(crate) use sickness::is_sick;
pub use sickness::{Health, SicknessLaw};
pub use soaking::SoakingLaw;
pub use springs::SpringsLaw;
pub use tracing::{Case, Cases, Cause, TracingLaw};
pub use windage::WindageLaw;
