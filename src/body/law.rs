//! The settings of life.

use super::{Ladders, MutationLaw, PhysicsLaw, Prices, SenseLaw};
use crate::brain::{BrainLaw, Temperament};

crate::settings! {
    /// Bodies that evolve and learn.
    pub struct BodyLaw {
        /// The genome of the first bodies: a built-in name, a genome file, or a list of genomes.
        genome: String = "patchvale".into();
        /// How many bodies the world starts with. Each starts a lineage, unless a list of genomes names one.
        founders: u32 = 220, 0..=100_000;
        /// The ticks that founders plan ahead. At 0 they keep their genome's own number.
        horizon: u32 = 0, 0..=8;
        /// A second genome, which bodies.guests of the founders have instead.
        guest: String = "published".into();
        /// How many of the founders have the genome bodies.guest. They get the first lineage numbers.
        guests: u32 = 0, 0..=100_000;
        /// The units of mass that a founder or a released body gets: one for each node, and the rest as energy.
        endowment: u32 = 20, 11..=1000;
        /// Bodies stop splitting while this many are alive.
        max: u32 = 500, 0..=100_000;
        /// The nodes that a body is born with. It grows the rest of its genome's nodes later.
        newborn_nodes: u8 = 3, 2..=10;
        /// A young body turns a unit of energy into a node each tick while it has more units than this.
        growth_reserve: u32 = 6, 1..=1000;
        /// How far behind its parent's tail a child appears, in cells.
        birth_gap: f32 = 1.2, 0.0..=100.0;
        /// How far a child may turn from facing straight away from its parent, in radians.
        birth_turn: f32 = 0.5, 0.0..=3.2;
        /// How much spring lengths and grips vary at random at birth: 0.08 is about 8%. This is not inherited.
        birth_noise: f32 = 0.08, 0.0..=1.0;
        /// A body tries to bite the one ahead when its brain's mouth command is above this.
        bite_threshold: f32 = 0.5, 0.0..=1.0;
        /// The chance that such a bite lands, and takes one unit of energy.
        bite_chance: f32 = 0.5, 0.0..=1.0;
        /// Ticks that a body feels pain for after a bite or a burn.
        pain: u8 = 3, 0..=255;
        /// Whether any body can bite another for one unit of energy. The hunting law has its own bite.
        biting: bool = true;
        /// Whether such a bite takes a node from a body that has no energy left.
        injury: bool = true;
        /// Whether bodies grow. If not, they are born whole.
        growth: bool = true;
        /// Whether night hides the scent of plants, and sends bodies with the sleep gene to sleep.
        night: bool = true;
        /// Whether the sleep gene works. If so, half the founders of a single genome get it.
        sleep: bool = true;
        /// Whether brains keep records: notes of their wrong predictions, which correct the next ones.
        records: bool = true;
        /// Whether a brain's weights change during its life. What is learnt is never inherited.
        slow_learning: bool = true;
        /// Whether bodies whose horizon gene is above 0 imagine the next ticks before they move.
        planning: bool = true;
        /// Whether muscle commands get random noise, as much as each body's gene says.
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
    /// The genes that a body acts on: its own, but with 0 or `false` for each ability that is switched off here.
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
