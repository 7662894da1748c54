//! The laws of the ground, and of the light and air over it.

mod fire;
mod food;
mod grass;
mod habitats;
mod landforms;
mod map;
mod moisture;
mod raster;
mod scent;
mod shaping;
mod sun;
mod survey;
mod taint;
mod terrain;
mod tile;
mod water;
mod wind;

pub use fire::{Burn, Conditions, Fire, FireLaw, FireModel, FuelClasses, FuelLaw, Fuels, MessageLaw, Tinder};
pub use food::{Fertility, Food, FoodLaw, Soil, drop_food};
pub use grass::{Grass, GrassLaw};
pub(crate) use habitats::HabitatMix;
pub use habitats::{Habitat, Habitats, HabitatsLaw};
pub use moisture::{Moisture, MoistureLaw};
pub use raster::{Classes, Georeference, Raster, Source};
pub use scent::{Scent, ScentLaw};
pub use shaping::Reshaped;
pub use sun::{Light, SunLaw};
pub use survey::{CoverClasses, Location};
pub use taint::{Taint, TaintLaw};
pub use terrain::{Shape, Terrain, TerrainLaw};
pub use tile::{Ground, Tile};
pub use water::Spring;
pub use wind::{Wind, WindLaw};

pub(crate) use landforms::lattice;
pub(crate) use map::map_size;
