//! What the world looks like, as plain data with no renderer. The window and `run --png` both draw from it.

mod figures;
mod land;
pub mod palette;
mod raster;
mod stroke;
pub mod text_map;
mod viewpoint;

pub use figures::{Figures, Pose, body_on_screen};
pub use land::{Land, Look};
pub use raster::snapshot;
pub use stroke::{Finish, Stroke};
pub use viewpoint::Viewpoint;
