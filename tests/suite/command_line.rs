use std::process::{Command, Output};

use serde_json::Value;

use crate::support::*;

pub fn patchvale(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_patchvale"));
    command.args(line.split_whitespace());
    command
}

pub fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

pub fn json_lines(line: &str) -> Vec<Value> {
    stdout(&mut patchvale(line)).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn run_reports_at_its_first_tick_at_every_interval_and_at_its_last() {
    let reports = json_lines("run hollow --ticks 25 --every 10 --seed 4 --set herd.count=30 --json");
    assert_eq!(reports.iter().map(|report| report["tick"].clone()).collect::<Vec<_>>(), [0, 10, 20, 25]);
    let mut world = start("hollow", &["seed=4", "herd.count=30"]);
    world.run(25);
    assert_eq!(reports[3], Value::from(world.report()));
    assert!(reports[3].get("bodies").is_none());

    let table = stdout(&mut patchvale("run hollow --ticks 25 --seed 4 --set herd.count=30"));
    let rows: Vec<Vec<_>> = table.lines().map(|row| row.split_whitespace().collect()).collect();
    assert_eq!((rows.len(), &rows[0][..2]), (3, &["tick", "digest"][..]));
    assert_eq!(rows[2][..2], ["25", &format!("{:.12}", world.digest())]);
}

#[test]
fn run_gives_the_keys_that_scripts_rely_on() {
    let keys = "tick digest mass soil food bodies births deaths kills lineages sleepers learners planners mean_speed \
                body_ticks walkers well sick over fouled drops water alight ash grass";
    let reports = json_lines("run valley --ticks 0 --json");
    assert_eq!(reports.len(), 1);
    keys.split_whitespace().for_each(|key| assert!(reports[0].get(key).is_some(), "{key}"));
}

#[test]
fn png_draws_the_world() {
    let folder = tempfile::tempdir().unwrap();
    stdout(patchvale("run hollow --ticks 5 --png hollow.png").current_dir(&folder));
    let picture = image::open(folder.path().join("hollow.png")).unwrap().into_rgb8();
    let [pond, rock] = [(4, 4), (0, 0)].map(|(x, y)| picture.get_pixel(80 * x + 40, 80 * y + 40).0);
    assert_eq!(picture.dimensions(), (960, 640));
    assert!(pond[2] > pond[0] + 60 && rock[2].abs_diff(rock[0]) < 20, "{pond:?} {rock:?}");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn map_prints_a_small_world_as_text() {
    let lit = "--set herd.on=false --set fire.every=1 --set fire.catch=1 --set fire.lean=0 --set acts=[{tick=0,act='fire',x=5,y=1}]";
    assert_says(
        stdout(&mut patchvale(&format!("run hollow --ticks 2 --map {lit}"))),
        &["* flame", "############\n#..*+_+*...#\n#...*+*....#\n#.~~~~~....#"],
    );
    assert_eq!(json_lines("run hollow --ticks 0 --map --json")[0]["map"][0], "############");
}

#[test]
fn scenes_lists_them_and_prints_one() {
    assert_says(stdout(&mut patchvale("scenes")), &["valley", "patchworld", "hollow"]);
    assert_eq!(stdout(&mut patchvale("scenes hollow")), scene("hollow", &[]).to_toml());
}

#[test]
fn bench_prints_a_figure_for_each_name() {
    let figures = json_lines("bench herd-10k --json");
    assert_eq!((figures.len(), figures[0]["name"].as_str()), (1, Some("herd-10k")));
    assert!(figures[0]["per_second"].as_f64().unwrap() > 0.0);
    assert!(stdout(&mut patchvale("bench rewrite-32")).ends_with(" rewrites/s\n"));
}

#[test]
fn bad_input_exits_with_2_and_names_its_cause() {
    for (line, cause) in [
        ("run moor --ticks 1", "`moor` is not a built-in scene"),
        ("moor", "`moor` is not a built-in scene"),
        ("scenes moor", "`moor`"),
        ("run valley", "--ticks"),
        ("run valley --ticks -5", "-5"),
        ("run valley --ticks 1 --fast", "--fast"),
        ("run valley --ticks 1 --every 0", "--every"),
        ("run valley --ticks 1 --threads 0", "--threads"),
        ("run valley --ticks 1 --simd mmx", "this processor has"),
        ("run valley --ticks 1 --set herd.size=3", "unknown key `size`"),
        ("run hollow --ticks 1 --set terrain.rock=0.5", "terrain.rock would do nothing"),
        ("run hollow --ticks 1 --set world.width=9 --set terrain.map=....", "the map is 4 x 1"),
        ("run hollow --ticks 1 --seed 2 --set seed=3", "different seeds"),
        ("run hollow --ticks 1.5", "a whole number from 0 up"),
        ("run valley --ticks 1 --set herd.count", "KEY=VALUE"),
        ("run valley --ticks 1 --set bodies.max=10", "more than bodies.max"),
        ("run valley --ticks 1 --set bodies.genome=nobody", "nobody is not a built-in genome"),
        ("run valley --ticks 99999999 --png no/such/folder.png", "cannot write no/such/folder.png"),
        ("run hollow --ticks 1 --chronicle story.json", "no [bodies]"),
        ("run valley --ticks 1 --chronicle same --png same", "named twice"),
        ("why Cargo.toml", "is not a chronicle"),
        ("why tests/vectors/crawl.json", "it is not a chronicle file"),
        ("why nothing.json", "nothing.json"),
        ("founders --out no/such/folder.toml", "cannot write"),
        ("run valley --ticks 1 --map --set world.width=300", "up to 256"),
        ("bench everything", "everything"),
    ] {
        let Output { status, stdout, stderr } = patchvale(line).output().unwrap();
        assert_eq!((status.code(), stdout.len()), (Some(2), 0), "{line}");
        assert_says(String::from_utf8(stderr).unwrap(), &[cause]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn playing_with_no_display_says_so_and_points_to_run() {
    let Output { status, stderr, .. } =
        patchvale("hollow").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert_eq!(status.code(), Some(1));
    let cause = if cfg!(feature = "view") { "no display" } else { "without the `view` feature" };
    assert_says(String::from_utf8(stderr).unwrap(), &[cause, "patchvale run hollow"]);
}
