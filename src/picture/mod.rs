//! What the world looks like, as plain data with no renderer.
//!
//! A picture is a [`GroundPicture`] with [`Figures`] over it, both made for one [`Framing`]. The window draws them on
//! the GPU, and [`snapshot`] draws them with none.

mod axis;
#[cfg(feature = "view")]
mod bracken;
pub(crate) mod bytes;
mod clip;
mod coat;
mod colouring;
mod figures;
mod framing;
mod ground;
mod land;
pub(crate) mod palette;
mod raster;
mod shading;
mod stroke;
pub mod text_map;
mod tiles;
mod viewpoint;

pub(crate) use axis::round_step;
#[cfg(feature = "view")]
pub(crate) use bracken::{BRACKEN_SIDE, bracken};
pub use clip::Clip;
pub use coat::{Coat, Pattern};
pub(crate) use colouring::family_of;
pub use colouring::{ColourGroup, Colouring};
pub use figures::{Figures, Pose, Symbol, Target};
pub use framing::{Framing, Style};
pub use ground::GroundPicture;
use land::{Land, Look};
pub use raster::{Still, png, snapshot, thumbnail};
pub(crate) use shading::Layer;
pub use stroke::{Finish, Stroke};
pub use tiles::{Tiles, TilesOf};
pub use viewpoint::Viewpoint;
