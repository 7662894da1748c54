//! How much fits in a link, and that packing it loses nothing.

use bevy::math::Vec2;
use patchvale::body::{Appetite, Genome, founder};
use patchvale::engine::{Crew, Seed, Simulation};
use patchvale::history::{Link, Opening, Timeline};
use patchvale::lab::{Design, examine, teach};
use patchvale::runner::{Job, JobResult, JobThread};
use serde_json::json;

use crate::support::*;

const PAGE: &str = "https://example.org/patchvale/";
/// Where chat services stop.
const SHORT: usize = 2000;

fn open(name: &str, settings: &[&str]) -> (Timeline, Simulation) {
    Opening::Scene(scene(name, settings)).open(true, Crew::new(1)).unwrap()
}

/// The link, once it has been seen to replay.
fn link_to(timeline: &Timeline, world: &mut Simulation) -> String {
    let link = Link::to_timeline(PAGE, timeline, world).unwrap();
    let (mut replay, mut shared) = Opening::named(&link).unwrap().open(false, Crew::new(1)).unwrap();
    replay.jump(&mut shared, world.tick()).unwrap();
    assert_eq!(shared.digest(), world.digest());
    let strokes =
        |timeline: &Timeline| timeline.branches().acts().iter().map(|act| act.continues).collect::<Vec<_>>();
    assert_eq!(strokes(&replay), strokes(timeline));
    link
}

#[test]
fn thirty_strokes_made_while_the_valley_plays_fit_in_a_chat_message() {
    let ((mut timeline, mut world), mut stream) =
        (open("valley", &["bodies.founders=10"]), Seed(90).stream("test"));
    for _ in 0..30 {
        let (brush, radius) =
            stream.pick(&[("water", 2), ("rock", 1), ("fire", 2), ("food", 4), ("mud", 3)]).unwrap();
        let (mut at, mut angle) = (stream.cell(timeline.scene.space).as_vec2(), stream.between(0.0, 6.3));
        for dab in 0..35 {
            let cell = at.as_ivec2().rem_euclid(timeline.scene.space.size());
            timeline
                .act(&mut world, json!({ "act": brush, "x": cell.x, "y": cell.y, "radius": radius }), dab > 0)
                .unwrap();
            angle += 0.2 * stream.normal();
            at += Vec2::from_angle(angle) * (0.7 * radius as f32).clamp(1.0, 9.0);
            stream.chance(0.4).then(|| timeline.step(&mut world).unwrap());
        }
        (0..stream.below(40)).for_each(|_| timeline.step(&mut world).unwrap());
    }
    let link = link_to(&timeline, &mut world);
    println!("{} characters", link.len());
    assert!(link.len() <= SHORT, "{}", link.len());
}

fn release(genome: &Genome) -> String {
    let (mut timeline, mut world) = open("valley", &["bodies.founders=10"]);
    let act = json!({ "act": "bodies", "x": 80, "y": 48, "radius": 8, "genome": genome.to_toml(), "name": "My bodies", "count": 20 });
    timeline.act(&mut world, act, false).unwrap();
    timeline.jump(&mut world, 20).unwrap();
    link_to(&timeline, &mut world)
}

#[test]
fn a_design_fits_in_a_chat_message_whether_drawn_trained_or_made_from_the_founder() {
    let mut drawn = Design::default();
    for (root, at) in [(1, [-1.7312, 0.6127]), (1, [-1.8345, -0.5521]), (2, [-2.6012, 0.2231])] {
        drawn.add_node(root, at.into()).unwrap();
        drawn.toggle_muscle(drawn.springs.len() - 1).unwrap();
    }
    let mut edited = Design::of(founder("patchvale").unwrap()).unwrap();
    edited.add_node(1, Vec2::new(-2.0, 0.9)).unwrap();
    edited.toggle_spring(2, 3).unwrap();
    edited.toggle_muscle(3).unwrap();
    let pupil = Genome { policy: drawn.policy.clone(), appetite: Appetite::HUNTER, ..(*edited).clone() };
    let mut training = JobThread::start(Job::Training(pupil.into(), Seed(1)), Default::default(), 1);
    let Ok(JobResult::Trained { genome: trained, scores: [before, after] }) =
        crate::runner::finish(&mut training)
    else {
        panic!("training failed")
    };
    assert_eq!(trained.appetite, Appetite::HUNTER);
    assert!(after > before);
    for genome in [&*drawn, &trained, &*edited] {
        let link = release(genome);
        println!("{} characters", link.len());
        assert!(link.len() <= SHORT, "{}", link.len());
    }

    // Rounding the weights, which is what makes it fit, leaves the model about as good as one taught on from there.
    let mut unrounded = trained.clone();
    teach(&mut unrounded, Seed(1));
    let [rounded, unrounded] = [&trained, &unrounded].map(|genome| examine(genome, Seed(2)));
    println!("{rounded:?} {unrounded:?}");
    assert!(rounded.error < 1.25 * unrounded.error && rounded.error < 0.7 * rounded.error_if_no_change);
}

#[test]
fn any_genome_comes_through_a_link_bit_for_bit() {
    let mut genome = founder("published").unwrap();
    genome.model.bias[..5].copy_from_slice(&[-0.0, 1e-30, 1.25, -9999.0, 0.1875]);
    release(&genome);
}

#[test]
fn dabs_any_distance_and_time_apart_come_through_a_link() {
    let ((mut timeline, mut world), mut stream) = (open("wildfire", &[]), Seed(91).stream("test"));
    let mut cell = stream.cell(timeline.scene.space);
    for _ in 0..400 {
        let reach = stream.pick(&[0.0, 2.0, 9.0, 40.0]).unwrap();
        cell = (cell + (stream.normals() * reach).as_ivec2()).rem_euclid(timeline.scene.space.size());
        timeline
            .act(&mut world, json!({ "act": "rock", "x": cell.x, "y": cell.y }), stream.chance(0.9))
            .unwrap();
        (0..stream.pick(&[0, 0, 0, 0, 1, 3, 49]).unwrap()).for_each(|_| timeline.step(&mut world).unwrap());
    }
    assert_eq!(Link::read(&link_to(&timeline, &mut world)).unwrap().acts, world.acts());
}

#[test]
fn a_link_replays_a_change_to_the_chronicle_where_none_was_asked_for() {
    let (mut timeline, mut world) = open("patchworld", &["bodies.founders=5"]);
    timeline.act(&mut world, json!({ "act": "set", "key": "chronicle.sample", "value": 7 }), false).unwrap();
    timeline.jump(&mut world, 10).unwrap();
    link_to(&timeline, &mut world);
}
