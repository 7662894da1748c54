use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use bevy::prelude::*;
use patchvale::autosave::{Autosaves, StorageRequest};
use patchvale::engine::{Crew, LAWS_VERSION, Law, LawError, Phase, Registrar, Seed, Simulation};
use patchvale::history::{Chronicle, Link, Opening, ResumeError, Save};
use patchvale::scene::Scene;
use serde_json::json;

use crate::command_line::{json_lines, patchvale, stdout};
use crate::support::*;

pub fn reopened(save: &Save) -> Result<(Scene, Simulation), ResumeError> {
    Save::from_bytes(&save.to_bytes()?)?.resume(&Scene::default(), Crew::new(1))
}

#[test]
fn saving_loading_and_running_on_gives_the_unbroken_run() {
    let mut stream = Seed(60).stream("test");
    for scene in every_scene()
        .chain([scene("patchworld", &["sun.least_contrast=1", "bodies.mutation.gene=0.5", "seed=3"])])
    {
        let (_, mut world) = Opening::Scene(scene.clone()).open(true, Crew::new(1)).unwrap();
        for _ in 0..3 {
            for _ in 0..12 {
                world.run(stream.below(40) as u64);
                world.act(random_act(&world, &mut stream)).unwrap();
            }
            let (_, mut loaded) = reopened(&Save::of(&scene, &mut world, true)).unwrap();
            assert_eq!(loaded.acts(), world.acts());
            for _ in 0..3 {
                let ticks = stream.below(60) as u64;
                [&mut world, &mut loaded].into_iter().for_each(|world| world.run(ticks));
                let act = random_act(&world, &mut stream);
                [&mut world, &mut loaded].into_iter().for_each(|world| world.act(act.clone()).unwrap());
            }
            assert_eq!(loaded.report(), world.report(), "{}", scene.name);
            assert!(
                loaded.state().bytes == world.state().bytes,
                "{}: the chronicle or the trends differ",
                scene.name
            );
        }
    }
}

#[test]
fn a_scenes_own_acts_and_changes_of_setting_go_on_after_a_load() {
    let scene = scene(
        "hollow",
        &[
            "acts=[{ tick = 3, act = 'set', key = 'herd.speed', value = 0.1 }, { tick = 10, act = 'fire', x = 5, y = 1 }]",
        ],
    );
    let mut world = scene.start(Crew::new(1)).unwrap();
    world.run(10);
    let (_, mut loaded) = reopened(&Save::of(&scene, &mut world, true)).unwrap();
    [&mut world, &mut loaded].into_iter().for_each(|world| world.run(20));
    assert!(loaded.digest() == world.digest() && reading(&mut loaded, "ash") > 0.0);
}

patchvale::settings! {
    /// A law from outside the crate.
    struct TallyLaw {
        /// What is added each tick.
        step: u32 = 1, 0..=9;
    }
}

#[derive(Resource, serde::Serialize, serde::Deserialize)]
struct Tally(u64);

impl Law for TallyLaw {
    const NAME: &'static str = "tally";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.state(Tally(0))
            .systems(Phase::Sweep, |mut tally: ResMut<Tally>, law: Res<Self>| tally.0 += u64::from(law.step));
        Ok(())
    }
}

#[test]
fn a_users_law_is_saved_with_no_other_edit() {
    let scene = Scene::default().enable(TallyLaw { step: 3 }).clone();
    let mut world = scene.start(Crew::new(1)).unwrap();
    world.run(5);
    let save = Save::of(&scene, &mut world, true);
    let (_, mut loaded) = save.resume(Scene::default().enable(TallyLaw::default()), Crew::new(1)).unwrap();
    loaded.run(5);
    assert_eq!(loaded.resource::<Tally>().0, 30);
    assert_says(reopened(&save).err().unwrap(), &["`tally`"]);
}

#[test]
fn a_save_from_older_laws_resumes_and_its_timeline_starts_there() {
    let (scene, mut world) = (scene("hollow", &[]), start("hollow", &[]));
    world.run(40);
    let mut save = Save::of(&scene, &mut world, true);
    (save.about.laws_version, save.about.digest) = (LAWS_VERSION - 1, "another".into());
    let (mut timeline, mut loaded) = Opening::Save(save.into()).open(true, Crew::new(1)).unwrap();
    timeline.keep(&mut loaded);
    (0..10).for_each(|_| timeline.step(&mut loaded).unwrap());
    timeline.jump(&mut loaded, 0).unwrap();
    assert_eq!((timeline.start(), loaded.digest()), (40, world.digest()));
    assert_says(Link::to("", &scene, &mut loaded, timeline.replays()).unwrap_err(), &["share it as a save"]);
}

#[test]
fn a_sample_of_each_released_format_opens_whole() {
    let sample = |name: &str| std::fs::read_to_string(format!("tests/samples/{name}")).unwrap();
    for (name, keys) in [
        ("valley-1.save", ["bodies", "walkers", "grass"]),
        ("sandbox-1.save", ["rewrites", "matches", "matches"]),
        ("wildfire-1.save", ["ash", "alight", "water"]),
    ] {
        let (_, mut world) =
            Opening::named(&format!("tests/samples/{name}")).unwrap().open(true, Crew::new(1)).unwrap();
        assert!(world.tick() == 120 && keys.iter().all(|key| reading(&mut world, key) > 0.0), "{name}");
        world.run(50);
    }
    assert_eq!(Link::read(&sample("link-1.txt")).unwrap().acts.len(), 2);
    assert_eq!(Chronicle::from_json(&sample("chronicle-1.json")).unwrap().samples.last().unwrap().tick, 120);
    assert_eq!(patchvale::body::Genome::from_toml(&sample("genome-1.toml")).unwrap().nodes.len(), 3);
    assert_eq!(patchvale::rewrite::RuleSet::read(&sample("rules-1.toml")).unwrap().rules.len(), 9);
    assert_eq!(reading(&mut start("tests/samples/scene-1.toml", &[]), "walkers"), 10.0);
}

#[test]
fn run_saves_resumes_and_links_and_needs_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(patchvale(line).current_dir(&folder));
    let last =
        |report: String| serde_json::from_str::<serde_json::Value>(report.lines().last().unwrap()).unwrap();
    std::fs::copy("tests/samples/genome-1.toml", folder.path().join("kin.toml")).unwrap();
    let unbroken = last(run("run patchworld --set bodies.genome=kin.toml --ticks 90 --json"));
    run("run patchworld --set bodies.genome=kin.toml --ticks 40 --save a.save");
    std::fs::remove_file(folder.path().join("kin.toml")).unwrap();
    run("run a.save --ticks 20 --save a.save");
    assert_eq!(last(run("run a.save --ticks 30 --json")), unbroken);

    let link = run("link a.save --ticks 10 --page https://example.org/valley/");
    assert!(link.starts_with("https://example.org/valley/#world="));
    assert_eq!(json_lines(&format!("run {link} --ticks 20 --json"))[1], unbroken);
    run("run a.save --ticks 1 --set bodies.biting=false --save b.save");
    assert_eq!(
        Link::read(&run("link b.save")).unwrap().acts[0].act,
        json!({ "act": "set", "key": "bodies.biting", "value": false })
    );
}

#[cfg(unix)]
mod stopping {
    use super::*;

    fn stop(signal: &str, options: &str, folder: &tempfile::TempDir, wait: u64) -> (Option<i32>, String) {
        let mut run = patchvale(&format!("run patchworld --ticks 99999999 --json --every 20 {options}"));
        let mut child = run.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        lines.nth(1);
        std::thread::sleep(std::time::Duration::from_millis(wait));
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        let last = lines.last().unwrap_or_default();
        (child.wait().unwrap().code(), last)
    }

    #[test]
    fn ctrl_c_finishes_the_tick_and_saves() {
        let folder = tempfile::tempdir().unwrap();
        let (status, last) = stop("-INT", "--save a.save", &folder, 0);
        assert_eq!(
            (status, stdout(patchvale("run a.save --ticks 0 --json").current_dir(&folder)).trim()),
            (Some(130), &last[..])
        );
    }

    #[test]
    fn a_process_killed_while_it_saves_leaves_a_whole_file() {
        let folder = tempfile::tempdir().unwrap();
        for wait in [0, 40, 90, 170] {
            stop("-KILL", "--save a.save --save-every 1 --set bodies.founders=30", &folder, wait);
            assert!(
                Opening::named(folder.path().join("a.save").to_str().unwrap())
                    .unwrap()
                    .open(false, Crew::new(1))
                    .unwrap()
                    .1
                    .tick()
                    >= 19
            );
        }
    }

    #[test]
    fn a_full_disk_is_reported_and_leaves_the_previous_file_whole() {
        let folder = tempfile::tempdir().unwrap();
        stdout(patchvale("run patchworld --ticks 1 --save a.save").current_dir(&folder));
        let before = std::fs::read(folder.path().join("a.save")).unwrap();
        let script = format!(
            "trap '' XFSZ; ulimit -f 8; exec '{}' run a.save --ticks 1 --save a.save",
            env!("CARGO_BIN_EXE_patchvale")
        );
        let output = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
        assert_says(String::from_utf8(output.stderr).unwrap(), &["cannot write a.save"]);
        assert!(
            output.status.code() == Some(1) && std::fs::read(folder.path().join("a.save")).unwrap() == before
        );
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_flush_with_a_save_writes_one_journal_and_then_the_save() {
    let opening = Opening::named("hollow").unwrap();
    let (mut timeline, mut world) = opening.open(false, Crew::new(1)).unwrap();
    let mut autosaves = Autosaves::default();
    autosaves.start(1);
    autosaves.begin(&opening, &timeline);
    timeline.act(&mut world, serde_json::json!({ "act": "spring", "x": 10, "y": 1 }), false).unwrap();
    autosaves.flush(&timeline, &mut world, false, true);
    let written = autosaves.take_requests().into_iter().filter_map(|request| match request {
        StorageRequest::Write { name, .. } => name.rsplit('.').next().map(String::from),
        _ => None,
    });
    assert_eq!(written.collect::<Vec<_>>(), ["journal", "save"]);
}
