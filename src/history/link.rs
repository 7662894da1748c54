//! A world as a link: its scene, its acts and a tick, with the digest that they should reach.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::migrations::LINK;
use super::resuming::stored_scene;
use super::strokes::{PackedActs, guess_strokes};
use super::{PlayedAct, Timeline, baseline};
use crate::engine::files::check_laws_version;
use crate::engine::{LAWS_VERSION, Simulation, StampedAct, ensure};
use crate::scene::Scene;

const MARK: &str = "#world=";
const MOST_CHARACTERS: usize = 32_000;
const MOST_UNPACKED: u64 = 8 << 20;
/// What the acts may come to as JSON, with every dab in full.
const MOST_ACT_BYTES: u64 = 2 * MOST_UNPACKED;
const MOST_TICKS: u64 = 100_000_000;

#[derive(Clone, Debug)]
pub struct Link {
    pub laws_version: u32,
    name: String,
    /// As TOML.
    scene: String,
    pub acts: Vec<StampedAct>,
    /// For each act, whether it only carries on a stroke.
    continuing: Vec<bool>,
    pub tick: u64,
    /// Its first 16 hex digits.
    pub digest: String,
}

/// The JSON that a link's code unpacks to.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    laws_version: u32,
    name: String,
    /// One of the baseline's scenes, and the difference from it.
    base: String,
    scene: Value,
    acts: PackedActs,
    tick: u64,
    digest: String,
}

impl Link {
    /// Where `node web/serve.mjs` serves the page.
    pub const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

    /// A link to this world on a page, or why it has to be shared as a file.
    pub fn to(page: &str, scene: &Scene, world: &mut Simulation, replays: bool) -> Result<String, String> {
        Self::write(page, scene, &guess_strokes(world.acts()), world, replays)
    }

    /// The same for a world with a timeline, which knows its strokes. A link holds only the branch that it is on.
    pub fn to_timeline(page: &str, timeline: &Timeline, world: &mut Simulation) -> Result<String, String> {
        Self::write(page, &timeline.scene, &timeline.played(world), world, timeline.replays())
    }

    fn write(
        page: &str,
        scene: &Scene,
        acts: &[PlayedAct],
        world: &mut Simulation,
        replays: bool,
    ) -> Result<String, String> {
        ensure(replays, "this world began under older laws, so a link cannot replay it; share it as a save")?;
        let (base, difference) = baseline::shorten_scene(&scene.to_toml())?;
        let mut document = serde_json::json!(Stored {
            format: LINK.name(),
            version: LINK.version(),
            laws_version: LAWS_VERSION,
            name: scene.title(),
            base,
            scene: difference,
            acts: PackedActs::of(acts),
            tick: world.tick(),
            digest: format!("{:.16}", world.digest()),
        });
        baseline::shorten_genomes(&mut document);
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
        let packed = packer.write_all(document.to_string().as_bytes()).and_then(|()| packer.finish());
        let page = page.split('#').next().unwrap_or(page);
        let link = format!("{page}{MARK}{}", BASE64.encode(packed.expect("memory takes any write")));
        // Reading it back holds it to every limit.
        Self::read(&link).map_err(|_| "this world's history is too long for a link; share it as a save")?;
        Ok(link)
    }

    /// Whether a text is meant as a link, sound or not.
    pub fn is_meant(text: &str) -> bool {
        text.contains(MARK)
    }

    pub fn read(text: &str) -> Result<Self, String> {
        // Mail and chat wrap long lines.
        let code: String =
            text.split_once(MARK).ok_or("it is not a link to a world")?.1.split_whitespace().collect();
        ensure(
            code.len() <= MOST_CHARACTERS,
            &format!("it is over the limit of {MOST_CHARACTERS} characters"),
        )?;
        let damaged = |error: &dyn std::fmt::Display| format!("it is cut short or altered ({error})");
        let (packed, mut json) = (BASE64.decode(code).map_err(|error| damaged(&error))?, Vec::new());
        ZlibDecoder::new(&packed[..])
            .take(MOST_UNPACKED + 1)
            .read_to_end(&mut json)
            .map_err(|error| damaged(&error))?;
        ensure(
            json.len() as u64 <= MOST_UNPACKED,
            &format!("it unpacks to over the limit of {} MiB", MOST_UNPACKED >> 20),
        )?;
        let mut document: Value =
            LINK.read(serde_json::from_slice(&json).map_err(|error| damaged(&error))?)?;
        baseline::restore_genomes(&mut document, &mut { MOST_UNPACKED })?;
        Self::of_stored(serde_json::from_value(document).map_err(|error| damaged(&error))?)
    }

    fn of_stored(stored: Stored) -> Result<Self, String> {
        let Stored { laws_version, name, tick, digest, .. } = stored;
        let mut played = Vec::new();
        check_laws_version(laws_version)?;
        ensure(tick <= MOST_TICKS, &format!("its tick is over the limit of {MOST_TICKS}"))?;
        stored.acts.unpack_into(&mut played, &mut { MOST_ACT_BYTES })?;
        let (acts, continuing): (Vec<_>, _) =
            played.into_iter().map(|act| (act.stamped, act.continues)).unzip();
        ensure(acts.iter().map(|act| act.tick).chain([tick]).is_sorted(), "its acts are out of order")?;
        let scene = baseline::restore_scene(&stored.base, &stored.scene)?;
        Ok(Self { laws_version, name, scene, acts, continuing, tick, digest })
    }

    pub(super) fn played(&self) -> Vec<PlayedAct> {
        let acts =
            self.acts.iter().cloned().zip(self.continuing.iter().copied().chain(std::iter::repeat(false)));
        acts.map(|(stamped, continues)| PlayedAct { stamped, continues }).collect()
    }

    /// `known` is any scene that knows the laws of other crates.
    pub fn scene(&self, known: &Scene) -> Result<Scene, String> {
        stored_scene(known, &self.name, &self.scene)
    }

    /// What to say before it replays.
    pub fn warning(&self) -> Option<&'static str> {
        (self.laws_version < LAWS_VERSION)
            .then_some("This link was made under older laws, so the world may come out differently.")
    }

    /// Whether a world that has replayed it is the one that was shared.
    pub fn check(&self, world: &mut Simulation) -> Result<(), String> {
        let found = format!("{:.16}", world.digest());
        ensure(
            found == self.digest,
            &format!(
                "the world came out differently from the one that was shared: its digest is {found}, and the link's is {:.16}",
                self.digest
            ),
        )
    }
}
