//! What earlier releases stored. The files of version 1 were written by commit 4449a23, and the digests are its own.

use patchvale::engine::{Crew, Simulation};
use patchvale::history::{Link, Opening, Save, Timeline};

use crate::support::*;

fn open(sample: &str) -> (Timeline, Simulation) {
    let path = format!("tests/samples/{sample}");
    let name = if sample.ends_with(".save") { path } else { std::fs::read_to_string(path).unwrap() };
    let opening = Opening::named(&name).unwrap();
    let (mut timeline, mut world) = opening.open(false, Crew::new(1)).unwrap();
    if let Opening::Link(link) = opening {
        timeline.jump(&mut world, link.tick).unwrap();
        assert_eq!(link.check(&mut world), Ok(()), "{sample}");
    }
    (timeline, world)
}

#[test]
fn released_saves_and_links_go_on_to_the_digests_that_they_did_and_so_do_they_once_stored_again() {
    for (sample, after_100_ticks) in [
        ("valley-1.save", "87607c63b0067277"),
        ("sandbox-1.save", "5d3e5be035bcb354"),
        ("wildfire-1.save", "e4d0c71a32e5f0db"),
        ("link-1.txt", "845662b4975975e3"),
        ("played-valley-1.save", "9512a98cf233b840"),
        ("played-valley-1.link", "9512a98cf233b840"),
        ("played-valley-2.save", "9512a98cf233b840"),
        ("played-valley-2.link", "9512a98cf233b840"),
        ("played-sandbox-1.save", "c49c830ad4e6bb60"),
        ("played-sandbox-1.link", "c49c830ad4e6bb60"),
    ] {
        let (timeline, mut world) = open(sample);
        let end = world.tick() + 100;
        let save = Save::of_timeline(&timeline, &mut world).to_bytes().unwrap();
        let link = Link::to_timeline("", &timeline, &mut world).unwrap();
        let again = [Opening::of_file("it", &save), Opening::named(&link)];
        let again = again.map(|opening| opening.unwrap().open(false, Crew::new(1)).unwrap());
        for (mut timeline, mut world) in [(timeline, world)].into_iter().chain(again) {
            timeline.jump(&mut world, end).unwrap();
            assert_eq!(format!("{:.16}", world.digest()), after_100_ticks, "{sample}");
        }
    }
}

#[test]
fn undo_takes_back_a_whole_stroke_of_a_released_save_or_link() {
    for sample in ["played-valley-1.save", "played-valley-1.link"] {
        let (mut timeline, mut world) = open(sample);
        let acts_left = std::iter::from_fn(|| {
            let tick = timeline.undo(&world)?;
            timeline.jump(&mut world, tick).unwrap();
            Some(world.acts().len())
        });
        assert_eq!(acts_left.collect::<Vec<_>>(), [11, 10, 9, 8, 0], "{sample}");
    }
}

#[test]
fn the_baseline_that_links_count_on_is_as_it_was_released() {
    let text = ["defaults", "scenes", "founder"].map(|name| {
        std::fs::read_to_string(format!("assets/baseline/{name}.toml")).unwrap().replace('\r', "")
    });
    assert_eq!(blake3::hash(text.concat().as_bytes()).to_hex()[..16], *"18eeccebe7cdafd4");
}

#[test]
fn no_part_of_a_save_is_named_after_a_type_or_left_without_a_name() {
    for scene in every_scene() {
        let (_, mut world) = Opening::Scene(scene).open(true, Crew::new(1)).unwrap();
        for (name, _) in world.state().parts {
            assert!(name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '.'), "{name}");
        }
    }
}

#[test]
fn a_setting_that_this_release_lacks_is_refused_as_newer() {
    let (timeline, mut world) = open("sandbox-1.save");
    let mut save = Save::of_timeline(&timeline, &mut world);
    save.about.scene += "\n[hunting]\nreach = 1.3\n";
    assert_says(
        Opening::Save(save.into()).open(false, Crew::new(1)).err().unwrap(),
        &["newer Patchvale", "hunting"],
    );
}
