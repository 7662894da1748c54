//! What the stage asks of the desktop or the page, and what it hears back. Only they touch the player's files.

use std::path::Path;

use super::Stage;
use crate::body::Genome;
use crate::engine::files::text_of;
use crate::history::{Opening, Save};

pub enum Errand {
    Export {
        name: String,
        bytes: Vec<u8>,
    },
    ExportSave {
        name: String,
        save: Box<Save>,
    },
    /// Asks the player for a file.
    Import(Wanted),
    /// Takes a picture of the view, to be exported under this name.
    Photograph(String),
    /// Copies a link to the clipboard, and says whether that worked.
    Share(String),
    /// The link that was shared no longer leads to the world on screen.
    Unshare,
}

/// What a file was asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    Anything,
    Genome,
}

pub enum FileResult {
    Imported(Result<FileData, String>, Wanted),
    Done(String),
    Failed(String),
}

/// What a file turned out to hold.
pub enum FileData {
    World(Opening),
    Genome(Box<Genome>),
}

impl FileData {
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

impl Stage {
    pub fn hear(&mut self, result: FileResult) {
        match result {
            FileResult::Imported(data, wanted) => data
                .and_then(|data| self.import(data, wanted))
                .unwrap_or_else(|problem| self.warn(format!("Cannot open {problem}"))),
            FileResult::Done(words) => self.say(words),
            FileResult::Failed(problem) => self.warn(problem),
        }
    }

    fn import(&mut self, data: FileData, wanted: Wanted) -> Result<(), String> {
        match data {
            FileData::Genome(genome) => self.open_in_workshop(*genome),
            FileData::World(_) if wanted == Wanted::Genome => Err(
                "that in the workshop: it is a world or a rule set, and not a genome. Worlds opens those."
                    .into(),
            ),
            FileData::World(opening) => self.open_with_a_way_back(&opening),
        }
    }

    /// Offers what was played on from the same link, or else the world that has just been replaced.
    fn open_with_a_way_back(&mut self, opening: &Opening) -> Result<(), String> {
        self.flush(false);
        let left = self.autosaves.worlds().into_iter().find(|world| self.autosaves.is_current(world));
        self.change_world(opening)?;
        matches!(opening, Opening::Link(_)).then(|| self.autosaves.make_an_offer());
        self.autosaves.offer = self.autosaves.offer.take().or(left);
        Ok(())
    }

    /// Takes the errands that are for the desktop or the page, and leaves those of the view's own systems.
    pub(super) fn outside_errands(&mut self) -> Vec<Errand> {
        let is_for_the_view = |errand: &Errand| {
            matches!(errand, Errand::Photograph(_))
                || (matches!(errand, Errand::Share(_)) && cfg!(not(target_arch = "wasm32")))
        };
        self.errands.extract_if(.., |errand| !is_for_the_view(errand)).collect()
    }
}
