//! What a runner shows of its world.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::details::{CellDetails, Details};
use super::{BodyDetails, Pace, Part, Selected, Sight, WorldInfo};
use crate::engine::Place;
use crate::picture::{Figures, GroundPicture};

/// A world at one moment, as plain data: what lies in the view, and what the open panels show. Its size follows the
/// screen and not the world.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// How many requests had been done. It shows the effects of those, and of no later one.
    pub requests_done: u64,
    /// What stays the same until another world is opened.
    pub world: Part<WorldInfo>,
    /// The tick, the pace and the place on the timeline.
    pub status: Status,
    /// The ground in and around the view.
    pub ground: Part<GroundPicture>,
    /// The creatures and the weather over it.
    pub figures: Arc<Figures>,
    /// The same view of the branch that is being compared with this one.
    pub other: Option<OtherPicture>,
    /// The creature whose card is open.
    pub selected: Option<Selected>,
    /// Where that creature is drawn, while it lives.
    pub focus: Option<Place>,
    /// What was last found to be worth watching.
    pub sight: Option<Sight>,
    /// The cell under the pointer.
    pub cell: Option<CellDetails>,
    /// What the panels show. While the world plays, it is renewed eight times a second.
    pub details: Details,
}

/// The world of a branch that is played beside the player's.
#[derive(Serialize, Deserialize)]
pub struct OtherPicture {
    /// The tick from which the two are compared.
    pub fork: u64,
    /// Its tick, which is the same as the player's unless it is catching up.
    pub tick: u64,
    /// Its ground.
    pub ground: Arc<GroundPicture>,
    /// Its creatures and its weather.
    pub figures: Arc<Figures>,
}

impl Snapshot {
    /// The selected creature, if it is a body.
    pub fn body(&self) -> Option<&BodyDetails> {
        match &self.selected {
            Some(Selected::Body(body)) => Some(body),
            _ => None,
        }
    }
}

/// What changes with every tick.
#[derive(Serialize, Deserialize)]
pub struct Status {
    /// How many ticks the world has run.
    pub tick: u64,
    /// How far the picture is from the tick before to that one, from 0 to 1.
    pub between: f32,
    /// Goes up whenever the world changes, and never goes down.
    pub revision: u64,
    /// Whether it plays, and how fast.
    pub pace: Pace,
    /// The first tick that can be gone back to.
    pub start: u64,
    /// The furthest tick played on this branch.
    pub end: u64,
    /// Whether there is a stroke to take back.
    pub can_undo: bool,
    /// Whether there is an undo to reverse.
    pub can_redo: bool,
    /// How many bodies are alive, in a world that can have them.
    pub living: Option<u64>,
    /// The length of the clip that is being recorded, in seconds.
    pub filmed: Option<f32>,
}
