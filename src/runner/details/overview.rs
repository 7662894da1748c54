//! The figures of a whole world.

use serde::{Deserialize, Serialize};

use crate::engine::{Ledger, Reading, Simulation, Trends};
use crate::ground::{Grass, SunLaw, Terrain};
use crate::rewrite::Board;

/// What the world card and the notices show.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// The figures of every law that is on.
    pub readings: Vec<(String, Reading)>,
    /// Each place that holds mass, with its units.
    pub mass: Vec<(String, u64)>,
    /// The first tick at which the mass did not add up.
    pub mass_breach: Option<u64>,
    /// The ticks in a day and in a season, in a world with a sun.
    pub day_and_season: Option<[u64; 2]>,
    /// The bytes that the grass takes, and that a flat field of bits would.
    pub grass_bytes: Option<[u64; 2]>,
    /// Whether grass is all that the ground has.
    pub is_only_grass: bool,
    /// How many places each rewrite rule matches.
    pub match_counts: Vec<usize>,
    /// What the laws have to tell the player.
    pub notices: Vec<String>,
    /// Once no body is alive, a tick at which some were.
    pub last_thriving: Option<u64>,
}

impl Overview {
    pub(super) fn of(world: &mut Simulation) -> Self {
        let readings = world.readings();
        let (ledger, grass) = (world.resource::<Ledger>(), world.get::<Grass>().map(|grass| &grass.tiles));
        Self {
            readings: readings.iter().map(|(key, reading)| (key.into(), reading)).collect(),
            mass: ledger.accounts().iter().map(|&(place, units)| (place.into(), units)).collect(),
            mass_breach: ledger.first_breach(),
            day_and_season: world.get::<SunLaw>().map(|sun| [sun.day, sun.season].map(u64::from)),
            grass_bytes: grass.map(|tiles| [tiles.bytes(), tiles.size().as_u64vec2().element_product() / 8]),
            is_only_grass: grass.is_some() && world.get::<Terrain>().is_none(),
            match_counts: world.get::<Board>().into_iter().flat_map(Board::match_counts).collect(),
            notices: world.notices().collect(),
            last_thriving: world
                .get()
                .filter(|_| readings.get("bodies") == Some(0.0))
                .and_then(last_thriving),
        }
    }

    /// One reading, if its law is on.
    pub fn reading(&self, key: &str) -> Option<Reading> {
        self.readings.iter().find(|(name, _)| name == key).map(|&(_, reading)| reading)
    }
}

/// The last tick with 20 bodies, or else the first with any.
fn last_thriving(trends: &Trends) -> Option<u64> {
    let alive = trends.of("bodies")?;
    let thriving =
        alive.iter().rfind(|[_, bodies]| *bodies >= 20.0).or(alive.iter().find(|[_, bodies]| *bodies > 0.0));
    thriving.map(|&[tick, _]| tick as u64)
}
