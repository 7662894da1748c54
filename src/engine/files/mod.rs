//! Users' files.

mod heading;
mod reading;
#[cfg(not(target_arch = "wasm32"))]
mod writing;

pub use heading::{Format, Heading, check_laws_version};
pub use reading::{parse_named, read_bytes, read_text, text_of};
#[cfg(not(target_arch = "wasm32"))]
pub use writing::{CsvFile, check_writable, temporary_beside, write_whole};
