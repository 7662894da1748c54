use patchvale::engine::Crew;
use patchvale::herd::HerdLaw;
use patchvale::scene::{BUILT_IN_SCENES, Scene};

use crate::support::*;

fn error_of(text: &str) -> String {
    let mut scene = Scene::default();
    scene.read("my.toml", text).and_then(|()| scene.start(Crew::new(1)).map(drop)).unwrap_err().to_string()
}

#[test]
fn a_printed_scene_opens_as_the_same_world_however_it_is_saved() {
    for (name, _) in BUILT_IN_SCENES {
        let (text, mut original) = (scene(name, &[]).to_toml(), start(name, &[]));
        original.run(20);
        let file = tempfile::NamedTempFile::new().unwrap();
        for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "  \r\n\r\n"))] {
            std::fs::write(&file, saved).unwrap();
            let mut copy = start(file.path().to_str().unwrap(), &[]);
            copy.run(20);
            assert_eq!(copy.digest(), original.digest(), "{name}");
        }
    }
}

#[test]
fn a_mistake_is_named_with_its_file_line_key_and_what_is_allowed() {
    let cases: [(&str, &[&str]); 17] = [
        ("\n# nothing\n", &["my.toml", "it is empty"]),
        ("[herd]\n\ncuont = 3", &["my.toml:3", "[herd]", "`cuont`", "did you mean `count`", "radius"]),
        ("[Herd]", &["my.toml:1", "did you mean `herd`"]),
        ("[bodies.prices]\nalvie = 1", &["my.toml:2", "[bodies.prices]", "did you mean `alive`"]),
        ("[herd]\ncount = -1", &["my.toml:2", "herd.count cannot be -1", "from 0 to 1000000"]),
        ("[herd]\nspeed = nan", &["my.toml:2", "herd.speed cannot be nan"]),
        ("[herd]\ncount = 1.5", &["a whole number"]),
        ("herd = 5", &["my.toml:1", "a table with keys among count"]),
        ("[world]\nedges = 'cliffs'", &["\"torus\" or \"walls\""]),
        ("[[acts]]\nact = 'fire'", &["my.toml:1", "a `tick` from 0 up"]),
        (
            "[terrain]\n[[acts]]\ntick = 3\nact = 'fire'",
            &[
                "my.toml:2",
                "act 1 of [[acts]]",
                "one of: fill, mud, paint, reseed, rock, rules, set, soil, spring",
            ],
        ),
        ("[herd\n", &["my.toml", "line 1"]),
        ("\n[rain]", &["my.toml:2", "rain: needs [moisture]"]),
        ("[terrain]\nmap = '''\n..\n.x'''", &["my.toml:2", "row 2, column 2 is 'x'"]),
        ("[terrain]\nmap = '''\n..\n...'''", &["row 2 has 3 cells, but row 1 has 2"]),
        ("extends = 'valley'\nworld = { width = 9000, height = 9000 }", &["9000 x 9000", "limit"]),
        ("extends = 'pasture'\nterrain = { rock = 1, mud = 0, ponds = 0 }", &["no dry land"]),
    ];
    for (text, phrases) in cases {
        assert_says(error_of(text), phrases);
    }
}

#[test]
fn a_scene_extends_files_beside_it_and_can_switch_laws_off() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    write("kin.toml", &patchvale::body::founder("published").unwrap().to_toml());
    write("base.toml", "extends = 'valley'\nherd.count = 7\nbodies.genome = 'kin.toml'");
    let top = write(
        "top.toml",
        "extends = 'base.toml'\nlightning.on = false\nsprings.on = false\n[rain]\non = false\ndrops = 5",
    );
    let mut world = start(&top, &[]);
    assert_eq!((world.resource::<HerdLaw>().count, world.readings().get("drops")), (7, None));
    assert_says(
        Scene::open(&write("loop.toml", "extends = 'loop.toml'")).err().unwrap(),
        &["loop.toml:1", "circle"],
    );
}
