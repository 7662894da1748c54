//! Files and links that are damaged, foreign or impossible; and fuzzing of every loader.

use std::error::Error;
use std::io::{Read, Write};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ciborium::Value;
use flate2::{Compression, read::GzDecoder, read::ZlibDecoder, write::GzEncoder, write::ZlibEncoder};
use patchvale::body::{Genome, founder};
use patchvale::engine::{Crew, LAWS_VERSION, Ledger, Seed, State, StateError, Stream};
use patchvale::history::{Link, OpenError, Opening, Save};
use patchvale::rewrite::BUILT_IN_RULES;
use patchvale::scene::Scene;

use crate::allocation::peak_bytes_in;
use crate::support::*;

fn small_scenes() -> [Scene; 4] {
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
fn played(scene: &Scene) -> (Save, String) {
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

fn link_of(json: &[u8]) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
    format!("#world={}", BASE64.encode(packer.write_all(json).and_then(|()| packer.finish()).unwrap()))
}

fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn json_of(link: &str) -> String {
    String::from_utf8(all_of(ZlibDecoder::new(&BASE64.decode(&link["#world=".len()..]).unwrap()[..])))
        .unwrap()
}

/// Opens a world and runs it for a while, or says why it was refused.
fn try_out(opening: Result<Opening, impl Error + 'static>) -> Result<(), Box<dyn Error>> {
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

#[track_caller]
fn assert_refused<E: Error + 'static>(open: impl FnOnce() -> Result<Opening, E>, cause: &str) {
    let peak = peak_bytes_in(|| assert_says(try_out(open()).unwrap_err(), &[cause]));
    assert!(peak < 40 << 20, "{peak} bytes for {cause}");
}

#[test]
fn a_truncated_altered_foreign_newer_or_oversized_save_is_refused_with_the_cause() {
    let (save, _) = played(&small_scenes()[0]);
    let (file, refused) = (save.to_bytes().unwrap(), |file: &[u8], cause| {
        assert_refused(|| Opening::of_file("it", file), cause)
    });
    [2, 30, file.len() / 2, file.len() - 3]
        .into_iter()
        .for_each(|length| refused(&file[..length], "cut short"));
    for place in (10..file.len()).step_by(997) {
        let mut altered = file.clone();
        altered[place] ^= 0x10;
        // About one flip in a hundred only points at another copy of the same bytes, which is no damage.
        let mut unpacked = Vec::new();
        if GzDecoder::new(&altered[..]).read_to_end(&mut unpacked).is_err()
            || unpacked != all_of(GzDecoder::new(&file[..]))
        {
            refused(&altered, "it: ");
        }
    }
    refused(&[&file[..], b"more"].concat(), "longer than it says");
    refused(&gzip(b"a letter"), "not a save file");
    refused(b"\xff\xd8\xff\xe0", "not a save");
    refused(b"\x89PNG\r\n", "damaged PNG");
    refused(&gzip(b"patchvale-save 3 10 10\n"), "version 3 of the save format");
    refused(&gzip(b"patchvale-save 1 10 99999999999999\n"), "over the limit");
    refused(
        &gzip(&[&all_of(GzDecoder::new(&file[..]))[..], &vec![0; 100 << 20]].concat()),
        "longer than it says",
    );

    let changed = |change: fn(&mut Save)| {
        let mut save = save.clone();
        change(&mut save);
        save.to_bytes().unwrap()
    };
    refused(&changed(|save| save.about.laws_version = LAWS_VERSION + 1), "version 2 of the laws");
    refused(&changed(|save| save.about.digest = "0".into()), "altered");
    refused(
        &changed(|save| {
            save.about.scene = "extends = 'valley'\nworld = { width = 8192, height = 8192 }".into()
        }),
        "too small for its scene",
    );
    refused(&changed(|save| save.about.scene = "extends = 'Cargo.toml'".into()), "unknown scene");
}

#[test]
fn a_truncated_altered_foreign_newer_or_oversized_link_is_refused_with_the_cause() {
    let (_, link) = played(&small_scenes()[0]);
    let refused = |link: &str, cause| assert_refused(|| Opening::named(link), cause);
    let changed = |sound: &str, faulty: &str| link_of(json_of(&link).replacen(sound, faulty, 1).as_bytes());
    (1..9).chain([100, 200]).for_each(|cut| refused(&link[..link.len() - cut], "cut short or altered"));
    refused(&format!("{}AAAA{}", &link[..60], &link[64..]), "cut short or altered");
    refused(&link_of(b"{}"), "not a link");
    refused(&changed("\"version\":2", "\"version\":3"), "version 3 of the link format");
    refused(&changed("\"laws_version\":1", "\"laws_version\":2"), "version 2 of the laws");
    refused(&changed("\"tick\":27", "\"tick\":27000000000"), "over the limit");
    refused(
        &changed("\"genome\":null", "\"genome\":\"Cargo.toml\""),
        "not a built-in genome (patchvale, published, natives, evolved)",
    );
    let endless_stroke = format!("\"runs\":[[0,0,1,1,\"{}\"],", "P".repeat(4 << 20));
    refused(&changed("\"runs\":[", &endless_stroke), "over the limit");
    refused(&format!("#world={}", "A".repeat(40_000)), "over the limit");
    refused(&link_of(&vec![b' '; 20 << 20]), "over the limit");
    assert!(try_out(Opening::named(&format!(" {}\r\n {} ", &link[..70], &link[70..]))).is_ok());
}

/// The save with one part changed, as older laws' so that no digest stands in the way.
fn with_part(save: &Save, part: &str, change: impl FnOnce(&mut Value)) -> Result<Opening, StateError> {
    let (mut state, mut change) = (State::default(), Some(change));
    for (name, item) in save.state.items() {
        let start = state.bytes.len();
        match change.take_if(|_| name == part) {
            Some(change) => {
                let mut value = ciborium::from_reader(item).unwrap();
                change(&mut value);
                ciborium::into_writer(&value, &mut state.bytes).unwrap();
            }
            None => state.bytes.extend(item),
        }
        state.parts.push((name.into(), state.bytes.len() - start));
    }
    assert!(change.is_none(), "there is no part {part}");
    state.check()?;
    Ok(Opening::Save(
        Save { about: patchvale::history::About { laws_version: 0, ..save.about.clone() }, state }.into(),
    ))
}

fn at<'a>(value: &'a mut Value, path: &str) -> &'a mut Value {
    path.split_whitespace().fold(value, |value, step| match value {
        Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
        Value::Map(entries) => {
            &mut entries.iter_mut().find(|(key, _)| key.as_text() == Some(step)).unwrap().1
        }
        _ => panic!("there is no {step}"),
    })
}

#[test]
fn a_well_formed_save_with_impossible_contents_is_refused() {
    let [valley, _, sandbox, meadow] = small_scenes().map(|scene| played(&scene).0);
    let cases: [(&Save, &str, &str, Value, &str); 14] = [
        (&valley, "world.ledger", "expected", 5.into(), "its mass adds up to"),
        (&valley, "bodies.lives", "0 1 energy", 999.into(), "its mass adds up to"),
        (&valley, "bodies.frames", "0 1 nodes 1 0", f64::NAN.into(), "NaN"),
        (&valley, "bodies.minds", "0 1 input 0", vec![0xffu8; 64].into(), "NaN"),
        (&valley, "bodies.frames", "0 1 links 0 b", 77.into(), "frame does not fit"),
        (&valley, "bodies.minds", "0 1 codes 0 cells 0", 9999.into(), "brain does not fit"),
        (&valley, "bodies.genomes", "0 1 springs 0 port", 8.into(), "its port is 8"),
        (&valley, "bodies.streams", "", Value::Array(vec![]), "0 rows"),
        (&valley, "bodies.census", "deaths", 999.into(), "census"),
        (&valley, "herd.places", "0 1 cell 0", 12.into(), "outside"),
        (&valley, "food.food", "space width", 13.into(), "do not fill"),
        (&valley, "fire.cells", "states cells 0", 6.into(), "out of range"),
        (&sandbox, "rewrite.board", "cells cells 0", 50.into(), "out of range"),
        (&meadow, "grass.tiles", "tiles root mixed", 0.into(), "malformed"),
    ];
    for (save, part, path, value, cause) in cases {
        try_out(with_part(save, part, |_| {})).unwrap();
        assert_refused(|| with_part(save, part, |item| *at(item, path) = value), cause);
    }
}

fn mangle_value(value: &mut Value, stream: &mut Stream) {
    let length = value.as_array().map(Vec::len).or(value.as_map().map(Vec::len)).unwrap_or(0);
    let chosen = stream.below(length.max(1));
    match value {
        Value::Array(items) if length > 0 => match stream.below(25) {
            0 => _ = items.remove(chosen),
            1 => items.push(items[chosen].clone()),
            2 => items.clear(),
            _ => mangle_value(&mut items[chosen], stream),
        },
        Value::Map(entries) if length > 0 && stream.chance(0.97) => {
            mangle_value(&mut entries[chosen].1, stream)
        }
        Value::Integer(now) => {
            let near = i128::from(*now) + stream.below(5) as i128 - 2;
            let far = stream.pick(&[
                0,
                1,
                -1,
                7,
                64,
                255,
                65_535,
                i32::MAX.into(),
                i32::MIN.into(),
                u32::MAX.into(),
                i64::MAX.into(),
                u64::MAX.into(),
                near,
                near,
                near,
            ]);
            *value = far.unwrap().try_into().map_or(Value::Null, Value::Integer);
        }
        Value::Float(now) => {
            *now = stream.pick(&[0.0, -*now, *now + 1.0, *now * 1e3, 1e-40, 3e38, -3e38, 1e9]).unwrap()
        }
        Value::Bool(now) => *now = !*now,
        Value::Bytes(bytes) => {
            *bytes = bytes.iter().map(|&byte| if stream.chance(0.1) { 0x7e } else { byte }).collect()
        }
        Value::Text(text) => *text = mangle_text(text, stream),
        _ => *value = if value.is_null() { 1.into() } else { Value::Null },
    }
}

fn mangle_text(text: &str, stream: &mut Stream) -> String {
    const ODD: [&str; 20] = [
        "0",
        "-1",
        "1",
        "2",
        "9",
        "255",
        "1e9",
        "1e-9",
        "nan",
        "inf",
        "99999999999999999999",
        "true",
        "''",
        "[]",
        "{}",
        "é",
        "\n",
        "@9,9",
        "?",
        "",
    ];
    let mut words: Vec<_> = text
        .split_inclusive(|letter: char| !(letter.is_alphanumeric() || "._-@".contains(letter)))
        .map(String::from)
        .collect();
    for _ in 0..1 + stream.below(3) {
        let numbers: Vec<_> = (0..words.len())
            .filter(|&word| words[word].starts_with(|first: char| first.is_ascii_digit()))
            .collect();
        let Some(word) = stream
            .pick(&numbers)
            .filter(|_| stream.chance(0.6))
            .or((!words.is_empty()).then(|| stream.below(words.len())))
        else {
            break;
        };
        let end = words[word].chars().last().map(String::from).unwrap_or_default();
        words[word] = match stream.below(6) {
            0 => String::new(),
            1 => words[stream.below(words.len())].clone(),
            _ => stream.pick(&ODD).unwrap().to_owned() + &end,
        };
    }
    words.concat()
}

/// Nothing may panic. It makes 300 tries, or goes on for `PATCHVALE_FUZZ_SECONDS`; a failure names the try to repeat.
fn fuzz(try_one: impl Fn(&mut Stream) -> Result<(), Box<dyn Error>>) {
    let setting = |name| std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(0);
    let (start, time, mut outcomes) =
        (Instant::now(), Duration::from_secs(setting("PATCHVALE_FUZZ_SECONDS")), [0, 0]);
    let mut failures = Vec::new();
    for seed in (0..).take_while(|&tries| tries < 300 || start.elapsed() < time) {
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            try_one(&mut Seed(seed).stream("fuzz"))
        })) {
            Ok(outcome) => outcomes[usize::from(outcome.is_ok())] += 1,
            Err(_) => failures.push(seed),
        }
    }
    println!("{outcomes:?} refused and opened");
    assert!(
        failures.is_empty() && !outcomes.contains(&0),
        "tries {failures:?} panicked; {outcomes:?} refused and opened"
    );
}

#[test]
fn fuzzed_saves_open_or_are_refused() {
    let saves = small_scenes().map(|scene| played(&scene).0);
    fuzz(|stream| {
        let save = &saves[stream.below(8).saturating_sub(4)];
        if stream.chance(0.1) {
            let (heading, state) = save.unpacked()?;
            let mut bytes = [&heading[..], state].concat();
            let within = if stream.chance(0.5) { heading.len() } else { bytes.len() };
            bytes[stream.below(within)] = stream.below(256) as u8;
            return try_out(Opening::of_file("it", &gzip(&bytes)));
        }
        let part = &save.state.parts[stream.below(save.state.parts.len())].0;
        try_out(with_part(save, part, |value| {
            (0..1 + stream.below(2)).for_each(|_| mangle_value(value, stream))
        }))
    });
}

#[test]
fn fuzzed_links_open_or_are_refused() {
    let links = small_scenes().map(|scene| json_of(&played(&scene).1));
    fuzz(|stream| try_out(Opening::named(&link_of(mangle_text(&links[stream.below(4)], stream).as_bytes()))));
}

#[test]
fn fuzzed_scenes_open_or_are_refused() {
    let uncommented = |scene: Scene| {
        scene.to_toml().lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
    };
    let scenes: Vec<_> =
        small_scenes().into_iter().map(uncommented).chain([scene("hollow", &[]).to_brief_toml()]).collect();
    fuzz(|stream| try_out(Opening::of_file("it", mangle_text(&scenes[stream.below(5)], stream).as_bytes())));
}

#[test]
fn fuzzed_genomes_open_or_are_refused() {
    let (text, scene) = (founder("published").unwrap().to_toml(), small_scenes()[0].clone());
    let (body, brain) = text.split_at(text.find("[genome.policy]").unwrap());
    fuzz(|stream| {
        let text =
            if stream.chance(0.7) { mangle_text(body, stream) + brain } else { mangle_text(&text, stream) };
        let mut scene = scene.clone();
        Genome::from_toml(&text)?;
        scene.put("bodies.genome", text.into(), "it", None).unwrap();
        try_out(Ok::<_, OpenError>(Opening::Scene(scene)))
    });
}

#[test]
fn fuzzed_rule_sets_open_or_are_refused() {
    let texts: Vec<_> = BUILT_IN_RULES
        .iter()
        .map(|&(_, text)| text)
        .chain([include_str!("../samples/snad.json"); 2])
        .collect();
    fuzz(|stream| {
        let mut scene = scene(
            "sandbox",
            &[
                "world.width=11",
                "world.height=7",
                "rewrite.effort=0.1",
                ["world.edges=torus", "seed=2"][stream.below(2)],
            ],
        );
        scene
            .put(
                "rewrite.rules",
                (mangle_text(stream.pick(&texts).unwrap(), stream) + "\n").into(),
                "it",
                None,
            )
            .unwrap();
        try_out(Ok::<_, OpenError>(Opening::Scene(scene)))
    });
}
