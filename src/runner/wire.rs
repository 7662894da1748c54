//! Requests and updates as bytes, for a runner that shares no memory with its view.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::details::Details;
use super::{Part, Snapshot, Update, WorldInfo};
use crate::picture::GroundPicture;

/// A message between two parts of one program, as CBOR.
pub fn to_bytes(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(message, &mut bytes).expect("a message is plain data");
    bytes
}

/// Reads what [`to_bytes`] wrote.
///
/// # Panics
///
/// If the bytes are anything else, which is a bug and never a user's mistake.
pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> T {
    crate::engine::decode(bytes).expect("this program wrote the message")
}

/// One end of a channel for updates. A [`Part`] that has not changed is not sent again, so one `Wire` must encode every
/// update, and another decode them all in order.
pub struct Wire {
    world: Part<WorldInfo>,
    ground: Part<GroundPicture>,
    details: Details,
}

impl Default for Wire {
    fn default() -> Self {
        Self { world: Part(None), ground: Part(None), details: Details::default() }
    }
}

impl Wire {
    /// An update as bytes.
    pub fn encode(&mut self, mut update: Update) -> Vec<u8> {
        update.snapshot.iter_mut().for_each(|snapshot| self.sync_parts(snapshot));
        to_bytes(&update)
    }

    /// The update that the other end encoded.
    pub fn decode(&mut self, bytes: &[u8]) -> Update {
        let mut update: Update = from_bytes(bytes);
        update.snapshot.iter_mut().for_each(|snapshot| self.sync_parts(snapshot));
        update
    }

    fn sync_parts(&mut self, snapshot: &mut Snapshot) {
        let Details {
            overview,
            history,
            events,
            residents,
            page,
            lesson,
            comparison,
            rules,
            settings,
            charts,
            family,
            autosaves,
            designs,
        } = &mut snapshot.details;
        sync(&mut snapshot.world, &mut self.world);
        sync(&mut snapshot.ground, &mut self.ground);
        sync(overview, &mut self.details.overview);
        sync(history, &mut self.details.history);
        sync(events, &mut self.details.events);
        sync(residents, &mut self.details.residents);
        sync(page, &mut self.details.page);
        sync(lesson, &mut self.details.lesson);
        sync(comparison, &mut self.details.comparison);
        sync(rules, &mut self.details.rules);
        sync(settings, &mut self.details.settings);
        sync(charts, &mut self.details.charts);
        sync(family, &mut self.details.family);
        sync(autosaves, &mut self.details.autosaves);
        sync(designs, &mut self.details.designs);
    }
}

/// Empties a part that is the same as the last, fills in one that was emptied, and remembers one that is new.
fn sync<T>(part: &mut Part<T>, last: &mut Part<T>) {
    match (&part.0, &last.0) {
        (None, _) => *part = last.clone(),
        (Some(now), Some(before)) if Arc::ptr_eq(now, before) => part.0 = None,
        _ => *last = part.clone(),
    }
}
