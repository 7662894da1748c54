//! The autosaved worlds.

use serde::{Deserialize, Serialize};

use crate::autosave::{Autosaves, SavedWorld};

/// What is kept, what is offered, and what is wrong with storage.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct AutosaveList {
    /// The latest first. It is empty unless [`Topic::Autosaves`](crate::runner::Topic::Autosaves) is asked for.
    pub worlds: Vec<AutosaveRow>,
    /// The world that the player is asked whether to continue.
    pub offer: Option<AutosaveRow>,
    /// Why what the player does is not being kept.
    pub problem: Option<String>,
    /// Why the world's state was not written. Nothing is lost by that, but it will be slower to open.
    pub save_problem: Option<String>,
}

/// One autosaved world.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AutosaveRow {
    /// Names it in requests.
    pub id: String,
    /// Its scene's name.
    pub title: String,
    /// The tick that it was left at.
    pub tick: u64,
    /// When it was last played, in milliseconds since 1970.
    pub stamp: u64,
    /// Release 0.1.0 did not record it.
    pub seed: Option<u64>,
    /// Whether it is the one being played.
    pub is_current: bool,
    /// The width and height of its picture.
    pub picture_size: [usize; 2],
    /// Three bytes for each pixel, or none if it has no picture.
    #[serde(with = "serde_bytes")]
    pub picture: Vec<u8>,
}

impl AutosaveList {
    pub(super) fn of(autosaves: &Autosaves, with_every_world: bool) -> Self {
        let row = |world: &SavedWorld| AutosaveRow {
            id: world.id(),
            title: world.title().into(),
            tick: world.tick(),
            stamp: world.stamp(),
            seed: world.seed(),
            is_current: autosaves.is_current(world),
            picture_size: world
                .picture()
                .map_or([0; 2], |image| [image.width(), image.height()].map(|side| side as usize)),
            picture: world.picture().map(|image| image.to_vec()).unwrap_or_default(),
        };
        Self {
            worlds: if with_every_world { autosaves.worlds().iter().map(row).collect() } else { Vec::new() },
            offer: autosaves.offer.as_ref().map(row),
            problem: autosaves.problem().map(ToString::to_string),
            save_problem: autosaves.save_problem().map(ToString::to_string),
        }
    }
}
