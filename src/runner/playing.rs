//! Ticks, acts and jumps along the timeline.

use std::time::Duration;

use bevy::platform::time::Instant;
use serde_json::Value;

use super::{Choice, Reply, WorldRunner};
use crate::body::{BirthsAndDeaths, Census};
use crate::engine::ActError;
use crate::history::Position;
use crate::picture::Figures;

/// How long ticks run before requests get their turn.
const SLICE: Duration = Duration::from_millis(5);
/// Autosaves have things to do even in a paused world.
const LONGEST_REST: Duration = Duration::from_millis(500);

impl WorldRunner {
    /// Takes the real time since the last call, runs ticks that are due for a few milliseconds, and autosaves.
    pub fn advance(&mut self, elapsed: Duration) {
        let start = Instant::now();
        self.pacer.pass_time(elapsed);
        while self.is_a_tick_due() && start.elapsed() < SLICE {
            if self.is_the_other_behind() {
                self.step_the_other();
            } else {
                self.pacer.count_a_tick();
                self.tick();
            }
        }
        self.arrive();
        self.film(elapsed);
        self.record(elapsed);
        self.publisher.pass_time(elapsed, &mut self.autosaves);
    }

    /// How long it can wait for a request before [`advance`](Self::advance) has something to do.
    pub fn idle_for(&self) -> Duration {
        if self.is_the_other_behind() {
            return Duration::ZERO;
        }
        self.pacer.until_due(self.world.tick()).map_or(LONGEST_REST, |wait| wait.min(LONGEST_REST))
    }

    pub(super) fn is_a_tick_due(&self) -> bool {
        self.idle_for().is_zero()
    }

    /// Does an act now. In the past, that starts a new branch. Undo takes back an act with those that `continues` it.
    pub fn act(&mut self, act: Value, continues: bool) -> Result<(), ActError> {
        let step = self.lesson_step();
        self.timeline.act(&mut self.world, act, continues)?;
        self.play.link = None;
        self.stop_seeking();
        if self.lesson_step() != step {
            self.take_the_lessons_pace();
        }
        self.note_a_change();
        Ok(())
    }

    /// Says whether the act was done.
    pub(super) fn act_or_refuse(&mut self, act: Value, continues: bool) -> bool {
        let (request, outcome) = (self.publisher.requests_done, self.act(act, continues));
        if let Err(error) = &outcome {
            self.publisher.replies.push(Reply::Refused { request, problem: error.to_string() });
        }
        outcome.is_ok()
    }

    pub(super) fn release(&mut self, act: Value) {
        let living = |runner: &Self| runner.world.get().map_or(0, Census::living);
        let before = living(self);
        if self.act_for_the_player(act, false) && living(self) > before {
            self.say(format!("{} released.", living(self) - before));
        }
    }

    /// Pauses or plays. Either stops a jump in time or the replay of a link.
    pub fn pause(&mut self, paused: bool) {
        self.stop_seeking();
        self.pacer.pace.paused = paused;
    }

    /// Pauses, and runs this many ticks at once.
    pub fn step(&mut self, ticks: u32) {
        self.play.plays_on_arrival = false;
        self.bring_the_other_level();
        for _ in 0..ticks {
            self.tick();
            self.arrive();
        }
        self.pacer.pace.paused = true;
    }

    fn tick(&mut self) {
        let step = self.lesson_step();
        if let Err(error) = self.timeline.step(&mut self.world) {
            self.warn(format!("The history cannot be replayed past tick {}: {error}", self.world.tick()));
        }
        self.step_the_other();
        if self.lesson_step() != step {
            self.take_the_lessons_pace();
        }
        let (tick, graves) = (self.world.tick(), &mut self.play.graves);
        let deaths = self.world.get::<BirthsAndDeaths>().into_iter().flat_map(|latest| &latest.deaths);
        graves.extend(deaths.map(|death| (death.place, death.fate, tick)));
        while graves.pop_front_if(|&mut (.., died)| tick >= died + Figures::GRAVE_TICKS).is_some() {}
        self.note_a_change();
    }

    fn note_a_change(&mut self) {
        self.revision += 1;
        self.play.selection.iter_mut().for_each(|selection| selection.refresh(&self.world));
    }

    pub(super) fn run_to(&mut self, tick: u64) {
        self.pacer.pace.running_to = Some(self.world.tick()..tick);
    }

    pub(super) fn play_to(&mut self, tick: u64) {
        self.run_to(tick);
        (self.play.reports_on_arrival, self.autosaves.is_to_offer) = (true, false);
    }

    fn stop_seeking(&mut self) {
        self.play.plays_on_arrival = false;
        if self.pacer.pace.running_to.take().is_some() {
            self.pacer.pace.paused = true;
            self.timeline.stay(&self.world);
            self.approach_with_the_other(self.world.tick());
        }
    }

    /// Goes to the nearest keyframe at once. What is left to replay takes the next calls of `advance`.
    pub(super) fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(self.timeline.start(), self.timeline.end().max(self.timeline.start()));
        let selected = self.play.selection.take().map(|selection| selection.choice());
        self.play.graves.clear();
        self.play.tour.lose_sight();
        self.play.plays_on_arrival = false;
        self.timeline.approach(&mut self.world, tick).unwrap_or_else(|problem| self.warn(problem));
        self.approach_with_the_other(tick);
        self.revision += 1;
        self.publisher.forget_the_past();
        match selected {
            Some(Choice::Body(id)) => self.play.awaited = Some(id),
            Some(walker) => _ = self.select(walker),
            None => {}
        }
        self.run_to(tick);
    }

    pub(super) fn visit(&mut self, to: Position) {
        if self.timeline.branches().has(to.branch) {
            self.travel(|runner| {
                runner.timeline.visit(to);
                Some(to.tick)
            });
        }
    }

    /// Jumps to another branch. `turn` moves the timeline to it, and gives the tick to go to.
    pub(super) fn travel(&mut self, turn: impl FnOnce(&mut Self) -> Option<u64>) {
        if let Some(tick) = turn(self) {
            self.play.link = None;
            self.seek(tick);
        }
    }

    /// Does what waits on the end of a jump or of a link.
    fn arrive(&mut self) {
        if self.is_the_other_behind() {
            return;
        }
        let (tick, pace) = (self.world.tick(), &mut self.pacer.pace);
        pace.paused |= pace.running_to.take_if(|ticks| tick >= ticks.end).is_some();
        if let Some(link) = self.play.link.take_if(|link| link.tick <= tick) {
            let other = self.play.other.as_mut().map_or(Ok(()), |other| link.check_other(&mut other.world));
            match link.check(&mut self.world).and(other) {
                Ok(()) => self.say("This is the world that was shared, bit for bit. Press Play to go on."),
                Err(problem) => self.warn(format!("Take care: {problem}.")),
            }
        }
        if self.pace().is_seeking() {
            return;
        }
        if std::mem::take(&mut self.play.plays_on_arrival) {
            self.pacer.pace.paused = false;
        }
        if std::mem::take(&mut self.play.reports_on_arrival) {
            self.publisher.replies.push(Reply::Arrived(self.world.report().into()));
        }
        if let Some(id) = self.play.awaited.take() {
            self.publisher.is_stale = true;
            if !self.select(Choice::Body(id)) {
                self.say(format!("Body {id} is not alive at this tick."));
            }
        }
    }
}
