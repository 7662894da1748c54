//! Jumps along the timeline, and the replay of a link.

use super::Stage;
use crate::history::Position;

impl Stage {
    pub fn is_seeking(&self) -> bool {
        self.pace.running_to.is_some()
    }

    pub fn stop_seeking(&mut self) {
        self.plays_on_arrival = false;
        if self.pace.running_to.take().is_some() {
            self.pace.paused = true;
            self.timeline.stay(&self.world);
        }
    }

    /// Goes to a tick of the timeline and pauses there. What is left to replay takes the next frames.
    pub fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(self.timeline.start(), self.timeline.end().max(self.timeline.start()));
        self.awaited = self.selected.take().map(|body| body.id).or(self.awaited);
        self.graves.clear();
        self.plays_on_arrival = false;
        self.timeline.approach(&mut self.world, tick).unwrap_or_else(|problem| self.warn(problem));
        self.select_walker(self.walker);
        self.pace.run_to(self.world.tick(), tick);
    }

    /// Goes to a tick of any branch.
    pub fn visit(&mut self, to: Position) {
        self.link = None;
        self.timeline.visit(to);
        self.seek(to.tick);
    }

    /// Does what waits on the end of a jump or of a link.
    pub(super) fn arrive(&mut self) {
        if let Some(link) = self.link.take_if(|link| link.tick <= self.world.tick()) {
            match link.check(&mut self.world) {
                Ok(()) => self.say("This is the world that was shared, bit for bit. Press Play to go on."),
                Err(problem) => self.warn(format!("Take care: {problem}.")),
            }
        }
        if !self.is_seeking() && std::mem::take(&mut self.plays_on_arrival) {
            self.pace.paused = false;
        }
        if let Some(id) = self.awaited.take_if(|_| self.pace.running_to.is_none())
            && !self.select_id(id)
        {
            self.say(format!("Body {id} is not alive at this tick."));
        }
    }
}
