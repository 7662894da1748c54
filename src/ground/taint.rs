//! Fouled ground: a countdown in each cell, which fades and drifts. It knows of no animal.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::{Cell, Clock, Dice, Grid, Law, LawError, Phase, Registrar, Sheet};

crate::settings! {
    /// Ground that can pass a sickness on.
    pub struct TaintLaw {
        /// Ticks that a cell stays infectious after a sick creature has stood on it.
        count: u8 = 12, 1..=255;
        /// The chance each tick, for each infectious neighbour, that a clean cell is infectious for one tick.
        drift: f32 = 0.04, 0.0..=1.0;
    }
}

/// The ticks that each cell stays fouled for.
#[derive(Resource, Deref, DerefMut, Serialize, Deserialize)]
pub struct Taint(pub Sheet<u8>);

impl Law for TaintLaw {
    const NAME: &'static str = "taint";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let clean = Taint(Grid::filled(law.dense_space()?, 0).into());
        let dice = law.seed().dice(Self::NAME);
        let sweep = move |taint: ResMut<Taint>, law: Res<Self>, clock: Res<Clock>| {
            taint.into_inner().fade_and_drift(&law, dice, clock.draw());
        };
        law.sheet(clean).named("cells").systems(Phase::Sweep, sweep);
        law.reading("fouled", |taint: Res<Taint>| taint.count(|ticks| ticks > 0));
        law.overlay("taint", "ticks left", 0.0..=40.0, |taint: &Taint, cell| Some(taint.at(cell)?.into()));
        Ok(())
    }
}

impl Taint {
    /// Fouls a cell for [`TaintLaw::count`] ticks.
    pub fn foul(&mut self, cell: Cell, law: &TaintLaw) {
        if let Some(ticks) = self.touch(cell) {
            *ticks = law.count;
        }
    }

    /// Whether a cell is fouled now.
    pub fn is_fouled(&self, cell: Cell) -> bool {
        self.at(cell).is_some_and(|ticks| ticks > 0)
    }

    fn fade_and_drift(&mut self, law: &TaintLaw, dice: Dice, draw: u64) {
        let roll = dice.roll(draw);
        self.overwrite_runs(|taint, y, columns, next| {
            let row_at = |y| taint.row_at(y).unwrap_or_default();
            let (north, here, south) = (row_at(y - 1), taint.row(y), row_at(y + 1));
            let beside = |x: i32| here.get(x as usize).copied().or_else(|| taint.at(Cell::new(x, y)));
            for (ticks, x) in next.iter_mut().zip(columns) {
                let around = [
                    beside(x as i32 - 1),
                    beside(x as i32 + 1),
                    north.get(x).copied(),
                    south.get(x).copied(),
                ];
                let fouled: u32 = around.map(|ticks| u32::from(ticks.unwrap_or(0) > 0)).iter().sum();
                let first_draw = 4 * (y * taint.space().width + x as i32) as u32;
                *ticks = match here[x] {
                    0 => (0..fouled).any(|draw| roll.unit(first_draw + draw) < law.drift).into(),
                    left => left - 1,
                };
            }
        });
    }
}
