//! Reading and writing users' files.

use std::io::{self, Read};
use std::path::Path;

/// The largest text file that is read: room for a map of 8,192 cells a side.
const MOST_BYTES: u64 = 80 << 20;

/// A file's bytes, unless there are more than `most`.
pub fn read_bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(over_the_limit(most));
    }
    Ok(bytes)
}

fn over_the_limit(most: u64) -> io::Error {
    io::Error::other(format!("it is over the limit of {} MiB", most >> 20))
}

/// UTF-8 text, without any byte-order mark.
pub fn text_of(bytes: &[u8]) -> io::Result<&str> {
    if bytes.len() as u64 > MOST_BYTES {
        return Err(over_the_limit(MOST_BYTES));
    }
    let text = str::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text"))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

pub fn read_text(path: &Path) -> io::Result<String> {
    text_of(&read_bytes(path, MOST_BYTES)?).map(String::from)
}

/// Parses something that a scene names: a built-in one, the text itself, or a file in `folder`. What came from
/// a save or a link has no folder, and so cannot read files.
pub fn parse_named<T, E: std::fmt::Display>(
    kind: &str,
    name: &str,
    built_in: &[(&str, &str)],
    folder: Option<&Path>,
    parse: fn(&str) -> Result<T, E>,
) -> Result<T, String> {
    if name.contains('\n') {
        return parse(name).map_err(|error| error.to_string());
    }
    let text = match built_in.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())) {
        Some(&(_, text)) => text.to_owned(),
        None => {
            let names: Vec<_> = built_in.iter().map(|&(name, _)| name).collect();
            let unknown = format!("{name} is not a built-in {kind} ({})", names.join(", "));
            read_text(&folder.ok_or(&unknown)?.join(name))
                .map_err(|error| format!("{unknown}, and cannot be read as a file: {error}"))?
        }
    };
    parse(&text).map_err(|error| format!("{name}: {error}"))
}

/// The `format` and `version` that each of Patchvale's files begins with.
#[derive(serde::Deserialize)]
pub struct Heading {
    pub format: Option<String>,
    pub version: Option<u32>,
}

impl Heading {
    /// `hint` says how to get a real one.
    pub fn check(&self, kind: &str, version: u32, hint: &str) -> Result<(), String> {
        let is_kind =
            self.format.as_deref().and_then(|format| format.strip_prefix("patchvale-")) == Some(kind);
        match self.version.filter(|_| is_kind) {
            Some(found) if found == version => Ok(()),
            Some(found) => Err(format!(
                "it is in version {found} of the {kind} format, and this Patchvale reads version {version}"
            )),
            None => Err(format!("it is not a {kind} file: {hint}")),
        }
    }
}

/// Writes under a temporary name and then renames, so that a failure leaves the old file whole.
#[cfg(not(target_arch = "wasm32"))]
pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut temporary = temporary_beside(path)?;
    io::Write::write_all(&mut temporary, contents)?;
    put_in_place(temporary, path)
}

#[cfg(not(target_arch = "wasm32"))]
fn put_in_place(temporary: tempfile::NamedTempFile, path: &Path) -> io::Result<()> {
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// A table that is written a row at a time, and takes its name only when it is finished.
#[cfg(not(target_arch = "wasm32"))]
pub struct CsvFile(csv::Writer<tempfile::NamedTempFile>, std::path::PathBuf);

#[cfg(not(target_arch = "wasm32"))]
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
#[cfg(not(target_arch = "wasm32"))]
pub fn check_writable(path: &Path) -> io::Result<()> {
    temporary_beside(path).map(drop)
}

#[cfg(not(target_arch = "wasm32"))]
pub fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is there already, and is not a plain file"));
    }
    tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(Path::new("")), |name| std::fs::File::create_new(name))
}
