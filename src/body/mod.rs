//! Patch World's bodies: soft shapes that crawl by grip, sense, eat, bite, grow, split and die.

mod birth;
mod census;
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
pub use founders::{BUILT_IN_FOUNDERS, founder, scatter};
pub use frame::{Frame, Link, PhysicsLaw};
pub use genes::{Gene, Ladders};
pub use genome::{Genome, Grip, MOST_NODES, MOST_SPRINGS, Node, Spring};
pub use genome_file::GenomeError;
pub use law::BodyLaw;
pub use life::{Deeds, Exposure, Life, Lineage};
pub use mutation::{MutationLaw, mutate, mutate_shape};
pub use prices::{Bill, Prices};
pub use senses::{SenseLaw, Surroundings};
pub use thought::{Heredity, Mind};

use crate::engine::{Law, LawError, Phase, Registrar, Stream};
use crate::ground::ScentLaw;

impl Law for BodyLaw {
    const NAME: &'static str = "bodies";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<ScentLaw>()?;
        self.genes.check().map_err(|problem| law.refuse("genes.record_cells", problem))?;
        let crowd = crowd::Crowd::new(law.space(), law.seed().dice("lottery"));
        let census = Census::new(law.seed().dice(Self::NAME));
        law.state(census).derived(crowd).derived(Passages::default());
        law.mass("bodies", |bodies: Query<(&Life, &Frame)>| {
            bodies
                .iter()
                .map(|(life, frame)| u64::from(life.energy) + frame.nodes().len() as u64)
                .sum::<u64>()
        });
        founders::place(self, law)?;
        law.column::<Life, Life>().column::<Life, Frame>().column::<Life, Mind>();
        law.column::<Life, Heredity>().column::<Life, Stream>();

        law.systems(Phase::Think, (crowd::gather, thought::think).chain());
        law.systems(Phase::Push, physics::flex);
        law.subschedule(physics::Substep, (physics::springs, physics::contact, physics::grip).chain());
        law.derived(physics::SubstepsDone(0))
            .systems(Phase::Move, (physics::substeps, physics::settle).chain());
        law.systems(Phase::Touch, (life::eat_and_pay, life::bite, life::die, birth::grow_and_split).chain());
        census::register_readings(law);
        Ok(())
    }
}
