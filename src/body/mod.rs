//! Patch World's bodies: soft shapes that crawl by grip, sense, eat, bite, grow, split and die.

mod alone;
mod birth;
mod census;
mod comings;
mod crowd;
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
mod thought;

use bevy::prelude::*;

pub use birth::{Descent, Newborn, release};
pub use census::{Census, Death, Fate, Passages};
pub use comings::Removed;
pub use founders::{BUILT_IN_FOUNDERS, founder, founder_in, scatter};
pub use frame::{Frame, Link, PhysicsLaw};
pub use genes::{Gene, Ladders};
pub use genome::{Genome, Grip, MOST_NODES, MOST_SPRINGS, Node, Spring};
pub use law::BodyLaw;
pub use life::{Deeds, Exposure, Life, Lineage};
pub use mutation::{MutationLaw, mutate, mutate_shape};
pub use prices::{Bill, Prices};
pub use senses::{SenseLaw, Surroundings};
pub use thought::{Heredity, Mind};

use crate::engine::{Clock, Cull, Id, Law, LawError, Phase, Registrar, Stream, ensure};
use crate::ground::{ScentLaw, Terrain};

impl Law for BodyLaw {
    const NAME: &'static str = "bodies";
    const FIXED: &'static [&'static str] =
        &["genome", "founders", "horizon", "guest", "guests", "genes.record_cells"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<ScentLaw>()?;
        self.genes.check().map_err(|problem| law.refuse("genes.record_cells", problem))?;
        let crowd = crowd::Crowd::new(law.space(), law.seed().dice("lottery"));
        let census = Census::new(law.seed().dice(Self::NAME));
        law.state(census).named("census").derived(crowd).derived(Passages::default()).on_resume(check);
        law.act::<comings::Release>().act::<Cull>().upon(comings::cull).upon(comings::bury);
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

        law.systems(Phase::Think, (crowd::gather, thought::sense, thought::think).chain());
        law.systems(Phase::Push, physics::flex);
        law.systems(Phase::Move, physics::move_all);
        law.systems(Phase::Touch, (life::eat_and_pay, life::bite, life::die, birth::grow_and_split).chain());
        census::register_readings(law);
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
