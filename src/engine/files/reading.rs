//! Reading users' files, within a limit.

use std::io::{self, Read};
use std::path::Path;

use super::LoadError;

/// The largest text file that is read: room for a map of 8,192 cells a side.
pub const MOST_BYTES: u64 = 80 << 20;

/// A file's bytes, or an error if there are more than `most`.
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
    if text.contains('\0') {
        return Err(io::Error::other("it is not UTF-8 text: it holds zero bytes"));
    }
    Ok(text.trim_start_matches('\u{feff}'))
}

pub fn read_text(path: &Path) -> io::Result<String> {
    text_of(&read_bytes(path, MOST_BYTES)?).map(String::from)
}

/// The text of something built in, by its name in any letter case.
pub fn built_in_text<'a>(name: &str, built_in: &[(&str, &'a str)]) -> Option<&'a str> {
    built_in.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).map(|&(_, text)| text)
}

/// Parses something that a scene names: a built-in one, the text itself, or a file in `folder`. What came from
/// a save or a link has no folder, and so cannot read files.
pub fn parse_named<T, E>(
    kind: &str,
    name: &str,
    built_in: &[(&str, &str)],
    folder: Option<&Path>,
    parse: fn(&str) -> Result<T, E>,
) -> Result<T, LoadError<E>> {
    if name.contains('\n') {
        return parse(name).map_err(|error| LoadError::Invalid { name: None, error });
    }
    let text = match built_in_text(name, built_in) {
        Some(text) => text.to_owned(),
        None => {
            let names: Vec<_> = built_in.iter().map(|&(name, _)| name).collect();
            let not_built_in = format!("{name} is not a built-in {kind} ({})", names.join(", "));
            let Some(folder) = folder else { return Err(LoadError::NotBuiltIn(not_built_in)) };
            read_text(&folder.join(name)).map_err(|error| LoadError::Io { not_built_in, error })?
        }
    };
    parse(&text).map_err(|error| LoadError::Invalid { name: Some(name.into()), error })
}
