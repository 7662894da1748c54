//! One run of an experiment or of a test of luck.

use std::collections::VecDeque;

use serde_json::json;

use crate::engine::{Act, ActLimit, Crew, Reseed, Simulation, StampedAct};
use crate::history::Save;
use crate::scene::Scene;

/// A world, and the acts that it has yet to do.
pub(super) struct Run {
    pub world: Simulation,
    later: VecDeque<StampedAct>,
}

impl From<Simulation> for Run {
    fn from(world: Simulation) -> Self {
        Self { world, later: VecDeque::new() }
    }
}

impl Run {
    /// A saved world that goes on with the draws of this seed, and with these acts, which are in order.
    pub fn from_fork(fork: &Save, known: &Scene, seed: u64, later: Vec<StampedAct>) -> Result<Self, String> {
        let (_, mut world) = fork.resume(known, Crew::default()).map_err(|error| error.to_string())?;
        // A challenge's limits were kept when the acts were made.
        world.world_mut().remove_resource::<ActLimit>();
        world.schedule(&Self::reseeding(world.tick(), seed)).map_err(|error| error.to_string())?;
        let mut run = Self { world, later: later.into() };
        run.do_what_is_due().map(|()| run)
    }

    pub fn reseeding(tick: u64, seed: u64) -> StampedAct {
        StampedAct { tick, act: json!({ "act": Reseed::NAME, "seed": seed }) }
    }

    pub fn step(&mut self) -> Result<(), String> {
        self.world.step();
        self.do_what_is_due()
    }

    fn do_what_is_due(&mut self) -> Result<(), String> {
        let now = self.world.tick();
        while let Some(StampedAct { tick, act }) = self.later.pop_front_if(|next| next.tick <= now) {
            // With other draws, the body may be dead or the lesson elsewhere.
            let may_be_impossible = act["act"] == "experiment" || act["act"] == "choose";
            match self.world.act(act) {
                Err(error) if !may_be_impossible => return Err(format!("at tick {tick}, {error}")),
                _ => {}
            }
        }
        Ok(())
    }
}
