//! Every lesson and challenge, played to its end; and a teacher's own file.

use bevy::prelude::*;
use egui_kittest::kittest::Queryable;
use patchvale::body::FounderList;
use patchvale::history::Opening;
use patchvale::lesson::{BUILT_IN_LESSONS, Lesson, Progress};
use patchvale::runner::{Choice, Request, WorldRunner};
use patchvale::scene::Scene;
use serde_json::{Value, json};

use crate::command_line::{patchvale, stdout};
use crate::panels::{advance, finish_seeking, harness, press, press_all, stage};
use crate::rig::Rig;
use crate::support::*;

/// What a scripted player does on one way through a lesson.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Play {
    lesson: String,
    /// The acts that are done on reaching each step, by its number.
    #[serde(default)]
    acts: std::collections::BTreeMap<String, Vec<Value>>,
    /// The button that is pressed in each step that has several, counted from 1. Past its end, it is the last.
    #[serde(default)]
    buttons: Vec<usize>,
    /// Whether a challenge is won.
    wins: Option<bool>,
}

fn plays(lesson: &str) -> Vec<Play> {
    let mut file: std::collections::BTreeMap<String, Vec<Play>> =
        toml::from_str(&std::fs::read_to_string("tests/samples/lesson-plays.toml").unwrap()).unwrap();
    file.remove("plays").unwrap().into_iter().filter(|play| play.lesson == lesson).collect()
}

fn open(scene: Scene) -> WorldRunner {
    WorldRunner::open(&Opening::Scene(scene), default()).unwrap()
}

fn progress(runner: &WorldRunner) -> &Progress {
    runner.world().resource()
}

fn has_won(runner: &WorldRunner) -> Option<bool> {
    progress(runner).has_won(runner.world().resource())
}

/// Plays to the last step. Each claim on the way must hold, but for a challenge's goal.
fn play(Play { lesson: name, acts, buttons, .. }: &Play) -> WorldRunner {
    let (mut runner, mut buttons) =
        (open(Scene::open(&format!("assets/lessons/{name}.toml")).unwrap()), buttons.iter());
    loop {
        let (Progress { step, text, claim_holds, .. }, lesson) =
            (progress(&runner), runner.world().resource::<Lesson>());
        let (step, is_last, tick) = (*step, step + 1 == lesson.steps.len(), runner.world().tick());
        println!("{name} {} at tick {tick}: {text}", step + 1);
        assert!(*claim_holds || (is_last && lesson.challenge), "{name}, step {}: {text}", step + 1);
        if is_last {
            return runner;
        }
        let (waits, choices) = (lesson.steps[step].waits(), lesson.steps[step].buttons.len());
        assert_eq!(runner.pace().is_playing(), lesson.steps[step].speed.is_some());
        for mut act in acts.get(&(step + 1).to_string()).into_iter().flatten().cloned() {
            // A number stands for that one of the valley's species, as the workshop offers them.
            if let Some(native) = act["genome"].as_u64() {
                let natives = FounderList::open("natives").unwrap();
                act["genome"] = natives.founders()[native as usize].genome.to_toml().into();
            }
            if act["body"] == "a learner" {
                runner.handle(Request::Select(Choice::Example));
                act["body"] = runner.snapshot().body().unwrap().id.0.into();
            }
            runner.act(act, false).unwrap();
        }
        if !waits {
            let button = if choices > 1 { buttons.next().map_or(choices, |&it| it) } else { choices };
            runner.handle(Request::Choose { step, button: button.checked_sub(1) });
            assert_ne!(progress(&runner).step, step);
        }
        while progress(&runner).step == step {
            assert!(runner.world().tick() < tick + 40_000, "{name} is stuck at step {}", step + 1);
            runner.step(1);
        }
        // Stepping has paused it.
        let speed = runner.world().resource::<Lesson>().steps[progress(&runner).step].speed.is_some();
        waits.then(|| runner.pause(!speed));
    }
}

/// Plays each scripted way through a lesson. It must ask for a prediction, and end on a question.
fn play_the_lesson(name: &str) {
    assert!(!plays(name).is_empty());
    for way in plays(name) {
        let runner = play(&way);
        let is_a_prediction =
            |step: &patchvale::lesson::Step| step.buttons.len() > 1 && step.buttons[0].acts.is_empty();
        assert!(runner.world().resource::<Lesson>().steps.iter().any(is_a_prediction));
        assert!(progress(&runner).text.ends_with('?'), "{}", progress(&runner).text);
    }
}

/// Doing nothing loses. A solution wins, and so does the replay of its link.
fn play_the_challenge(name: &str) {
    let ways = plays(name);
    assert!(ways.iter().any(|way| way.acts.is_empty()) && ways.iter().any(|way| way.wins == Some(true)));
    for way in ways {
        let mut runner = play(&way);
        assert_eq!(
            has_won(&runner),
            Some(way.wins.unwrap() && !way.acts.is_empty()),
            "{}",
            progress(&runner).text
        );
        if way.wins == Some(true) {
            let check = patchvale(&format!("lesson {name} --threads 1 --check {}", runner.link("").unwrap()))
                .output()
                .unwrap();
            assert!(check.status.success() && check.stdout.starts_with(b"Won. "), "{check:?}");
        }
    }
}

macro_rules! each {
    ($play:ident: $($name:ident),*) => {
        $(#[test] fn $name() { $play(stringify!($name)) })*
    };
}

mod claims_hold_in {
    use super::play_the_lesson;
    each!(play_the_lesson: selection, learning, hunters, speciation, epidemic, fire, pictures);
}

mod only_a_solution_wins {
    use super::play_the_challenge;
    each!(play_the_challenge: village, invader, fences);
}

#[test]
fn the_command_lists_each_lesson_on_a_line_and_prints_its_file() {
    let list = stdout(&mut patchvale("lesson"));
    let names: Vec<_> = list.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(names, Vec::from_iter(BUILT_IN_LESSONS.iter().map(|&(name, _)| name)));
    assert_eq!(names.len(), 10);
    assert_eq!(stdout(&mut patchvale("lesson Fire --print")).trim(), BUILT_IN_LESSONS[5].1.trim());
    let unknown = patchvale("lesson fier").output().unwrap();
    assert_eq!(unknown.status.code(), Some(2));
    assert_says(String::from_utf8(unknown.stderr).unwrap(), &["did you mean `fire`"]);
}

/// The example of the manual.
fn own_lesson() -> String {
    let manual = std::fs::read_to_string("docs/lessons.md").unwrap();
    manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap().into()
}

fn read(text: &str) -> Result<Rig, String> {
    let opening = Opening::of_file("mine.toml", text.as_bytes()).map_err(|error| error.to_string())?;
    let mut rig = Rig::from(WorldRunner::open(&opening, default()).map_err(|error| error.to_string())?);
    rig.resize(crate::panels::SIZE);
    Ok(rig)
}

#[test]
fn a_mistake_in_a_teachers_file_gets_its_line_and_its_cause() {
    let text = own_lesson();
    let mistakes = [
        ("until = \"sick == 0\"", "until = \"sick = 0\"", "none of < <= == >= >"),
        ("until = \"sick == 0\"", "until = \"sik == 0\"", "no figure `sik`"),
        ("until = \"sick == 0\"", "untill = \"sick == 0\"", "untill"),
        ("speed = 1", "speed = 0", "`speed` is from"),
        ("chart = [\"sick\"]", "chart = [\"fever\"]", "no figure `fever`"),
        ("point = \"east\"", "point = \"west\"", "“west” is not an area"),
        ("x = 9", "x = 90", "outside the world"),
        ("herd.count = 60", "herd.cont = 60", "did you mean `count`"),
        ("{guess}", "{gess}", "no figure `gess`"),
        ("name = \"guess\"", "name = \"my guess\"", "one word"),
    ];
    for (right, wrong, cause) in mistakes {
        let line = text[..text.find(right).expect(right)].matches('\n').count() + 1;
        let problem = read(&text.replacen(right, wrong, 1)).err().expect(wrong);
        assert!(
            problem.contains(&format!("line {line}")) || problem.contains(&format!(":{line}:")),
            "{line}: {problem}"
        );
        assert_says(problem, &["mine.toml", cause]);
    }
}

#[test]
fn a_lesson_is_played_by_its_card_and_its_text_stays_text() {
    let odd = "<b>{{x}} &amp; {sick}</b>";
    let text = own_lesson()
        .replace("Fewer than half", odd)
        .replace("Let it run", "{{sick}} stays")
        .replace('\n', "\r\n");
    let mut ui = harness(read(&format!("\u{feff}{text}")).unwrap());
    assert!(!ui.state().pace().is_playing());
    press(&mut ui, odd);
    ui.get_by_label_contains("{sick} stays");
    assert!(ui.state().pace().is_playing());
    while ui.state().pace().is_playing() {
        ui.state_mut().play(std::time::Duration::from_millis(200));
    }
    ui.run_steps(2);
    assert_eq!(ui.state_mut().runner.report()["sick"], 0);
    ui.get_by_label_contains(odd);

    // The place in the lesson is part of the world's history.
    let file = ui.state_mut().runner.save().to_bytes().unwrap();
    harness(Rig::open(&Opening::of_file("it", &file).unwrap())).get_by_label("3 of 3");
    press(&mut ui, "Undo");
    finish_seeking(&mut ui);
    ui.get_by_label("1 of 3");
}

#[test]
fn a_lesson_is_reached_from_the_first_screen_and_changes_no_digest() {
    let mut ui = harness(stage("hollow", &[]));
    press_all(&mut ui, &["Learn", &Lesson::read(BUILT_IN_LESSONS[4].1).unwrap().title]);
    ui.get_by_label_contains("1 of ");
    advance(&mut ui, 50);
    let mut plain = Scene::of_lesson("epidemic").unwrap();
    plain.set("lesson.on=false").unwrap();
    let mut plain = open(plain);
    plain.step(50);
    assert_eq!(ui.state_mut().digest(), plain.digest());
}

#[test]
fn a_challenge_allows_only_its_tools_and_a_link_to_a_changed_one_is_refused() {
    let mut runner = open(Scene::of_lesson("village").unwrap());
    runner.step(10);
    let water = |x: i32| json!({ "act": "water", "x": x, "y": 1 });
    assert_says(runner.act(json!({ "act": "rock", "x": 1, "y": 1 }), false).unwrap_err(), &["only water"]);
    assert_says(
        runner.act(json!({ "act": "set", "key": "fire.catch", "value": 0 }), false).unwrap_err(),
        &["only water"],
    );
    assert_says(
        runner.act(json!({ "act": "water", "x": 9, "y": 9, "radius": 3 }), false).unwrap_err(),
        &["20 of 20"],
    );
    (0..20).chain(0..20).for_each(|x| runner.act(water(x), false).unwrap());
    assert_says(runner.act(water(20), false).unwrap_err(), &["0 of 20"]);
    (0..21).for_each(|_| runner.handle(Request::Undo));
    while runner.pace().is_seeking() {
        runner.advance(std::time::Duration::ZERO);
    }
    assert_eq!(progress(&runner).spent("water"), 19);

    let mut easy = Scene::of_lesson("village").unwrap();
    easy.set("fire.catch=0").unwrap();
    let check =
        patchvale(&format!("lesson village --check {}", open(easy).link("").unwrap())).output().unwrap();
    assert_eq!(check.status.code(), Some(1));
    assert_says(String::from_utf8(check.stderr).unwrap(), &["have been changed"]);
}
