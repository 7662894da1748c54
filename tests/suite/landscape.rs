//! Rewrite rules on a landscape: what they ask, what they do, and what their types do to creatures and fire.

use patchvale::body::{Frame, Life};
use patchvale::engine::{Cell, Crew, Ledger, Place, Seed, Simulation, Stream};
use patchvale::ground::{Burn, Fire, Food, Terrain};
use patchvale::herd::Walker;
use patchvale::history::{Link, Opening, Save};
use patchvale::meetings::LANDSCAPE_WORDS;
use patchvale::rewrite::*;
use patchvale::scene::Scene;
use serde_json::json;

use crate::rewrite::{random_rules, rule_text};
use crate::support::*;

const SMALL: [&str; 5] =
    ["world.width=40", "world.height=24", "bodies.founders=30", "herd.count=20", "food.settling=40"];

fn give(world: &mut Simulation, rules: &str) {
    world.act(json!({ "act": "rules", "rules": rules, "restart": true })).unwrap();
}

/// Type `a` gets these keys.
fn with_nature(nature: &str) -> String {
    rule_text(&[]).replace("name = 'a',", &format!("name = 'a', {nature},"))
}

fn paint(world: &mut Simulation, x: i32, y: i32, radius: u8) {
    world.act(json!({ "act": "paint", "x": x, "y": y, "radius": radius, "type": "a" })).unwrap();
}

fn covered(world: &Simulation) -> usize {
    world.resource::<Board>().grid().count(|kind| kind > 0)
}

fn random_landscape_rules(stream: &mut Stream) -> String {
    let mut set = random_rules(stream);
    for kind in &mut set.types {
        let [blocks, slows, hurts, burns] = [0; 4].map(|_| stream.chance(0.3));
        let [slows, hurts] = [slows, hurts].map(|does| if does { 0.5 } else { 0.0 });
        kind.nature = Nature { blocks, slows, hurts, burns, glows: false };
    }
    for rule in &mut set.rules {
        rule.rate = 0.02;
        for _ in 0..4 {
            let word = &LANDSCAPE_WORDS[stream.below(LANDSCAPE_WORDS.len())];
            let at = [stream.below(rule.width), stream.below(rule.height())];
            let (is_after, is_negated) = (stream.chance(0.5), stream.chance(0.5));
            let fits = if is_after {
                word.effects[usize::from(is_negated)].is_some()
            } else {
                word.question.is_some()
            };
            if fits && rule.terms_at(at, is_after).all(|term| term.word != word.name) {
                rule.terms.push(Term { at, is_after, word: word.name.into(), is_negated });
            }
        }
        rule.sort_terms();
    }
    assert_eq!(RuleSet::read(&set.to_toml()).unwrap(), set);
    set.to_toml()
}

#[test]
fn under_any_rules_the_index_equals_a_rescan_no_mass_is_made_or_lost_and_a_save_goes_on_alike() {
    let (mut stream, mut rewrites) = (Seed(21).stream("test"), 0);
    for round in 0..40 {
        let size = [format!("world.width={}", 6 + round % 7 * 4), "world.height=12".into()];
        let edges = if round % 2 == 0 { "world.edges=torus" } else { "world.edges=walls" };
        let scene =
            scene("pasture", &[&size[0], &size[1], edges, "bodies.founders=8", "herd.count=6", SMALL[4]]);
        let mut world = scene.start(Crew::new(1)).unwrap();
        for _ in 0..3 {
            let rules = random_landscape_rules(&mut stream);
            world.act(json!({ "act": "rules", "rules": rules })).unwrap();
            for _ in 0..12 {
                let act = random_act(&world, &mut stream);
                (act["act"] != "rules").then(|| world.act(act).unwrap());
                assert!(world.resource::<Board>().index_is_whole_in(world.world()), "{rules}");
                let mass = world.resource::<Ledger>().expected();
                for _ in 0..3 {
                    world.step();
                    assert!(world.resource::<Board>().index_is_whole_in(world.world()), "{rules}");
                    assert_eq!(world.resource::<Ledger>().counted(), mass, "{rules}");
                }
            }
        }
        let (_, mut resumed) = Save::of(&scene, &mut world, true).resume(&scene, Crew::new(1)).unwrap();
        [&mut world, &mut resumed].into_iter().for_each(|world| world.run(10));
        assert_eq!(world.digest(), resumed.digest());
        rewrites += world.resource::<Board>().rewrites();
    }
    assert!(rewrites > 5000, "{rewrites}");
}

#[test]
fn each_match_fires_at_its_rate_in_every_direction_while_the_light_moves_over_it() {
    let scene = "world = { width = 200, height = 100 }\nterrain = { rock = 0, ponds = 0 }\nsun.day = 50";
    for picture in ["o+lit -> a", "o+!lit ? -> a ?", "?+lit / o -> ? / a", "? o+!lit+land -> ? a"] {
        let mut world = start_text(scene);
        give(&mut world, &rule_text(&[&format!("rate = 0.01: {picture}")]));
        world.run(100);
        // Each cell matches for half of the time. The standard error is 0.0035.
        let expected = 1.0 - libm::exp(-0.5);
        assert!(
            (covered(&world) as f64 / 20_000.0 - expected).abs() < 0.016,
            "{picture}: {}",
            covered(&world)
        );
    }
}

#[test]
fn two_rules_that_want_the_same_food_share_it_by_their_rates() {
    let mut world = start("patchworld", &["bodies.on=false", "food.growth=0", "food.decay=0"]);
    world.act(json!({ "act": "food", "x": 40, "y": 20, "radius": 255 })).unwrap();
    let fed = world.resource::<Food>().count(|units| units > 0);
    give(&mut world, &rule_text(&["rate = 30: +food -> a+!food", "rate = 10: +food -> b+!food"]));
    world.step();
    let board = world.resource::<Board>();
    assert_eq!((board.rewrites() as usize, world.resource::<Food>().count(|units| units > 0)), (fed, 0));
    let share = board.grid().count(|kind| kind == 1) as f64 / fed as f64;
    assert!(fed > 2000 && (share - 0.75).abs() < 0.04, "{share} of {fed}");
}

#[test]
fn each_effect_makes_its_own_question_true_and_its_opposite_makes_it_false() {
    for word in LANDSCAPE_WORDS.iter().filter(|word| word.question.is_some()) {
        let mut world = start("pasture", &[&SMALL[..], &["terrain.ponds=0", "terrain.rock=0"]].concat());
        for (sign, _) in ["", "!"].iter().zip(&word.effects).filter(|(_, effect)| effect.is_some()) {
            let term = format!("+{sign}{}", word.name);
            give(
                &mut world,
                &rule_text(&[&format!("rate = 100: a -> b{term}"), &format!("rate = 100: b{term} -> c")]),
            );
            paint(&mut world, 20, 12, 0);
            world.step();
            assert_eq!(world.resource::<Board>().at(Cell::new(20, 12)), 3, "{term}");
        }
    }
}

#[test]
fn no_creature_enters_a_type_that_blocks_and_those_inside_can_leave() {
    let inside = |world: &Simulation| {
        let (mut count, is_inside) = (0, |cell| world.resource::<Terrain>().is_barred(cell));
        world.each::<(&Walker, &Place)>(|(_, place)| count += usize::from(is_inside(place.cell)));
        world.each::<&Frame>(|frame| count += frame.cells().filter(|&cell| is_inside(cell)).count());
        count
    };
    let mut world = start("pasture", &SMALL);
    give(&mut world, &with_nature("blocks = true"));
    (0..24).for_each(|y| [10, 20, 30].into_iter().for_each(|x| paint(&mut world, x, y, 1)));
    let mut before = inside(&world);
    assert!(before > 5);
    for _ in 0..900 {
        world.step();
        let now = inside(&world);
        assert!(now <= before);
        before = now;
    }
    assert!(before == 0 && reading(&mut world, "bodies") > 0.0, "{before}");
}

#[test]
fn a_type_slows_walkers_and_bodies_and_hurts_bodies() {
    let outcome = |nature: &str| {
        let mut world = start("pasture", &SMALL);
        give(&mut world, &with_nature(nature));
        paint(&mut world, 20, 12, 40);
        let (mut walked, mut crawled, mut in_pain) = (0.0, 0.0, 0);
        for _ in 0..40 {
            world.step();
            world
                .each::<(&Walker, &patchvale::engine::Velocity)>(|(_, velocity)| walked += velocity.length());
            world.each::<&Frame>(|frame| crawled += frame.speed.abs());
        }
        world.each::<&Life>(|life| in_pain += usize::from(life.pain > 0));
        (walked, crawled, in_pain, reading(&mut world, "bodies"))
    };
    let [plain, slowed, hurt] = ["glows = true", "slows = 0.9", "hurts = 0.2"].map(outcome);
    assert!(slowed.0 < 0.3 * plain.0 && slowed.1 < 0.5 * plain.1, "{slowed:?} {plain:?}");
    assert!(plain.2 < 10 && hurt.2 as f64 >= 0.9 * hurt.3 && hurt.3 > 0.0, "{hurt:?} {plain:?}");
}

#[test]
fn a_type_that_burns_carries_fire_over_ground_with_no_fuel_and_is_then_gone() {
    let scene = "world = { width = 30, height = 30 }\nterrain = { rock = 0, ponds = 0 }\nfood.soil = 0\nfire.catch = 1\n[sun]\n[fuel]";
    for (nature, burnt) in [("burns = true", 81), ("glows = true", 1)] {
        let mut world = start_text(scene);
        give(&mut world, &with_nature(nature));
        paint(&mut world, 15, 15, 5);
        world.act(json!({ "act": "fire", "x": 15, "y": 15 })).unwrap();
        world.run(30);
        let ash = world.resource::<Fire>().states().count(|state| state == Burn::Ash);
        assert_eq!((ash, covered(&world)), (burnt, if burnt == 1 { 81 } else { 0 }));
    }
}

#[test]
fn each_built_in_set_places_itself_changes_life_and_replays_from_a_link_and_after_a_rewind() {
    let mut plain = start("valley", &SMALL);
    plain.run(400);
    for (name, _) in &LANDSCAPE_RULES[..4] {
        let opening = Opening::Scene(scene("valley", &SMALL));
        let (mut timeline, mut world) = opening.open(false, Crew::new(1)).unwrap();
        timeline.act(&mut world, json!({ "act": "rules", "rules": name }), false).unwrap();
        timeline.jump(&mut world, 400).unwrap();
        let digest = world.digest();
        assert!(covered(&world) > 0 && digest.part("bodies") != plain.digest().part("bodies"), "{name}");

        let mut from_the_scene = start("valley", &[&SMALL[..], &[&format!("rewrite.rules={name}")]].concat());
        from_the_scene.run(400);
        let link = Link::to_timeline(Link::LOCAL_PAGE, &timeline, &mut world).unwrap();
        let (mut replay, mut linked) = Opening::named(&link).unwrap().open(false, Crew::new(1)).unwrap();
        replay.jump(&mut linked, 400).unwrap();
        [150, 400].into_iter().for_each(|tick| timeline.jump(&mut world, tick).unwrap());
        assert_eq!(
            [world.digest(), from_the_scene.digest(), linked.digest()],
            [0; 3].map(|_| digest.clone()),
            "{name}"
        );
    }
}

#[test]
fn a_rule_that_needs_a_law_that_is_off_or_has_a_wrong_word_is_refused_by_name() {
    let refusal = |world: &str, rules: &str| {
        let mut scene = Scene::open(world).unwrap();
        let started =
            scene.put("rewrite.rules", rules.into(), "test", None).and_then(|()| scene.start(Crew::new(1)));
        started.err().unwrap()
    };
    assert_says(refusal("sandbox", "lava"), &["rule 1 (vents erupt)", "[terrain]", "off"]);
    assert_says(refusal("hollow", "ice"), &["+!lit", "[sun]"]);
    assert_says(refusal("patchworld", &with_nature("burns = true")), &["type `a`", "[fire]"]);
    assert_says(refusal("hollow", &with_nature("slows = 2")), &["type `a`", "0.95"]);
    assert_says(refusal("hollow", &rule_text(&[": o+fier -> a"])), &["`+fier`", "+fire"]);
    assert_says(refusal("hollow", &rule_text(&[": o -> a+ash"])), &["picture after", "`+ash`"]);
    assert_says(refusal("hollow", &rule_text(&[": o+wet+!wet -> a"])), &["`wet` twice"]);
    assert_says(refusal("hollow", &rule_text(&[": o++ -> a"])), &["+wet+!fire"]);
    let mut hollow = start("hollow", &[]);
    assert_says(hollow.act(json!({ "act": "rules", "rules": "paths" })).unwrap_err(), &["[grass]"]);
    assert_eq!(hollow.digest(), start("hollow", &[]).digest());
}
