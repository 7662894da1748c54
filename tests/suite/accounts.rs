//! Each sentence of a body's card follows from that body's state, in staged worlds and in the valley.

use bevy::prelude::*;
use patchvale::body::*;
use patchvale::brain::layout::SCENT_AHEAD;
use patchvale::engine::{Cell, Id, Simulation, Space};
use patchvale::history::{ChronicleLaw, Moment, Opening};
use patchvale::runner::{BodyDetails, Choice, Reply, Request, WorldRunner};
use serde_json::{Value, json};

use crate::bodies::{arena, put, still};
use crate::support::*;

const MIDDLE: [f32; 2] = [12.5, 12.5];

fn sitter(appetite: Appetite) -> Genome {
    still(|genome| (genome.appetite, genome.split_at, genome.temperament.sleep) = (appetite, 10_000, false))
}

fn taster() -> Genome {
    sitter(Appetite { taste_rate: 0.6, ..Appetite::GRAZER })
}

/// Plays a staged world, with the card of one of its bodies open.
struct Staged(WorldRunner);

impl Staged {
    fn new(mut world: Simulation, body: Id) -> Self {
        world.add(ChronicleLaw::default()).unwrap();
        let opening =
            Opening::Scene(scene("patchworld", &["world.width=24", "world.height=24", "bodies.founders=0"]));
        let mut runner = WorldRunner::new(&opening, opening.open(false, default()).unwrap().0, world);
        runner.handle(Request::Select(Choice::Body(body)));
        Self(runner)
    }

    fn after(&mut self, ticks: u32) -> BodyDetails {
        self.0.step(ticks);
        self.0.snapshot().body().unwrap().clone()
    }

    fn experiment(&mut self, key: &str, value: Value) -> Result<(), String> {
        let body = self.after(0).id;
        self.0
            .act(json!({ "act": "experiment", "body": body, key: value }), false)
            .map_err(|it| it.to_string())
    }
}

/// A body that lies on food which is bitter or is not, and that food's flavour.
fn on_food(genome: &Genome, is_bitter: bool) -> (Staged, Taste) {
    let mut world = arena(&["flavours={period=1000000000, price=0}", "bodies.night=false", "food.most=250"]);
    world.act(json!({ "act": "food", "x": 12, "y": 12, "radius": 20 })).unwrap();
    let flavours = world.resource::<Flavours>();
    let cell = world.resource::<Space>().cells().find(|&cell| flavours.is_bitter(cell) == is_bitter);
    let Some(cell) = cell else { panic!("the arena has no such cell") };
    let flavour = flavours.at(cell);
    let body = put(&mut world, genome, (cell.as_vec2() + 0.5).into(), Vec2::X);
    (Staged::new(world, body), flavour)
}

#[test]
fn a_bitter_mouthful_is_told_of_then_the_refusal_that_it_taught_and_a_body_that_cannot_learn_is_said_not_to()
{
    let (mut staged, flavour) = on_food(&taster(), true);
    assert_says(staged.after(0).doing(), &["sensed nothing yet"]);
    assert_says(staged.after(0).reason(), &["remembers no bad taste"]);
    let body = staged.after(1);
    assert_says(body.doing(), &["just bitten into", flavour.name(), "bitter"]);
    assert_says(body.reason(), &["taught it to avoid", flavour.name()]);
    assert_eq!(body.diary, [(1, Moment::AteBitter(flavour))]);
    assert_says(staged.after(25).doing(), &["will not eat", flavour.name()]);

    let body = on_food(&sitter(Appetite::GRAZER), true).0.after(3);
    assert_says(body.reason(), &["cannot learn from a taste"]);
    assert_eq!(body.palate.unwrap().bitter_meals, 3);
}

#[test]
fn a_hunter_and_its_prey_each_tell_their_side() {
    let ambush = |watched: usize| {
        let law = "hunting={chance=1, bite=6, stomach=6, digestion=0, hold=3, nourishment=1}";
        let mut world = arena(&[law, "flavours.on=true", "bodies.night=false", "bodies.pain=6"]);
        let bodies = [
            put(&mut world, &sitter(Appetite::HUNTER), [11.5, 12.5], Vec2::X),
            put(&mut world, &taster(), MIDDLE, Vec2::NEG_X),
        ];
        Staged::new(world, bodies[watched])
    };
    let mut hunter = ambush(0);
    assert_says(hunter.after(1).doing(), &["biting another body"]);
    assert_says(hunter.after(1).doing(), &["stomach is full"]);
    assert_says(hunter.after(0).reason(), &["hunter", "carrion and grazers"]);

    let mut prey = ambush(1);
    assert_says(prey.after(1).doing(), &["bitten, and cannot move"]);
    assert_says(prey.after(4).doing(), &["pain from a bite"]);
    let body = prey.after(3);
    assert_says(body.doing(), &["smells hunters ahead, which it dislikes"]);
    assert_says(body.reason(), &["A bite has taught it"]);
    assert_eq!(body.diary, [(1, Moment::WasBitten)]);
}

#[test]
fn food_is_smelt_on_the_side_that_it_is_drawn_on_and_not_in_the_dark() {
    let smelt = |settings: &[&str], food: Option<Cell>| {
        let mut world = arena(&[&["food.most=100"], settings].concat());
        food.into_iter()
            .for_each(|at| world.act(json!({ "act": "food", "x": at.x, "y": at.y, "radius": 1 })).unwrap());
        let body = put(&mut world, &sitter(Appetite::GRAZER), MIDDLE, Vec2::X);
        Staged::new(world, body).after(2).doing()
    };
    // The body faces east, and south is down, so south is on its right.
    assert_eq!(
        smelt(&["sun.night=0"], Some(Cell::new(15, 15))),
        "It smells food ahead. The smell is better to its right."
    );
    assert_eq!(
        smelt(&["sun.night=0"], Some(Cell::new(15, 9))),
        "It smells food ahead. The smell is better to its left."
    );
    assert_eq!(smelt(&["sun.night=0"], None), "It smells little or nothing ahead.");
    assert_eq!(smelt(&["sun.night=1"], Some(Cell::new(15, 15))), "It is too dark to smell plants.");
}

#[test]
fn a_given_taste_teaches_a_silenced_sense_reads_nothing_and_a_body_without_learning_learns_nothing() {
    let (mut staged, flavour) = on_food(&taster(), false);
    assert!(staged.after(2).mind.input[SCENT_AHEAD] > 0.5);
    staged.experiment("silence", json!(["scent"])).unwrap();
    let body = staged.after(1);
    assert_eq!(body.mind.input[..3], [0.0; 3]);
    assert_says(body.doing(), &["silenced"]);
    staged.experiment("bitter", flavour.name().into()).unwrap();
    assert_eq!(staged.after(0).palate.unwrap().likings[flavour], -1.0);
    assert_says(staged.experiment("bitter", "hunters".into()).unwrap_err(), &["the flavours are"]);
    assert_says(staged.experiment("silence", json!(["motor"])).unwrap_err(), &["the senses are"]);

    let (mut staged, flavour) = on_food(&taster(), true);
    staged.experiment("learning", false.into()).unwrap();
    let body = staged.after(5);
    let palate = body.palate.unwrap();
    assert_eq!(
        (palate.bitter_meals, palate.likings[flavour], body.mind.temperament.slow_rate),
        (5, 1.0, 0.0)
    );
    assert_says(body.reason(), &["switched its learning off"]);
    assert_says(staged.experiment("sweet", "mint".into()).unwrap_err(), &["cannot learn"]);
    staged.experiment("learning", true.into()).unwrap();
    assert!(staged.after(1).palate.unwrap().likings[flavour] < 0.0);
}

#[test]
fn a_treatment_goes_with_a_body_that_is_taken_away() {
    let mut world = start("valley", &["bodies.founders=10"]);
    world.act(json!({ "act": "experiment", "body": 3, "learning": false })).unwrap();
    assert_eq!(world.resource::<Treatments>().len(), 1);
    world.act(json!({ "act": "cull", "x": 80, "y": 44, "radius": 200 })).unwrap();
    assert_eq!(world.resource::<Treatments>().len(), 0);
}

#[test]
fn an_experiment_is_in_the_digest_the_save_and_the_link() {
    let mut runner =
        WorldRunner::open(&Opening::Scene(scene("valley", &["bodies.founders=10"])), default()).unwrap();
    let before = runner.digest();
    assert_says(
        runner.act(json!({ "act": "experiment", "body": 99 }), false).unwrap_err(),
        &["body 99 is not alive"],
    );
    runner.act(json!({ "act": "experiment", "body": 3, "silence": ["scent", "strains"] }), false).unwrap();
    assert_ne!(runner.digest(), before);
    runner.step(5);
    let stored = [
        Opening::of_file("it", &runner.save().to_bytes().unwrap()),
        Opening::named(&runner.link("").unwrap()),
    ];
    runner.step(20);
    for opening in stored {
        let (mut timeline, mut world) = opening.unwrap().open(true, default()).unwrap();
        timeline.jump(&mut world, 25).unwrap();
        assert_eq!(world.digest(), runner.digest());
    }
}

#[test]
fn in_the_valley_every_claim_of_every_card_is_borne_out() {
    let mut runner = WorldRunner::open(&Opening::named("valley").unwrap(), default()).unwrap();
    runner.step(150);
    let (mut bodies, mut claims) = (Vec::new(), 0);
    runner.world().each::<(&Id, &Life)>(|(&id, _)| bodies.push(id));
    for id in bodies.into_iter().step_by(2) {
        runner.handle(Request::Select(Choice::Body(id)));
        let body = runner.snapshot().body().unwrap().clone();
        let (doing, reason, palate) = (body.doing(), body.reason(), body.palate.unwrap());
        for taste in Taste::ALL {
            let is_said = |words: &str, phrase: &str| words.contains(&phrase.replace('_', taste.name()));
            let checks = [
                (
                    is_said(&doing, "_ ahead, which it likes"),
                    palate.likings[taste] > 0.0 && body.mind.input[SCENT_AHEAD] > 0.0,
                ),
                (
                    is_said(&doing, "_ ahead, which it dislikes"),
                    palate.likings[taste] < 0.0 && body.mind.input[SCENT_AHEAD] < 0.0,
                ),
                (is_said(&doing, "_, and found it bitter"), palate.bitter_meals > 0),
                (is_said(&doing, "_ under its head"), palate.likings[taste] <= 0.0),
                (
                    reason.split('.').any(|it| it.contains("to avoid") && it.contains(taste.name())),
                    palate.bitter_meals > 0 && palate.likings[taste] <= 0.0,
                ),
            ];
            assert!(checks.iter().all(|&(is_said, holds)| !is_said || holds), "body {id}: {doing} {reason}");
            claims += checks.iter().filter(|(is_said, _)| *is_said).count();
        }
        assert!(
            !reason.contains("A bite has") || body.diary.iter().any(|(_, it)| *it == Moment::WasBitten),
            "body {id}"
        );
    }
    assert!(claims > 100, "{claims}");
    let mut unwatched = start("valley", &[]);
    unwatched.run(150);
    assert_eq!(runner.digest(), unwatched.digest());
}

#[test]
fn an_act_that_does_nothing_says_why_and_takes_that_back_once_its_stroke_has_an_effect() {
    let mut runner =
        WorldRunner::open(&Opening::Scene(scene("pasture", &["bodies.founders=0"])), default()).unwrap();
    runner.act(json!({ "act": "soil", "x": 60, "y": 20, "radius": 3 }), false).unwrap();
    runner.act(json!({ "act": "rock", "x": 20, "y": 20, "radius": 12 }), false).unwrap();
    let mut replies = |request| {
        runner.handle(request);
        runner.publish().map(|update| update.replies).unwrap_or_default()
    };
    let dab = |act: &str, x: i32| json!({ "act": act, "x": x, "y": 20, "radius": 2 });
    assert!(
        matches!(&replies(Request::Release(dab("bodies", 20)))[..], [Reply::Said(why)] if why.contains("no dry land"))
    );
    let stroke = |x, continues| Request::Act { act: dab("fire", x), continues };
    assert!(
        matches!(&replies(stroke(20, false))[..], [Reply::Said(why)] if why.contains("Nothing caught fire"))
    );
    assert!(matches!(&replies(stroke(60, true))[..], [Reply::Unsaid(_)]));
    assert!(replies(stroke(20, true)).is_empty());
}

#[test]
fn a_player_is_shown_no_parser_and_no_command() {
    let mut runner = WorldRunner::open(&Opening::named("hollow").unwrap(), default()).unwrap();
    let link = runner.link("").unwrap();
    runner.open_file("letter.txt", b"Dear all", patchvale::runner::Wanted::Anything);
    runner.open_file("empty.toml", b"", patchvale::runner::Wanted::Anything);
    runner.handle(Request::OpenLink(link[..link.len() - 9].into()));
    let replies = runner.publish().unwrap().replies;
    let [Reply::Warned(letter), Reply::Warned(empty), Reply::Warned(cut)] = &replies[..] else {
        panic!("three problems")
    };
    assert_says(letter, &["letter.txt", "line 1", "Dear all"]);
    assert_eq!(empty, "Cannot open empty.toml: it is empty");
    assert!(
        !letter.contains("expected") && cut.contains("cut short or altered") && !cut.contains('('),
        "{letter} {cut}"
    );
}
