//! What a runner is asked.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Choice, Speed};
use crate::autosave::SavedDesign;
use crate::body::Genome;
use crate::engine::Cell;
use crate::history::Position;
use crate::picture::{Style, Viewpoint};
use crate::species::SpeciesId;

/// Something for a [`WorldRunner`](super::WorldRunner) to do. It does them in order, and numbers them from 1.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Asks for one snapshot, as soon as there is something new to show.
    Show(Interest),
    /// Pauses or plays. Either stops a jump in time or the replay of a link.
    Pause(bool),
    /// Changes the speed, and leaves a paused world paused.
    SetSpeed(Speed),
    /// Pauses, and runs this many ticks at once.
    Step(u32),
    /// Plays flat out to a tick, pauses, and answers with [`Reply::Arrived`](super::Reply::Arrived).
    /// On the way, it gives a snapshot at most once a second.
    PlayTo(u64),
    /// Jumps to a tick of this branch, and pauses there.
    Seek(u64),
    /// Jumps to a tick of any branch.
    Visit(Position),
    /// Gives a branch a name, or with an empty one takes its name away.
    NameBranch(usize, String),
    /// Deletes a branch that the player is not on, for good.
    DeleteBranch(usize),
    /// Forks the world: the player's branch as it stands is played beside whatever they do next.
    WhatIf,
    /// Plays a branch beside the player's, or stops doing so.
    Compare(Option<usize>),
    /// Asks for a [`Reply::LuckTest`](super::Reply::LuckTest) of the two branches that are being compared.
    LuckTest {
        /// The address of the page that its link leads to.
        page: String,
    },
    /// Leaves a step of a lesson. Both numbers count from 0.
    Choose {
        /// The step that the player sees.
        step: usize,
        /// Which of its buttons was pressed, if it has any.
        button: Option<usize>,
    },
    /// Goes back to tick 0 with no acts, and keeps what was played as branches.
    StartAgain,
    /// Opens a built-in lesson.
    StartLesson(String),
    /// Does an act, or answers with [`Reply::Refused`](super::Reply::Refused).
    Act {
        /// Such as `{"act": "fire", "x": 10, "y": 1}`.
        act: Value,
        /// Whether it carries on a stroke, so that undo takes it back with the act before.
        continues: bool,
    },
    /// Does an act that adds bodies, and says how many it added.
    Release(Value),
    /// Jumps to just before the last stroke.
    Undo,
    /// Jumps to where the last undo left from.
    Redo,
    /// Leaves nothing to redo.
    ForgetUndos,
    /// Chooses the creature that snapshots give the details of.
    Select(Choice),
    /// Selects a creature, and answers with [`Reply::Found`](super::Reply::Found).
    Find {
        /// Which one.
        choice: Choice,
        /// The tick to jump to if there is none. Without it, the player is told.
        or_seek: Option<u64>,
    },
    /// Finds the next thing worth watching, which snapshots then give as their [`Sight`](super::Sight).
    NextSight,
    /// Opens a built-in scene.
    StartScene {
        /// The scene's name.
        name: String,
        /// In place of the scene's own.
        seed: u64,
    },
    /// Starts this world again, with its settings as they now stand and these changes.
    Restart(BTreeMap<String, toml::Value>),
    /// Opens a link to a world.
    OpenLink(String),
    /// Opens a save, a scene or a rule set on disk. A genome is answered with [`Reply::Genome`](super::Reply::Genome).
    OpenPath(PathBuf, Wanted),
    /// Asks for a file to give the player.
    Export(Export),
    /// Starts recording the view and plays, or stops and answers with a GIF as a
    /// [`Reply::File`](super::Reply::File). It stops by itself after 20 seconds.
    Film(bool),
    /// Pauses, and answers with [`Reply::Link`](super::Reply::Link).
    Share {
        /// The address of the page that the link leads to.
        page: String,
    },
    /// Asks for a [`Reply::Chronicle`](super::Reply::Chronicle).
    Chronicle,
    /// Autosaves the world now, with its state.
    Autosave,
    /// Opens the autosaved world with this id.
    Continue(String),
    /// Withdraws the offer to continue an autosaved world.
    DeclineOffer,
    /// Deletes the autosaved world with this id, for good.
    DeleteAutosave(String),
    /// Autosaves a design from the workshop.
    KeepDesign {
        /// The design and its name.
        design: Box<SavedDesign>,
        /// The autosaved design that it replaces.
        edited_from: Option<Box<Genome>>,
    },
    /// Deletes an autosaved design, for good.
    DeleteDesign(Box<Genome>),
}

/// What is on screen, which is all that a snapshot holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interest {
    /// The [`WorldInfo::number`](super::WorldInfo::number) of the world that `view` looks at.
    pub world: u64,
    /// The part of the world.
    pub view: Viewpoint,
    /// How it is shown.
    pub style: Style,
    /// The larger panel that is open.
    pub topic: Option<Topic>,
    /// The cell under the pointer.
    pub pointer: Option<Cell>,
    /// The rule whose matches are to be marked.
    pub matches_of: Option<usize>,
}

/// The [`Details`](super::details::Details) that are worked out only while a panel shows them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// The charts over the whole run.
    Charts,
    /// The field guide: its chart of all species, or one species' page.
    Species(Option<SpeciesId>),
    /// The family tree.
    Family,
    /// How two branches differ.
    Comparison,
    /// Every setting.
    Settings,
    /// The list of autosaved worlds.
    Autosaves,
}

/// What a file was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wanted {
    /// A save, a scene, a rule set or a genome.
    Anything,
    /// A genome, for the workshop.
    Genome,
    /// A rule set, for the world that is being played.
    Rules,
}

impl Wanted {
    /// Each in turn. `wanted as usize` is its place here.
    pub const ALL: [Self; 3] = [Self::Anything, Self::Genome, Self::Rules];
}

/// A file that a runner can make.
#[derive(Serialize, Deserialize)]
pub enum Export {
    /// The world with all its branches.
    Save,
    /// The settings as they now stand.
    Scene,
    /// The story of the run.
    Chronicle,
    /// A PNG of some pixels.
    Picture {
        /// The pixels in a row.
        width: u32,
        /// Four bytes for each pixel, row by row.
        #[serde(with = "serde_bytes")]
        rgba: Vec<u8>,
    },
}
