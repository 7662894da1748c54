//! A program can tell the library's errors apart without reading their messages.

use patchvale::body::{Genome, GenomeError, founder};
use patchvale::engine::Crew;
use patchvale::engine::files::{FormatError, LoadError};
use patchvale::history::{Link, LinkError, OpenError, Opening, ResumeError, Save};
use patchvale::scene::{Scene, SceneErrorKind};

use crate::support::*;

#[test]
fn a_scene_error_has_the_kind_of_its_cause() {
    let kind_of = |assignment| scene("hollow", &[]).set(assignment).unwrap_err().kind;
    assert_eq!(kind_of("flying.reach=1"), SceneErrorKind::UnknownName);
    assert_eq!(kind_of("herd.reach=1"), SceneErrorKind::UnknownName);
    assert_eq!(kind_of("herd.count=unknown"), SceneErrorKind::Invalid);
    assert_eq!(Scene::open("no/such/scene.toml").err().unwrap().kind, SceneErrorKind::Io);
    let crowded = scene("hollow", &["herd.count=1000000"]).start(Crew::new(1));
    assert_eq!(crowded.err().unwrap().kind, SceneErrorKind::TooLarge);
}

#[test]
fn only_a_name_that_this_release_lacks_makes_a_save_seem_newer() {
    let save = Save::of(&scene("hollow", &[]), &mut start("hollow", &[]), true);
    let resume_with = |more: &str| {
        let mut save = save.clone();
        save.about.scene += more;
        save.resume(&Scene::default(), Crew::new(1)).err().unwrap()
    };
    assert!(matches!(resume_with("\n[flying]\n"), ResumeError::UnknownSetting(_)));
    assert!(matches!(resume_with("\n[rewrite]\neffort = 'unknown'\n"), ResumeError::Scene(_)));
}

#[test]
fn a_file_is_told_apart_as_newer_or_damaged_or_of_another_format() {
    let text = founder("published").unwrap().to_toml();
    let error_of = |from, to| Genome::from_toml(&text.replacen(from, to, 1)).unwrap_err();
    assert!(matches!(
        error_of("version = 2", "version = 99"),
        GenomeError::Format(FormatError::Newer { found: 99, .. })
    ));
    assert!(matches!(error_of("-genome", "-rules"), GenomeError::Format(FormatError::OtherFormat(_))));
    assert!(matches!(error_of("split_at = 32", "split_at = "), GenomeError::Format(FormatError::Damaged(_))));
    assert!(matches!(error_of("split_at = 32", "split_at = 1e0"), GenomeError::Invalid(_)));
    assert!(matches!(founder("no/such/genome.toml"), Err(LoadError::Io { .. })));

    let save = std::fs::read("tests/samples/sandbox-1.save").unwrap();
    let cut_short = Opening::of_file("it", &save[..save.len() / 2]);
    assert!(matches!(cut_short, Err(OpenError::Format { error: FormatError::Damaged(_), .. })));
}

#[test]
fn a_link_says_why_it_cannot_be_made_or_does_not_fit() {
    let (scene, mut world) = (scene("hollow", &[]), start("hollow", &[]));
    assert_eq!(Link::to("", &scene, &mut world, false), Err(LinkError::OlderLaws));
    let link = Link::read(&Link::to("", &scene, &mut world, true).unwrap()).unwrap();
    world.step();
    assert!(matches!(link.check(&mut world), Err(LinkError::Diverged { .. })));
}
