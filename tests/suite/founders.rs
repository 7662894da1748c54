use patchvale::body::{BUILT_IN_FOUNDERS, Frame, Genome, Life, Mind, founder};
use patchvale::engine::{Crew, Seed};
use patchvale::lab::{Bearings, Search, examine, published_founder, score};

use crate::command_line::{json_lines, patchvale, stdout};
use crate::support::*;

#[test]
fn the_shipped_published_founder_is_what_its_recipe_makes() {
    assert!(
        founder("published").unwrap() == published_founder(Seed(1)),
        "run `patchvale founders --published` again"
    );
}

#[test]
fn a_taught_model_beats_predicting_no_change_by_a_quarter() {
    for (name, _) in BUILT_IN_FOUNDERS {
        let exams: Vec<_> = (100..110).map(|seed| examine(&founder(name).unwrap(), Seed(seed))).collect();
        let ratio = exams.iter().map(|exam| exam.error).sum::<f64>()
            / exams.iter().map(|exam| exam.error_if_no_change).sum::<f64>();
        assert!(ratio < 0.75, "{name}: {ratio}");
    }
}

#[test]
#[ignore = "takes a minute"]
fn the_shipped_founder_is_what_the_search_finds() {
    let search = Search { seed: Seed(1), generations: Search::GENERATIONS, population: Search::POPULATION };
    assert!(
        founder("patchvale").unwrap() == search.run(&Crew::on_all_cores(), |_| {}),
        "run `patchvale founders` again"
    );
}

#[test]
fn our_founder_beats_the_published_one_at_bearings_that_the_search_never_saw() {
    for bearings in [Bearings::UNSEEN, Bearings::PUBLISHED] {
        let [ours, published] =
            ["patchvale", "published"].map(|name| score(&founder(name).unwrap(), bearings, 40, Seed(77)));
        assert!(ours > 1.05 * published, "{ours} against {published}");
    }
}

#[test]
fn a_search_gives_the_same_founder_on_any_threads_and_a_scene_can_name_it() {
    let folder = tempfile::tempdir().unwrap();
    let [one, two] = [1, 2].map(|threads| {
        let line =
            format!("founders --seed 5 --generations 6 --population 24 --threads {threads} --out found.toml");
        assert_says(stdout(patchvale(&line).current_dir(&folder)), &["unseen bearings", "model error"]);
        Genome::from_toml(&std::fs::read_to_string(folder.path().join("found.toml")).unwrap()).unwrap()
    });
    assert_eq!(one, two);
    let path = folder.path().join("found.toml");
    let reports =
        json_lines(&format!("run patchworld --ticks 400 --json --set bodies.genome={}", path.display()));
    assert!(reports[1]["births"].as_u64() > Some(0));
}

#[test]
fn records_lower_late_life_error_against_a_twin_without_them() {
    // With free records and no plans, the twins live the very same lives, and differ only in what they predict.
    let late_errors = |records: bool| {
        let twins = [
            "bodies.prices.records=0",
            "bodies.prices.writing=0",
            "bodies.mutation.on=false",
            "bodies.sleep=false",
        ];
        let mut world = start("patchworld", &[&twins[..], &[&format!("bodies.records={records}")]].concat());
        let (mut error, mut paths) = (0.0, 0.0);
        for tick in 1..=1500 {
            world.step();
            world.each::<(&Life, &Mind, &Frame)>(|(life, mind, frame)| {
                if tick - life.born > 400 {
                    (error, paths) = (
                        error + f64::from(mind.forecast().surprise().latest),
                        paths + f64::from(frame.speed),
                    );
                }
            });
        }
        (error, paths)
    };
    let (with, without) = (late_errors(true), late_errors(false));
    assert_eq!(with.1, without.1);
    assert!(with.0 < without.0, "{} against {}", with.0, without.0);
}
