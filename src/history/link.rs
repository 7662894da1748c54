//! A world as a link: its scene, its acts and a tick, with the digest that they should reach.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::baseline::{self, undecodable};
use super::migrations::LINK;
use super::resuming::stored_scene;
use super::strokes::{PackedActs, guess_strokes};
use super::{LinkError, PlayedAct, ResumeError, Timeline};
use crate::engine::files::{FormatError, check_laws_version};
use crate::engine::{LAWS_VERSION, Simulation, StampedAct};
use crate::scene::Scene;

const MARK: &str = "#world=";
const MOST_CHARACTERS: usize = 32_000;
const MOST_UNPACKED: u64 = 8 << 20;
/// What the acts may come to as JSON, with every dab in full.
const MOST_ACT_BYTES: u64 = 2 * MOST_UNPACKED;
const MOST_TICKS: u64 = 100_000_000;

/// A world that was shared as a URL: its scene, its acts and a tick, with the digest that replaying them should reach.
#[derive(Clone, Debug)]
pub struct Link {
    /// The [`LAWS_VERSION`] that it was made under.
    pub laws_version: u32,
    name: String,
    /// As TOML.
    scene: String,
    /// The player's acts, in order.
    pub acts: Vec<StampedAct>,
    /// For each act, whether it only carries on a stroke.
    continuing: Vec<bool>,
    /// The tick at which it was shared.
    pub tick: u64,
    /// The first 16 hex digits of the digest that the world should have at that tick.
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
    pub fn to(page: &str, scene: &Scene, world: &mut Simulation, replays: bool) -> Result<String, LinkError> {
        Self::write(page, scene, &guess_strokes(world.acts()), world, replays)
    }

    /// Like [`to`](Self::to), but keeps the strokes that the timeline knows. A link holds only the branch that the
    /// player is on.
    pub fn to_timeline(page: &str, timeline: &Timeline, world: &mut Simulation) -> Result<String, LinkError> {
        Self::write(page, &timeline.scene, &timeline.played(world), world, timeline.replays())
    }

    fn write(
        page: &str,
        scene: &Scene,
        acts: &[PlayedAct],
        world: &mut Simulation,
        replays: bool,
    ) -> Result<String, LinkError> {
        if !replays {
            return Err(LinkError::OlderLaws);
        }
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
        Self::read(&link).map_err(|_| LinkError::TooLong)?;
        Ok(link)
    }

    /// Whether a text looks like a link. It may still be damaged.
    pub fn is_meant(text: &str) -> bool {
        text.contains(MARK)
    }

    /// Decodes a URL that has `#world=` in it. White space in the code is ignored.
    pub fn read(text: &str) -> Result<Self, FormatError> {
        let not_a_link = || FormatError::OtherFormat("it is not a link to a world".into());
        // Mail and chat wrap long lines.
        let code: String = text.split_once(MARK).ok_or_else(not_a_link)?.1.split_whitespace().collect();
        FormatError::too_large_unless(
            code.len() <= MOST_CHARACTERS,
            &format!("it is over the limit of {MOST_CHARACTERS} characters"),
        )?;

        let (packed, mut json) = (BASE64.decode(code).map_err(undecodable)?, Vec::new());
        ZlibDecoder::new(&packed[..]).take(MOST_UNPACKED + 1).read_to_end(&mut json).map_err(undecodable)?;
        FormatError::too_large_unless(
            json.len() as u64 <= MOST_UNPACKED,
            &format!("it unpacks to over the limit of {} MiB", MOST_UNPACKED >> 20),
        )?;
        let mut document: Value = LINK.read(serde_json::from_slice(&json).map_err(undecodable)?)?;
        baseline::restore_genomes(&mut document, &mut { MOST_UNPACKED })?;
        Self::of_stored(serde_json::from_value(document).map_err(undecodable)?)
    }

    fn of_stored(stored: Stored) -> Result<Self, FormatError> {
        let Stored { laws_version, name, tick, digest, .. } = stored;
        let mut played = Vec::new();
        check_laws_version(laws_version)?;
        FormatError::too_large_unless(
            tick <= MOST_TICKS,
            &format!("its tick is over the limit of {MOST_TICKS}"),
        )?;
        stored.acts.unpack_into(&mut played, &mut { MOST_ACT_BYTES })?;
        let (acts, continuing): (Vec<_>, _) =
            played.into_iter().map(|act| (act.stamped, act.continues)).unzip();
        FormatError::damaged_unless(
            acts.iter().map(|act| act.tick).chain([tick]).is_sorted(),
            "its acts are out of order",
        )?;
        let scene = baseline::restore_scene(&stored.base, &stored.scene)?;
        Ok(Self { laws_version, name, scene, acts, continuing, tick, digest })
    }

    pub(super) fn played(&self) -> Vec<PlayedAct> {
        let acts =
            self.acts.iter().cloned().zip(self.continuing.iter().copied().chain(std::iter::repeat(false)));
        acts.map(|(stamped, continues)| PlayedAct { stamped, continues }).collect()
    }

    /// Its scene. `known` is any scene that knows the laws of other crates.
    pub fn scene(&self, known: &Scene) -> Result<Scene, ResumeError> {
        stored_scene(known, &self.name, &self.scene)
    }

    /// A warning to show before it replays, if it was made under older laws.
    pub fn warning(&self) -> Option<&'static str> {
        (self.laws_version < LAWS_VERSION)
            .then_some("This link was made under older laws, so the world may come out differently.")
    }

    /// Whether a world that has replayed it is the one that was shared.
    pub fn check(&self, world: &mut Simulation) -> Result<(), LinkError> {
        let found = format!("{:.16}", world.digest());
        if found == self.digest {
            Ok(())
        } else {
            Err(LinkError::Diverged { found, expected: self.digest.clone() })
        }
    }
}
