//! Patch World's bodies: soft shapes that crawl by grip, sense, eat, bite, grow, split and die.

mod alone;
mod appetite;
mod birth;
mod census;
mod crowd;
mod ecology;
mod experiments;
mod founder_list;
mod founders;
mod frame;
mod genes;
mod genome;
mod genome_file;
mod law;
mod life;
mod mutation;
mod physics;
mod prices;
mod senses;
mod spawning;
mod thought;
mod tick;

use bevy::prelude::*;

pub use appetite::{Appetite, Likings, Taste};
pub use birth::{Descent, Newborn, release};
pub use census::{BirthsAndDeaths, Census, Death, Fate};
pub use ecology::{AgeingLaw, Carrion, Flavours, FlavoursLaw, HuntingLaw, Palate, Stomach};
pub(crate) use ecology::{BitterMouthfuls, scents_ahead};
pub use experiments::{Treatment, Treatments};
pub(crate) use founder_list::BUILT_IN_GENOMES;
pub use founder_list::{Founder, FounderList};
pub use founders::{BUILT_IN_FOUNDERS, founder};
pub(crate) use founders::{founder_in, scatter};
pub use frame::{Frame, Link, PhysicsLaw};
pub use genes::{Gene, Ladders};
pub use genome::{Genome, GenomeError, Grip, MOST_NODES, MOST_SPRINGS, Node, Spring};
pub use law::BodyLaw;
pub use life::{Deeds, Exposure, Life, Lineage};
pub(crate) use mutation::mutate_shape;
pub use mutation::{MutationLaw, mutate};
pub use prices::{Bill, Prices};
pub use senses::SenseLaw;
pub(crate) use senses::Surroundings;
pub use spawning::Removed;
pub use thought::{Heredity, Mind, PromptForecasts};

use crate::engine::{Clock, Cull, Id, Law, LawError, Registrar, Stream, Tool, ensure};
use crate::ground::{HabitatsLaw, ScentLaw, Terrain};

impl Law for BodyLaw {
    const NAME: &'static str = "bodies";
    const FIXED: &'static [&'static str] =
        &["genome", "founders", "horizon", "guest", "guests", "genes.record_cells"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<ScentLaw>()?;
        self.genes.check().map_err(|problem| law.refuse("genes.record_cells", problem))?;
        let crowd = crowd::Crowd::new(law.space(), law.seed().dice("lottery"));
        let census = Census::new(law.seed().dice(Self::NAME));
        law.state(census).named("census").derived(crowd).derived(BirthsAndDeaths::default()).on_resume(check);
        law.act::<spawning::Release>().act::<Cull>().upon(spawning::cull).upon(spawning::bury);
        law.mass("bodies", |bodies: Query<(&Life, &Frame)>| {
            bodies
                .iter()
                .map(|(life, frame)| u64::from(life.energy) + frame.nodes().len() as u64)
                .sum::<u64>()
        });
        if !law.is_resuming() {
            founders::place(self, law)?;
        }
        law.column::<Life, Life>().named("lives").column::<Life, Frame>().named("frames");
        law.column::<Life, Mind>().named("minds").column::<Life, Heredity>().named("genomes");
        law.column::<Life, Stream>().named("streams");

        experiments::register(law);
        tick::register(law);
        if law.has::<HabitatsLaw>() {
            ecology::register_foraging(law);
        }
        census::register_readings(law);
        law.tool(Tool::stamp(
            "bodies",
            3,
            "Release bodies: the workshop's while it is open, or else founders",
        ));
        law.tool(Cull::tool());
        Ok(())
    }
}

/// Says what is impossible about the bodies of a loaded state.
fn check(world: &mut World) -> Result<(), String> {
    let mut bodies = world.query::<(&Id, &Life, Option<(&Frame, &Mind, &Heredity, &Stream)>)>();
    let (census, terrain, now) =
        (world.resource::<Census>(), world.resource::<Terrain>(), world.resource::<Clock>().tick);
    let living = census.enrolled.checked_sub(census.deaths).filter(|_| census.enrolled < 1 << 53);
    ensure(living == Some(bodies.iter(world).count() as u64), "its census does not match the living")?;
    bodies.iter(world).try_for_each(|(id, life, rest)| {
        let (frame, mind, genome, _) = rest.ok_or("a body lacks a part")?;
        genome
            .check()
            .map_err(|error| error.to_string())
            .and_then(|()| {
                ensure(
                    frame.fits(genome, *world.resource()),
                    "its frame does not fit its genome or the world",
                )
            })
            .and_then(|()| ensure(frame.cells().all(|cell| !terrain.tile(cell).is_rock()), "it lies in rock"))
            .and_then(|()| {
                ensure(mind.fits(&genome.policy, &genome.model), "its brain does not fit its genome")
            })
            .and_then(|()| ensure(id.0 <= census.enrolled && life.born <= now, "it is not born yet"))
            .map_err(|problem| format!("body {id}: {problem}"))
    })
}
