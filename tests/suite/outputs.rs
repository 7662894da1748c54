//! A run's work is kept: through signals, closed pipes, full disks and paths that lead to one file.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, ChildStdout, Command, Stdio};

use patchvale::history::{Chronicle, Opening, Save, Timeline};
use tempfile::TempDir;

use crate::command_line::patchvale;
use crate::support::*;
use crate::sweeps::{read, rows, with_experiment};

const SMALL: &str = "patchworld --set bodies.founders=30 --set food.settling=9 --threads 1";
const EVERY_OUTPUT: &str =
    "--save a.save --chronicle story --lives lives --newick tree --trace trace --body 1 --png picture";

/// A shell's line in which `run` starts the program in the shell's own place.
fn shell(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new("sh");
    let program = env!("CARGO_BIN_EXE_patchvale");
    command.args(["-c", &format!("run() {{ exec '{program}' run \"$@\"; }}; {line}")]).current_dir(folder);
    command
}

/// Its exit status, and what it said on stderr.
fn finished(folder: &TempDir, line: &str) -> (Option<i32>, String) {
    let output = shell(folder, line).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn files(folder: impl AsRef<std::path::Path>) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn saved_tick(folder: &TempDir, name: &str) -> u64 {
    Save::from_bytes(&fs::read(folder.path().join(name)).unwrap()).unwrap().about.tick
}

/// A run that has printed two reports, and the rest of its reports.
fn under_way(folder: &TempDir, line: &str) -> (Child, Lines<BufReader<ChildStdout>>) {
    let mut child = shell(folder, line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap()).lines();
    reports.nth(1).unwrap().unwrap();
    (child, reports)
}

fn send(signal: &str, child: &Child) {
    assert!(
        Command::new("kill")
            .args([&format!("-{signal}"), &child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_to_stop_finishes_the_tick_and_writes_every_output() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let folder = tempfile::tempdir().unwrap();
        // The tests may themselves be running under `nohup`.
        let line = format!(
            "exec env --default-signal '{}' run {SMALL} --ticks 1e9 --json --every 20 {EVERY_OUTPUT}",
            env!("CARGO_BIN_EXE_patchvale")
        );
        let (mut child, reports) = under_way(&folder, &line);
        send(signal, &child);
        let last: serde_json::Value = serde_json::from_str(&reports.last().unwrap().unwrap()).unwrap();
        let count = |key: &str| last[key].as_u64().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status));
        assert_eq!(files(&folder), ["a.save", "lives", "picture", "story", "trace", "tree"]);
        let story = Chronicle::from_json(&read(&folder, "story")).unwrap();
        assert_eq!([saved_tick(&folder, "a.save"), story.samples.last().unwrap().tick], [count("tick"); 2]);
        assert_eq!(rows(&read(&folder, "lives")).len() as u64, 30 + count("births"));
    }
}

#[test]
fn a_sweep_that_is_stopped_keeps_its_finished_runs_and_no_part_of_another() {
    let folder = with_experiment(
        "scene = 'hollow'\nticks = 1e9\nseeds = 1\nstop = { when = 'walkers == 0' }\nvary.herd.count = [0, 9]",
    );
    let mut sweep = patchvale("sweep it.toml --out out --threads 1");
    let mut child = sweep.current_dir(&folder).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path().join("out/runs/2.toml").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert_eq!(files(folder.path().join("out/runs")), ["1.json", "1.toml", "2.toml"]);
}

#[test]
fn a_hangup_that_is_ignored_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    // More reports than a pipe holds, so the run cannot end before the signal comes.
    let (mut child, reports) =
        under_way(&folder, "trap '' HUP; run hollow --ticks 2000 --json --every 1 --save a.save");
    send("HUP", &child);
    assert_eq!(
        (reports.count(), child.wait().unwrap().code(), saved_tick(&folder, "a.save")),
        (1999, Some(0), 2000)
    );
}

#[test]
fn a_second_ctrl_c_ends_a_run_that_is_stuck_and_leaves_no_file_behind() {
    let folder = tempfile::tempdir().unwrap();
    // One map is more than a pipe holds, and nobody reads on.
    let line = format!(
        "run {SMALL} --set world.width=256 --set world.height=256 --ticks 1e9 --map --every 1 --lives lives"
    );
    let mut child = shell(&folder, &line).stdout(Stdio::piped()).spawn().unwrap();
    let mut reports = BufReader::with_capacity(16, child.stdout.take().unwrap()).lines();
    reports.next();
    while child.try_wait().unwrap().is_none() {
        send("INT", &child);
    }
    assert_eq!((child.wait().unwrap().code(), files(&folder)), (Some(130), vec![]));
}

#[test]
fn a_closed_stdout_and_stderr_cost_no_file() {
    let (folder, (reader, writer)) = (tempfile::tempdir().unwrap(), std::io::pipe().unwrap());
    drop(reader);
    // The rules are starved of effort, which the run has to tell of on stderr.
    let mut run = shell(&folder, "run sandbox --set rewrite.effort=0.001 --ticks 9 --every 1 --save a.save");
    let status =
        run.stdout(writer.try_clone().unwrap()).stderr(writer.try_clone().unwrap()).status().unwrap();
    assert_eq!((status.code(), saved_tick(&folder, "a.save")), (Some(0), 9));
    assert_eq!(shell(&folder, "run moor --ticks 1").stderr(writer).status().unwrap().code(), Some(2));
}

#[test]
fn a_log_that_cannot_be_written_is_named_and_costs_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let lone =
        "patchworld --set 'bodies={founders=1,max=1,endowment=1000}' --set 'world={width=12,height=12}'";
    let outputs = "--save a.save --trace trace --body 1 --lives lives";
    let (status, said) = finished(&folder, &format!("ulimit -f 600; run {lone} --ticks 2000 {outputs}"));
    assert_says(&said, &["The run goes on without it", "error: cannot write trace: File too large"]);
    assert!(!said.contains(".tmp") && status == Some(1), "{said}");
    assert_eq!(
        (files(&folder), saved_tick(&folder, "a.save")),
        (vec!["a.save".into(), "lives".into()], 2000)
    );
}

#[test]
fn no_output_may_replace_another_or_a_file_that_was_read_however_it_is_spelt() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("d")).unwrap();
    fs::copy("tests/samples/genome-1.toml", path("d/kin")).unwrap();
    fs::copy("tests/samples/rules-1.toml", path("rules")).unwrap();
    fs::write(path("d/base"), "extends = 'patchworld'\nbodies = { genome = 'kin', founders = 2 }").unwrap();
    fs::write(path("top"), "extends = 'd/base'").unwrap();
    fs::hard_link(path("top"), path("twin")).unwrap();
    [("x", "to-x"), ("d", "to-d"), ("d/kin", "to-kin"), ("circle", "circle")]
        .into_iter()
        .for_each(|(target, link)| symlink(target, path(link)).unwrap());
    assert_eq!(finished(&folder, "run top --ticks 0 --save a.save").0, Some(0));
    let contents = || ["d/kin", "d/base", "top", "rules", "a.save"].map(|name| fs::read(path(name)).unwrap());
    let before = (files(&folder), contents());

    for (options, cause) in [
        ("top --save d/../x --png x", "named twice"),
        ("top --lives to-x --newick ./x", "named twice"),
        ("top --save to-d/y --chronicle d/y", "named twice"),
        ("top --save ./top", "reads it"),
        ("top --png twin", "reads it"),
        ("top --save to-d/base", "reads it"),
        ("top --lives to-kin", "reads it"),
        ("sandbox --set rewrite.rules=rules --save d/../rules", "reads it"),
        ("a.save --png ./a.save", "reads it"),
        ("top --lives rules >> rules", "prints to it"),
        ("top --save d", "not a plain file"),
        ("top --save new/", "names a folder"),
        ("top --save circle", "cannot write circle"),
        (&format!("top --save {}", "x".repeat(300)), "too long"),
        ("top --png out.gif", "must end in .png"),
    ] {
        let (status, said) = finished(&folder, &format!("run --ticks 1e9 {options}"));
        assert!(status == Some(2) && said.contains(cause), "{options}: {said}");
    }
    assert!(before == (files(&folder), contents()));
}

#[test]
fn running_a_save_on_keeps_the_branches_that_were_played_and_follows_the_one_that_it_is_on() {
    let open = |opening: Opening| opening.open(true, Default::default()).unwrap();
    let (folder, (mut timeline, mut world)) =
        (tempfile::tempdir().unwrap(), open(Opening::Scene(scene("hollow", &[]))));
    for (tick, act) in [(9, "rock"), (5, "fire")] {
        timeline.jump(&mut world, tick).unwrap();
        timeline.act(&mut world, serde_json::json!({ "act": act, "x": 5, "y": 1 }), false).unwrap();
    }
    timeline.jump(&mut world, 2).unwrap();
    let path = folder.path().join("a.save");
    fs::write(&path, Save::of_timeline(&timeline, &mut world).to_bytes().unwrap()).unwrap();
    finished(&folder, "run a.save --ticks 10 --save a.save");
    timeline.jump(&mut world, 12).unwrap();
    let (kept, mut ran) = open(Opening::named(path.to_str().unwrap()).unwrap());
    let about = |timeline: &Timeline, world: &mut patchvale::engine::Simulation| {
        serde_json::to_string(&Save::of_timeline(timeline, world).about).unwrap()
    };
    assert_eq!(about(&kept, &mut ran), about(&timeline, &mut world));
    assert_says(about(&kept, &mut ran), &["rock", "fire"]);
}

#[test]
fn saving_keeps_a_symlink_and_a_files_mode() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    symlink("real.save", path("link.save")).unwrap();
    finished(&folder, "run hollow --ticks 1 --save link.save");
    fs::set_permissions(path("real.save"), fs::Permissions::from_mode(0o640)).unwrap();
    finished(&folder, "run link.save --ticks 2 --save link.save");
    assert!(path("link.save").is_symlink());
    assert_eq!(
        (
            saved_tick(&folder, "real.save"),
            path("real.save").metadata().unwrap().permissions().mode() & 0o777
        ),
        (3, 0o640)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_world_that_would_not_fit_in_memory_is_refused_with_what_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    for world in [
        "patchworld --set bodies.founders=1e5 --set bodies.max=1e5",
        "valley --set world.width=8192 --set world.height=8192",
    ] {
        let (status, said) =
            finished(&folder, &format!("ulimit -v 2000000; run {world} --ticks 1 --threads 1"));
        assert!(status == Some(2) && said.contains("MiB of memory"), "{said}");
    }
}
