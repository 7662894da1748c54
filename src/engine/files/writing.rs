//! Writing files so that each is whole or absent.

use std::io;
use std::path::Path;

/// Writes under a temporary name and then renames, so that a failure leaves the old file whole.
pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut temporary = temporary_beside(path)?;
    io::Write::write_all(&mut temporary, contents)?;
    put_in_place(temporary, path)
}

fn put_in_place(temporary: tempfile::NamedTempFile, path: &Path) -> io::Result<()> {
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// A table that is written a row at a time, and takes its name only when it is finished.
pub struct CsvFile(csv::Writer<tempfile::NamedTempFile>, std::path::PathBuf);

impl CsvFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(csv::Writer::from_writer(temporary_beside(path)?), path.into()))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) -> io::Result<()> {
        Ok(self.0.write_record(cells)?)
    }

    pub fn finish(self) -> io::Result<()> {
        put_in_place(self.0.into_inner().map_err(csv::IntoInnerError::into_error)?, &self.1)
    }
}

/// Fails now, and not after a long run, if [`write_whole`] could not write here.
pub fn check_writable(path: &Path) -> io::Result<()> {
    temporary_beside(path).map(drop)
}

pub fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is there already, and is not a plain file"));
    }
    tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(Path::new("")), |name| std::fs::File::create_new(name))
}
