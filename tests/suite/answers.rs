//! What `run`, `genome`, `duel` and `sweep` give a researcher.

use std::fs;

use patchvale::body::{Genome, Heredity};
use patchvale::engine::Cell;
use patchvale::ground::Raster;
use serde_json::Value;
use tempfile::TempDir;

use crate::command_line::{patchvale, stdout};
use crate::support::*;
use crate::sweeps::{column, read, rows, swept};

const SMALL: &str = "valley --set world={width=48,height=32} --set bodies.founders=60 --set herd.count=40 --set food.settling=50";

fn run(folder: &TempDir, line: &str) -> String {
    stdout(patchvale(line).current_dir(folder))
}

fn refusal(folder: &TempDir, line: &str) -> String {
    let output = patchvale(line).current_dir(folder).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn recording_changes_no_digest_and_agents_and_frames_follow_the_reports() {
    let folder = tempfile::tempdir().unwrap();
    let plain = format!("run {SMALL} --ticks 250 --every 100 --json");
    let reports = run(&folder, &plain);
    let outputs = "--agents a.csv --infections i.csv --movie m.gif --size 200 --sheet burnt_at=b.asc --sheet food=f.png";
    assert_eq!(run(&folder, &format!("{plain} {outputs}")), reports);

    let agents = rows(&read(&folder, "a.csv"));
    for report in reports.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let now = || agents.iter().filter(|row| row["tick"].parse().ok() == report["tick"].as_u64());
        let count = |kind: &str, health: &str| {
            now().filter(|row| row["kind"] == kind && row["health"].contains(health)).count()
        };
        let counts = [count("body", ""), count("walker", ""), count("walker", "sick")];
        assert_eq!(counts.map(Value::from), ["bodies", "walkers", "sick"].map(|key| report[key].clone()));
    }

    // A fire brings colours that the first frame lacks.
    let fire = "run wildfire --set world.width=200 --set world.height=132 --ticks 750 --every 250 --size 200 --movie";
    ["m.gif", "f%03d.png"].iter().for_each(|name| _ = run(&folder, &format!("{fire} {name}")));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(fs::File::open(folder.path().join("m.gif")).unwrap()).unwrap().into_iter();
    let (mut shown, mut count) = (image::RgbImage::new(200, 132), 0);
    for frame in frames.map(Result::unwrap) {
        let drawn = shown.pixels_mut().zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        drawn.for_each(|(old, new)| old.0.copy_from_slice(&new[..3]));
        let exact = image::open(folder.path().join(format!("f{count:03}.png"))).unwrap().into_rgb8();
        let error: usize = shown.iter().zip(exact.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(exact.dimensions() == shown.dimensions() && error < 3 * exact.len(), "{error}");
        count += 1;
    }
    assert_eq!(count, 4);
}

#[test]
fn outputs_that_do_not_suit_the_world_or_would_lose_a_file_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    run(&folder, "run hollow --ticks 0 --sheet height=h-00001.png");
    for (line, cause) in [
        ("hollow --sheet food=f.asc", "this world has height"),
        ("hollow --sheet height=f.tif", ".asc, .npy or .png"),
        ("hollow --every 1 --movie m.mp4", "ffmpeg"),
        ("hollow --movie m.gif", "--every"),
        ("wildfire --agents a.csv", "no [bodies] and no [herd]"),
        ("wildfire --infections a.csv", "no [sickness]"),
        ("h-00001.png --every 1 --movie h.png", "a frame would replace it"),
        ("h-00001.png --sheet height=h-00001.png", "this command reads it"),
    ] {
        assert_says(refusal(&folder, &format!("run {line} --ticks 1")), &[cause]);
    }
}

#[test]
fn burnt_at_is_the_distance_from_the_spark_in_a_sure_fire() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "terrain.map = '''\n....#.\n....#.\n'''\nworld.edges = 'walls'\nfire.catch = 1\nacts = [{ tick = 5, act = 'fire', x = 0, y = 0 }]";
    fs::write(folder.path().join("it.toml"), scene).unwrap();
    run(&folder, "run it.toml --ticks 20 --sheet burnt_at=b.asc");
    let arrivals = Raster::read(read(&folder, "b.asc").as_bytes()).unwrap();
    for cell in arrivals.values.space().cells() {
        assert_eq!(arrivals.at(cell), (cell.x < 4).then_some(f64::from(5 + cell.element_sum())), "{cell}");
    }
    assert_eq!(arrivals.at(Cell::ZERO), Some(5.0));
}

#[test]
fn each_infection_has_a_source_that_was_sick_and_they_add_up_to_the_readings() {
    let folder = tempfile::tempdir().unwrap();
    let line =
        "run hollow --set sickness.catch=0.03 --ticks 600 --every 1 --json --infections i.csv --agents a.csv";
    let last: Value = serde_json::from_str(run(&folder, line).lines().last().unwrap()).unwrap();
    let (cases, agents) = (rows(&read(&folder, "i.csv")), rows(&read(&folder, "a.csv")));
    assert!(cases.len() > 60 && last["well"] == 120 - cases.len() && cases[0]["cause"] == "start");
    let number = |text: &String| text.parse::<f64>().unwrap();
    for case in &cases[1..] {
        let source = &cases[number(&case["source_case"]) as usize - 1];
        assert_eq!((&case["cause"][..], &case["source_id"]), ("taint", &source["id"]));
        assert_eq!(number(&case["generation"]), number(&source["generation"]) + 1.0);
        // While it was sick, and not long ago, the source stood on that cell or near enough for taint to drift.
        let (tick, id) = (number(&case["tick"]) as usize, number(&source["id"]) as usize);
        let was_near = |then: usize| {
            let row = &agents[120 * then + id - 1];
            let apart: f64 = ["x", "y"]
                .iter()
                .map(|&axis| (number(&row[axis]).floor() - number(&case[axis]).floor()).abs())
                .sum();
            row["health"] == "sick" && apart <= 3.0
        };
        assert!((tick.saturating_sub(45)..=tick).any(was_near), "{case:?}");
    }
}

#[test]
fn a_mutation_rate_of_two_is_every_chance_doubled_and_one_of_zero_breeds_true() {
    let chances = "gene move_node grip add_node mirror remove_node toggle_muscle add_spring toggle_group add_cortex \
                   remove_cortex resize_cortex split_cortex weight";
    let keys = chances.split_whitespace().map(|key| format!("bodies.mutation.{key}"));
    let mut doubled = scene("genesis", &["world.height=30", "bodies.founders=150"]);
    let mut scaled = doubled.clone();
    for key in
        keys.chain(["flavours.rate_mutation", "flavours.liking_mutation", "hunting.switch"].map(String::from))
    {
        let chance = doubled.get(&key).unwrap().as_float().unwrap();
        doubled.set(&format!("{key}={}", 2.0 * chance)).unwrap();
    }
    let [mut doubled, mut twice, never] = [("", 1), ("scaled", 2), ("scaled", 0)].map(|(which, rate)| {
        scaled.set(&format!("bodies.mutation.rate={rate}")).unwrap();
        let mut world = if which.is_empty() { &doubled } else { &scaled }.start(Default::default()).unwrap();
        world.run(400);
        world
    });
    assert!(doubled.digest() == twice.digest() && reading(&mut twice, "births") > 50.0);
    let mut shapes = Vec::new();
    never.each::<&Heredity>(|genome| shapes.push((genome.nodes.clone(), genome.policy.clone())));
    assert!(shapes.len() > 20 && shapes.iter().all(|shape| *shape == shapes[0]));
}

#[test]
fn genome_finds_the_best_of_all_lives_and_duel_gives_its_edge() {
    let folder = tempfile::tempdir().unwrap();
    run(&folder, &format!("run {SMALL} --ticks 400 --save a.save --lives lives.csv"));
    let lives = rows(&read(&folder, "lives.csv"));
    let count = |text: &String| text.parse::<i64>().unwrap();
    let best = lives.iter().max_by_key(|life| (count(&life["offspring"]), -count(&life["id"]))).unwrap();
    let dead = lives.iter().rfind(|life| !life["died"].is_empty()).unwrap();
    let genome = |choice: &str| run(&folder, &format!("genome {choice}"));
    let by_id = genome(&format!("a.save --body {}", best["id"]));
    assert_eq!(
        [genome("a.save --best Offspring"), genome(&format!("{SMALL} --ticks 400 --best offspring"))],
        [by_id.clone(), by_id]
    );
    let found = Genome::from_toml(&genome(&format!("a.save --body {}", dead["id"]))).unwrap();
    assert_eq!(found.span().to_string(), dead["span"]);
    let species = &lives.last().unwrap()["species"];
    assert!(Genome::from_toml(&genome(&format!("a.save --species {}", species.to_uppercase()))).is_ok());
    for (choice, cause) in
        [("--best speed", "offspring"), ("--body 99999", "no body"), ("--species Nope", species)]
    {
        assert_says(refusal(&folder, &format!("genome a.save {choice}")), &[cause]);
    }

    let mut lame = patchvale::body::founder("patchvale").unwrap();
    lame.policy.channels_mut().for_each(|channel| channel.readout.fill(0.0));
    fs::write(folder.path().join("lame.toml"), lame.to_toml()).unwrap();
    let duel = |sides: &str| -> Value {
        serde_json::from_str(&run(
            &folder,
            &format!("duel {sides} --scene patchworld --seeds 4 --ticks 500 --json"),
        ))
        .unwrap()
    };
    let [won, lost, even] = ["patchvale lame.toml", "lame.toml patchvale", "patchvale patchvale"].map(duel);
    let number = |report: &Value, key: &str| report[key].as_f64().unwrap();
    assert!(number(&won, "low") > 10.0 && number(&lost, "high") < -10.0, "{won} {lost}");
    assert!(number(&even, "low") < 0.0 && number(&even, "high") > 0.0, "{even}");
}

#[test]
fn measures_are_taken_at_every_tick_whatever_is_recorded() {
    let measures = [
        "max(sick)",
        "tick_of_max(sick)",
        "mean(sick / walkers)",
        "tick_when(over > 0)",
        "min(well)",
        "last(over)",
    ];
    let folder = swept(&format!(
        "scene = 'hollow'\nticks = 150\nevery = 150\nseeds = 1\nrecord = ['over']\nmeasure = {measures:?}"
    ));
    let mut world = start("hollow", &[]);
    let sick = Vec::from_iter((0..=150).map(|tick| {
        world.run(u64::from(tick > 0));
        reading(&mut world, "sick")
    }));
    let most = sick.iter().copied().fold(0.0, f64::max);
    let peak = sick.iter().position(|&count| count == most).unwrap() as f64;
    let [well, over] = ["well", "over"].map(|key| reading(&mut world, key));
    let expected =
        [most, peak, sick.iter().sum::<f64>() / 151.0 / 120.0, 60.0, well, over].map(|it| it as f32);
    assert_near(&measures.map(|name| column(&folder, "runs", name)[0].parse().unwrap()), &expected, 1e-5);
    assert_eq!(column(&folder, "summary", "reading")[1..], measures);
}

#[test]
fn a_latin_hypercube_uses_each_part_of_each_range_once_and_finds_the_setting_that_matters() {
    let folder = swept(
        "scene = 'hollow'\nticks = 1\nseeds = 1\nsamples = 50\nmeasure = ['max(walkers)']\nvary.sickness.first_cases = [1, 2]\n\
         [sample]\nsickness.catch = { from = 0, to = 1 }\nherd.count = { from = 11, to = 60 }",
    );
    for (key, scale, first) in [("sickness.catch", 50.0, 0), ("herd.count", 1.0, 11)] {
        let values = column(&folder, "runs", key);
        let mut parts =
            Vec::from_iter(values[..50].iter().map(|it| (it.parse::<f64>().unwrap() * scale) as u32));
        parts.sort_unstable();
        assert!(parts.into_iter().eq(first..first + 50) && values[..50] == values[50..], "{key}");
    }
    let found = rows(&read(&folder, "out/correlations.csv"));
    let found = found
        .iter()
        .filter(|row| row["reading"] == "max(walkers)")
        .map(|row| row["rho"].parse::<f64>().unwrap());
    let found: Vec<_> = found.collect();
    assert!(
        found.len() == 4 && found.chunks(2).all(|pair| pair[0].abs() < 0.35 && pair[1] == 1.0),
        "{found:?}"
    );
}

#[test]
fn the_report_pools_no_settings_rounds_to_its_intervals_and_links_to_each_run() {
    let folder = swept(
        "scene = 'hollow'\nticks = 60\nseeds = 2\nmeasure = ['max(sick)']\nrecord = ['water']\nset.taint.drift = 0.125\n\
         [vary]\nsickness.catch = [0, 0.1, 0.2]\nherd.count = [30, 60]\ntaint.count = [5, 40]",
    );
    let page = read(&folder, "out/report.html");
    // For each of two panels, a line for each of two levels and a heat map of six cells.
    assert_eq!(
        ["<polyline", "class=\"layer\"", "<a href"].map(|shape| page.matches(shape).count()),
        [4, 12, 24]
    );
    assert_says(&page, &["taint.drift", "0.125", "left out: water.", "runs/24.toml", "taint.count = 40"]);
    let [means, highs] = ["mean", "high"]
        .map(|key| column(&folder, "summary", key).into_iter().map(|it| it.parse::<f64>().unwrap()));
    let (mean, high) = means.zip(highs).find(|(mean, high)| (10.0..99.0).contains(&(high - mean))).unwrap();
    assert_says(&page, &[&format!(">{} ± {:.0}<", mean.round(), high - mean)]);
}
