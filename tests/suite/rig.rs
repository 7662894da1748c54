//! A stage and its runner on one thread, with everything between them sent as bytes, as in a browser.

use std::time::Duration;

use bevy::prelude::*;
use patchvale::engine::{Digest, Simulation};
use patchvale::history::Opening;
use patchvale::runner::{Reply, Request, Update, Wire, WorldRunner, from_bytes, to_bytes};
use patchvale::view::Stage;

#[derive(Deref, DerefMut)]
pub struct Rig {
    #[deref]
    pub stage: Stage,
    pub runner: WorldRunner,
    /// While this is set the runner hears nothing and says nothing, as during a slow save.
    pub is_busy: bool,
    wires: [Wire; 2],
}

impl From<WorldRunner> for Rig {
    fn from(mut runner: WorldRunner) -> Self {
        Self { stage: Stage::watching(runner.snapshot()), runner, is_busy: false, wires: default() }
    }
}

impl Rig {
    pub fn open(opening: &Opening) -> Self {
        WorldRunner::open(opening, default()).unwrap().into()
    }

    /// What happens between two frames.
    pub fn exchange(&mut self) {
        if self.is_busy {
            return;
        }
        let requests: Vec<Request> = from_bytes(&to_bytes(&self.stage.take_requests()));
        requests.into_iter().for_each(|request| self.runner.handle(request));
        if let Some(mut update) = self.runner.publish() {
            let saves = update.replies.extract_if(.., |reply| matches!(reply, Reply::Save { .. })).collect();
            let bytes = self.wires[0].encode(update);
            self.stage.receive(self.wires[1].decode(&bytes));
            self.stage.receive(Update { replies: saves, snapshot: None });
        }
    }

    pub fn world(&self) -> &Simulation {
        self.runner.world()
    }

    pub fn digest(&mut self) -> Digest {
        self.runner.digest()
    }

    pub fn run(&mut self, ticks: u32) {
        self.exchange();
        self.runner.step(ticks);
        self.exchange();
    }

    /// Lets this much real time pass.
    pub fn play(&mut self, elapsed: Duration) {
        self.exchange();
        self.runner.advance(elapsed);
        self.exchange();
        self.stage.pass_time(elapsed);
    }
}
