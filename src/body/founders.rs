//! The first bodies of a world.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use super::{BodyLaw, Genome, Lineage, release};
use crate::engine::files::parse_named;
use crate::engine::{LawError, Registrar, Stream};
use crate::ground::Terrain;

/// The genomes that a scene can name.
pub const BUILT_IN_FOUNDERS: [(&str, &str); 2] = [
    ("patchvale", include_str!("../../assets/founders/patchvale.toml")),
    ("published", include_str!("../../assets/founders/published.toml")),
];

/// A built-in genome by name, or a genome file by path.
pub fn founder(name: &str) -> Result<Genome, String> {
    founder_in(name, Some(Path::new("")))
}

/// A built-in genome by name, a genome's own text, or a file in a folder if one is given.
pub fn founder_in(name: &str, folder: Option<&Path>) -> Result<Genome, String> {
    parse_named("genome", name, &BUILT_IN_FOUNDERS, folder, Genome::from_toml)
}

/// Releases each body at a random place on the land, facing anywhere.
pub fn scatter(
    world: &mut World,
    bodies: impl Iterator<Item = (Arc<Genome>, Option<Lineage>)>,
    stream: &mut Stream,
) -> Result<(), String> {
    const TRIES: usize = 10_000;
    let land = world.resource::<Terrain>().land();
    for (genome, lineage) in bodies {
        let mut try_a_place = || {
            let cell = stream.pick(&land)?;
            release(world, genome.clone(), stream.within(cell), stream.direction(), lineage)
        };
        (0..TRIES).find_map(|_| try_a_place()).ok_or("there is no open ground with room for a body")?;
    }
    Ok(())
}

pub(super) fn place(settings: &BodyLaw, law: &mut Registrar) -> Result<(), LawError> {
    let BodyLaw { founders, guests, max, .. } = *settings;
    if founders > max {
        return Err(
            law.refuse("founders", format!("{founders} founders is more than bodies.max, which is {max}"))
        );
    }
    if guests > founders {
        return Err(law
            .refuse("guests", format!("{guests} guests is more than bodies.founders, which is {founders}")));
    }
    let mut stream = law.stream();
    for (key, name, count) in
        [("guest", &settings.guest, guests), ("genome", &settings.genome, founders - guests)]
    {
        if count == 0 {
            continue;
        }
        let genome = founder_in(name, None).map_err(|problem| law.refuse(key, problem))?;
        let twins = [false, settings.sleep].map(|sleep| {
            let mut twin = genome.clone();
            twin.temperament.sleep |= sleep;
            if settings.horizon > 0 {
                twin.temperament.horizon = settings.horizon;
            }
            (Arc::new(twin), None)
        });
        scatter(law.world(), twins.into_iter().cycle().take(count as usize), &mut stream)
            .map_err(|problem| law.refuse("founders", problem))?;
    }
    Ok(())
}
