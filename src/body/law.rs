//! The settings of life.

use super::{Ladders, MutationLaw, PhysicsLaw, Prices, SenseLaw};
use crate::brain::{BrainLaw, Temperament};

crate::settings! {
    /// Bodies that evolve and learn.
    pub struct BodyLaw {
        /// The founders' genome: a built-in one by name, a genome file, or a list of genomes.
        genome: String = "patchvale".into();
        /// How many founders there are. Each starts a lineage.
        founders: u32 = 220, 0..=100_000;
        /// A horizon for the founders to plan with. At 0 they keep their genome's.
        horizon: u32 = 0, 0..=8;
        /// A second genome, for some of the founders to have.
        guest: String = "published".into();
        /// How many of them have it. Theirs are the first lineages.
        guests: u32 = 0, 0..=100_000;
        /// The units of mass that each founder is given.
        endowment: u32 = 20, 11..=1000;
        /// The most bodies alive at once.
        max: u32 = 500, 0..=100_000;
        /// The nodes that a body is born with.
        newborn_nodes: u8 = 3, 2..=10;
        /// A body grows a node each tick while its energy is above this.
        growth_reserve: u32 = 6, 1..=1000;
        /// How far behind its parent's tail a child appears, in cells.
        birth_gap: f32 = 1.2, 0.0..=100.0;
        /// How far it may face from straight away, in radians.
        birth_turn: f32 = 0.5, 0.0..=3.2;
        /// The spread by which birth scales resting lengths and grips. At 0 there is no birth noise.
        birth_noise: f32 = 0.08, 0.0..=1.0;
        /// A body tries to bite when its mouth is opened past this.
        bite_threshold: f32 = 0.5, 0.0..=1.0;
        /// The chance that a bite lands.
        bite_chance: f32 = 0.5, 0.0..=1.0;
        /// Ticks of pain after a bite.
        pain: u8 = 3, 0..=255;
        /// Whether bodies can bite.
        biting: bool = true;
        /// Whether a bite takes a node from a body with no energy.
        injury: bool = true;
        /// Whether bodies grow. If not, they are born whole.
        growth: bool = true;
        /// Whether the dark hides scent and sends sleepers to sleep.
        night: bool = true;
        /// Whether the sleep gene works. If it does, half the founders have it.
        sleep: bool = true;
        /// Whether models keep records.
        records: bool = true;
        /// Whether slow weights learn in a life.
        slow_learning: bool = true;
        /// Whether bodies with a horizon plan.
        planning: bool = true;
        /// Whether muscles get their gene's noise.
        motor_noise: bool = true;
        /// Springs, muscles and contact.
        physics: PhysicsLaw = PhysicsLaw::default();
        /// The chance each tick of dropping a unit.
        prices: Prices = Prices::default();
        /// Where and how sharply a head senses.
        senses: SenseLaw = SenseLaw::default();
        /// Learning, planning and sleep.
        brain: BrainLaw = BrainLaw::default();
        /// The values that genes step through.
        genes: Ladders = Ladders::default();
        /// What a birth may change.
        mutation: MutationLaw = MutationLaw::default();
    }
}

impl BodyLaw {
    /// What a body's genes come to, with the rules that are switched off knocked out.
    pub fn express(&self, genes: Temperament) -> Temperament {
        Temperament {
            motor_noise: if self.motor_noise { genes.motor_noise } else { 0.0 },
            horizon: if self.planning { genes.horizon } else { 0 },
            record_cells: if self.records { genes.record_cells } else { 0 },
            slow_rate: if self.slow_learning { genes.slow_rate } else { 0.0 },
            sleep: self.sleep && genes.sleep,
            ..genes
        }
    }
}
