//! What the world looks like, as plain data with no renderer. The window and `run --png` both draw from it.

mod axis;
mod bracken;
mod colouring;
mod figures;
mod land;
mod overlay;
pub mod palette;
mod raster;
mod stroke;
pub mod text_map;
mod tiles;
mod viewpoint;

pub use axis::round_step;
pub use bracken::{BRACKEN_SIDE, bracken};
pub use colouring::Colouring;
pub use figures::{Figures, Pose, body_on_screen};
pub use land::{Land, Look};
pub use overlay::Overlay;
pub use raster::{png, snapshot, thumbnail};
pub use stroke::{Finish, Stroke};
pub use tiles::{Tiles, TilesOf};
pub use viewpoint::Viewpoint;
