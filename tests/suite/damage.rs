//! Files and links that are damaged, foreign or impossible.

use std::error::Error;
use std::io::Read;

use ciborium::Value;
use flate2::read::GzDecoder;
use patchvale::engine::{Crew, LAWS_VERSION, Seed, StateError};
use patchvale::history::{Opening, Save};

use crate::allocation::peak_bytes_in;
use crate::loaders::*;
use crate::mangling::{cbor, mangle};
use crate::support::*;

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

fn with_part(save: &Save, part: &str, change: impl FnOnce(&mut Value)) -> Result<Opening, StateError> {
    let (_, item) = save.state.items().find(|&(name, _)| name == part).unwrap();
    let mut value = ciborium::from_reader(item).unwrap();
    change(&mut value);
    replacing(save, part, &cbor(&value))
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

/// Tries a loader on 300 damaged samples, and on each input that the fuzzer once broke it with. Nothing may panic.
#[test]
fn every_loader_opens_or_refuses_damaged_input() {
    Crew::on_all_cores().each(LOADERS.iter(), |Loader { name, samples, load }| {
        let (samples, mut outcomes) = (samples(), [0, 0]);
        let mut try_one = |input: &[u8], what: String| match std::panic::catch_unwind(|| load(input).is_ok())
        {
            Ok(opened) => outcomes[usize::from(opened)] += 1,
            Err(_) => panic!("the {name} loader panicked on {what}"),
        };
        for seed in 0..300 {
            let mut stream = Seed(seed).stream("fuzz");
            try_one(&mangle(&samples[stream.below(samples.len())], &mut stream), format!("try {seed}"));
        }
        for found in std::fs::read_dir(format!("tests/samples/fuzz/{name}")).into_iter().flatten() {
            let path = found.unwrap().path();
            try_one(&std::fs::read(&path).unwrap(), path.display().to_string());
        }
        assert!(!outcomes.contains(&0), "the {name} loader refused and opened {outcomes:?}");
    });
}
