//! What the stage has to tell the player.

use std::time::Duration;

use super::Stage;

/// Something that the player is being told.
pub struct Message {
    /// What it says.
    pub words: String,
    /// Bad news stays until it is dismissed.
    pub is_bad: bool,
    age: Duration,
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
