//! What autosaves ask of the place where they are kept, which is a folder or a browser's database, and its answers.

use std::sync::Arc;

use crate::history::Save;

pub enum StorageRequest {
    /// Answered by [`StorageEvent::Listed`], as every change also is.
    List,
    Read(String),
    /// Writes a file under a new name and, only once it is safely there, removes the ones that it replaces. One that is
    /// replaced before its turn comes may be skipped, with no answer.
    Write {
        name: String,
        contents: Contents,
        replaces: Vec<String>,
    },
    Remove(Vec<String>),
}

pub enum Contents {
    /// Small, and to be written at once.
    Bytes(Arc<[u8]>),
    /// Large. Packing and writing it must not hold up the small files.
    Save(Box<Save>),
}

/// Each error is a cause in a few words.
pub enum StorageEvent {
    Listed(Result<Vec<String>, String>),
    Read(String, Result<Vec<u8>, String>),
    Written(String, Result<(), String>),
    CannotRemove(String),
}
