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
use super::{Alongside, Branches, LinkError, PlayedAct, ResumeError, Timeline};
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
    other: Option<OtherBranch<Vec<PlayedAct>>>,
}

/// The branch that was shown beside the player's.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct OtherBranch<Acts> {
    /// How many of the player's acts it begins with, and its own after those.
    shared: usize,
    acts: Acts,
    /// The tick from which the two are compared.
    fork: u64,
    digest: String,
}

fn short_digest(world: &mut Simulation) -> String {
    format!("{:.16}", world.digest())
}

fn check_digest(world: &mut Simulation, expected: &str) -> Result<(), LinkError> {
    let found = short_digest(world);
    if found == expected { Ok(()) } else { Err(LinkError::Diverged { found, expected: expected.into() }) }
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other: Option<OtherBranch<PackedActs>>,
}

impl Link {
    /// Where `node web/serve.mjs` serves the page.
    pub const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

    /// A link to this world on a page, or why it has to be shared as a file.
    pub fn to(page: &str, scene: &Scene, world: &mut Simulation, replays: bool) -> Result<String, LinkError> {
        Self::write(page, scene, &guess_strokes(world.acts()), world, replays, None)
    }

    /// Like [`to`](Self::to), but keeps the strokes that the timeline knows. A link holds only the branch that the
    /// player is on.
    pub fn to_timeline(page: &str, timeline: &Timeline, world: &mut Simulation) -> Result<String, LinkError> {
        Self::write(page, &timeline.scene, &timeline.played(world), world, timeline.replays(), None)
    }

    /// A link to two branches side by side, which stand at the same tick.
    pub fn to_pair(
        page: &str,
        timeline: &Timeline,
        world: &mut Simulation,
        other: &mut Alongside,
    ) -> Result<String, LinkError> {
        let (own, others) = (timeline.played(world), other.timeline.played(&other.world));
        let shared = own.iter().zip(&others).take_while(|(own, other)| own == other).count();
        let other = OtherBranch {
            shared,
            acts: PackedActs::of(&others[shared..]),
            fork: timeline.branches().compared().map_or(0, |compared| compared.tick).min(world.tick()),
            digest: short_digest(&mut other.world),
        };
        Self::write(page, &timeline.scene, &own, world, timeline.replays(), Some(other))
    }

    fn write(
        page: &str,
        scene: &Scene,
        acts: &[PlayedAct],
        world: &mut Simulation,
        replays: bool,
        other: Option<OtherBranch<PackedActs>>,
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
            digest: short_digest(world),
            other,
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
        let unpack = |OtherBranch { shared, acts: packed, fork, digest }: OtherBranch<PackedActs>| {
            let mut own = Vec::new();
            packed.unpack_into(&mut own, &mut { MOST_ACT_BYTES })?;
            let line = acts.iter().take(shared).chain(own.iter().map(|act| &act.stamped));
            let is_sound =
                shared <= acts.len() && fork <= tick && line.map(|it| it.tick).chain([tick]).is_sorted();
            FormatError::damaged_unless(is_sound, "its acts are out of order").map(|()| OtherBranch {
                shared,
                acts: own,
                fork,
                digest,
            })
        };
        let other = stored.other.map(unpack).transpose()?;
        let scene = baseline::restore_scene(&stored.base, &stored.scene)?;
        Ok(Self { laws_version, name, scene, acts, continuing, tick, digest, other })
    }

    fn played(&self) -> Vec<PlayedAct> {
        let acts =
            self.acts.iter().cloned().zip(self.continuing.iter().copied().chain(std::iter::repeat(false)));
        acts.map(|(stamped, continues)| PlayedAct { stamped, continues }).collect()
    }

    /// Its history, with the player at tick 0.
    pub(super) fn branches(&self) -> Branches {
        match self.other.clone() {
            Some(other) => Branches::pair(self.played(), other.shared, other.acts, other.fork, self.tick),
            None => Branches::straight(self.played(), 0, self.tick),
        }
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
        check_digest(world, &self.digest)
    }

    /// Like [`check`](Self::check), for the other world of a pair. It always passes for a link to one world.
    pub fn check_other(&self, world: &mut Simulation) -> Result<(), LinkError> {
        self.other.as_ref().map_or(Ok(()), |other| check_digest(world, &other.digest))
    }
}
