//! A whole world in one file: gzip of a line of text, a CBOR heading, and then the laws' state.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::migrations::SAVE;
use super::resuming::{restore, start_chronicle, stored_scene};
use super::strokes::guess_strokes;
use super::{Branches, Position, ResumeError, StoredBranches, Timeline};
use crate::engine::files::{FormatError, Heading, check_laws_version};
use crate::engine::{Crew, LAWS_VERSION, Simulation, StampedAct, State, Trends, decode};
use crate::scene::Scene;

const MOST_HEADING_BYTES: u64 = 128 << 20;

/// A whole world at one tick, which can be written to a file and resumed.
#[derive(Clone)]
pub struct Save {
    /// Its scene, its history and its digest.
    pub about: About,
    /// What the laws registered as state.
    pub state: State,
}

/// Everything in a save but the state.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    /// The [`LAWS_VERSION`] that it was made under.
    pub laws_version: u32,
    /// The title of its scene.
    pub name: String,
    /// Its scene as TOML, with every setting.
    pub scene: String,
    /// The tick of the state.
    pub tick: u64,
    /// The acts that led to the state.
    pub acts: Vec<StampedAct>,
    /// All that was played, on every branch. Without it, the acts above are the whole history.
    #[serde(default)]
    pub branches: Option<StoredBranches>,
    /// Whether the player had paused the world.
    #[serde(default)]
    pub paused: bool,
    /// Whether the scene and the acts lead to this state. They do not if the world began under older laws.
    pub replays: bool,
    /// Whether the state holds trends and, if there are bodies, a chronicle.
    pub chronicled: bool,
    /// The state's digest in hex, which resuming checks.
    pub digest: String,
}

#[derive(Serialize, Deserialize)]
struct Contents<A, P> {
    about: A,
    parts: P,
}

impl Save {
    /// The most that a save may unpack to.
    pub const MOST_BYTES: u64 = if cfg!(target_arch = "wasm32") { 1 << 30 } else { 8 << 30 };

    /// A world with the acts that led to it.
    pub fn of(scene: &Scene, world: &mut Simulation, replays: bool) -> Self {
        let about = About {
            laws_version: LAWS_VERSION,
            name: scene.title(),
            scene: scene.to_toml(),
            tick: world.tick(),
            acts: world.acts().to_vec(),
            branches: None,
            paused: false,
            replays,
            chronicled: world.get::<Trends>().is_some(),
            digest: world.digest().to_string(),
        };
        Self { about, state: world.state() }
    }

    /// A world with every branch of its timeline.
    pub fn of_timeline(timeline: &Timeline, world: &mut Simulation) -> Self {
        let branches = timeline.pack(world);
        let mut origin = branches.as_ref().and_then(|_| timeline.needed_origin(world));
        let mut save = Self::of(&timeline.scene, origin.as_mut().unwrap_or(world), timeline.replays());
        save.about.branches = branches;
        save
    }

    /// Whether a file's bytes look like a save. It may still be damaged.
    pub fn is_meant(file: &[u8]) -> bool {
        file.starts_with(&[0x1f, 0x8b])
    }

    /// Whether a file on disk looks like a save. A pipe is not looked into, because it can be read only once.
    pub(crate) fn is_at(path: &Path) -> bool {
        let mut start = [0; 2];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && Self::is_meant(&start)
    }

    /// The file's contents before compression: the heading, and then the state.
    pub fn unpacked(&self) -> Result<(Vec<u8>, &[u8]), FormatError> {
        let mut contents = Vec::new();
        ciborium::into_writer(&Contents { about: &self.about, parts: &self.state.parts }, &mut contents)
            .expect("it is plain data");
        check_sizes(contents.len() as u64, self.state.bytes.len() as u64)?;
        let line =
            format!("{} {} {} {}\n", SAVE.name(), SAVE.version(), contents.len(), self.state.bytes.len());
        Ok(([line.into_bytes(), contents].concat(), &self.state.bytes))
    }

    /// The bytes of a save file. It fails only if the save is over the format's limits.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FormatError> {
        let ((heading, state), mut file) =
            (self.unpacked()?, GzEncoder::new(Vec::new(), Compression::fast()));
        Ok(file
            .write_all(&heading)
            .and_then(|()| file.write_all(state))
            .and_then(|()| file.finish())
            .expect("memory takes any write"))
    }

    /// Reads a save file of this release or an earlier one. No world is built yet.
    pub fn from_bytes(file: &[u8]) -> Result<Self, FormatError> {
        let mut stream = GzDecoder::new(file);
        let mut take = |length: u64| {
            let mut bytes = Vec::new();
            (&mut stream).take(length).read_to_end(&mut bytes).map(|_| bytes).map_err(|error| {
                FormatError::Damaged(match error.kind() {
                    std::io::ErrorKind::UnexpectedEof => "it is cut short".to_owned(),
                    _ => format!("it is damaged: {error}"),
                })
            })
        };
        let mut line = Vec::new();
        while line.len() < 80
            && let [byte @ b' '..=b'~'] = take(1)?[..]
        {
            line.push(byte);
        }
        let line = String::from_utf8_lossy(&line);
        let mut words = line.split(' ');
        let heading = Heading {
            format: words.next().map(String::from),
            version: words.next().and_then(|word| word.parse().ok()),
        };
        let version = SAVE.version_of(&heading)?;
        let [Some(contents), Some(state)] = [0, 1].map(|_| words.next()?.parse().ok()) else {
            return Err(FormatError::Damaged("its first line is damaged".into()));
        };
        check_sizes(contents, state)?;

        let damaged = |problem| FormatError::Damaged(format!("its heading is damaged: {problem}"));
        let mut contents = take(contents)?;
        if version < SAVE.version() {
            let mut heading: serde_json::Value = decode(&std::mem::take(&mut contents)).map_err(damaged)?;
            SAVE.migrate(version, &mut heading)?;
            ciborium::into_writer(&heading, &mut contents).expect("it is plain data");
        }
        let Contents::<About, Vec<(String, usize)>> { about, parts } = decode(&contents).map_err(damaged)?;
        check_laws_version(about.laws_version)?;
        let state = State { parts, bytes: take(state)? };
        // Reading on to the end is what checks the CRC.
        FormatError::damaged_unless(
            take(1)?.is_empty() && stream.get_ref().is_empty(),
            "it is longer than it says",
        )?;
        state.check().map_err(|error| FormatError::Damaged(error.to_string()))?;
        Ok(Self { about, state })
    }

    /// Whether the world can be played again from its start.
    pub fn replays(&self) -> bool {
        self.about.replays && self.about.laws_version == LAWS_VERSION
    }

    /// The scene, and the world as it was saved. `known` is any scene that knows the laws of other crates.
    pub fn resume(&self, known: &Scene, crew: Crew) -> Result<(Scene, Simulation), ResumeError> {
        let About { name, tick, acts, digest, .. } = &self.about;
        let scene = stored_scene(known, name, &self.about.scene)?;
        FormatError::damaged_unless(
            acts.is_sorted_by_key(|act| act.tick) && acts.last().is_none_or(|act| act.tick <= *tick),
            "its acts are out of order",
        )?;
        // Before the laws set aside memory for that many.
        let mut least_bytes = scene.law::<crate::rain::RainLaw>().map_or(0, |rain| u64::from(rain.drops));
        let is_dense = scene.law::<crate::ground::TerrainLaw>().is_some()
            || scene.law::<crate::rewrite::RewriteLaw>().is_some();
        least_bytes += if is_dense { scene.space.area() } else { 0 };
        FormatError::damaged_unless(
            least_bytes <= self.state.bytes.len() as u64,
            "its state is too small for its scene",
        )?;

        let mut world = restore(&scene, self.about.chronicled, &self.state, *tick, acts, crew)?;
        let is_intact = self.about.laws_version < LAWS_VERSION || world.digest().to_string() == *digest;
        FormatError::damaged_unless(is_intact, "it has been altered: its state does not give its digest")?;
        Ok((scene, world))
    }

    /// The tree that it holds.
    pub(crate) fn branches(&self) -> Result<Branches, FormatError> {
        let About { acts, tick, branches, .. } = &self.about;
        branches
            .as_ref()
            .map_or_else(|| Ok(Branches::straight(guess_strokes(acts), *tick, *tick)), Branches::unpack)
    }

    /// The world as it was saved, on the timeline of a tree that has grown from the save's own or is that one. The
    /// player's place in the tree may be elsewhere: [`Timeline::approach`] it next.
    pub(crate) fn resume_within(
        &self,
        known: &Scene,
        branches: Branches,
        chronicled: bool,
        crew: Crew,
    ) -> Result<(Timeline, Simulation), ResumeError> {
        let (scene, mut world) = self.resume(known, crew)?;
        start_chronicle(&mut world, chronicled);
        let saved = self.about.branches.as_ref().map_or(self.about.acts.len(), StoredBranches::branch);
        FormatError::damaged_unless(saved <= branches.acts().len(), "its state is not part of its history")?;
        let mut timeline = Timeline::new(scene, branches, self.replays());
        timeline.adopt(&mut world, Position { branch: saved, tick: self.about.tick })?;
        Ok((timeline, world))
    }
}

fn check_sizes(contents: u64, state: u64) -> Result<(), FormatError> {
    let problem = format!(
        "it is over the limit of {} MiB unpacked, or {} MiB for its scene and acts",
        Save::MOST_BYTES >> 20,
        MOST_HEADING_BYTES >> 20
    );
    FormatError::too_large_unless(contents <= MOST_HEADING_BYTES && state <= Save::MOST_BYTES, &problem)
}
