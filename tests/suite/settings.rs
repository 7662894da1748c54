//! A setting is honoured or refused, in the same way wherever it is given.

use patchvale::body::{Genome, founder};
use patchvale::engine::{Seed, Stream};
use patchvale::herd::HerdLaw;
use patchvale::lab::sweep::{Experiment, ExperimentError};
use patchvale::rewrite::RuleSet;
use patchvale::scene::Scene;
use serde_json::json;

use crate::command_line::{json_lines, patchvale, stdout};
use crate::rewrite::rule_text;
use crate::support::*;
use crate::sweeps::{column, swept, with_experiment};

fn open(experiment: &str) -> Result<Experiment, ExperimentError> {
    Experiment::open(&with_experiment(experiment).path().join("it.toml"))
}

fn shuffle<T>(items: &mut [T], stream: &mut Stream) {
    (1..items.len()).for_each(|last| items.swap(last, stream.below(last + 1)));
}

#[test]
fn the_order_of_keys_never_matters_in_a_file_in_set_or_in_an_experiment() {
    let all = [
        ("sickness.on", "false"),
        ("sickness.duration", "50"),
        ("herd.on", "false"),
        ("herd.count", "7"),
        ("sun.on", "true"),
        ("sun.night", "0.2"),
        ("grass", "{ every = 7 }"),
        ("world.width", "3"),
        ("world.height", "2"),
        ("terrain.map", "\"....\\n..#.\""),
        ("bodies.mutation.on", "false"),
        ("bodies.on", "false"),
    ];
    let mut stream = Seed(16).stream("test");
    for _ in 0..60 {
        let mut chosen: Vec<_> = all.into_iter().filter(|_| stream.chance(0.6)).collect();
        let lines = |chosen: &[(&str, &str)]| -> Vec<_> {
            chosen.iter().map(|(key, value)| format!("{key} = {value}")).collect()
        };
        let from_a_file = |lines: &[String]| {
            let mut scene = Scene::default();
            scene.read("it", &format!("extends = 'hollow'\n{}", lines.join("\n"))).unwrap();
            scene
        };
        let expected = from_a_file(&lines(&chosen));
        for law in ["sickness", "herd", "bodies"]
            .into_iter()
            .filter(|law| chosen.contains(&(&format!("{law}.on"), "false")))
        {
            assert!(expected.laws_on().all(|on| on != law));
        }
        shuffle(&mut chosen, &mut stream);
        let lines = lines(&chosen);
        assert_eq!(from_a_file(&lines).to_toml(), expected.to_toml(), "{lines:?}");
        let assignments: Vec<_> = lines.iter().map(String::as_str).collect();
        assert_eq!(scene("hollow", &assignments).to_toml(), expected.to_toml(), "{lines:?}");

        // A switch and its law's settings may be in any of an experiment's tables.
        let mut text = "scene = 'hollow'\nticks = 1\nseeds = 1\n".to_owned();
        for (number, (key, value)) in chosen.iter().enumerate() {
            text += &match stream.below(3) {
                _ if key.ends_with(".on") && key.matches('.').count() == 1 => {
                    format!("vary.{key} = [{value}, {}]\n", *value != "true")
                }
                0 => format!("set.{key} = {value}\n"),
                1 => format!("vary.{key} = [{value}]\n"),
                _ => format!("cases.case{number}.only.{key} = {value}\n"),
            };
        }
        match expected.check_map() {
            Ok(()) => {
                assert_eq!(open(&text).unwrap().scene(1).unwrap().to_toml(), expected.to_toml(), "{text}")
            }
            Err(error) => assert_says(open(&text).err().unwrap(), &[&error.problem]),
        }
    }
}

#[test]
fn a_law_that_a_sweep_switches_off_stays_off_whatever_else_is_varied() {
    let folder = swept(
        "scene = 'hollow'\nticks = 80\nseeds = 1\n[vary]\nsickness.on = [true, false]\nsickness.duration = [50, 100]",
    );
    assert_eq!(column(&folder, "runs", "sickness.on"), ["TRUE", "TRUE", "FALSE", "FALSE"]);
    assert_eq!(column(&folder, "runs", "sick"), ["80", "103", "", ""]);
    let mut well = start("hollow", &["sickness.on=false"]);
    well.run(80);
    assert_eq!(
        column(&folder, "runs", "digest")[2..],
        [well.digest().to_string(), well.digest().to_string()]
    );
}

#[test]
fn an_experiment_refuses_a_setting_that_no_run_would_use() {
    for (settings, cause) in [
        ("vary.world.width = [12, 20]", "the map is 12 x 8, but world.width and world.height are 20 x 8"),
        ("vary.world.width = [5, 9]\ncases.ground.flat.terrain.map = '.....'", "the map is 5 x 1"),
        ("vary.terrain.rock = [0.1, 0.2]", "terrain.map draws the ground"),
        ("set.fire.messages.uphill = 1", "fire.model is"),
        ("set.seed = 77", "takes its seed from `seeds`"),
        ("cases.luck.good.seed = 77", "takes its seed from `seeds`"),
        ("set.herd.count = 5\nvary.herd.count = [1, 2]", "[set] herd.count would do nothing"),
        ("set.herd.count = 5\nset.'herd.count' = 6", "herd.count is given twice"),
        ("vary.herd.count = [1]\ncases.size.few.herd.count = 2", "`herd.count` is varied twice"),
        ("set.sickness.on = false\nvary.sickness.duration = [50, 100]", "sickness.on is false"),
        ("vary.herd.count = [10, 1e1]", "no value twice"),
        ("vary.herd.speed = [0.1, 0.1000000001]", "cannot hold 0.1000000001 apart from 0.1"),
        ("vary.herd.speed = { from = 0.1, to = 0.9 }", "give it a `step`"),
        ("vary.herd.speed = { from = 0.1, to = 0.9, step = 1 }", "give it a `step`"),
        ("vary.herd.speed = { from = 0.1, to = 0.9, step = 0 }", "over the limit"),
    ] {
        assert_says(
            open(&format!("scene = 'hollow'\nticks = 1\nseeds = 1\n{settings}")).err().expect(settings),
            &[cause],
        );
    }
    let default_and_case = "scene = 'hollow'\nticks = 1\nseeds = 1\nset.herd.count = 5\ncases.size = { usual = {}, few.herd.count = 2 }";
    let counts =
        [1, 2].map(|run| open(default_and_case).unwrap().scene(run).unwrap().law::<HerdLaw>().unwrap().count);
    assert_eq!(counts, [5, 2]);
}

#[test]
fn a_range_gives_the_decimals_that_were_written() {
    for (range, labels) in [
        ("from = 1e-13, to = 4e-13, step = 1e-13", &[1e-13, 2e-13, 3e-13, 4e-13][..]),
        ("from = 0.3, to = 0, step = -0.1", &[0.3, 0.2, 0.1, 0.0]),
        ("from = 0, to = 1, step = 0.3", &[0.0, 0.3, 0.6, 0.9]),
        ("from = 0, to = 1, step = 0.3333333333333333", &[0.0, 0.3333333333333333, 0.6666666666666666, 1.0]),
        ("from = 0.5, to = 2.5", &[0.5, 1.5, 2.5]),
        ("from = 9.001, to = 9.003, step = 0.001", &[9.001, 9.002, 9.003]),
    ] {
        let folder =
            swept(&format!("scene = 'hollow'\nticks = 0\nseeds = 1\nvary.fire.lean = {{ {range} }}"));
        // By their bits, so that -0.0 is not 0.0.
        let found: Vec<_> = column(&folder, "runs", "fire.lean")
            .iter()
            .map(|cell| cell.parse::<f64>().unwrap().to_bits())
            .collect();
        assert_eq!(found, labels.iter().map(|label: &f64| label.to_bits()).collect::<Vec<_>>(), "{range}");
    }
}

#[test]
fn a_whole_number_is_one_however_it_is_written_and_wherever_it_stands() {
    let genome = founder("published").unwrap();
    let digest = |ten: &str| {
        let acts = format!("acts=[{{ tick = {ten}, act = 'fire', x = {ten}, y = 1, radius = {ten} }}]");
        let mut world = start("hollow", &[&format!("seed={ten}"), &format!("herd.count={ten}"), &acts]);
        world.run(12);
        world.digest()
    };
    let sweep = |ten: &str| {
        let text = format!(
            "scene = 'hollow'\nticks = {ten}\nevery = {ten}\nseeds = [{ten}]\nstop = {{ when = 'sick < 0', every = {ten} }}"
        );
        (
            column(&swept(&text), "results", "digest"),
            open(&text.replace(&format!("[{ten}]"), ten)).unwrap().runs(),
        )
    };
    let run = |ten: &str| {
        json_lines(&format!("run hollow --json --seed {ten} --ticks {ten} --every {ten} --threads {ten}"))
    };
    for (ten, one) in [("10.0", "1.0"), ("1e1", "1e0")] {
        assert_eq!((digest(ten), sweep(ten), run(ten)), (digest("10"), sweep("10"), run("10")));
        let text = genome
            .to_toml()
            .replace("version = 2", &format!("version = {}", one.replace('1', "2")))
            .replace("a = 1\n", &format!("a = {one}\n"));
        assert!(Genome::is_meant(&text) && Genome::from_toml(&text).unwrap() == genome);
        let rules = rule_text(&[": a -> b"]).replace("version = 1", &format!("version = {one}"));
        assert!(RuleSet::is_meant(&rules) && RuleSet::read(&rules).unwrap().rules.len() == 1);
    }
    let snad = include_str!("../samples/snad.json");
    assert_eq!(RuleSet::read(&snad.replace("192", "1.92e2")).unwrap(), RuleSet::read(snad).unwrap());
    let mut world = start("patchworld", &["bodies.founders=0"]);
    world.act(json!({ "act": "bodies", "x": 4e1, "y": 40.0, "radius": 9.0, "count": 3.0 })).unwrap();
    assert_eq!(reading(&mut world, "bodies"), 3.0);
    assert_says(world.act(json!({ "act": "food", "x": 1.5, "y": 1 })).unwrap_err(), &["1.5"]);
    assert_says(Scene::default().set("seed=1e17").unwrap_err(), &["a whole number"]);
    assert_says(
        Genome::from_toml(&genome.to_toml().replace("version = 2", "version = 1.5")).unwrap_err(),
        &["line 2", "1.5"],
    );
}

#[test]
fn set_takes_a_table_for_a_scene_and_for_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(patchvale(line).current_dir(&folder));
    run("run hollow --ticks 0 --save a.save");
    for world in ["hollow", "a.save"] {
        let [table, dotted] = ["herd={drag=0.1}", "herd.drag=0.1"]
            .map(|set| run(&format!("run {world} --ticks 9 --set {set}")));
        assert!(table == dotted && table != run(&format!("run {world} --ticks 9")));
    }
}
