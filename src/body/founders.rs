//! The first bodies of a world.

use std::sync::Arc;

use super::{BodyLaw, Genome, birth};
use crate::engine::files::read_text;
use crate::engine::{LawError, Registrar};
use crate::ground::Terrain;

/// The genomes that a scene can name.
pub const BUILT_IN_FOUNDERS: [(&str, &str); 1] =
    [("published", include_str!("../../assets/founders/published.toml"))];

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

pub(super) fn place(settings: &BodyLaw, law: &mut Registrar) -> Result<(), LawError> {
    const TRIES: usize = 10_000;
    if settings.founders > settings.max {
        let BodyLaw { founders, max, .. } = settings;
        return Err(
            law.refuse("founders", format!("{founders} founders is more than bodies.max, which is {max}"))
        );
    }
    let genome = founder(&settings.genome).map_err(|problem| law.refuse("genome", problem))?;
    let twins = [false, settings.sleep].map(|sleep| {
        let mut twin = genome.clone();
        twin.temperament.sleep |= sleep;
        Arc::new(twin)
    });
    let (mut stream, land) = (law.stream(), law.world().resource::<Terrain>().land());
    for genome in twins.iter().cycle().take(settings.founders as usize) {
        let mut try_a_place = || {
            let cell = stream.pick(&land)?;
            birth::place(law.world(), genome.clone(), stream.within(cell), stream.direction(), None)
        };
        if (0..TRIES).find_map(|_| try_a_place()).is_none() {
            return Err(law.refuse("founders", "there is no open ground with room for a body"));
        }
    }
    Ok(())
}
