//! What the stage asks of the desktop or the page, and what it hears back. Only they touch files.

use std::path::Path;

use crate::body::Genome;
use crate::engine::files::text_of;
use crate::history::{Opening, Save};

pub enum Errand {
    /// Puts a save on the shelf, and only once it is safely there, takes these others off.
    Keep {
        name: String,
        save: Box<Save>,
        then_forget: Vec<String>,
    },
    Fetch(String),
    Forget(String),
    /// Gives a damaged save another name, so that it is neither offered again nor written over.
    SetAside(String),
    Export {
        name: String,
        bytes: Vec<u8>,
    },
    ExportSave {
        name: String,
        save: Box<Save>,
    },
    /// Asks the player for a file.
    Import,
    /// Takes a picture of the view, to be exported under this name.
    Photograph(String),
}

pub enum News {
    /// The names on the shelf.
    Shelf(Vec<String>),
    Fetched {
        name: String,
        parcel: Result<Parcel, String>,
    },
    Imported(Result<Parcel, String>),
    Done(String),
    Failed(String),
}

/// What a file turned out to hold.
pub enum Parcel {
    World(Opening),
    Genome(Box<Genome>),
}

impl Parcel {
    pub fn of_file(name: &str, file: &[u8]) -> Result<Self, String> {
        Self::genome(name, file).unwrap_or_else(|| Opening::of_file(name, file).map(Self::World))
    }

    /// A scene on disk may name the files beside it.
    pub fn at(path: &Path) -> Result<Self, String> {
        let name = path.display().to_string();
        let text = crate::engine::files::read_text(path).unwrap_or_default();
        Self::genome(&name, text.as_bytes()).unwrap_or_else(|| Opening::named(&name).map(Self::World))
    }

    fn genome(name: &str, file: &[u8]) -> Option<Result<Self, String>> {
        let text = text_of(file).ok().filter(|text| Genome::is_meant(text))?;
        Some(
            Genome::from_toml(text)
                .map(|genome| Self::Genome(genome.into()))
                .map_err(|problem| format!("{name}: {problem}")),
        )
    }
}
