//! Reading and writing users' files.

use std::io::{self, Read};
use std::path::Path;

/// The largest text file that is read: room for a map of 8,192 cells a side.
const MOST_BYTES: u64 = 80 << 20;

/// A UTF-8 file's text, without any byte-order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    std::fs::File::open(path)?.take(MOST_BYTES + 1).read_to_string(&mut text)?;
    if text.len() as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", MOST_BYTES >> 20)));
    }
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Writes under a temporary name and then renames, so that a failure leaves the old file whole.
#[cfg(not(target_arch = "wasm32"))]
pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut temporary = temporary_beside(path)?;
    io::Write::write_all(&mut temporary, contents)?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// Fails now, and not after a long run, if [`write_whole`] could not write here.
#[cfg(not(target_arch = "wasm32"))]
pub fn check_writable(path: &Path) -> io::Result<()> {
    temporary_beside(path).map(drop)
}

#[cfg(not(target_arch = "wasm32"))]
fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is there already, and is not a plain file"));
    }
    tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(Path::new("")), |name| std::fs::File::create_new(name))
}
