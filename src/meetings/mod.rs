//! Small systems that join two laws, neither of which knows about the other.

mod burning;
mod flooding;
mod fuel;
mod grazing;
mod jostling;
mod lightning;
mod sickness;
mod soaking;
mod springs;
mod windage;

pub use burning::BurningLaw;
pub use flooding::FloodingLaw;
pub use fuel::FuellingLaw;
pub use grazing::GrazingLaw;
pub use jostling::JostlingLaw;
pub use lightning::{Lightning, LightningLaw};
pub(crate) use sickness::is_sick;
pub use sickness::{Health, SicknessLaw};
pub use soaking::SoakingLaw;
pub use springs::SpringsLaw;
pub use windage::WindageLaw;
