use std::collections::BTreeMap;
use std::process::{Output, Stdio};

use patchvale::engine::Crew;
use patchvale::lab::sweep::{Experiment, Folder, Shard};
use tempfile::TempDir;

use crate::allocation::peak_bytes_in;
use crate::command_line::{patchvale, stdout};
use crate::support::*;

const EPIDEMICS: &str = "scene = 'hollow'\nticks = 300\nseeds = 4\nevery = 50\nrecord = ['sick', 'over']\n\
    stop = { when = 'sick == 0', every = 1 }\n[vary]\nsickness.catch = { from = 0, to = 0.3, step = 0.1 }\n'herd.count' = [60, 120]\n";

pub fn with_experiment(text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("it.toml"), text).unwrap();
    folder
}

/// Its exit status, and all that it printed.
fn sweep(folder: &TempDir, options: &str) -> (i32, String) {
    let Output { status, stdout, stderr } =
        patchvale(&format!("sweep it.toml {options}")).current_dir(folder).output().unwrap();
    (status.code().unwrap(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

pub fn read(folder: &TempDir, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

fn merged(folder: &TempDir, out: &str) -> [String; 4] {
    ["results.csv", "runs.csv", "summary.csv", "report.html"]
        .map(|name| read(folder, &format!("{out}/{name}")))
}

pub fn rows(table: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// A folder with the results of an experiment in `out`.
pub fn swept(experiment: &str) -> TempDir {
    let folder = with_experiment(experiment);
    let (status, message) = sweep(&folder, "--out out");
    assert_eq!(status, 0, "{message}");
    folder
}

/// One column of one of the tables in `out`.
pub fn column(folder: &TempDir, table: &str, key: &str) -> Vec<String> {
    rows(&read(folder, &format!("out/{table}.csv"))).iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_results_are_the_same_bytes_on_any_threads_in_shards_and_after_a_kill() {
    let folder = with_experiment(EPIDEMICS);
    for options in ["one --threads 1", "two --threads 2", "shards --shard 3/3", "shards --shard 1/3"] {
        assert_eq!(sweep(&folder, &format!("--out {options}")).0, 0);
    }
    let (status, message) = sweep(&folder, "--out shards --merge");
    assert!(
        status == 1 && message.contains("missing: 2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 32\n"),
        "{message}"
    );
    assert_eq!(
        [sweep(&folder, "--out shards --shard 2/3").0, sweep(&folder, "--out shards --merge").0],
        [0, 0]
    );

    let mut killed = patchvale("sweep it.toml --out killed --threads 1")
        .current_dir(&folder)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while !folder.path().join("killed/runs/3.json").exists() {
        std::thread::yield_now();
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    std::fs::write(folder.path().join("killed/runs/1.json"), "{").unwrap();
    assert!(!sweep(&folder, "--out killed").1.contains(" 0 were there"));
    assert!(["two", "shards", "killed"].iter().all(|out| merged(&folder, out) == merged(&folder, "one")));
}

#[test]
fn each_row_is_its_very_run_and_the_summary_is_their_mean() {
    let folder = with_experiment(EPIDEMICS);
    assert_eq!(
        sweep(&folder, "--dry-run"),
        (0, "32 runs: 8 combinations on 4 seeds, of 300 ticks each\n".into())
    );
    sweep(&folder, "--out out");
    let [results, runs, summary, _] =
        merged(&folder, "out").map(|text| if text.starts_with('<') { Vec::new() } else { rows(&text) });
    assert_eq!(
        ["seed", "sickness.catch", "herd.count", "status", "tick", "over"].map(|key| &runs[1][key][..]),
        ["2", "0.0", "60", "stopped", "60", "1"]
    );
    let last = &runs[31];
    let mut world = start("hollow", &["seed=4", "sickness.catch=0.3"]);
    world.run(last["tick"].parse().unwrap());
    assert_eq!(
        (&last["digest"], &results.last().unwrap()["digest"]),
        (&world.digest().to_string(), &last["digest"])
    );
    assert_says(
        stdout(
            patchvale(&format!("run out/{} --ticks {} --json", last["scene"], last["tick"]))
                .current_dir(&folder),
        ),
        &[&last["digest"]],
    );

    let over: Vec<f64> = runs[16..20].iter().map(|run| run["over"].parse().unwrap()).collect();
    let (mean, [found, high]) =
        (over.iter().sum::<f64>() / 4.0, ["mean", "high"].map(|key| summary[9][key].parse::<f32>().unwrap()));
    let margin =
        3.182 * (over.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / 12.0).sqrt();
    assert_near(&[found, high], &[mean as f32, (mean + margin) as f32], 0.05);
}

#[test]
fn a_failed_run_is_recorded_and_the_rest_go_on() {
    let folder = with_experiment("scene = 'patchworld'\nticks = 2\nseeds = [7]\nvary.bodies.max = [10, 300]");
    assert_says(sweep(&folder, "--dry-run").1, &["1 combinations cannot run", "bodies.max = 10"]);
    let (status, message) = sweep(&folder, "--out out");
    let runs = rows(&read(&folder, "out/runs.csv"));
    assert_eq!((status, &runs[0]["status"][..], &runs[1]["status"][..]), (1, "failed", "finished"));
    [&message, &runs[0]["error"], &read(&folder, "out/report.html")]
        .into_iter()
        .for_each(|text| assert_says(text, &["more than bodies.max"]));
}

#[test]
fn another_experiments_folder_is_refused_but_the_same_one_saved_otherwise_is_not() {
    let folder = with_experiment(EPIDEMICS);
    sweep(&folder, "--out out");
    let before = merged(&folder, "out");
    std::fs::write(
        folder.path().join("it.toml"),
        format!("\u{feff}# Épidémies\n{EPIDEMICS}").replace('\n', " \r\n\r\n"),
    )
    .unwrap();
    assert_says(sweep(&folder, "--out out").1, &["32 were there already"]);
    std::fs::write(folder.path().join("it.toml"), EPIDEMICS.replace("300", "301")).unwrap();
    assert!(matches!(sweep(&folder, "--out out"), (2, message) if message.contains("another experiment")));
    assert!(matches!(sweep(&folder, "--out ."), (2, message) if message.contains("not empty")));
    assert!(merged(&folder, "out") == before);
}

#[test]
fn a_faulty_experiment_is_refused_with_the_cause() {
    for (sound, faulty, cause) in [
        ("'over'", "'dead'", "no reading `dead`"),
        ("sick ==", "sick =", "stop.when"),
        ("[60, 120]", "[]", "herd.count must be a list"),
        ("[60, 120]", "[60, -1]", "herd.count cannot be -1"),
        ("step = 0.1", "step = 1e-12", "over the limit"),
        ("step = 0.1", "step = -0.1", "a range such as"),
        ("seeds = 4", "seeds = 0", "seeds"),
        ("seeds = 4", "seeds = 999999", "over the limit"),
        ("every = 50", "evry = 50", "unknown field `evry`"),
        ("'herd.count'", "seed", "`seed` is varied twice"),
    ] {
        let (status, message) = sweep(&with_experiment(&EPIDEMICS.replacen(sound, faulty, 1)), "--out out");
        assert!(status == 2 && message.contains(cause) && message.contains("it.toml"), "{message}");
    }
}

#[test]
fn users_text_stays_text() {
    let folder = with_experiment(
        "about = '<script>1</script>'\nscene = 'hollow'\nticks = 1\nseeds = 2\n[cases.'=A1']\n'=2+2,\"<b>' = {}\n'é' = { herd.count = 3 }",
    );
    sweep(&folder, "--out out");
    let [results, .., report] = merged(&folder, "out");
    assert_eq!(rows(&results)[0]["'=A1"], "'=2+2,\"<b>");
    assert!(
        !report.contains("<script")
            && !report.contains("<b>")
            && report.contains("&lt;script&gt;")
            && report.contains('é')
    );
}

#[test]
fn memory_does_not_grow_with_the_runs() {
    let [few, many] = [20, 400].map(|seeds| {
        let folder = with_experiment(&format!(
            "scene = 'hollow'\nticks = 20\nevery = 1\nseeds = {seeds}\nset.herd.count = 2"
        ));
        let experiment = Experiment::open(&folder.path().join("it.toml")).unwrap();
        let out = Folder::claim(&folder.path().join("out"), &experiment).unwrap();
        peak_bytes_in(|| _ = out.fill(Shard::WHOLE, &Crew::new(1), || {}).and_then(|()| out.merge()).unwrap())
    });
    assert!(many < few + few / 10, "{few} and {many} bytes");
}

#[test]
fn a_run_gives_a_row_for_each_life_its_tree_and_a_brains_trace() {
    let folder = tempfile::tempdir().unwrap();
    stdout(
        patchvale(
            "run patchworld --ticks 500 --lives lives.csv --newick tree.nwk --trace trace.csv --body 230",
        )
        .current_dir(&folder),
    );
    let (lives, trace, tree) =
        (rows(&read(&folder, "lives.csv")), rows(&read(&folder, "trace.csv")), read(&folder, "tree.nwk"));
    let mut world = start("patchworld", &[]);
    world.run(500);
    let living: Vec<_> = lives.iter().filter(|life| life["died"].is_empty()).collect();
    let offspring: f64 = lives.iter().map(|life| life["offspring"].parse::<f64>().unwrap()).sum();
    assert_eq!(
        [lives.len() as f64 - 220.0, offspring, living.len() as f64],
        ["births", "births", "bodies"].map(|key| reading(&mut world, key))
    );

    assert!(tree.ends_with(");\n") && tree.matches('(').count() == tree.matches(')').count());
    let named: Vec<_> =
        tree.split(['(', ')', ',']).filter_map(|node| Some(node.split_once(':')?.0)).collect();
    assert!(living.iter().all(|life| named.contains(&&life["id"][..])));

    let life = lives.iter().find(|life| life["id"] == "230").unwrap();
    let mean = trace[2..].iter().map(|tick| tick["error"].parse::<f32>().unwrap()).sum::<f32>()
        / (trace.len() - 2) as f32;
    assert_eq!(trace[0]["tick"], life["born"]);
    assert_near(&[mean], &[life["model_error"].parse().unwrap()], 0.01);
}
