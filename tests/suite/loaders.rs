//! Every loader as a function of bytes, with sound input for it. The tests and the fuzzer in `fuzz/` share them.

use std::error::Error;
use std::io::{BufRead, Read, Write};
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use flate2::{Compression, read::GzDecoder, read::ZlibDecoder, write::GzEncoder, write::ZlibEncoder};
use patchvale::body::{Genome, founder};
use patchvale::engine::{Crew, Ledger, Seed, State, StateError};
use patchvale::history::{About, Chronicle, Link, OpenError, Opening, Save};
use patchvale::lab::sweep::Experiment;
use patchvale::lesson::Lesson;
use patchvale::rewrite::{BUILT_IN_RULES, LANDSCAPE_RULES, RuleSet};
use patchvale::scene::Scene;

use crate::mangling::cbor;
use crate::support::{random_act, scene};

type Outcome = Result<(), Box<dyn Error>>;

pub struct Loader {
    pub name: &'static str,
    pub samples: fn() -> Vec<Vec<u8>>,
    /// Loads some input and uses it, or says why it was refused.
    pub load: fn(&[u8]) -> Outcome,
}

macro_rules! files {
    ($($path:literal),+) => { || vec![$(include_bytes!(concat!("../../", $path)).into()),+] };
}

pub const LOADERS: [Loader; 10] = [
    Loader { name: "scene", samples: scenes, load: |file| try_out(Opening::of_file("it", file)) },
    Loader {
        name: "rules",
        samples: || BUILT_IN_RULES.iter().chain(&LANDSCAPE_RULES).map(|&(_, text)| text.into()).collect(),
        load: load_rules,
    },
    Loader { name: "snad", samples: files!("tests/samples/snad.json"), load: load_rules },
    Loader {
        name: "genome",
        samples: || ["published", "patchvale"].map(|name| founder(name).unwrap().to_toml().into()).into(),
        load: |file| {
            Genome::from_toml(str::from_utf8(file)?)?;
            try_with(small_scenes()[0].clone(), "bodies.genome", str::from_utf8(file)?)
        },
    },
    Loader { name: "save", samples: parts_of_saves, load: load_part_of_a_save },
    Loader {
        name: "link",
        samples: || PLAYED.iter().map(|(_, link)| json_of(link).into()).collect(),
        load: |json| try_out(Opening::named(&link_of(json))),
    },
    Loader {
        name: "lesson",
        samples: files!(
            "assets/lessons/epidemic.toml",
            "assets/lessons/fences.toml",
            "assets/lessons/pictures.toml",
            "assets/lessons/learning.toml",
            "assets/lessons/village.toml"
        ),
        load: |file| {
            Lesson::read(str::from_utf8(file)?)?;
            try_with_few_creatures(file)
        },
    },
    Loader {
        name: "grid",
        samples: files!(
            "tests/samples/grids/gdal.asc",
            "tests/samples/grids/gdal-degrees.asc",
            "tests/samples/grids/gdal-nan.asc",
            "tests/samples/grids/r-terra.asc"
        ),
        load: try_with_few_creatures,
    },
    Loader {
        name: "experiment",
        samples: files!(
            "examples/studies/epidemic.toml",
            "examples/sleep.toml",
            "examples/minds-search.toml"
        ),
        load: |bytes| {
            let folder = tempfile::tempdir()?;
            std::fs::write(folder.path().join("it.toml"), bytes)?;
            let experiment = Experiment::open(&folder.path().join("it.toml"))?;
            Ok(experiment.scene(experiment.runs() - 1).map(drop)?)
        },
    },
    Loader { name: "migrations", samples: released_files, load: load_a_released_file },
];

static PLAYED: LazyLock<[(Save, String); 4]> = LazyLock::new(|| small_scenes().map(|scene| played(&scene)));

const RELEASED_SAVES: [(&str, &[u8]); 3] = [
    ("sandbox", include_bytes!("../samples/played-sandbox-1.save")),
    ("ring", include_bytes!("../samples/ring-1.save")),
    ("wildfire", include_bytes!("../samples/wildfire-1.save")),
];

fn scenes() -> Vec<Vec<u8>> {
    let uncommented = |scene: Scene| {
        scene.to_toml().lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
    };
    small_scenes()
        .into_iter()
        .map(uncommented)
        .chain([scene("hollow", &[]).to_brief_toml()])
        .map(Vec::from)
        .collect()
}

fn try_with(mut scene: Scene, key: &str, text: &str) -> Outcome {
    scene.put(key, format!("{text}\n").into(), "it", None)?;
    try_out(Ok::<_, OpenError>(Opening::Scene(scene)))
}

fn load_rules(file: &[u8]) -> Outcome {
    let text = str::from_utf8(file)?;
    let mut world = match RuleSet::read(text)?.needs_a_landscape() {
        true => small_scenes()[0].clone(),
        false => scene(
            "sandbox",
            &["world.width=11", "world.height=7", ["world.edges=torus", "seed=2"][file.len() % 2]],
        ),
    };
    world.set("rewrite.effort=0.1")?;
    try_with(world, "rewrite.rules", text)
}

fn try_with_few_creatures(file: &[u8]) -> Outcome {
    let Opening::Scene(mut scene) = Opening::of_file("it", file)? else { return Ok(()) };
    for (law, key) in [("bodies", "founders"), ("herd", "count"), ("food", "settling")] {
        if scene.laws_on().any(|it| it == law) {
            scene.set(&format!("{law}.{key}=3"))?;
        }
    }
    try_out(Ok::<_, OpenError>(Opening::Scene(scene)))
}

/// Each is a line that names a save and its heading or one of its parts, and then the CBOR to put in that place.
fn parts_of_saves() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for (number, (save, _)) in PLAYED.iter().enumerate() {
        for (part, item) in save.state.items().chain([("heading", &cbor(&save.about)[..])]) {
            samples.push([format!("{number} {part}\n").as_bytes(), item].concat());
        }
    }
    samples
}

fn load_part_of_a_save(mut input: &[u8]) -> Outcome {
    let line = first_line(&mut input)?;
    let (number, part) = line.split_once(' ').ok_or("it names no part")?;
    let (save, _) = PLAYED.get(number.parse::<usize>()?).ok_or("there is no such save")?;
    if part == "heading" {
        let save = Save { about: ciborium::from_reader(input)?, state: save.state.clone() };
        return try_out(Opening::of_file("it", &save.to_bytes()?));
    }
    try_out(replacing(save, part, input))
}

/// The save with one part replaced, as older laws' so that no digest stands in the way.
pub fn replacing(save: &Save, part: &str, replacement: &[u8]) -> Result<Opening, StateError> {
    let mut state = State::default();
    for (name, item) in save.state.items() {
        let item = if name == part { replacement } else { item };
        state.bytes.extend(item);
        state.parts.push((name.into(), item.len()));
    }
    state.check()?;
    Ok(Opening::Save(Save { about: About { laws_version: 0, ..save.about.clone() }, state }.into()))
}

/// A save's heading and its state.
fn unpack(save: &[u8]) -> (serde_json::Value, Vec<u8>) {
    let bytes = all_of(GzDecoder::new(save));
    let mut rest = &bytes[..];
    first_line(&mut rest).unwrap();
    (ciborium::from_reader(&mut rest).unwrap(), rest.into())
}

/// Each is a line that says what follows: the JSON of a link, a chronicle or a save's heading, in version 1.
fn released_files() -> Vec<Vec<u8>> {
    let links =
        [include_str!("../samples/played-sandbox-1.link"), include_str!("../samples/ring-link-1.txt")];
    let links = links.map(|link| ("link", json_of(link[link.find('#').unwrap()..].trim())));
    let saves = RELEASED_SAVES.map(|(name, save)| (name, unpack(save).0.to_string()));
    let all = links
        .into_iter()
        .chain(saves)
        .chain([("chronicle", include_str!("../samples/chronicle-1.json").into())]);
    all.map(|(kind, json)| format!("{kind}\n{json}").into()).collect()
}

fn load_a_released_file(mut input: &[u8]) -> Outcome {
    match &first_line(&mut input)?[..] {
        "link" => try_out(Opening::named(&link_of(input))),
        "chronicle" => Ok(Chronicle::from_json(str::from_utf8(input)?).map(drop)?),
        name => {
            let (_, save) = RELEASED_SAVES.iter().find(|it| it.0 == name).ok_or("there is no such save")?;
            let (heading, state) =
                (cbor(&serde_json::from_slice::<serde_json::Value>(input)?), unpack(save).1);
            let line = format!("patchvale-save 1 {} {}\n", heading.len(), state.len());
            try_out(Opening::of_file("it", &gzip(&[line.into(), heading, state].concat())))
        }
    }
}

fn first_line(input: &mut &[u8]) -> std::io::Result<String> {
    input.lines().next().unwrap_or(Ok(String::new()))
}

pub fn small_scenes() -> [Scene; 4] {
    let small = ["world.width=12", "world.height=9"];
    let valley = [
        "bodies.founders=3",
        "bodies.max=5",
        "herd.count=3",
        "rain.drops=8",
        "food.settling=30",
        "lightning.chance=0.1",
        "rain.radius=3",
    ];
    [
        scene("genesis", &[&small[..], &valley].concat()),
        scene(
            "wildfire",
            &[&small[..], &["acts=[{ tick = 2, act = 'fire', x = 5, y = 5, radius = 2 }]"]].concat(),
        ),
        scene("sandbox", &small),
        scene("meadow", &["grass.clearings=2", "grass.largest_clearing=9", "grass.every=3", "herd.count=4"]),
    ]
}

/// A save and a link of a scene after some ticks and acts.
pub fn played(scene: &Scene) -> (Save, String) {
    let ((mut timeline, mut world), mut stream) =
        (Opening::Scene(scene.clone()).open(true, Crew::new(1)).unwrap(), Seed(3).stream("test"));
    world.run(25);
    let acts = std::iter::repeat_with(|| random_act(&world, &mut stream))
        .filter(|act| act["act"] == "set" || act["radius"] == 0);
    acts.take(4)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|act| timeline.act(&mut world, act, false).unwrap());
    timeline.jump(&mut world, 27).unwrap();
    (Save::of_timeline(&timeline, &mut world), Link::to("", scene, &mut world, true).unwrap())
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut file = GzEncoder::new(Vec::new(), Compression::fast());
    file.write_all(bytes).and_then(|()| file.finish()).unwrap()
}

pub fn link_of(json: &[u8]) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
    format!("#world={}", BASE64.encode(packer.write_all(json).and_then(|()| packer.finish()).unwrap()))
}

pub fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

pub fn json_of(link: &str) -> String {
    String::from_utf8(all_of(ZlibDecoder::new(&BASE64.decode(&link["#world=".len()..]).unwrap()[..])))
        .unwrap()
}

/// Opens a world and runs it for a while, or says why it was refused.
pub fn try_out(opening: Result<Opening, impl Error + 'static>) -> Result<(), Box<dyn Error>> {
    let opening = opening?;
    let scene = match &opening {
        Opening::Scene(scene) => Some(scene.clone()),
        Opening::Link(link) => Some(link.scene(&Scene::default())?),
        Opening::Save(_) => None,
    };
    // A large world is legal, and only slow.
    let is_large = |mut scene: Scene| {
        let counts = ["food", "herd", "rain", "bodies", "grass", "scent"].map(|law| {
            let sizes =
                ["settling", "count", "drops", "founders", "clearings", "largest_clearing", "mouthful"];
            let fields = scene
                .fields(law)
                .unwrap()
                .into_iter()
                .filter(|field| sizes.iter().any(|size| field.key.ends_with(size)));
            fields
                .map(|field| field.value.read().to_string().parse::<f64>().unwrap() as u64)
                .max()
                .unwrap_or(0)
        });
        counts.into_iter().any(|count| count > 6000) || (20_000..=8192 * 8192).contains(&scene.space.area())
    };
    if scene.is_some_and(is_large) {
        return Ok(());
    }
    let (mut timeline, mut world) = opening.open(true, Crew::new(1))?;
    (0..30).try_for_each(|_| timeline.step(&mut world))?;
    world.report();
    assert_eq!(
        world.resource::<Ledger>().first_breach().filter(|_| !matches!(opening, Opening::Save(_))),
        None
    );
    Ok(())
}
