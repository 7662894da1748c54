//! The first bodies of a world.

use std::sync::Arc;

use bevy::prelude::*;

use super::{BodyLaw, Genome, Lineage, release};
use crate::engine::files::read_text;
use crate::engine::{LawError, Registrar, Stream};
use crate::ground::Terrain;

/// The genomes that a scene can name.
pub const BUILT_IN_FOUNDERS: [(&str, &str); 2] = [
    ("patchvale", include_str!("../../assets/founders/patchvale.toml")),
    ("published", include_str!("../../assets/founders/published.toml")),
];

/// A built-in genome by name, or a genome file by path.
pub fn founder(name: &str) -> Result<Genome, String> {
    let text = match BUILT_IN_FOUNDERS.iter().find(|(built_in, _)| built_in.eq_ignore_ascii_case(name)) {
        Some((_, text)) => (*text).to_owned(),
        None => read_text(name.as_ref()).map_err(|error| {
            let names = BUILT_IN_FOUNDERS.map(|(name, _)| name).join(", ");
            format!("{name} is not a built-in genome ({names}), and cannot be read as a file: {error}")
        })?,
    };
    Genome::from_toml(&text).map_err(|error| format!("{name}: {error}"))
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
        let genome = founder(name).map_err(|problem| law.refuse(key, problem))?;
        let twins = [false, settings.sleep].map(|sleep| {
            let mut twin = genome.clone();
            twin.temperament.sleep |= sleep;
            (Arc::new(twin), None)
        });
        scatter(law.world(), twins.into_iter().cycle().take(count as usize), &mut stream)
            .map_err(|problem| law.refuse("founders", problem))?;
    }
    Ok(())
}
