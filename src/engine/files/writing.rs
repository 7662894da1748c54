//! Writing files so that each is whole or absent.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// Writes under a temporary name and then renames, so that a failure leaves the old file whole. A symbolic link
/// is written through, and a file that is replaced keeps its permissions.
pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace(path, |file| file.write_all(contents))
}

fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = destination(path)?;
    let mut temporary = temporary_beside(&path)?;
    if let Ok(old) = path.metadata() {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    fill(temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The file that writing to a path makes or replaces, with every link and `..` followed.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    // This also finds a circle of links, and a name that is too long.
    match path.metadata() {
        Ok(found) if found.is_file() => return path.canonicalize(),
        Ok(_) => return Err(io::Error::other("it is there already, and is not a plain file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let folder = Path::new(".").join(folder_of(path)).canonicalize()?;
    if let Ok(target) = fs::read_link(path) {
        return destination(&folder.join(target));
    }
    let ends_with =
        |name: &&std::ffi::OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    let name = path.file_name().filter(ends_with).ok_or_else(|| io::Error::other("it names a folder"))?;
    Ok(folder.join(name))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A file that is written bit by bit. Until it is finished it has no name, so a kill leaves nothing behind.
pub struct GrowingFile(BufWriter<File>, PathBuf);

impl GrowingFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(BufWriter::new(tempfile::tempfile_in(folder_of(&destination(path)?))?), path.into()))
    }

    pub fn finish(self) -> io::Result<()> {
        let mut contents = self.0.into_inner()?;
        contents.rewind()?;
        replace(&self.1, |file| io::copy(&mut contents, file).map(drop))
    }
}

impl Write for GrowingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A table that is written a row at a time, and is whole or absent.
pub struct CsvFile(csv::Writer<GrowingFile>);

impl CsvFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        GrowingFile::create(path).map(csv::Writer::from_writer).map(Self)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        Ok(self.0.write_record(cells)?)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)?.finish()
    }
}

/// Fails now, and not after a long run, if [`write_whole`] could not write here.
pub fn check_writable(path: &Path) -> io::Result<()> {
    temporary_beside(&destination(path)?).map(drop)
}

pub fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))
}
