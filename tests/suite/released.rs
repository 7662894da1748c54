//! What earlier releases stored. The saves and links of version 1 were written by commit 4449a23, and the digests are
//! its own. Journals and designs came after that release, so their samples are from a later build.

use patchvale::autosave::{Autosaves, StorageEvent, StorageRequest};
use patchvale::body::founder;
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
    // A link names the list of founders, and does not carry it.
    let later = ["baseline/scenes-2", "founders/evolved"]
        .map(|name| std::fs::read_to_string(format!("assets/{name}.toml")).unwrap().replace('\r', ""));
    assert_eq!(blake3::hash(later.concat().as_bytes()).to_hex()[..16], *"759f742062a0e98e");
    let latest = ["baseline/scenes-3", "founders/natives"]
        .map(|name| std::fs::read_to_string(format!("assets/{name}.toml")).unwrap().replace('\r', ""));
    assert_eq!(blake3::hash(latest.concat().as_bytes()).to_hex()[..16], *"ce67fe5a7c35bdc4");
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
    save.about.scene += "\n[flying]\nreach = 1.3\n";
    assert_says(
        Opening::Save(save.into()).open(false, Crew::new(1)).err().unwrap(),
        &["newer Patchvale", "flying"],
    );
}

/// Answers every request from a storage that holds one sample, under this name.
fn serve(autosaves: &mut Autosaves, name: &str, sample: &str) {
    while let requests = autosaves.take_requests()
        && !requests.is_empty()
    {
        for request in requests {
            let event = match request {
                StorageRequest::Read(name) => {
                    StorageEvent::Read(name, Ok(std::fs::read(format!("tests/samples/{sample}")).unwrap()))
                }
                _ => StorageEvent::Listed(Ok(vec![name.into()])),
            };
            autosaves.handle(event).unwrap();
        }
    }
}

#[test]
fn a_journal_of_version_1_opens_with_its_branches_and_leads_to_the_digest_that_it_did() {
    let (mut autosaves, name) = (Autosaves::default(), "1.1.60.hollow.journal");
    autosaves.start(1);
    serve(&mut autosaves, name, "hollow-1.journal");
    let saved = autosaves.worlds().remove(0);
    assert_eq!((saved.title(), saved.seed(), saved.picture().is_some()), ("hollow", Some(1), true));
    autosaves.fetch(saved);
    serve(&mut autosaves, name, "hollow-1.journal");

    let continued = autosaves.take_fetched().unwrap().open(&Default::default(), Crew::new(1)).unwrap();
    let (mut timeline, mut world) = (continued.timeline, continued.world);
    assert!(continued.paused && continued.remark.is_none());
    assert_eq!((timeline.branches().ends().len(), timeline.branches().here().tick), (2, 60));
    timeline.jump(&mut world, 60).unwrap();
    assert_eq!(format!("{:.16}", world.digest()), "05e399b26f655b79");
}

#[test]
fn a_design_of_version_1_opens_with_its_name_and_genome() {
    let mut autosaves = Autosaves::default();
    autosaves.start(1);
    serve(&mut autosaves, "1.1.0.Crawler.design", "crawler-1.design");
    let (_, design) = autosaves.designs().next().unwrap();
    assert_eq!(
        (&*design.name, &design.genome),
        ("Crawler", &founder("tests/samples/genome-1.toml").unwrap())
    );
}
