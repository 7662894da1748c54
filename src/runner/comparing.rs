//! What if: a second world that plays another branch, in step with the player's.

use serde_bytes::ByteBuf;

use super::details::compared_readings;
use super::{Reply, WorldRunner};
use crate::history::{Alongside, Link, Position, ResumeError, Save};
use crate::lab::LuckTest;

impl WorldRunner {
    /// The world that is shown beside the player's, while two branches are compared.
    pub fn other(&mut self) -> Option<&mut Alongside> {
        self.play.other.as_mut()
    }

    /// Shows a branch beside the player's from this tick on, or stops doing so.
    pub(super) fn compare(&mut self, branch: Option<usize>) {
        self.timeline.keep(&mut self.world);
        let tick = self.timeline.branches().here().tick;
        self.timeline.branches_mut().compare_with(branch.map(|branch| Position { branch, tick }));
        self.follow_the_comparison();
    }

    pub(super) fn delete_branch(&mut self, branch: usize) {
        self.timeline.branches_mut().delete(branch);
        self.follow_the_comparison();
    }

    /// Builds or drops the second world, to suit what the history says is being compared.
    pub(super) fn follow_the_comparison(&mut self) {
        let wanted = self.timeline.branches().compared().map(|compared| compared.branch);
        self.play.other.take_if(|other| Some(other.branch()) != wanted);
        if let Some(branch) = wanted.filter(|_| self.play.other.is_none()) {
            let other = Alongside::new(&self.timeline, branch, self.world.tick(), &self.world);
            self.play.other = other.map_err(|problem| self.give_up_comparing(problem)).ok();
        }
        self.revision += 1;
    }

    fn give_up_comparing(&mut self, problem: impl std::fmt::Display) {
        self.timeline.branches_mut().compare_with(None);
        self.play.other = None;
        self.warn(format!("The other branch cannot be played: {problem}."));
    }

    pub(super) fn approach_with_the_other(&mut self, tick: u64) {
        if let Some(Err(problem)) = self.play.other.as_mut().map(|other| other.approach(&self.timeline, tick))
        {
            self.give_up_comparing(problem);
        }
    }

    /// Whether the second world has yet to reach the player's tick. The player's world waits until it has.
    pub(super) fn is_the_other_behind(&self) -> bool {
        self.play.other.as_ref().is_some_and(|other| other.world.tick() < self.world.tick())
    }

    /// Runs one tick of the second world, if it is behind.
    pub(super) fn step_the_other(&mut self) {
        let now = self.world.tick();
        let Some(other) = self.play.other.as_mut().filter(|other| other.world.tick() < now) else { return };
        let outcome = other.step();
        self.timeline.branches_mut().extend(Position { branch: other.branch(), tick: other.world.tick() });
        outcome.unwrap_or_else(|problem| self.give_up_comparing(problem));
        self.revision += 1;
    }

    pub(super) fn bring_the_other_level(&mut self) {
        while self.is_the_other_behind() {
            self.step_the_other();
        }
    }

    pub(super) fn send_a_luck_test(&mut self, page: &str) {
        match self.luck_test(page) {
            Ok(reply) => self.publisher.replies.extend(reply),
            Err(problem) => self.warn(format!("The fork cannot be played again: {problem}.")),
        }
    }

    fn luck_test(&mut self, page: &str) -> Result<Option<Reply>, ResumeError> {
        let (tree, now) = (self.timeline.branches(), self.world.tick());
        let Some(Position { branch, tick: fork }) = tree.compared().filter(|it| it.tick < now) else {
            self.say("Let the two worlds play on from the fork first.");
            return Ok(None);
        };
        let lines = [branch, tree.here().branch].map(|branch| tree.line(branch));
        let is_before_the_fork =
            |(one, other): &(&usize, &usize)| one == other && tree.act(**one).stamped.tick <= fork;
        let shared = lines[0].iter().zip(&lines[1]).take_while(is_before_the_fork).count();
        let last_shared = lines[0][..shared].last().copied().unwrap_or(0);
        let sides = lines.map(|line| {
            line[shared..]
                .iter()
                .map(|&act| tree.act(act).stamped.clone())
                .filter(|act| act.tick <= now)
                .collect()
        });

        let Alongside { mut timeline, mut world, .. } =
            Alongside::new(&self.timeline, last_shared, fork, &self.world)?;
        timeline.jump(&mut world, fork)?;
        let save = Save::of(&timeline.scene, &mut world, timeline.replays()).to_bytes()?;
        let readings = compared_readings(&self.world).map(String::from).collect();
        let test = LuckTest { fork: ByteBuf::from(save), sides, ticks: now - fork, readings };
        let link = Link::to_timeline(page, &timeline, &mut world).ok();
        Ok(Some(Reply::LuckTest { test: test.into(), link }))
    }
}
