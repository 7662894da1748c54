//! Autosaves, through the panels and a storage that several tabs share, and that can be slow or fail.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use patchvale::autosave::{Contents, StorageError, StorageEvent, StorageRequest};
use patchvale::engine::{Seed, StampedAct};
use patchvale::history::{Opening, Position};
use patchvale::runner::Request;

use crate::panels::{SIZE, advance, click_timeline, drag, finish_seeking, harness, press, stage};
use crate::rig::Rig;
use crate::support::*;

#[derive(Default)]
pub struct Storage {
    pub files: BTreeMap<String, Vec<u8>>,
    pub is_failing: bool,
    tabs_opened: u64,
}

impl Storage {
    fn answer(&mut self, request: StorageRequest) -> Vec<StorageEvent> {
        let mut remove = |names: &[String]| names.iter().for_each(|name| _ = self.files.remove(name));
        let event = match request {
            StorageRequest::List => None,
            StorageRequest::Read(name) => {
                let file = self.files.get(&name).cloned().ok_or(StorageError::other("it is gone"));
                return vec![StorageEvent::Read(name, file)];
            }
            StorageRequest::Write { name, .. } if self.is_failing => {
                Some(StorageEvent::Written(name, Err(StorageError::other("the disk is full"))))
            }
            StorageRequest::Write { name, contents, replaces } => {
                remove(&replaces);
                let file = match contents {
                    Contents::Bytes(bytes) => bytes.to_vec(),
                    Contents::Save(save) => save.to_bytes().unwrap(),
                };
                assert!(self.files.insert(name.clone(), file).is_none(), "{name} was written over");
                Some(StorageEvent::Written(name, Ok(())))
            }
            StorageRequest::Remove(names) => {
                remove(&names);
                None
            }
        };
        event.into_iter().chain([StorageEvent::Listed(Ok(self.files.keys().cloned().collect()))]).collect()
    }

    pub fn open(&mut self, mut stage: Rig) -> Tab {
        self.tabs_opened += 1;
        stage.runner.autosaves().start(self.tabs_opened);
        (!stage.pace().is_seeking()).then(|| stage.pause(true));
        stage.resize(SIZE);
        let mut tab = Tab { ui: harness(stage), slow_saves: default() };
        self.settle(&mut tab);
        tab
    }

    /// Does what the tab asks, but for the writing of saves, which takes longer.
    fn serve(&mut self, tab: &mut Tab) {
        tab.ui.state_mut().exchange();
        while let requests = tab.ui.state_mut().runner.storage_requests()
            && !requests.is_empty()
        {
            for request in requests {
                match request {
                    StorageRequest::Write { contents: Contents::Save(_), .. } => {
                        tab.slow_saves.push_back(request)
                    }
                    _ => self.deliver(tab, request),
                }
            }
        }
    }

    fn deliver(&mut self, tab: &mut Tab, request: StorageRequest) {
        self.answer(request).into_iter().for_each(|event| tab.ui.state_mut().runner.hear_from_storage(event));
    }

    /// Does all that the tab asks, and lets it finish any jump.
    pub fn settle(&mut self, tab: &mut Tab) {
        self.serve(tab);
        while let Some(request) = tab.slow_saves.pop_front() {
            self.deliver(tab, request);
        }
        finish_seeking(&mut tab.ui);
        self.serve(tab);
    }

    /// Closes a tab with no warning, opens its scene again, and takes the offer.
    pub fn reload(&mut self, mut tab: Tab) -> Tab {
        self.serve(&mut tab);
        self.continued()
    }

    fn continued(&mut self) -> Tab {
        let mut tab = self.open(stage("hollow", SMALL));
        press(&mut tab.ui, "Continue");
        self.settle(&mut tab);
        tab
    }

    fn count(&self, extension: &str) -> usize {
        self.files.keys().filter(|name| name.ends_with(extension)).count()
    }

    /// Each branch of each autosaved world, as its acts and its last tick.
    fn branches(&mut self) -> Vec<(Vec<StampedAct>, u64)> {
        let (mut reader, mut found) = (self.open(stage("hollow", SMALL)), Vec::new());
        for world in reader.ui.state_mut().runner.autosaves().worlds() {
            let autosaves = reader.ui.state_mut().runner.autosaves();
            autosaves.fetch(world);
            while let requests = autosaves.take_requests()
                && !requests.is_empty()
            {
                let events = requests.into_iter().flat_map(|request| self.answer(request));
                events.for_each(|event| autosaves.handle(event).unwrap());
            }
            let timeline = autosaves.take_fetched().unwrap().open(&default(), default()).unwrap().timeline;
            let tree = timeline.branches();
            let acts =
                |branch| tree.line(branch).into_iter().map(|act| tree.act(act).stamped.clone()).collect();
            found.extend(tree.ends().map(|end| (acts(end.branch), end.tick)));
        }
        found
    }
}

pub struct Tab {
    pub ui: Harness<'static, Rig>,
    slow_saves: VecDeque<StorageRequest>,
}

impl Tab {
    fn paint(&mut self, brush: &str, from: [f32; 2]) {
        if self.ui.state().tool.as_ref().is_none_or(|tool| tool.label() != brush) {
            press(&mut self.ui, brush);
        }
        drag(&mut self.ui, from.into(), Vec2::from(from) + Vec2::new(250.0, 60.0));
    }

    fn wait(&mut self, seconds: u64) {
        self.ui.state_mut().play(Duration::from_secs(seconds));
    }

    fn state(&mut self) -> (u64, String) {
        (self.ui.state().world().tick(), self.ui.state_mut().digest().to_string())
    }
}

const SMALL: &[&str] = &["herd.count=8"];
const HERE: [f32; 2] = [500.0, 200.0];
const THERE: [f32; 2] = [620.0, 420.0];

fn fresh() -> (Storage, Tab) {
    let mut storage = Storage::default();
    let tab = storage.open(stage("hollow", SMALL));
    (storage, tab)
}

#[test]
fn a_stroke_is_there_after_a_reload_and_undo_takes_back_all_of_it() {
    let (mut storage, mut tab) = fresh();
    advance(&mut tab.ui, 30);
    let before = tab.state();
    tab.paint("Water", HERE);
    let after = tab.state();
    assert!(tab.ui.state().world().acts().len() > 1);

    let mut tab = storage.reload(tab);
    assert_eq!((tab.state(), tab.ui.state().pace().paused), (after, true));
    press(&mut tab.ui, "Undo");
    finish_seeking(&mut tab.ui);
    assert_eq!(tab.state(), before);
}

#[test]
fn a_world_that_was_playing_comes_back_playing_and_at_most_a_second_behind() {
    let (mut storage, mut tab) = fresh();
    tab.paint("Rock", HERE);
    press(&mut tab.ui, "Play");
    for _ in 0..290 {
        tab.ui.state_mut().play(Duration::from_millis(20));
        storage.serve(&mut tab);
    }
    let (tick, _) = tab.state();
    let mut tab = storage.continued();
    assert!((tick - 30..=tick).contains(&tab.state().0) && !tab.ui.state().pace().paused);
}

#[test]
fn going_back_and_leaving_keeps_the_future() {
    let (mut storage, mut tab) = fresh();
    for (ticks, place) in [(200, HERE), (1300, THERE)] {
        advance(&mut tab.ui, ticks);
        tab.paint("Mud", place);
    }
    advance(&mut tab.ui, 500);
    let end = tab.state();
    click_timeline(&mut tab.ui, 527.0 / 2000.0);
    let left_at = tab.state();
    for _ in 0..3 {
        tab.ui.state_mut().runner.autosave();
        storage.settle(&mut tab);
    }
    let mut tab = storage.reload(tab);
    assert!((520..535).contains(&left_at.0) && tab.state() == left_at);

    // So does acting there, and an exported save.
    tab.paint("Rock", THERE);
    let file = tab.ui.state_mut().runner.save().to_bytes().unwrap();
    let exported = Rig::open(&Opening::of_file("it", &file).unwrap());
    for mut tab in [storage.reload(tab), Storage::default().open(exported)] {
        press(&mut tab.ui, "Branches");
        press(&mut tab.ui, "To tick 2,000, after mud at tick 1,500");
        finish_seeking(&mut tab.ui);
        assert_eq!(tab.state(), end);
    }
}

#[test]
fn redo_goes_as_far_forward_as_undo_went_back_even_after_a_reload() {
    let (mut storage, mut tab) = fresh();
    for place in [HERE, THERE] {
        advance(&mut tab.ui, 600);
        tab.paint("Rock", place);
    }
    advance(&mut tab.ui, 10);
    let both = tab.state();
    // The second press comes before the first jump is over.
    (0..2).for_each(|_| press(&mut tab.ui, "Undo"));
    let mut tab = storage.reload(tab);
    assert_eq!((tab.state().0, tab.ui.state().world().acts().len()), (600, 0));
    (0..2).for_each(|_| press(&mut tab.ui, "Redo"));
    finish_seeking(&mut tab.ui);
    assert!(tab.state() == both && !tab.ui.state().can_redo());
}

#[test]
fn two_tabs_that_continue_one_world_each_keep_their_own_line_of_play() {
    let (mut storage, mut first) = fresh();
    first.paint("Rock", HERE);
    storage.settle(&mut first);
    let mut tabs = [first, storage.continued()];
    for _ in 0..3 {
        for (tab, brush) in tabs.iter_mut().zip(["Water", "Mud"]) {
            advance(&mut tab.ui, 50);
            tab.paint(brush, THERE);
            tab.wait(60);
            storage.settle(tab);
        }
    }
    let kept = storage.branches();
    assert!(tabs.iter().all(|tab| kept.contains(&(tab.ui.state().world().acts().to_vec(), 150))));
    assert_eq!((storage.count(".journal"), storage.count(".save")), (2, 2));
}

#[test]
fn continuing_again_and_again_leaves_one_autosave() {
    let (mut storage, mut tab) = fresh();
    for _ in 0..3 {
        tab.paint("Rock", HERE);
        tab.wait(60);
        storage.settle(&mut tab);
        tab = storage.reload(tab);
    }
    assert_eq!((storage.count(".journal"), storage.files.len()), (1, 2));
    press(&mut tab.ui, "Worlds");
    ["Picture of the autosave", "hollow, tick 0", "open now"]
        .into_iter()
        .for_each(|label| _ = tab.ui.get_by_label(label));
    tab.ui.get_by_label_contains("seed 1 · ");
    ["Delete", "Delete for good"].into_iter().for_each(|label| press(&mut tab.ui, label));
    storage.settle(&mut tab);
    assert!(storage.files.is_empty());
}

#[test]
fn a_failed_write_is_shown_and_tried_again_even_for_a_world_that_has_been_left() {
    let (mut storage, mut tab) = fresh();
    storage.is_failing = true;
    tab.paint("Rock", HERE);
    let painted = tab.state();
    tab.ui.state_mut().runner.change_world(&Opening::Scene(scene("sandbox", &[]))).unwrap();
    tab.ui.state_mut().pause(true);
    storage.settle(&mut tab);
    tab.ui.get_by_label_contains("the disk is full");
    assert!(tab.ui.state_mut().runner.autosaves().is_at_risk() && storage.files.is_empty());

    storage.is_failing = false;
    tab.wait(1);
    storage.settle(&mut tab);
    assert!(tab.ui.query_by_label_contains("the disk is full").is_none());
    assert_eq!(storage.reload(tab).state(), painted);
}

#[test]
fn an_unanswered_offer_stays_with_its_world_while_another_runs_behind_it() {
    let (mut storage, mut tab) = fresh();
    advance(&mut tab.ui, 7);
    tab.paint("Rock", HERE);
    storage.settle(&mut tab);
    for _ in 0..2 {
        let mut behind = storage.open(stage("hollow", SMALL));
        advance(&mut behind.ui, 1000);
        behind.wait(60);
        storage.settle(&mut behind);
        behind.ui.get_by_label("You left hollow at tick 7.");
    }
    assert_eq!(storage.count(".journal"), 3);
}

#[test]
fn opening_a_link_again_offers_what_was_played_on_from_it_and_nothing_else() {
    let (mut storage, mut sharer) = fresh();
    advance(&mut sharer.ui, 40);
    sharer.paint("Rock", HERE);
    storage.settle(&mut sharer);
    let link = Opening::named(&sharer.ui.state_mut().runner.link("").unwrap()).unwrap();
    let mut tab = storage.open(Rig::open(&link));
    assert!(tab.ui.query_by_label("Continue").is_none() && storage.count(".journal") == 1);
    advance(&mut tab.ui, 5);
    storage.settle(&mut tab);
    sharer.paint("Mud", THERE);
    storage.settle(&mut sharer);
    storage.open(Rig::open(&link)).ui.get_by_label("You left hollow at tick 45.");
}

#[test]
fn space_pauses_the_replay_of_a_link() {
    let (_, mut sharer) = fresh();
    advance(&mut sharer.ui, 50);
    let link = Opening::named(&sharer.ui.state_mut().runner.link("").unwrap()).unwrap();
    let mut ui = harness(Rig::open(&link));
    ui.key_press(Key::Space);
    ui.run_steps(2);
    ui.state_mut().play(Duration::from_millis(100));
    assert_eq!((ui.state().world().tick(), ui.state().pace().is_playing()), (0, false));
}

#[test]
fn a_damaged_save_costs_only_a_replay_and_a_newer_journal_is_left_as_it_is() {
    let (mut storage, mut tab) = fresh();
    advance(&mut tab.ui, 80);
    tab.paint("Rock", HERE);
    tab.ui.state_mut().runner.autosave();
    storage.settle(&mut tab);
    storage
        .files
        .iter_mut()
        .filter(|(name, _)| name.ends_with(".save"))
        .for_each(|(_, file)| file.truncate(40));
    let mut replayed = storage.continued();
    assert_eq!(replayed.state(), tab.state());
    assert_says(&replayed.ui.state().messages[0].words, &["again from its start", "cut short"]);

    let newer = crate::loaders::gzip(br#"{"format":"patchvale-journal","version":2}"#);
    let mut storage = Storage { files: [("1.2.3.valley.journal".into(), newer)].into(), ..default() };
    let (files, tab) = (storage.files.clone(), storage.continued());
    assert_says(&tab.ui.state().messages[0].words, &["newer Patchvale", "left as it is"]);
    assert_eq!(storage.files, files);
}

#[test]
fn the_released_programs_autosaves_open_even_one_that_it_set_aside() {
    for name in ["1790000000000.1790000000000.60.sandbox.save", "17.17.60.sandbox.save.damaged"] {
        let file = std::fs::read("tests/samples/played-sandbox-1.save").unwrap();
        let mut storage = Storage { files: [(name.into(), file)].into(), ..default() };
        let mut tab = storage.open(stage("hollow", SMALL));
        ["Worlds", "Open"].into_iter().for_each(|label| press(&mut tab.ui, label));
        storage.settle(&mut tab);
        advance(&mut tab.ui, 100);
        assert_eq!(storage.reload(tab).state().1[..16], *"c49c830ad4e6bb60");
    }
}

#[test]
fn a_world_that_is_slow_to_save_is_saved_less_often_and_loses_nothing_by_it() {
    let (mut storage, mut tab) = fresh();
    *tab.ui.state_mut().runner.autosaves().save_pause() = Duration::from_secs(3);
    let saves_after_each_minute = [(); 3].map(|()| {
        advance(&mut tab.ui, 1000);
        tab.wait(60);
        storage.settle(&mut tab);
        assert_eq!(storage.branches(), [(vec![], tab.state().0)]);
        storage.count(".save")
    });
    assert_eq!(saves_after_each_minute, [0, 0, 1]);
}

#[test]
fn random_play_in_two_tabs_with_reloads_and_failed_writes_keeps_every_act_and_every_tick() {
    for seed in 0..6 {
        let ((mut storage, mut first), mut stream) = (fresh(), Seed(seed).stream("play"));
        first.paint("Rock", HERE);
        storage.settle(&mut first);
        let mut tabs = [first, storage.continued()];
        // Every state that was ever on screen: its acts, its tick and its digest.
        let mut played = Vec::new();
        for _ in 0..120 {
            let tab = &mut tabs[stream.below(2)];
            match stream.below(14) {
                0..=2 => {
                    let place = [stream.between(350.0, 800.0), stream.between(180.0, 480.0)];
                    tab.paint(stream.pick(&["Rock", "Mud", "Water", "Soil", "Walkers"]).unwrap(), place);
                }
                3 | 4 => advance(&mut tab.ui, stream.below(400) as u32),
                5 => click_timeline(&mut tab.ui, stream.unit()),
                6 | 7 => (0..=stream.below(3)).for_each(|_| press(&mut tab.ui, "Undo")),
                8 => (0..=stream.below(3)).for_each(|_| press(&mut tab.ui, "Redo")),
                9 => storage.is_failing = stream.chance(0.6),
                10 => {
                    tab.wait(stream.pick(&[1, 20, 70]).unwrap());
                    storage.settle(tab);
                }
                11 => {
                    let ends: Vec<Position> = tab.ui.state().runner.timeline().branches().ends().collect();
                    tab.ui.state_mut().send(Request::Visit(stream.pick(&ends).unwrap()));
                }
                // The page warns against leaving while writes fail, and this player heeds that.
                _ if tab.ui.state_mut().runner.autosaves().is_at_risk() => {}
                _ => *tab = storage.continued(),
            }
            storage.serve(tab);
            finish_seeking(&mut tab.ui);
            played.push((tab.ui.state().world().acts().to_vec(), tab.state()));
        }

        storage.is_failing = false;
        for mut tab in tabs {
            tab.wait(1);
            storage.serve(&mut tab);
        }
        let kept = storage.branches();
        for (acts, (tick, digest)) in &played {
            let holds = |(branch, end): &(Vec<StampedAct>, u64)| {
                branch.starts_with(acts) && branch.get(acts.len()).map_or(*end, |next| next.tick) >= *tick
            };
            assert!(kept.iter().any(holds), "seed {seed}: tick {tick} after {} acts is lost", acts.len());
            if stream.chance(0.1) {
                let mut world = start("hollow", SMALL);
                for StampedAct { tick, act } in acts {
                    world.run(tick - world.tick());
                    world.act(act.clone()).unwrap();
                }
                world.run(tick - world.tick());
                assert_eq!(world.digest().to_string(), *digest, "seed {seed}");
            }
        }
    }
}
