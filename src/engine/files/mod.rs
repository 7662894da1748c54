//! Reading and writing users' files: size limits, versioned formats, and writes that are whole or absent.

mod error;
mod heading;
mod reading;
mod values;
#[cfg(not(target_arch = "wasm32"))]
mod writing;

pub use error::{FormatError, LoadError};
pub(crate) use heading::{Format, Heading, check_laws_version};
pub(crate) use reading::{MOST_BYTES, built_in_text, parse_named, read_bytes, read_text, text_of};
pub(crate) use values::{clipped, from_json, refusal, toml_line, toml_problem, whole_number};
#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
pub(crate) use writing::GrowingFile;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use writing::{CsvFile, check_writable, destination, temporary_beside, write_whole};
