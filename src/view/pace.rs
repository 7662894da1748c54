//! Playing, pausing and jumping in time. The stage shows each change before the runner has made it.

use super::{Message, Stage};
use crate::runner::{Pace, Request, Speed};

impl Stage {
    /// Whether the world plays, and how fast. It shows the player's changes at once, even if the world is busy.
    pub fn pace(&self) -> &Pace {
        &self.pace.0
    }

    fn change_pace(&mut self, request: Request, expected: impl FnOnce(&mut Pace)) {
        expected(&mut self.pace.0);
        self.pace.1 = self.connection.send(request);
    }

    /// Pauses or plays. Either stops a jump in time or the replay of a link.
    pub fn pause(&mut self, paused: bool) {
        self.change_pace(Request::Pause(paused), |pace| (pace.paused, pace.running_to) = (paused, None));
    }

    /// Changes the speed, and leaves a paused world paused.
    pub fn set_speed(&mut self, speed: Speed) {
        self.change_pace(Request::SetSpeed(speed), |pace| pace.speed = speed);
    }

    /// Pauses, and runs one tick.
    pub fn step(&mut self) {
        self.change_pace(Request::Step(1), |pace| pace.paused = true);
    }

    /// Jumps to a tick of the timeline, and pauses there.
    pub fn seek(&mut self, tick: u64) {
        self.forget_problems(Message::READING_TIME);
        self.change_pace(Request::Seek(tick), |pace| pace.running_to = Some(tick..tick));
    }

    /// The world's tick, or during a jump the one that it is on its way to.
    pub(super) fn goal(&self) -> u64 {
        self.pace().running_to.as_ref().map_or(self.connection.snapshot.status.tick, |ticks| ticks.end)
    }
}
