//! The first bodies of a world.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use super::{BodyLaw, Genome, GenomeError, Lineage, Newborn, release};
use crate::brain::{Cue, Row};
use crate::engine::files::{LoadError, parse_named};
use crate::engine::lanes::LANES;
use crate::engine::{LawError, Registrar, Stream};
use crate::ground::Terrain;

/// The genomes that a scene can name.
pub const BUILT_IN_FOUNDERS: [(&str, &str); 2] = [
    ("patchvale", include_str!("../../assets/founders/patchvale.toml")),
    ("published", include_str!("../../assets/founders/published.toml")),
];

/// A built-in genome by name, or a genome file by path.
pub fn founder(name: &str) -> Result<Genome, LoadError<GenomeError>> {
    founder_in(name, Some(Path::new("")))
}

/// A built-in genome by name, a genome's own text, or a file in a folder if one is given.
pub fn founder_in(name: &str, folder: Option<&Path>) -> Result<Genome, LoadError<GenomeError>> {
    parse_named("genome", name, &BUILT_IN_FOUNDERS, folder, Genome::from_toml)
}

/// A body could not be placed, because every place tried would put a node on rock.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("there is no open ground with room for a body")]
pub struct NoRoomError;

/// Releases each body at a random place on the land, facing anywhere.
pub fn scatter(
    world: &mut World,
    bodies: impl Iterator<Item = (Arc<Genome>, Option<Lineage>)>,
    stream: &mut Stream,
) -> Result<(), NoRoomError> {
    const TRIES: usize = 10_000;
    let land = world.resource::<Terrain>().land();
    for (genome, lineage) in bodies {
        let mut try_a_place = || {
            let cell = stream.pick(&land)?;
            release(world, genome.clone(), stream.within(cell), stream.direction(), lineage)
        };
        (0..TRIES).find_map(|_| try_a_place()).ok_or(NoRoomError)?;
    }
    Ok(())
}

impl BodyLaw {
    /// For the guests and for the rest: the setting that names their genome, that name, and how many they are.
    fn founder_groups(&self) -> [(&'static str, &str, u32); 2] {
        [
            ("guest", &self.guest, self.guests),
            ("genome", &self.genome, self.founders.saturating_sub(self.guests)),
        ]
    }

    pub(crate) fn check_founders(&self) -> Result<(), LawError> {
        let Self { founders, guests, max, .. } = *self;
        let refuse = |key: &str, problem| Err(LawError { key: key.into(), problem });
        if founders > max {
            return refuse(
                "bodies.founders",
                format!("{founders} founders is more than bodies.max, which is {max}"),
            );
        }
        if guests > founders {
            return refuse(
                "bodies.guests",
                format!("{guests} guests is more than bodies.founders, which is {founders}"),
            );
        }
        Ok(())
    }

    /// About how many bytes the founders take.
    pub(crate) fn memory_of_founders(&self) -> u64 {
        /// The weights of a block of channels, and what it did at each moment of a window.
        const A_BLOCK: usize = 8000;
        /// A brain's two windows, and the body's place in the indexes.
        const THE_REST: usize = 9000;
        let each = |genome: Genome| {
            let mut genes = self.express(genome.temperament);
            let always_sleeps = genes.sleeps();
            genes.sleep = self.sleep;
            let halves_asleep = usize::from(always_sleeps) + usize::from(genes.sleeps());
            let blocks = genome.policy.width().div_ceil(LANES) + genome.model.width().div_ceil(LANES);
            size_of::<Newborn>()
                + blocks * A_BLOCK
                + genes.record_cells as usize * size_of::<Row>()
                + self.brain.cues as usize * size_of::<Cue>() * halves_asleep / 2
                + THE_REST
        };
        let founder_groups = self.founder_groups().into_iter().filter(|&(.., count)| count > 0);
        founder_groups
            .map(|(_, name, count)| u64::from(count) * founder_in(name, None).map_or(0, each) as u64)
            .sum()
    }
}

pub(super) fn place(settings: &BodyLaw, law: &mut Registrar) -> Result<(), LawError> {
    settings.check_founders()?;
    let mut stream = law.stream();
    for (key, name, count) in settings.founder_groups() {
        if count == 0 {
            continue;
        }
        let genome = founder_in(name, None).map_err(|error| law.refuse(key, error.to_string()))?;
        let twins = [false, settings.sleep].map(|sleep| {
            let mut twin = genome.clone();
            twin.temperament.sleep |= sleep;
            if settings.horizon > 0 {
                twin.temperament.horizon = settings.horizon;
            }
            (Arc::new(twin), None)
        });
        scatter(law.world(), twins.into_iter().cycle().take(count as usize), &mut stream)
            .map_err(|error| law.refuse("founders", error.to_string()))?;
    }
    Ok(())
}
