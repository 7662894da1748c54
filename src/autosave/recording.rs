//! Keeping the world that is being played: a journal at every change, and now and then a save.

use std::sync::Arc;
use std::time::Duration;

use bevy::platform::time::Instant;

use super::file_name::{FileName, Kind, file_title};
use super::journal::{JournalWriter, PlayState};
use super::{Autosaves, Contents, FetchedWorld, StorageRequest};
use crate::engine::Simulation;
use crate::history::{Checkpoint, Link, Opening, Position, Save, Timeline};

/// While the world only runs on. Anything that the player does is written at once.
const JOURNAL_EVERY: Duration = Duration::from_secs(1);
const PICTURE_EVERY: Duration = Duration::from_secs(3);
const SAVE_EVERY: Duration = Duration::from_secs(60);
/// A world with more than this many ticks to replay is saved sooner.
const LONG_REPLAY: u64 = 2000;
const SAVE_SOONER: Duration = Duration::from_secs(15);
/// A world so large that saving it holds up play is saved less often: play lasts this many times as long.
const PLAY_FOR_EACH_PAUSE: u32 = 60;
/// An untouched scene younger than this is quicker to start again than to keep.
const TICKS_WORTH_KEEPING: u64 = 900;

/// A summary of what a journal records, so that an unchanged one is not written again.
#[derive(Clone, Copy, Default, PartialEq)]
struct Progress {
    acts: usize,
    here: Position,
    end: u64,
    can_redo: bool,
    arrangement: u64,
    paused: bool,
}

impl Progress {
    fn of(timeline: &Timeline, paused: bool) -> Self {
        let branches = timeline.branches();
        Self {
            acts: branches.acts().len(),
            here: branches.here(),
            end: branches.end(),
            can_redo: branches.can_redo(),
            arrangement: branches.arrangement(),
            paused,
        }
    }

    fn has_only_run_on_from(self, earlier: Self) -> bool {
        let here = Position { tick: earlier.here.tick, ..self.here };
        !self.paused
            && self.here.tick >= earlier.here.tick
            && Self { here, end: earlier.end, ..self } == earlier
    }
}

#[derive(Default)]
pub(super) struct Recording {
    /// Chosen when the first journal is written.
    pub series: Option<u64>,
    /// The journals that the next one replaces. Until the first is written, those that the world was continued from.
    pub journals: Vec<FileName>,
    /// The latest first. While `is_saving`, storage has yet to answer for the first.
    saves: Vec<FileName>,
    is_saving: bool,
    /// Where the latest save was taken.
    saved: Option<Checkpoint>,
    pub link: Option<String>,
    /// As last written, or as opened.
    recorded: Progress,
    /// Set until the world is worth keeping: the tick that makes it so, if no act does first.
    worth_keeping_at: Option<u64>,
    writer: JournalWriter,
    since_journal: Duration,
    since_picture: Option<Duration>,
    since_save: Duration,
    /// How long the last save held up play.
    pub save_pause: Duration,
}

fn fingerprint(link: &Link) -> String {
    format!("{}@{}", link.digest, link.tick)
}

impl Recording {
    pub fn of_opening(opening: &Opening, timeline: &Timeline) -> Self {
        let (ticks, link) = match opening {
            Opening::Scene(_) => (TICKS_WORTH_KEEPING, None),
            Opening::Save(_) => (1, None),
            Opening::Link(link) => (1, Some(fingerprint(link))),
        };

        Self {
            link,
            worth_keeping_at: Some(timeline.end() + ticks),
            recorded: Progress::of(timeline, false),
            ..Self::default()
        }
    }

    pub fn of_continued(
        fetched: &FetchedWorld,
        timeline: &Timeline,
        world: &Simulation,
        paused: bool,
    ) -> Self {
        let journal = fetched.world.sound_journal();
        // A journal that could be read only in part is left for a later release to try.
        let is_whole =
            journal.is_some_and(|journal| journal.heading.outline == *timeline.branches().outline());
        Self {
            journals: is_whole.then(|| fetched.world.file.clone()).into_iter().collect(),
            saves: fetched.save.iter().map(|(file, _)| file.clone()).collect(),
            saved: (fetched.save.is_some() && timeline.knows_the_acts_of(world))
                .then(|| timeline.checkpoint(world)),
            link: journal.and_then(|journal| journal.heading.circumstances.link.clone()),
            recorded: Progress::of(timeline, paused),
            ..Self::default()
        }
    }

    /// After the player has deleted its autosave, a world is kept again only once it changes.
    pub fn start_afresh(&mut self) {
        (self.series, self.journals, self.saves, self.is_saving, self.saved) = Default::default();
    }

    /// Says whether the answer was for this world's save.
    pub fn save_written(&mut self, file: &FileName, is_there: bool) -> bool {
        if !self.is_saving || self.saves.first() != Some(file) {
            return false;
        }
        if is_there {
            self.saves.truncate(1);
        } else {
            self.saves.remove(0);
            self.saved = None;
        }
        self.is_saving = false;
        true
    }
}

impl Autosaves {
    /// Call after whatever may have changed the world, with the time that has passed since the last call.
    pub fn record(&mut self, timeline: &Timeline, world: &mut Simulation, paused: bool, length: Duration) {
        self.outbox.pass_time(length);
        let recording = &mut self.recording;
        recording.since_journal += length;
        recording.since_save += length;
        recording.since_picture.iter_mut().for_each(|since| *since += length);
        let progress = Progress::of(timeline, paused);
        let can_wait =
            progress.has_only_run_on_from(recording.recorded) && recording.since_journal < JOURNAL_EVERY;
        if !can_wait && self.has_changed(progress) {
            self.write_journal(timeline, world, paused);
        }
        if self.is_save_due(timeline, world) {
            self.write_save(timeline, world, paused);
        }
    }

    /// Writes everything now, as when the player may be leaving. A save only makes the world quicker to open.
    pub fn flush(&mut self, timeline: &Timeline, world: &mut Simulation, paused: bool, with_a_save: bool) {
        self.recording.since_picture = None;
        let has_changed = self.has_changed(Progress::of(timeline, paused));
        let is_kept = has_changed || self.recording.series.is_some();
        // Writing a save writes a journal too.
        if with_a_save && is_kept && self.can_save(timeline, world) {
            self.write_save(timeline, world, paused);
        } else if has_changed {
            self.write_journal(timeline, world, paused);
        }
        self.outbox.retry();
    }

    fn has_changed(&mut self, progress: Progress) -> bool {
        let Recording { recorded, worth_keeping_at, .. } = &mut self.recording;
        worth_keeping_at.take_if(|tick| progress.acts > recorded.acts || progress.here.tick >= *tick);
        self.chance.is_some() && worth_keeping_at.is_none() && progress != *recorded
    }

    /// Whether a save would add anything, and no jump is under way.
    fn can_save(&self, timeline: &Timeline, world: &Simulation) -> bool {
        let recording = &self.recording;
        let is_stored = recording.saves.first().is_some_and(|save| self.catalogue.listed.contains(save));
        !recording.is_saving
            && world.tick() >= timeline.branches().here().tick
            && !(is_stored && recording.saved == Some(timeline.checkpoint(world)))
    }

    fn is_save_due(&self, timeline: &Timeline, world: &Simulation) -> bool {
        let recording = &self.recording;
        let usable = recording.saved.filter(|&saved| timeline.has_passed(saved));
        let wait = match world.tick().saturating_sub(usable.map_or(0, |saved| saved.tick)) {
            _ if usable.is_none() && !timeline.replays() => JOURNAL_EVERY,
            ..=LONG_REPLAY => SAVE_EVERY,
            _ if usable.is_none() && recording.saved.is_some() => JOURNAL_EVERY,
            _ => SAVE_SOONER,
        };
        recording.since_save >= wait.max(recording.save_pause * PLAY_FOR_EACH_PAUSE)
            && recording.series.is_some()
            && self.can_save(timeline, world)
    }

    fn name_for(&mut self, timeline: &Timeline, kind: Kind) -> FileName {
        let series = self.recording.series.unwrap_or_else(|| self.new_series());
        self.recording.series = Some(series);
        let (tick, title) = (timeline.branches().here().tick, file_title(&timeline.scene.title()));
        FileName { stamp: self.next_stamp(), series, tick, title, kind }
    }

    fn write_journal(&mut self, timeline: &Timeline, world: &Simulation, paused: bool) {
        let (file, recording) = (self.name_for(timeline, Kind::Journal), &mut self.recording);
        if recording.since_picture.is_none_or(|since| since >= PICTURE_EVERY) {
            recording.writer.update_picture(world);
            recording.since_picture = Some(Duration::ZERO);
        }
        let circumstances = PlayState {
            paused,
            saves: recording.saves.iter().map(FileName::to_string).collect(),
            link: recording.link.clone(),
            unattended: self.offer.is_some() && timeline.branches().acts().is_empty(),
        };
        let journal = recording.writer.write(timeline, circumstances);
        let replaced = self.catalogue.retire(std::mem::replace(&mut recording.journals, vec![file.clone()]));
        (recording.recorded, recording.since_journal) = (Progress::of(timeline, paused), Duration::ZERO);
        self.outbox.write(file.to_string(), journal.file.clone(), replaced);
        self.catalogue.journals.insert(file, Ok(Arc::new(journal)));
    }

    fn write_save(&mut self, timeline: &Timeline, world: &mut Simulation, paused: bool) {
        let (file, start) = (self.name_for(timeline, Kind::Save), Instant::now());
        let (mut save, recording) = (Box::new(Save::of_timeline(timeline, world)), &mut self.recording);
        save.about.paused = paused;
        let spare = recording
            .saves
            .iter()
            .filter(|older| !self.catalogue.is_needed_elsewhere(older, recording.series));
        let replaces = spare.map(FileName::to_string).collect();
        recording.saves.insert(0, file.clone());
        (recording.is_saving, recording.saved) = (true, Some(timeline.checkpoint(world)));
        (recording.save_pause, recording.since_save) = (start.elapsed(), Duration::ZERO);
        // The journal names the save first, so that there is never a save which no journal knows of.
        self.write_journal(timeline, world, paused);
        self.outbox.requests.push(StorageRequest::Write {
            name: file.to_string(),
            contents: Contents::Save(save),
            replaces,
        });
    }
}
