//! The first bodies of a world.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use super::birth::release_named;
use super::{BodyLaw, FounderList, Genome, GenomeError, Lineage, Newborn, release};
use crate::brain::{Cue, Row};
use crate::engine::files::{LoadError, parse_named};
use crate::engine::lanes::LANES;
use crate::engine::{Cell, Id, LawError, Place, Registrar, Stream};
use crate::ground::{Habitat, Habitats, Terrain};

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
    let land = world.resource::<Terrain>().land();
    for (genome, lineage) in bodies {
        find_room(&land, stream, |head, facing| release(world, genome.clone(), head, facing, lineage))?;
    }
    Ok(())
}

/// Tries random places on these cells until `release` takes one.
fn find_room(
    cells: &[Cell],
    stream: &mut Stream,
    mut release: impl FnMut(Place, Vec2) -> Option<Id>,
) -> Result<Id, NoRoomError> {
    const TRIES: usize = 10_000;
    let mut try_a_place = || {
        let cell = stream.pick(cells)?;
        release(stream.within(cell), stream.direction())
    };
    (0..TRIES).find_map(|_| try_a_place()).ok_or(NoRoomError)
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
        let each = |genome: &Genome| {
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
        let of_list = |name, count| {
            let list = FounderList::open_in(name, None).ok()?;
            Some(
                list.shared_among(count)
                    .map(|(founder, count)| u64::from(count) * each(&founder.genome) as u64)
                    .sum::<u64>(),
            )
        };
        let groups = self.founder_groups().into_iter().filter(|&(.., count)| count > 0);
        groups.filter_map(|(_, name, count)| of_list(name, count)).sum()
    }
}

pub(super) fn place(settings: &BodyLaw, law: &mut Registrar) -> Result<(), LawError> {
    settings.check_founders()?;
    let mut stream = law.stream();
    for (key, name, count) in settings.founder_groups() {
        if count == 0 {
            continue;
        }
        let list = FounderList::open_in(name, None).map_err(|error| law.refuse(key, error.to_string()))?;
        // Half the founders of a single genome get the sleep gene. A list says for itself what its founders are.
        let sleep = settings.sleep && list.lone_genome().is_some();
        for (founder, count) in list.shared_among(count) {
            let twins = [false, sleep].map(|sleep| {
                let mut twin = founder.genome.clone();
                twin.temperament.sleep |= sleep;
                if settings.horizon > 0 {
                    twin.temperament.horizon = settings.horizon;
                }
                Arc::new(twin)
            });
            let (cells, name) = (land_of(founder.home, law.world()), founder.name.as_deref());
            for genome in twins.iter().cycle().take(count as usize) {
                let release = |head, facing| release_named(law.world(), genome.clone(), head, facing, name);
                find_room(&cells, &mut stream, release)
                    .map_err(|error| law.refuse("founders", error.to_string()))?;
            }
        }
    }
    Ok(())
}

/// The land of a habitat, or all the land if the world has none of it.
fn land_of(home: Option<Habitat>, world: &World) -> Vec<Cell> {
    let mut land = world.resource::<Terrain>().land();
    if let Some((home, habitats)) = home.zip(world.get_resource::<Habitats>())
        && land.iter().any(|&cell| habitats.at(cell) == home)
    {
        land.retain(|&cell| habitats.at(cell) == home);
    }
    land
}
