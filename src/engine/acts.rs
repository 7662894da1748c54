//! What players do to the world, as data stamped with a tick.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::registry::Registry;
use super::{Cell, Clock, Place, Space, Tool};

/// One kind of thing that a player can do.
pub trait Act: DeserializeOwned + Send + Sync + 'static {
    /// The value of the `act` key.
    const NAME: &'static str;

    /// Says why this act cannot be done, if it cannot.
    fn check(&self, world: &World) -> Result<(), String>;

    /// Runs between two ticks, straight after a check that passed.
    fn apply(self, world: &mut World);
}

pub(super) fn check_inside(cell: Cell, space: Space) -> Result<(), String> {
    let outside = || {
        format!("cell ({}, {}) is outside the world of {} x {}", cell.x, cell.y, space.width, space.height)
    };
    space.contains(cell).then_some(()).ok_or_else(outside)
}

/// Where an act is done: the cells within `radius` of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Disc {
    /// The column of its centre.
    pub x: i32,
    /// The row of its centre.
    pub y: i32,
    /// In cells. At 0 it is the centre alone.
    #[serde(default)]
    pub radius: u8,
}

impl Disc {
    /// The cell in its middle.
    pub fn centre(self) -> Cell {
        Cell::new(self.x, self.y)
    }

    /// Refuses a disc whose centre is outside the world. It is for use in [`Act::check`].
    pub fn check(self, world: &World) -> Result<(), String> {
        check_inside(self.centre(), *world.resource())
    }

    /// The cells of the world that it covers.
    pub fn cells(self, world: &World) -> impl Iterator<Item = Cell> + use<> {
        world.resource::<Space>().disc(self.centre(), self.radius.into())
    }

    /// Whether it covers a cell.
    pub fn holds(self, cell: Cell, space: Space) -> bool {
        space.between(Place::centre(self.centre()), Place::centre(cell)).length() <= self.radius.into()
    }
}

/// Takes every creature within a disc out of the world. It is announced, and each law removes its own.
#[derive(Deserialize)]
pub struct Cull(pub Disc);

impl Cull {
    /// Its brush, which each law with creatures offers.
    pub fn tool() -> Tool {
        Tool::brush(Self::NAME, 4, "Take creatures out of the world")
    }
}

impl Act for Cull {
    const NAME: &'static str = "cull";

    fn check(&self, world: &World) -> Result<(), String> {
        self.0.check(world)
    }

    fn apply(self, world: &mut World) {
        super::announce(world, &self);
    }
}

/// An act, and the tick that the world stood at when it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StampedAct {
    /// How many ticks had been run.
    pub tick: u64,
    /// A JSON object whose `act` key names its kind.
    pub act: Value,
}

/// Why an act was not done.
#[derive(Debug, thiserror::Error)]
pub enum ActError {
    /// It is not an object, or no law of this world has an act of its name.
    #[error("an act is an object whose \"act\" key is one of: {allowed}")]
    Unknown {
        /// The names of the acts that this world has, with commas between.
        allowed: String,
    },
    /// Its fields are wrong, or it cannot be done now.
    #[error("act \"{name}\": {problem}")]
    Refused {
        /// The kind of act.
        name: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// A challenge does not allow it, for this reason.
    #[error("{0}")]
    NotAllowed(String),
}

/// Says why the player may not do an act that is otherwise sound. A scene's own acts are not asked about.
#[derive(Resource)]
pub struct ActLimit(pub fn(&World, &Value) -> Result<(), String>);

/// Announced after each of the player's acts.
pub struct Acted(pub Value);

/// Announced after any act, the player's or the scene's.
pub struct ActDone;

/// Does to one cell what a law's brush does, in the middle of a tick. It is no act of the player's.
pub fn use_brush(world: &mut World, brush: &str, cell: Cell) {
    let act = serde_json::json!({ "act": brush, "x": cell.x, "y": cell.y });
    world.resource::<Registry>().acts.prepare(&act, world).into_iter().for_each(|apply| apply(world));
}

type PreparedAct = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Default)]
pub(super) struct Acts {
    kinds: BTreeMap<&'static str, Box<dyn Fn(Value, &World) -> Result<PreparedAct, String> + Send + Sync>>,
    /// A scene's acts, by the tick that the world stands at when they are made.
    scheduled: BTreeMap<u64, Vec<Value>>,
    pub history: Vec<StampedAct>,
}

impl Acts {
    pub fn allow<A: DeserializeOwned + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        check: fn(&A, &World) -> Result<(), String>,
        apply: impl Fn(A, &mut World) + Copy + Send + Sync + 'static,
    ) {
        let prepare = move |fields, world: &World| {
            let act: A = super::files::from_json(fields)?;
            check(&act, world)?;
            Ok(Box::new(move |world: &mut World| apply(act, world)) as PreparedAct)
        };
        self.kinds.insert(name, Box::new(prepare));
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.keys().copied()
    }

    pub fn prepare(&self, act: &Value, world: &World) -> Result<PreparedAct, ActError> {
        let mut fields = act.as_object().cloned().unwrap_or_default();
        let kind = fields.shift_remove("act");
        let Some((&name, prepare)) = kind.as_ref().and_then(|kind| self.kinds.get_key_value(kind.as_str()?))
        else {
            return Err(ActError::Unknown { allowed: self.names().collect::<Vec<_>>().join(", ") });
        };
        // An act from another crate may have a `to` of its own.
        let is_a_line = fields.contains_key("x") && fields.get("to").is_some_and(Value::is_array);
        let prepared = match is_a_line.then(|| fields.shift_remove("to")).flatten() {
            None => prepare(fields.into(), world),
            Some(to) => super::line::dabs(&fields, to, *world.resource()).and_then(|dabs| {
                let all = dabs.into_iter().map(|dab| prepare(dab, world)).collect::<Result<Vec<_>, _>>()?;
                Ok(Box::new(move |world: &mut World| all.into_iter().for_each(|apply| apply(world)))
                    as PreparedAct)
            }),
        };
        prepared.map_err(|problem| ActError::Refused { name, problem })
    }

    pub fn submit(&mut self, act: Value, world: &mut World) -> Result<(), ActError> {
        let apply = self.prepare(&act, world)?;
        if let Some(ActLimit(check)) = world.get_resource() {
            check(world, &act).map_err(ActError::NotAllowed)?;
        }
        apply(world);
        super::announce(world, &ActDone);
        let acted = Acted(act);
        super::announce(world, &acted);
        self.history.push(StampedAct { tick: world.resource::<Clock>().tick, act: acted.0 });
        Ok(())
    }

    pub fn schedule(&mut self, stamped: &StampedAct, world: &World) -> Result<(), ActError> {
        self.prepare(&stamped.act, world)
            .map(|_| self.scheduled.entry(stamped.tick).or_default().push(stamped.act.clone()))
    }

    pub fn scheduled_before(&self, tick: u64) -> impl Iterator<Item = StampedAct> {
        self.scheduled
            .range(..tick)
            .flat_map(|(&tick, acts)| acts.iter().map(move |act| StampedAct { tick, act: act.clone() }))
    }

    /// An act that the player has since made impossible is left out.
    pub fn apply_due(&mut self, world: &mut World) {
        for act in self.scheduled.remove(&world.resource::<Clock>().tick).unwrap_or_default() {
            self.prepare(&act, world).into_iter().for_each(|apply| apply(world));
            super::announce(world, &ActDone);
        }
    }
}
