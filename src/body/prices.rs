//! Living has a price: each tick a body drops a unit with a chance that is the sum of its bill.

use super::{Frame, Life};
use crate::brain::Effort;

crate::settings! {
    /// What each thing adds to the chance of dropping a unit.
    pub struct Prices {
        /// A body's basic chance each tick of losing a unit of energy. The other prices add to it.
        alive: f32 = 0.035, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for each node.
        node: f32 = 0.006, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for each unit that muscles (-1 to 1) move.
        work: f32 = 0.02, 0.0..=1.0;
        /// Added to the chance of losing a unit of energy, on each tick that a body tries to bite.
        bite: f32 = 0.1, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for each input that a cortex reads.
        input: f32 = 0.0001, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for each channel (neuron) of the brain.
        channel: f32 = 0.0003, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for each 256 record cells.
        records: f32 = 0.01, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, if the brain keeps any records.
        writing: f32 = 0.008, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for each weight that learns.
        weight: f32 = 0.000004, 0.0..=1.0;
        /// Added to the chance of losing a unit of energy, for each plan imagined or dream dreamt in that tick.
        pass: f32 = 0.001, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for each 256 ticks kept to dream about.
        cues: f32 = 0.01, 0.0..=1.0;
    }
}

/// One tick's price, item by item.
pub struct Bill(pub [(&'static str, f32); 12]);

impl Prices {
    /// What a body of this shape, brain and health is charged for the last tick.
    #[inline]
    pub fn bill(&self, frame: &Frame, effort: &Effort, life: &Life) -> Bill {
        Bill([
            ("being alive", self.alive),
            ("nodes", self.node * frame.nodes().len() as f32),
            ("muscle work", self.work * frame.work),
            ("biting", if life.biting { self.bite } else { 0.0 }),
            ("inputs read", self.input * effort.inputs_read as f32),
            ("channels", self.channel * effort.channels as f32),
            ("record cells", self.records * effort.record_cells as f32 / 256.0),
            ("writing records", if effort.record_cells > 0 { self.writing } else { 0.0 }),
            ("slow learning", self.weight * effort.learning_weights as f32),
            ("plans and dreams", self.pass * effort.passes as f32),
            ("cues", self.cues * effort.kept_moments as f32 / 256.0),
            ("other laws", life.surcharge),
        ])
    }
}

impl Bill {
    /// The sum of the items, which is the chance of losing a unit of energy.
    #[inline]
    pub fn total(&self) -> f32 {
        self.0.iter().map(|(_, price)| price).sum()
    }
}
