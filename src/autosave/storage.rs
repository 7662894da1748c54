//! What autosaves ask of the place where they are kept, which is a folder or a browser's database, and its answers.

use std::sync::Arc;

use super::StorageError;
use crate::history::Save;

/// Something for storage to do. Files are known by their names alone.
pub enum StorageRequest {
    /// Lists the files. Answered by [`StorageEvent::Listed`], as every write and removal also is.
    List,
    /// Reads the file of this name. Answered by [`StorageEvent::Read`].
    Read(String),
    /// Writes a file under a new name and, only once it is safely there, removes the ones that it replaces. One that is
    /// replaced before its turn comes may be skipped, with no answer.
    Write {
        /// The new file's name.
        name: String,
        /// What to write in it.
        contents: Contents,
        /// The files to remove afterwards.
        replaces: Vec<String>,
    },
    /// Removes these files. One that is not there is no error.
    Remove(Vec<String>),
}

/// What a file is to hold.
pub enum Contents {
    /// Small, and to be written at once.
    Bytes(Arc<[u8]>),
    /// Large. Packing and writing it must not hold up the small files.
    Save(Box<Save>),
}

/// An answer from storage, for [`Autosaves::handle`](super::Autosaves::handle).
pub enum StorageEvent {
    /// The names of all the files.
    Listed(Result<Vec<String>, StorageError>),
    /// A file's name, and its bytes.
    Read(String, Result<Vec<u8>, StorageError>),
    /// A file's name, and whether it was written.
    Written(String, Result<(), StorageError>),
    /// A [`StorageRequest::Remove`] failed.
    CannotRemove(StorageError),
}
