//! Tables, trees, maps and reports say what happened.

use std::collections::BTreeSet;

use patchvale::body::{Descent, Life, founder};
use patchvale::engine::{Id, Seed};
use patchvale::history::FamilyTree;
use patchvale::lab::tables::newick;
use serde_json::Value;
use tempfile::TempDir;

use crate::command_line::{json_lines, patchvale, stdout};
use crate::support::*;
use crate::sweeps::{column, read, rows, swept};

const CULL: &str = "{tick=3,act='cull',x=48,y=48,radius=255}";

/// The last report of a run, and what it said on stderr.
fn run(folder: &TempDir, options: &str) -> (Value, String) {
    let output = patchvale(&format!("run {options} --json")).current_dir(folder).output().unwrap();
    let [out, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{said}");
    (serde_json::from_str(out.lines().last().unwrap()).unwrap(), said)
}

#[test]
fn bodies_that_are_culled_have_rows_and_leave_a_tree_that_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let (last, _) = run(
        &folder,
        &format!(
            "patchworld --ticks 9 --set bodies.founders=5 --set acts=[{CULL}] --lives l --newick n --chronicle c"
        ),
    );
    let lives = rows(&read(&folder, "l"));
    assert_eq!(
        lives.iter().map(|life| [&life["cause"], &life["died"]]).collect::<Vec<_>>(),
        [["removed", "3"]; 5]
    );
    assert_eq!((&last["deaths"], &read(&folder, "n")[..]), (&5.into(), "extinct;\n"));
    let samples = patchvale::history::Chronicle::from_json(&read(&folder, "c")).unwrap().samples;
    assert_eq!(samples[1].lineages.values().map(|tally| tally.removed).sum::<u64>(), 5);
}

#[test]
fn every_body_has_one_row_however_a_run_is_cut_up_and_resumed() {
    let mut stream = Seed(17).stream("test");
    for seed in 1..=4 {
        let folder = tempfile::tempdir().unwrap();
        let cut = 40 + stream.below(120);
        let acts =
            [("cull", 5), ("bodies", 20), ("rock", 30), ("bodies", cut), ("cull", cut), ("cull", cut - 1)]
                .map(|(act, tick)| {
                    format!(
                        "{{tick={tick},act='{act}',x={},y={},radius=9}}",
                        stream.below(40),
                        stream.below(40)
                    )
                });
        let world = format!(
            "patchworld --set world={{width=40,height=40}} --set bodies.founders=40 --set acts=[{}]",
            acts.join(",")
        );
        let (last, _) = run(&folder, &format!("{world} --seed {seed} --ticks 200 --lives whole"));
        let (whole, count) = (read(&folder, "whole"), |key: &str| last[key].as_u64().unwrap() as usize);
        let lives = rows(&whole);
        let ids: BTreeSet<_> = lives.iter().map(|life| &life["id"]).collect();
        let children: Vec<_> = lives.iter().filter(|life| !life["parent"].is_empty()).collect();
        assert_eq!([lives.len(), ids.len()], [count("bodies") + count("deaths"); 2]);
        assert!(
            children.len() == count("births") && children.iter().all(|life| ids.contains(&life["parent"]))
        );
        assert!(!children.is_empty() && lives.len() > 40 + children.len() && whole.contains("removed"));

        run(&folder, &format!("{world} --seed {seed} --ticks {cut} --lives same --save a.save"));
        run(&folder, &format!("{world} --seed 99 --ticks {cut} --lives foreign"));
        // The second time, `same` is from a later tick than the save.
        for (file, is_replayed) in [("same", false), ("same", true), ("new", true), ("foreign", true)] {
            let (_, said) = run(&folder, &format!("a.save --ticks {} --lives {file}", 200 - cut));
            assert!(
                read(&folder, file) == whole && said.contains("played again") == is_replayed,
                "{file}: {said}"
            );
        }
    }
}

#[test]
fn a_mean_over_nothing_is_empty_and_is_left_out_of_the_summary() {
    let reports = json_lines(&format!("run patchworld --ticks 4 --every 1 --json --set acts=[{CULL}]"));
    let measured = |key: &str| {
        reports.iter().map(|report| report[key].as_f64().map(|mean| mean > 0.0)).collect::<Vec<_>>()
    };
    assert_eq!(measured("mean_speed"), [None, Some(true), Some(true), Some(true), None]);
    assert_eq!(measured("mean_error"), [None, None, Some(true), Some(true), None]);

    let folder = swept(
        "scene = 'patchworld'\nticks = 6\nevery = 6\nseeds = 8\nrecord = ['mean_speed']\nvary.bodies.founders = [1, 0]\n\
         set = { world = { width = 20, height = 20 }, acts = [{ tick = 3, act = 'cull', x = 9, y = 9, radius = 7 }] }",
    );
    let speeds: Vec<f32> =
        column(&folder, "runs", "mean_speed").iter().filter_map(|cell| cell.parse().ok()).collect();
    assert!((2..8).contains(&speeds.len()) && column(&folder, "results", "mean_speed")[0].is_empty());
    assert_eq!(column(&folder, "summary", "runs"), [speeds.len().to_string(), "0".into()]);
    let means = column(&folder, "summary", "mean");
    assert_near(&[means[0].parse().unwrap()], &[speeds.iter().sum::<f32>() / speeds.len() as f32], 1e-6);
    assert_eq!(means[1], "");
    assert_says(read(&folder, "out/report.html"), &[&format!("(n = {})", speeds.len())]);
}

#[test]
fn a_run_stops_once_the_fire_is_out_and_not_before_it_is_lit() {
    for lit in [0, 35] {
        let acts = format!("acts = [{{ tick = {lit}, act = 'fire', x = 5, y = 1, radius = 1 }}]");
        let folder = swept(&format!(
            "scene = 'hollow'\nticks = 999\nseeds = 1\nstop = {{ when = 'alight == 0' }}\nset.{acts}"
        ));
        let mut world = start("hollow", &[&acts]);
        world.run(lit + 1);
        while reading(&mut world, "alight") > 0.0 {
            world.step();
        }
        let found = ["status", "tick", "ash"].map(|key| column(&folder, "runs", key).concat());
        assert_eq!(
            found,
            [
                "stopped".into(),
                world.tick().next_multiple_of(10).to_string(),
                reading(&mut world, "ash").to_string()
            ]
        );
    }
    // An act that is still to come does not put off a stop that the run itself has brought about.
    let late = "scene = 'hollow'\nticks = 999\nseeds = 1\nstop = { when = 'sick > 20' }\n";
    let [without, with] = ["", "set.acts = [{ tick = 900, act = 'fire', x = 5, y = 1 }]"].map(|acts| {
        column(&swept(&format!("{late}{acts}")), "runs", "tick").concat().parse::<u64>().unwrap()
    });
    assert!(with == without && with < 200);
}

#[test]
fn no_two_columns_have_one_name() {
    let folder = swept(
        "scene = 'hollow'\nticks = 0\nseeds = 1\nrecord = ['sick', 'water', 'Sick']\n\
         cases = { water = { calm = {} }, mean = { kind = {} }, Seed = { any = {} }, herd = { few.herd.count = 3 } }",
    );
    for table in ["results", "runs", "summary"] {
        let text = read(&folder, &format!("out/{table}.csv")).to_lowercase();
        let heading: Vec<_> = text.lines().next().unwrap().split(',').collect();
        assert_eq!(heading.iter().collect::<BTreeSet<_>>().len(), heading.len(), "{heading:?}");
    }
    assert_eq!(
        ["cases.water", "water", "herd"].map(|key| column(&folder, "runs", key).concat()),
        ["calm", "16", "few"]
    );
}

/// A tree of bodies, each with its parent or 0, born at ten times its id.
fn family(parents: impl IntoIterator<Item = u64>, dead: impl IntoIterator<Item = u64>) -> FamilyTree {
    let (mut tree, genome) = (FamilyTree::default(), founder("published").unwrap());
    for (parent, id) in parents.into_iter().zip(1..) {
        let descent = Descent { parent: (parent > 0).then_some(Id(parent)), ..Default::default() };
        tree.enrol(Id(id), &Life::new(1, 10 * id, descent), &genome);
    }
    dead.into_iter().for_each(|id| tree.bury(Id(id), 99_999));
    tree
}

#[test]
fn newick_has_the_living_as_its_tips_and_no_ancestor_named_by_a_number() {
    assert_eq!(newick(&family([0, 0, 1, 3, 3, 1], [1, 6])), "(((4:10,5:20,3:0)a3:20)a1:10,2:20);\n");
    assert_eq!(
        newick(&family(0..1000, (1..1000).filter(|&id| id != 500))),
        "(((1000:5000,500:0)a500:4990)a1:10);\n"
    );
}

#[test]
fn the_report_draws_every_level_or_says_how_many() {
    let report = |levels: u32| {
        let text = format!(
            "scene = 'hollow'\nticks = 1\nseeds = 1\nrecord = ['fouled']\nvary.herd.count = {{ from = 1, to = {levels} }}"
        );
        read(&swept(&text), "out/report.html")
    };
    let [eleven, many] = [11, 301].map(report);
    assert_eq!([&eleven, &many].map(|page| page.matches("<polyline").count()), [11, 32]);
    (1..=11).for_each(|level| assert_says(&eleven, &[&format!(">herd.count = {level}<")]));
    assert_says(many, &["32 of the 301 levels", ">herd.count = 301<", "first 300 of 301 combinations"]);
}

#[test]
fn map_shows_each_type_of_a_rule_set_by_its_own_letter() {
    let (report, world) = (&json_lines("run sandbox --ticks 0 --map --json")[0], start("sandbox", &[]));
    let board = world.resource::<patchvale::rewrite::Board>();
    let key: Vec<_> =
        report["map_key"].as_str().unwrap().split("  ").map(|entry| entry.split_once(' ').unwrap()).collect();
    let cells: Vec<_> = items(&report["map"]).iter().flat_map(|row| row.as_str().unwrap().chars()).collect();
    let name = |letter: &char| key.iter().find(|(own, _)| own.starts_with(*letter)).unwrap().1;
    assert!(
        cells.iter().map(name).eq(board
            .grid()
            .cells()
            .iter()
            .map(|&kind| &board.rules().types[usize::from(kind)].name))
    );
    assert_says(stdout(&mut patchvale("run sandbox --ticks 0 --map")), &["s sand", "ssss"]);
}
