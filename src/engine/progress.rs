//! How far the building of a world has come.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

/// What is being built now, in words. Clones share those words, so another thread can show them.
#[derive(Resource, Clone, Default)]
pub struct BuildProgress(Arc<Mutex<String>>);

impl BuildProgress {
    /// Says what is being built now.
    pub fn report(&self, words: String) {
        *self.0.lock().expect("nothing panics with the lock") = words;
    }

    /// The last thing that was reported. It is empty until the building begins.
    pub fn latest(&self) -> String {
        self.0.lock().expect("nothing panics with the lock").clone()
    }
}
