//! What the stage has to tell the player.

use std::time::Duration;

use super::Stage;

/// Something that the player is being told.
pub struct Message {
    /// What it says.
    pub words: String,
    /// Bad news stays until it is dismissed, or the player has gone on to something else.
    pub is_bad: bool,
    age: Duration,
}

impl Message {
    /// A problem that is younger than this may be about the very thing that the player is doing.
    pub(super) const READING_TIME: Duration = Duration::from_secs(2);

    /// Whether more time would change what becomes of it.
    pub(super) fn is_ageing(&self) -> bool {
        !self.is_bad || self.age < Self::READING_TIME
    }
}

impl Stage {
    /// Shows some news for a few seconds.
    pub fn say(&mut self, words: impl Into<String>) {
        self.tell(Message { words: words.into(), is_bad: false, age: Duration::ZERO });
    }

    /// Shows a problem until the player dismisses it.
    pub fn warn(&mut self, words: impl Into<String>) {
        self.tell(Message {
            words: words.into().chars().take(600).collect(),
            is_bad: true,
            age: Duration::ZERO,
        });
    }

    /// Takes down the problems that have been up for this long.
    pub(super) fn forget_problems(&mut self, least_age: Duration) {
        self.messages.retain(|message| !message.is_bad || message.age < least_age);
    }

    fn tell(&mut self, message: Message) {
        self.messages.retain(|older| older.words != message.words);
        self.messages.push_back(message);
        self.messages.drain(..self.messages.len().saturating_sub(3));
    }

    pub(super) fn age_messages(&mut self, length: Duration) {
        self.messages.retain_mut(|message| {
            message.age += length;
            message.is_bad || message.age.as_secs() < 6
        });
    }
}
