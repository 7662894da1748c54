//! What players do to the world, as data stamped with a tick.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::Clock;

/// One kind of thing that a player can do.
pub trait Act: DeserializeOwned + Send + Sync + 'static {
    /// The value of the `act` key.
    const NAME: &'static str;

    /// Says why this act cannot be done, if it cannot.
    fn check(&self, world: &World) -> Result<(), String>;

    /// Runs at the start of the next tick.
    fn apply(self, world: &mut World);
}

/// An act, and the tick that the world stood at when it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StampedAct {
    pub tick: u64,
    pub act: Value,
}

#[derive(Debug, thiserror::Error)]
pub enum ActError {
    #[error("an act is an object whose \"act\" key is one of: {allowed}")]
    Unknown { allowed: String },
    #[error("act \"{name}\": {problem}")]
    Refused { name: &'static str, problem: String },
}

type Deed = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Default)]
pub(super) struct Acts {
    kinds: BTreeMap<&'static str, fn(Value, &World) -> Result<Deed, String>>,
    pending: Vec<Deed>,
    history: Vec<StampedAct>,
}

impl Acts {
    pub fn allow<A: Act>(&mut self) {
        self.kinds.insert(A::NAME, |fields, world| {
            let act: A = serde_json::from_value(fields).map_err(|error| error.to_string())?;
            act.check(world)?;
            Ok(Box::new(|world| act.apply(world)))
        });
    }

    pub fn submit(&mut self, act: Value, world: &World) -> Result<(), ActError> {
        let mut fields = act.as_object().cloned().unwrap_or_default();
        let kind = fields.shift_remove("act");
        let Some((&name, prepare)) = kind.as_ref().and_then(|kind| self.kinds.get_key_value(kind.as_str()?))
        else {
            return Err(ActError::Unknown {
                allowed: self.kinds.keys().copied().collect::<Vec<_>>().join(", "),
            });
        };
        self.pending
            .push(prepare(fields.into(), world).map_err(|problem| ActError::Refused { name, problem })?);
        self.history.push(StampedAct { tick: world.resource::<Clock>().tick, act });
        Ok(())
    }

    pub fn apply_pending(&mut self, world: &mut World) {
        self.pending.drain(..).for_each(|deed| deed(world));
    }

    pub fn history(&self) -> &[StampedAct] {
        &self.history
    }
}
