//! The runner with no window: its pace, its snapshots, its thread, long jobs, and laws from other crates.

#[path = "../../examples/smoke/law.rs"]
mod smoke;

use std::time::{Duration, Instant};

use bevy::prelude::*;
use patchvale::autosave::{Contents, StorageEvent, StorageRequest};
use patchvale::body::founder;
use patchvale::engine::{Crew, Seed};
use patchvale::history::Opening;
use patchvale::lab::JobError;
use patchvale::picture::Viewpoint;
use patchvale::runner::*;
use patchvale::scene::Scene;
use serde_json::json;

use crate::support::*;

fn runner(name: &str, settings: &[&str]) -> WorldRunner {
    WorldRunner::open(&Opening::Scene(scene(name, settings)), default()).unwrap()
}

fn interest(runner: &mut WorldRunner, topic: Option<Topic>) -> Interest {
    let world = runner.snapshot().world;
    let view = Viewpoint::opening(world.space, Vec2::new(800.0, 600.0));
    Interest {
        world: world.number,
        view,
        style: default(),
        topic,
        pointer: Some(IVec2::ONE),
        matches_of: None,
    }
}

fn replies(runner: &mut WorldRunner) -> Vec<Reply> {
    runner.publish().map(|update| update.replies).unwrap_or_default()
}

fn finish_seeking(runner: &mut WorldRunner) {
    while runner.pace().is_seeking() {
        runner.advance(Duration::ZERO);
    }
}

/// Lets time pass, and runs every tick that is then due.
fn pass(runner: &mut WorldRunner, elapsed: Duration) {
    runner.advance(elapsed);
    while runner.idle_for().is_zero() {
        runner.advance(Duration::ZERO);
    }
}

#[test]
fn it_runs_thirty_ticks_a_second_times_its_speed_and_drops_any_backlog() {
    for (times, ticks) in [(0.25, 75), (1.0, 300), (4.0, 1200)] {
        let mut runner = runner("hollow", &["herd.count=2"]);
        runner.handle(Request::SetSpeed(Speed::Times(times)));
        // Play begins with a tick, however long ago the last call was.
        pass(&mut runner, Duration::from_secs(5));
        (0..600).for_each(|_| pass(&mut runner, Duration::from_micros(16_667)));
        assert_eq!(runner.world().tick(), 1 + ticks);
        pass(&mut runner, Duration::from_secs(3600));
        assert_eq!(runner.world().tick(), 1 + ticks + (7.5 * times) as u64);
    }
}

#[test]
fn a_paused_world_publishes_nothing_until_something_changes() {
    let mut runner = runner("valley", &[]);
    let asked = interest(&mut runner, Some(Topic::Charts));
    runner.handle(Request::Pause(true));
    let mut ask = |request: Option<Request>| {
        request.into_iter().for_each(|request| runner.handle(request));
        runner.advance(Duration::from_secs(1));
        runner.publish().and_then(|update| update.snapshot).map(|snapshot| snapshot.status.tick)
    };
    assert_eq!(ask(None), None, "none was asked for");
    assert_eq!(ask(Some(Request::Show(asked.clone()))), Some(0));
    assert_eq!([ask(Some(Request::Show(asked))), ask(None)], [None; 2]);
    assert_eq!([ask(Some(Request::Step(2))), ask(Some(Request::Step(1)))], [Some(2), None]);
}

#[test]
fn watching_any_scene_through_a_wire_leaves_its_digest_and_sends_only_what_has_changed() {
    for scene in every_scene() {
        let mut runner = WorldRunner::open(&Opening::Scene(scene.clone()), default()).unwrap();
        let [mut sender, mut receiver] = [(); 2].map(|()| Wire::default());
        runner.handle(Request::Select(Choice::NextWalker));
        runner.handle(Request::Select(Choice::Notable(Notable::Eldest)));
        for topic in [Topic::Charts, Topic::Family, Topic::Settings, Topic::Autosaves] {
            let asked = interest(&mut runner, Some(topic));
            runner.handle(Request::Show(asked));
            runner.handle(Request::Step(10));
            let [first, again] = [(); 2].map(|()| sender.encode(runner.publish_now()));
            let [shown, repeated] = [&first, &again].map(|bytes| receiver.decode(bytes).snapshot.unwrap());
            assert!(first.len() - again.len() >= to_bytes(&*shown.ground).len() - 1, "{}", scene.name);
            assert_eq!(to_bytes(&shown), to_bytes(&repeated));
            assert_eq!(to_bytes(&shown), to_bytes(&runner.snapshot()));
        }
        let mut unwatched = scene.start(default()).unwrap();
        unwatched.run(40);
        assert_eq!(runner.digest(), unwatched.digest(), "{}", scene.name);
    }
}

#[test]
fn a_snapshots_size_follows_the_screen_and_not_the_world() {
    let [small, large] = [1, 4].map(|times| {
        let (side, founders) =
            (format!("={}", 120 * times), format!("bodies.founders={}", 150 * times * times));
        let sides = ["world.width", "world.height"].map(|key| format!("{key}{side}"));
        let mut runner =
            runner("patchworld", &[&sides[0], &sides[1], &founders, "bodies.max=5000", "food.settling=0"]);
        let asked = interest(&mut runner, None);
        runner.handle(Request::Show(asked));
        to_bytes(&runner.snapshot()).len() as f64
    });
    assert!((0.7..1.4).contains(&(large / small)), "{small} {large}");
}

#[test]
fn a_refused_act_names_its_request_and_changes_nothing() {
    let mut runner = runner("hollow", &[]);
    let digest = runner.digest();
    runner.handle(Request::Pause(true));
    runner.handle(Request::Act { act: json!({ "act": "rock", "x": 999, "y": 0 }), continues: false });
    let [Reply::Refused { request: 2, problem }] = &replies(&mut runner)[..] else {
        panic!("it was not refused")
    };
    assert_says(problem, &["outside the world"]);
    assert_eq!(runner.digest(), digest);
}

#[test]
fn a_runner_on_a_thread_does_its_requests_in_order_and_keeps_the_world_when_it_is_dropped() {
    let (folder, (wake, woken)) = (tempfile::tempdir().unwrap(), std::sync::mpsc::channel());
    let mut paused = runner("hollow", &[]);
    paused.pause(true);
    let mut thread = RunnerThread::spawn(paused, Some(folder.path().into()), move || _ = wake.send(()));
    let act = json!({ "act": "rock", "x": 5, "y": 1 });
    thread.send(Request::Step(20));
    thread.send(Request::Act { act: act.clone(), continues: false });
    thread.send(Request::PlayTo(90));
    woken.recv().unwrap();
    let [Reply::Arrived(report)] = &thread.updates()[0].replies[..] else { panic!("it did not arrive") };

    let mut expected = start("hollow", &[]);
    expected.run(20);
    expected.act(act).unwrap();
    expected.run(70);
    assert_eq!(report.as_object(), Some(&expected.report()));
    drop(thread);
    let names =
        folder.path().read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut kept: Vec<_> = names.map(|name| name.splitn(3, '.').last().unwrap().to_owned()).collect();
    kept.sort();
    assert_eq!(kept, ["90.hollow.journal", "90.hollow.save"]);
}

pub fn finish(job: &mut JobThread) -> Result<JobResult, JobError> {
    loop {
        match job.result() {
            Some(result) => return result,
            None => std::thread::sleep(Duration::from_millis(1)),
        }
    }
}

#[test]
fn training_gives_the_same_gait_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pupil = (*patchvale::lab::Design::default()).clone();
        to_bytes(
            &finish(&mut JobThread::start(Job::Training(pupil.into(), Seed(4)), default(), threads)).unwrap(),
        )
    });
    assert_eq!(one, three);
}

/// Each contest would take minutes, so only a job that stops within one can end in time.
#[test]
fn a_cancelled_job_stops_in_the_middle_of_its_contests_on_any_number_of_threads() {
    let mut runner = runner("patchworld", &[]);
    runner.handle(Request::Step(1200));
    runner.handle(Request::Chronicle);
    let [Reply::Chronicle(json)] = &replies(&mut runner)[..] else { panic!("there is no chronicle") };
    let json = String::from_utf8_lossy(json)
        .replace("substeps = 3", "substeps = 32")
        .replace("passes = 2", "passes = 32");
    for threads in [1, 4] {
        let training = Job::Training(founder("published").unwrap().into(), Seed(1));
        for job in [Job::Why { chronicle: json.clone().into(), species: None }, training] {
            let mut job = JobThread::start(job, default(), threads);
            let began = Instant::now();
            while job.progress() == 0.0 && began.elapsed() < Duration::from_millis(300) {
                std::thread::yield_now();
            }
            let progress = job.progress();
            job.cancel();
            assert_eq!(finish(&mut job).err(), Some(JobError::Cancelled));
            assert!(job.progress() < progress + 0.1);
        }
    }
}

const SMALL: &[&str] = &["world.width=64", "world.height=48"];

pub fn smoky(settings: &[&str]) -> (Scene, WorldRunner) {
    let mut scene = scene("wildfire", settings);
    scene.acts.clear();
    scene.enable(smoke::SmokeLaw::default());
    let runner = WorldRunner::open(&Opening::Scene(scene.clone()), default()).unwrap();
    (scene, runner)
}

fn puff(runner: &mut WorldRunner) {
    runner.act(json!({ "act": "smoke", "x": 1, "y": 1, "radius": 5 }), false).unwrap();
    runner.step(3);
}

#[test]
fn a_law_from_another_crate_has_its_brush_and_its_overlay() {
    let (_, mut runner) = smoky(SMALL);
    let world = runner.snapshot().world;
    assert_eq!(world.tool("smoke").map(|tool| (tool.label(), tool.radius)), Some(("Smoke".into(), 5)));
    assert_eq!(world.overlays.last().unwrap().unit, "thickness");

    let mut asked = interest(&mut runner, None);
    let mut ground_and_thickness = |runner: &mut WorldRunner, overlay: Option<&str>| {
        asked.style.overlay = overlay.map(String::from);
        runner.handle(Request::Show(asked.clone()));
        let snapshot = runner.snapshot();
        (
            to_bytes(&snapshot.ground),
            snapshot.cell.unwrap().rows.into_iter().find(|row| row.0 == "smoke").unwrap().1,
        )
    };
    let [plain, clear] = [None, Some("smoke")].map(|overlay| ground_and_thickness(&mut runner, overlay));
    runner.act(json!({ "act": "smoke", "x": 1, "y": 1, "radius": 5 }), false).unwrap();
    let [hidden, shown] = [None, Some("smoke")].map(|overlay| ground_and_thickness(&mut runner, overlay));
    assert!(plain.0 == hidden.0 && clear.0 != shown.0);
    assert_eq!([clear.1, shown.1], ["0", "1"]);
}

#[test]
fn a_save_a_link_and_a_scene_with_a_law_from_another_crate_reopen_only_where_that_law_is_known() {
    let (scene, mut played) = smoky(SMALL);
    puff(&mut played);
    let (save, link) = (played.save().to_bytes().unwrap(), played.link("https://example.org/").unwrap());
    let ways: [&dyn Fn(&mut WorldRunner); 2] =
        [&|runner| runner.open_file("it", &save, Wanted::Anything), &|runner| {
            runner.handle(Request::OpenLink(link.clone()))
        }];
    for open in ways {
        // The laws stay known through a scene that has none of them.
        let (_, mut knowing) = smoky(SMALL);
        knowing.handle(Request::StartScene { name: "hollow".into(), seed: 1 });
        open(&mut knowing);
        finish_seeking(&mut knowing);
        assert_eq!(knowing.digest(), played.digest());

        let mut plain = runner("hollow", &[]);
        open(&mut plain);
        let [Reply::Warned(problem)] = &replies(&mut plain)[..] else { panic!("it opened") };
        assert_says(problem, &["laws of its own", "smoke"]);
    }
    let mut started =
        WorldRunner::open_with_laws(&scene, &Opening::named(&link).unwrap(), Crew::new(2)).unwrap();
    finish_seeking(&mut started);
    assert_eq!(started.digest(), played.digest());

    let (_, mut knowing) = smoky(SMALL);
    knowing.open_file("it", scene.to_toml().as_bytes(), Wanted::Anything);
    puff(&mut knowing);
    assert_eq!((knowing.snapshot().world.number, knowing.digest()), (1, played.digest()));
}

#[test]
fn an_autosave_with_a_law_from_another_crate_can_be_continued() {
    let [mut played, mut next] = [(); 2].map(|()| smoky(SMALL).1);
    played.autosaves().start(1);
    puff(&mut played);
    let journal = played.storage_requests().into_iter().find_map(|request| match request {
        StorageRequest::Write { name, contents: Contents::Bytes(bytes), .. } => Some((name, bytes.to_vec())),
        _ => None,
    });
    let (name, bytes) = journal.unwrap();
    next.autosaves().start(2);
    next.hear_from_storage(StorageEvent::Listed(Ok(vec![name.clone()])));
    next.hear_from_storage(StorageEvent::Read(name.clone(), Ok(bytes)));
    let offered = next.snapshot().details.autosaves.offer.clone().unwrap();
    next.handle(Request::Continue(offered.id));
    next.hear_from_storage(StorageEvent::Listed(Ok(vec![name])));
    finish_seeking(&mut next);
    assert_eq!(next.digest(), played.digest());
}
