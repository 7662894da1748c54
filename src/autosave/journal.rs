//! A world's journal: its scene and every act on every branch, with no state. It is small enough to write at each act.
//!
//! The file is gzip of JSON lines: a heading, a picture, the scene, and then the acts in batches. Each line is a gzip
//! member of its own, so the ones that have not changed are not compressed again.

use std::io::{BufReader, Read, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use image::RgbImage;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::damaged;
use crate::engine::files::{Format, FormatError, check_laws_version};
use crate::engine::{LAWS_VERSION, Simulation};
use crate::history::{Branches, Outline, PackedActs, ResumeError, StoredBranches, Timeline, stored_scene};
use crate::picture::thumbnail;
use crate::scene::Scene;

const JOURNAL: Format<Value> = Format { kind: "journal", hint: "autosaves write them", migrations: &[] };
const MOST_BYTES: u64 = 256 << 20;
/// A batch of acts is closed at this many, or at this many bytes of JSON.
const BATCH_ACTS: usize = 512;
const BATCH_BYTES: usize = 16 << 10;

/// What a journal says besides the world's history.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct PlayState {
    pub paused: bool,
    /// Saves of this world that spare a replay from its start, the latest first. Any may be missing.
    pub saves: Vec<String>,
    /// Identifies the link that the world was opened from.
    pub link: Option<String>,
    /// Whether it only ran behind an offer to continue another world.
    pub unattended: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct JournalHeading {
    format: String,
    version: u32,
    laws_version: u32,
    pub name: String,
    pub seed: u64,
    replays: bool,
    pub circumstances: PlayState,
    pub outline: Outline,
}

pub(super) struct Journal {
    pub heading: JournalHeading,
    pub picture: RgbImage,
    pub file: std::sync::Arc<[u8]>,
}

fn lines(file: &[u8]) -> impl Iterator<Item = Result<Value, FormatError>> {
    let text = BufReader::new(MultiGzDecoder::new(file).take(MOST_BYTES));
    serde_json::Deserializer::from_reader(text).into_iter().map(|line| line.map_err(damaged))
}

fn parse<T: serde::de::DeserializeOwned>(line: Option<Result<Value, FormatError>>) -> Result<T, FormatError> {
    serde_json::from_value(line.ok_or_else(|| FormatError::Damaged("it is cut short".into()))??)
        .map_err(damaged)
}

impl Journal {
    /// Reads only the heading and the picture.
    pub fn read(file: std::sync::Arc<[u8]>) -> Result<Self, FormatError> {
        let mut lines = lines(&file);
        let heading: JournalHeading = JOURNAL.read(parse(lines.next())?)?;
        check_laws_version(heading.laws_version)?;
        let (width, height, pixels): (u8, u8, String) = parse(lines.next())?;
        let pixels = BASE64.decode(pixels).map_err(damaged)?;
        let is_whole = pixels.len() == 3 * usize::from(width) * usize::from(height);
        let picture =
            RgbImage::from_raw(width.into(), height.into(), pixels).filter(|_| is_whole).unwrap_or_default();
        drop(lines);
        Ok(Self { heading, picture, file })
    }

    /// Whether the scene and the acts are enough, with no save.
    pub fn replays(&self) -> bool {
        self.heading.replays && self.heading.laws_version == LAWS_VERSION
    }

    pub fn history(&self, known: &Scene) -> Result<(Scene, Branches), ResumeError> {
        let mut lines = lines(&self.file).skip(2);
        let scene = stored_scene(known, &self.heading.name, &parse::<String>(lines.next())?)?;
        let acts = lines.map(|line| parse(Some(line))).collect::<Result<_, _>>()?;
        Ok((scene, Branches::unpack(&StoredBranches { outline: self.heading.outline.clone(), acts })?))
    }
}

/// Writes one world's journals, keeping the lines that stay the same from one to the next.
#[derive(Default)]
pub(super) struct JournalWriter {
    picture: RgbImage,
    picture_line: Vec<u8>,
    /// The scene and the closed batches, and how many acts those hold.
    settled: Vec<u8>,
    settled_acts: usize,
}

/// One line of the file, compressed on its own.
fn member(json: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&[json, b"\n"].concat()).and_then(|()| packer.finish()).expect("memory takes any write")
}

fn json(line: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(line).expect("it is plain data")
}

impl JournalWriter {
    pub fn update_picture(&mut self, world: &Simulation) {
        self.picture = thumbnail(world);
        self.picture_line =
            member(&json(&(self.picture.width(), self.picture.height(), BASE64.encode(&*self.picture))));
    }

    pub fn write(&mut self, timeline: &Timeline, circumstances: PlayState) -> Journal {
        if self.settled.is_empty() {
            self.settled = member(&json(&timeline.scene.to_toml()));
        }
        let (mut batches, mut open_batch) =
            (timeline.branches().acts()[self.settled_acts..].chunks(BATCH_ACTS), Vec::new());
        while let Some(batch) = batches.next() {
            let text = json(&PackedActs::of(batch));
            open_batch = member(&text);
            if batches.len() > 0 || batch.len() == BATCH_ACTS || text.len() >= BATCH_BYTES {
                self.settled.append(&mut open_batch);
                self.settled_acts += batch.len();
            }
        }
        let heading = JournalHeading {
            format: JOURNAL.name(),
            version: JOURNAL.version(),
            laws_version: LAWS_VERSION,
            name: timeline.scene.title(),
            seed: timeline.scene.seed.0,
            replays: timeline.replays(),
            circumstances,
            outline: timeline.branches().outline().clone(),
        };
        let file = [&member(&json(&heading))[..], &self.picture_line, &self.settled, &open_batch].concat();
        Journal { heading, picture: self.picture.clone(), file: file.into() }
    }
}
