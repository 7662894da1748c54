//! Users' files.

mod heading;
mod reading;
mod values;
#[cfg(not(target_arch = "wasm32"))]
mod writing;

pub use heading::{Format, Heading, check_laws_version};
pub use reading::{built_in_text, parse_named, read_bytes, read_text, text_of};
pub use values::{clipped, from_json, from_toml, refusal, toml_problem, whole_number};
#[cfg(not(target_arch = "wasm32"))]
pub use writing::{CsvFile, check_writable, destination, temporary_beside, write_whole};
