//! Reading an autosaved world from storage, one answer at a time.

use super::file_name::FileName;
use super::{Autosaves, FetchedWorld, SavedWorld, StorageRequest};

/// How far the fetching of a world has come.
pub(super) enum Fetch {
    /// Another window or tab may have played on in it, so the list and its journals are read again.
    Listing(SavedWorld),
    Journals(SavedWorld),
    Save(SavedWorld, FileName),
    Done(FetchedWorld),
}

impl Autosaves {
    /// Reads a world from storage, for [`take_fetched`](Self::take_fetched).
    pub fn fetch(&mut self, world: SavedWorld) {
        self.fetch = Some(Fetch::Listing(world));
        self.refresh();
    }

    pub(super) fn fetch_the_save(&mut self) {
        let Some(Fetch::Journals(asked)) = &self.fetch else { return };
        let world =
            self.worlds().into_iter().find(|world| world.id() == asked.id()).unwrap_or_else(|| asked.clone());
        self.fetch =
            Some(match self.saves_of(&world).into_iter().find(|save| self.catalogue.listed.contains(save)) {
                Some(save) => {
                    self.outbox.requests.push(StorageRequest::Read(save.to_string()));
                    Fetch::Save(world, save)
                }
                None => Fetch::Done(FetchedWorld { world, save: None }),
            });
    }

    /// The world that [`fetch`](Self::fetch) asked for, once it has been read.
    pub fn take_fetched(&mut self) -> Option<FetchedWorld> {
        match self.fetch.take_if(|fetch| matches!(fetch, Fetch::Done(_)))? {
            Fetch::Done(fetched) => Some(fetched),
            _ => None,
        }
    }
}
