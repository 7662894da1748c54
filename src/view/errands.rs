//! What the stage asks of the desktop or the page. Only they touch the player's files.

use super::Stage;
use super::panels::{SharedLink, TextSize};
use crate::history::Save;
use crate::runner::Wanted;

/// Something for the desktop or the page to do.
pub enum Errand {
    /// Gives the player a file.
    Export {
        /// What to call it.
        name: String,
        /// Its contents.
        bytes: Vec<u8>,
    },
    /// Compresses a save, and gives it to the player.
    ExportSave {
        /// What to call its file.
        name: String,
        /// The world.
        save: Box<Save>,
    },
    /// Asks the player for a file.
    Import(Wanted),
    /// Takes a picture of the view, and exports it.
    Photograph,
    /// Copies a link to the clipboard, and says whether that worked.
    Share(String),
    /// The link that was shared no longer leads to the world on screen.
    Unshare,
    /// Fetches the font for Chinese and Japanese, which the page does not come with.
    FetchFont,
    /// Has the page open with this size of text from now on.
    KeepTextSize(TextSize),
    /// Writes a line to standard output.
    Print(String),
}

impl Stage {
    /// The link stays on show until the world changes.
    pub(super) fn show_link(&mut self, address: String, revision: u64) {
        self.errands.push(Errand::Share(address.clone()));
        self.panels.link = Some(SharedLink { address, revision });
    }

    /// Takes the errands that are for the desktop or the page, and leaves the one that the renderer does.
    pub(super) fn outside_errands(&mut self) -> Vec<Errand> {
        self.errands.extract_if(.., |errand| !matches!(errand, Errand::Photograph)).collect()
    }
}
