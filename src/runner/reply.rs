//! What a runner answers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Snapshot;
use crate::body::Genome;
use crate::engine::Place;
use crate::history::Save;
use crate::lab::LuckTest;

/// Something that a runner has to tell, or to hand over.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// News for the player.
    Said(String),
    /// A problem that the player should see.
    Warned(String),
    /// An act was not done.
    Refused {
        /// The number of the request.
        request: u64,
        /// The cause.
        problem: String,
    },
    /// The creature that was looked for is selected, and is here.
    Found(Place),
    /// The tick that was played to has been reached. This is what `run --json` prints for it.
    Arrived(Value),
    /// The file that was opened held this.
    Genome(Box<Genome>),
    /// A rule set that was asked for, as TOML.
    Rules(String),
    /// Another world has been opened, so what was wrong before no longer matters.
    Opened,
    /// These words, which were said earlier, are no longer true.
    Unsaid(String),
    /// A file for the player.
    File {
        /// What to call it.
        name: String,
        /// Its contents.
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// A save for the player, not yet compressed. It cannot go through a [`Wire`](super::Wire).
    #[serde(skip)]
    Save {
        /// What to call its file.
        name: String,
        /// The world.
        save: Box<Save>,
    },
    /// A link to the world.
    Link {
        /// Its whole address.
        link: String,
        /// The [`Status::revision`](super::Status::revision) of the world that it leads to.
        revision: u64,
    },
    /// What [`Job::Luck`](super::Job::Luck) needs.
    LuckTest {
        /// The fork, and the two branches since.
        test: Box<LuckTest>,
        /// A link to the world at the fork, if it fits in one.
        link: Option<String>,
    },
    /// The chronicle as JSON, for [`Job::Why`](super::Job::Why).
    Chronicle(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// All that a runner has to say at one time.
#[derive(Serialize, Deserialize)]
pub struct Update {
    /// The oldest first.
    pub replies: Vec<Reply>,
    /// The world after those, if a snapshot was asked for and is due.
    pub snapshot: Option<Box<Snapshot>>,
}
