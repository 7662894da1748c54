//! A world as a link: its scene, its acts and a tick, with the digest that they should reach.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use crate::engine::files::{Heading, check_laws_version};
use crate::engine::{LAWS_VERSION, Simulation, StampedAct, ensure};
use crate::scene::Scene;

const FORMAT: &str = "patchvale-link";
const VERSION: u32 = 1;
const MARK: &str = "#world=";
const MOST_CHARACTERS: usize = 32_000;
const MOST_UNPACKED: u64 = 8 << 20;
const MOST_TICKS: u64 = 100_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    format: String,
    version: u32,
    pub laws_version: u32,
    name: String,
    /// As TOML, with only the settings that differ from their defaults.
    scene: String,
    pub acts: Vec<StampedAct>,
    pub tick: u64,
    /// Its first 16 hex digits.
    pub digest: String,
}

impl Link {
    /// Where `node web/serve.mjs` serves the page.
    pub const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

    /// A link to this world on a page, or why it has to be shared as a file.
    pub fn to(page: &str, scene: &Scene, world: &mut Simulation, replays: bool) -> Result<String, String> {
        ensure(replays, "this world began under older laws, so a link cannot replay it; share it as a save")?;
        let link = Self {
            format: FORMAT.into(),
            version: VERSION,
            laws_version: LAWS_VERSION,
            name: scene.title(),
            scene: scene.to_brief_toml(),
            acts: world.acts().to_vec(),
            tick: world.tick(),
            digest: format!("{:.16}", world.digest()),
        };
        let (json, mut packer) = (
            serde_json::to_vec(&link).expect("it is plain data"),
            ZlibEncoder::new(Vec::new(), Compression::best()),
        );
        let code = BASE64
            .encode(packer.write_all(&json).and_then(|()| packer.finish()).expect("memory takes any write"));
        let fits =
            code.len() <= MOST_CHARACTERS && json.len() as u64 <= MOST_UNPACKED && link.tick <= MOST_TICKS;
        ensure(fits, "this world's history is too long for a link; share it as a save")?;
        Ok(format!("{}{MARK}{code}", page.split('#').next().unwrap_or(page)))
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
        let heading: Heading = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;
        heading.check("link", VERSION, "`patchvale link` makes one")?;

        let link: Self = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;
        check_laws_version(link.laws_version)?;
        ensure(link.tick <= MOST_TICKS, &format!("its tick is over the limit of {MOST_TICKS}"))?;
        ensure(
            link.acts.iter().map(|act| act.tick).chain([link.tick]).is_sorted(),
            "its acts are out of order",
        )?;
        Ok(link)
    }

    /// `known` is any scene that knows the laws of other crates.
    pub fn scene(&self, known: &Scene) -> Result<Scene, String> {
        let mut scene = known.blank();
        scene.read_sealed("its scene", &self.scene).map_err(|error| error.to_string())?;
        self.name.clone_into(&mut scene.name);
        Ok(scene)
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
