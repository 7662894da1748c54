//! Jumps along the timeline, and the replay of a link.

use super::Stage;

impl Stage {
    pub fn is_seeking(&self) -> bool {
        self.pace.running_to.is_some()
    }

    pub fn stop_seeking(&mut self) {
        self.pace.paused |= self.pace.running_to.take().is_some();
    }

    /// Goes to a tick of the timeline and pauses there. What is left to replay takes the next frames.
    pub fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(self.timeline.start(), self.timeline.end().max(self.timeline.start()));
        self.awaited = self.selected.take().map(|body| body.id).or(self.awaited);
        self.graves.clear();
        self.timeline.approach(&mut self.world, tick).unwrap_or_else(|problem| self.warn(problem));
        self.select_walker(self.walker);
        self.pace.run_to(self.world.tick(), tick);
    }

    pub fn undo(&mut self) {
        self.link = None;
        self.timeline.undo(&self.world).into_iter().for_each(|tick| self.seek(tick));
    }

    pub fn redo(&mut self) {
        self.timeline.redo().into_iter().for_each(|tick| self.seek(tick));
    }

    /// Does what waits on the end of a jump or of a link.
    pub(super) fn arrive(&mut self) {
        if let Some(link) = self.link.take_if(|link| link.tick <= self.world.tick()) {
            self.shelf.kept_at = Some(self.moment());
            match link.check(&mut self.world) {
                Ok(()) => self.say("This is the world that was shared, bit for bit. Press Play to go on."),
                Err(problem) => self.warn(format!("Take care: {problem}.")),
            }
        }
        if let Some(id) = self.awaited.take_if(|_| self.pace.running_to.is_none())
            && !self.select_id(id)
        {
            self.say(format!("Body {id} is not alive at this tick."));
        }
    }
}
