//! What a challenge lets the player do.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::progress::Choose;
use super::{Lesson, Progress};
use crate::engine::files::from_json;
use crate::engine::{Act, Disc, ensure};

/// What one tool has been used for in a step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Spent {
    /// A cell that is painted twice counts once.
    cells: BTreeSet<[i32; 2]>,
    bodies: u64,
}

impl Spent {
    pub fn total(&self) -> u64 {
        self.cells.len() as u64 + self.bodies
    }

    pub fn add(&mut self, act: &Value, world: &World) {
        let disc = serde_json::json!({ "x": act["x"], "y": act["y"], "radius": act.get("radius").unwrap_or(&0.into()) });
        let Ok(disc) = from_json::<Disc>(disc) else { return };
        if act["act"] == "bodies" {
            self.bodies += act["count"].as_f64().map_or(1 + u64::from(disc.radius), |count| count as u64);
        } else {
            self.cells.extend(disc.cells(world).map(|cell| cell.to_array()));
        }
    }
}

pub(super) fn check(world: &World, act: &Value) -> Result<(), String> {
    let (progress, name) = (world.resource::<Progress>(), act["act"].as_str().unwrap_or_default());
    let tools = &world.resource::<Lesson>().steps[progress.step].tools;
    let Some(allowed) = tools.get(name).map(|amount| u64::from(*amount.get_ref())) else {
        let problem = match Vec::from_iter(tools.keys().map(String::as_str)).join(" and ") {
            none if none.is_empty() => "At this step the challenge allows no changes.".into(),
            some => format!("At this step the challenge allows only {some}."),
        };
        return ensure(name == Choose::NAME, &problem);
    };
    ensure(act.get("to").is_none(), "A challenge allows no lines.")?;
    let mut spent = progress.spent.get(name).cloned().unwrap_or_default();
    let left = allowed.saturating_sub(spent.total());
    spent.add(act, world);
    let unit = if name == "bodies" { "bodies".into() } else { format!("cells of {name}") };
    ensure(
        spent.total() <= allowed,
        &format!("That takes too many: you have {left} of {allowed} {unit} left. Undo gives them back."),
    )
}
