//! The fairness of firing, and the index. Each bound is about four standard errors wide.

use bevy::prelude::*;
use patchvale::engine::{Cell, Crew, Edges, Seed, Simulation, Space, Stream};
use patchvale::rewrite::*;
use patchvale::scene::Scene;
use serde_json::json;

use crate::support::*;

/// Types `o`, `a`, `b` and `c`, with rules given as `options: before -> after` and `/` between rows.
pub fn rule_text(rules: &[&str]) -> String {
    let mut text = "format = 'patchvale-rules'\nversion = 1\n".to_owned();
    text += "types = [{ name = 'o', colour = '#000000' }, { name = 'a', colour = '#ff0000' }, { name = 'b', colour = '#00ff00' }, { name = 'c', colour = '#0000ff' }]\n";
    text += "groups = [{ name = 'free', types = ['o'], outside = true }, { name = 'any', types = ['a', 'b', 'c'] }, { name = 'none', types = [] }]\n";
    for rule in rules {
        let (options, pictures) = rule.split_once(':').unwrap();
        let (before, after) =
            pictures.replace('/', "\n").split_once("->").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
        text +=
            &format!("[[rules]]\n{}\nbefore = {before:?}\nafter = {after:?}\n", options.replace(',', "\n"));
    }
    text
}

fn board(
    size: [i32; 2],
    edges: Edges,
    rules: &[&str],
    cells: impl IntoIterator<Item = ([i32; 2], usize)>,
) -> Simulation {
    let mut scene = Scene::default();
    scene.read("rules", &rule_text(rules)).unwrap();
    scene.space = Space { width: size[0], height: size[1], edges };
    let mut world = scene.start(Crew::new(1)).unwrap();
    cells
        .into_iter()
        .for_each(|(cell, kind)| world.world_mut().resource_mut::<Board>().set(cell.into(), kind));
    world
}

fn cells_of(world: &Simulation, kind: u8) -> Vec<Cell> {
    world.resource::<Board>().grid().find(|other| other == kind).collect()
}

fn mean_place(world: &Simulation, kind: u8) -> Vec2 {
    let cells = cells_of(world, kind);
    cells.iter().sum::<Cell>().as_vec2() / cells.len() as f32
}

#[test]
fn a_swarm_has_no_drift() {
    // Drawing a place and then a rule there gives east and south half the rate, which is a drift of 50 cells.
    let bees = (0..1600).map(|bee| ([200 + 5 * (bee % 40), 200 + 5 * (bee / 40)], 1));
    let mut world = board([600, 600], Edges::Walls, &["rotate = true: a o -> o a"], bees);
    let start = mean_place(&world, 1);
    world.run(100);
    assert!(mean_place(&world, 1).distance(start) < 1.5 && reading(&mut world, "rewrites") > 600_000.0);
}

#[test]
fn a_padded_rule_and_a_large_object_fall_as_fast_as_a_small_one() {
    // Drawing among the matches that overlap a place makes them 7.5 and 4.5 times as fast.
    let rules = [
        ": a / o -> o / a",
        ": ? ? ? / ? ? ? / ? b ? / ? o ? / ? ? ? -> ? ? ? / ? ? ? / ? o ? / ? b ? / ? ? ?",
        ": c c c / c c c / o o o -> o o o / c c c / c c c",
    ];
    let column = |x: i32| {
        [([x, 0], 1), ([x + 1, 0], 2)]
            .into_iter()
            .chain((0..6).map(move |part| ([x + 2 + part % 3, part / 3], 3)))
    };
    let mut world = board([1200, 200], Edges::Walls, &rules, (0..200).flat_map(|number| column(6 * number)));
    world.run(100);
    assert_near(&[1, 2, 3].map(|kind| mean_place(&world, kind).y), &[100.0, 100.0, 100.5], 2.8);
}

#[test]
fn a_grain_falls_as_fast_among_ten_thousand_as_alone_and_at_its_rate() {
    // A fixed number of firings a tick slows it ten thousand times.
    for (others, rate) in [(0, 1.0), (10_000, 1.0), (10_000, 0.25)] {
        let crowd = (0..others).map(|grain| ([1 + grain % 100, 3 * (grain / 100)], 2));
        let rule = format!("rate = {rate}: a / o -> o / a");
        let mut world =
            board([101, 700], Edges::Torus, &[&rule, ": b / o -> o / b"], crowd.chain([([0, 0], 1)]));
        world.run(500);
        let (fallen, expected) = (mean_place(&world, 1).y, 500.0 * rate as f32);
        assert!((fallen - expected).abs() < 4.0 * expected.sqrt(), "{fallen} among {others}");
    }
}

#[test]
fn a_worm_leaves_by_all_four_edges() {
    // If a rule's corner has to be inside the world, those going west and north stop at the wall.
    let worms = [Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y]
        .into_iter()
        .flat_map(|way| [((10 + 2 * way).into(), 2), ((10 + 3 * way).into(), 1)]);
    let mut world = board([21, 21], Edges::Walls, &["rotate = true: b a ? -> o b a"], worms);
    world.run(60);
    assert_eq!(
        (cells_of(&world, 1), cells_of(&world, 2)),
        (vec![], [[10, 0], [0, 10], [20, 10], [10, 20]].map(Cell::from).into())
    );
}

#[test]
fn variants_that_coincide_count_once() {
    let all = "rotate = true, mirror_x = true, mirror_y = true";
    for (pictures, matches) in [
        ("a -> b", 1),
        ("? a ? / ? ? ? -> ? b ? / ? ? ?", 1),
        ("a ? -> @1,1 b", 4),
        ("o a o -> b ? b", 2),
        ("a o -> o a", 4),
        ("a o / ? o -> o ? / ? a", 8),
    ] {
        let mut world = board([9, 9], Edges::Walls, &[&format!("{all}: {pictures}")], [([4, 4], 1)]);
        assert_eq!(reading(&mut world, "matches"), f64::from(matches), "{pictures}");
    }
}

#[test]
fn rotated_and_mirrored_copies_take_from_the_right_cell() {
    for (along, aside) in [Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y]
        .into_iter()
        .flat_map(|along| [(along, along.perp()), (along, -along.perp())])
    {
        let at = |x: i32, y: i32| 4 + x * along + y * aside;
        let rule = "rotate = true, mirror_x = true: a a any / b ? ? -> o o ? / o ? @3,1";
        let mut world = board(
            [9, 9],
            Edges::Torus,
            &[rule],
            [(at(0, 0), 1), (at(1, 0), 1), (at(2, 0), 3), (at(0, 1), 2)]
                .map(|(cell, kind)| (cell.into(), kind)),
        );
        world.run(30);
        let copies = cells_of(&world, 3);
        assert!(copies.len() == 2 && copies.contains(&at(2, 1)) && reading(&mut world, "rewrites") == 1.0);
    }
}

#[test]
fn groups_match_outside_and_give_each_member_alike_and_a_copy_from_outside_changes_nothing() {
    let mut world = board([100, 90], Edges::Walls, &[": o -> any"], []);
    world.run(30);
    assert_near(&[1, 2, 3].map(|kind| cells_of(&world, kind).len() as f32), &[3000.0; 3], 180.0);

    let mut world =
        board([2, 1], Edges::Walls, &[": a free -> b ?", ": free c -> ? @1,1"], [([0, 0], 3), ([1, 0], 1)]);
    world.run(30);
    assert_eq!(world.resource::<Board>().grid().cells(), [3, 2]);
}

pub fn random_rules(stream: &mut Stream) -> RuleSet {
    let mut set = RuleSet::read(&rule_text(&[])).unwrap();
    for _ in 0..1 + stream.below(5) {
        let (width, height) = (1 + stream.below(4), 1 + stream.below(3));
        let mut rule = Rule::blank(String::new(), width, height);
        (rule.rotate, rule.mirror_x, rule.mirror_y) =
            (stream.chance(0.5), stream.chance(0.5), stream.chance(0.3));
        for cell in &mut rule.cells {
            let befores = [
                Before::Anything,
                Before::Anything,
                Before::Type(stream.below(4)),
                Before::Group(stream.below(2)),
            ];
            let afters = [
                After::Keep,
                After::Type(stream.below(4)),
                After::Group(1),
                After::Copy(stream.below(width), stream.below(height)),
            ];
            *cell = (stream.pick(&befores).unwrap(), stream.pick(&afters).unwrap());
        }
        set.rules.push(rule);
    }
    if stream.chance(0.3) {
        set.remove_type(stream.below(4));
    }
    set
}

#[test]
fn the_index_equals_a_full_rescan_after_any_rewrites_strokes_and_edits() {
    let (mut stream, mut rewrites) = (Seed(40).stream("test"), 0.0);
    for _ in 0..150 {
        let space = crate::engine::random_space(&mut stream, 14);
        let mut world = board(space.size().into(), space.edges, &[], []);
        for round in 0..20 {
            let act = match round % 7 {
                0 => json!({ "act": "rules", "rules": random_rules(&mut stream).to_toml() }),
                _ => std::iter::repeat_with(|| random_act(&world, &mut stream))
                    .find(|act| act.get("type").is_some())
                    .unwrap(),
            };
            world.act(act).unwrap();
            world.run(stream.below(2) as u64);
            assert!(
                world.resource::<Board>().index_is_whole(),
                "{space:?}\n{}",
                world.resource::<Board>().rules().to_toml()
            );
        }
        rewrites += reading(&mut world, "rewrites");
    }
    assert!(rewrites > 50_000.0);
}

#[test]
fn a_rule_across_the_seam_matches_as_it_does_anywhere() {
    for corner in [[4, 4], [9, 9], [9, 0]] {
        let at = |x: i32, y: i32| [(corner[0] + x) % 10, (corner[1] + y) % 10];
        let mut world =
            board([10, 10], Edges::Torus, &[": a ? / ? b -> o c / ? o"], [(at(0, 0), 1), (at(1, 1), 2)]);
        world.run(30);
        assert_eq!((cells_of(&world, 3), reading(&mut world, "rewrites")), (vec![at(1, 0).into()], 1.0));
    }
}

#[test]
fn a_rule_never_matches_a_cell_with_itself_round_a_torus() {
    for size in [[9, 1], [1, 9], [1, 1]] {
        let mut world = board(size, Edges::Torus, &["rotate = true: a a -> o a"], [([0, 0], 1)]);
        world.run(30);
        assert_eq!((cells_of(&world, 1).len(), reading(&mut world, "matches")), (1, 0.0));
    }
    // So swapping rules of any length keep the number of each type, on any torus.
    let mut stream = Seed(41).stream("test");
    for _ in 0..60 {
        let (size, gap) = ([0, 1].map(|_| 1 + stream.below(5) as i32), "? ".repeat(stream.below(4)));
        let rule = format!("rotate = true: a {gap}? -> @{},1 {gap}a", gap.len() / 2 + 2);
        let pairs = format!("rotate = true: b {gap}b -> c {gap}c");
        let mut world =
            board(size, Edges::Torus, &[&rule, &pairs], [([0, 0], 1), ([size[0] - 1, size[1] - 1], 2)]);
        let count = |world: &Simulation| [1, 2, 3].map(|kind| cells_of(world, kind).len());
        let before = count(&world);
        world.run(10);
        assert!(count(&world) == before && world.resource::<Board>().index_is_whole(), "{size:?} {rule}");
    }
}

#[test]
fn a_save_or_a_link_from_when_a_cell_could_match_itself_goes_on_as_it_did() {
    use crate::command_line::{patchvale, stdout};
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(patchvale(line).current_dir(&folder));
    std::fs::copy("tests/samples/ring-1.save", folder.path().join("old.save")).unwrap();
    run("run old.save --ticks 3 --save again.save");
    let (old_link, link_again) = (include_str!("../samples/ring-link-1.txt"), run("link again.save"));
    for (world, ticks) in [("old.save", 20), (old_link, 20), ("again.save", 17), (&link_again, 17)] {
        assert_says(run(&format!("run {world} --ticks {ticks} --json")), &["95b9b55b4ecb7c14"]);
    }

    // Its scene is printed with the setting that it needs, and with its comments.
    let printed = run("scenes old.save");
    assert_says(&printed, &["self_match = true\n", "# Cells from west to east."]);
    std::fs::write(folder.path().join("old.toml"), &printed).unwrap();
    assert_says(run("run old.toml --ticks 25 --json"), &["95b9b55b4ecb7c14"]);

    // The same scene as it was written has no such matches, and nor do its saves and links.
    std::fs::write(folder.path().join("ring.toml"), printed.replace("self_match = true\n", "")).unwrap();
    let unbroken = run("run ring.toml --ticks 25 --json");
    assert!(!unbroken.contains("95b9b55b4ecb7c14"));
    run("run ring.toml --ticks 5 --save new.save");
    for world in ["new.save", &run("link ring.toml --ticks 5")] {
        assert_eq!(run(&format!("run {world} --ticks 20 --json")).lines().last(), unbroken.lines().last());
    }
}

#[test]
fn a_blank_rule_does_nothing_and_a_never_ending_one_is_bounded_and_says_so() {
    let mut world = board([200, 200], Edges::Walls, &["rate = 100: ? ? -> ? ?"], []);
    world.step();
    assert_eq!((reading(&mut world, "rewrites"), world.notices().count()), (0.0, 0));
    let mut world = board([1000, 1000], Edges::Walls, &["rate = 100: ? -> any"], []);
    world.step();
    assert!((1e5..2.1e6).contains(&reading(&mut world, "rewrites")));
    assert_says(world.notices().next().unwrap(), &["rewrite.effort"]);
}

#[test]
fn a_type_in_use_can_be_renamed_or_deleted() {
    let mut world = board(
        [3, 1],
        Edges::Walls,
        &["rate = 0: a -> b", "rate = 0: c -> any"],
        [([0, 0], 1), ([1, 0], 2), ([2, 0], 3)],
    );
    let mut set = world.resource::<Board>().rules().clone();
    set.types[3].name = "d".into();
    world.act(json!({ "act": "rules", "rules": set.to_toml() })).unwrap();
    set.remove_type(1);
    world.act(json!({ "act": "rules", "rules": set.to_toml() })).unwrap();
    let board = world.resource::<Board>();
    assert_eq!([0, 1, 2].map(|x| &board.rules().types[board.at(Cell::new(x, 0))].name[..]), ["o", "b", "d"]);
    assert_eq!(board.rules().rules.iter().map(|rule| rule.on).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn each_built_in_rule_set_is_still_lively_after_3000_ticks_or_is_a_finished_maze() {
    for (name, _) in BUILT_IN_RULES {
        let mut world = start("sandbox", &[&format!("rewrite.rules={name}")]);
        world.run(3000);
        let before = reading(&mut world, "rewrites");
        world.run(300);
        let is_finished = name == "maze" && cells_of(&world, 0).len() < 192 * 108 * 52 / 100;
        assert!(
            (reading(&mut world, "rewrites") > before + 300.0 || is_finished) && world.notices().count() == 0,
            "{name}"
        );
    }
}
