//! What the dead leave in a world with hunting. It is part of the mass, and rots to soil.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::HuntingLaw;
use crate::engine::{Cell, Clock, Crew, Dice, Grid, Ledger, Phase, Registrar, ensure};
use crate::ground::{Reshaped, Soil, Terrain};

/// The units of carrion on each cell.
#[derive(Resource, Clone, Deref, Serialize, Deserialize)]
pub struct Carrion(Grid<u8>);

impl Carrion {
    /// Lays a unit on a cell that is not rock. Past the most that a cell holds, it becomes soil.
    pub(in crate::body) fn add(&mut self, cell: Cell, soil: &mut Soil) {
        match self.0.at_mut(cell).expect("carrion falls in the world") {
            &mut u8::MAX => soil.add(cell),
            units => *units += 1,
        }
    }

    /// Takes a unit from a cell, if it has one.
    pub(super) fn take(&mut self, cell: Cell) -> bool {
        self.0.at_mut(cell).is_some_and(|units| std::mem::replace(units, units.saturating_sub(1)) > 0)
    }
}

#[derive(Resource)]
struct RotDice(Dice);

pub(super) fn register(law: &mut Registrar) {
    let (carrion, dice) = (Carrion(Grid::filled(law.space(), 0)), RotDice(law.seed().dice("rot")));
    let count = |carrion: Res<Carrion>, crew: Res<Crew>| carrion.total(&crew);
    law.state(carrion).named("carrion").derived(dice).on_resume(check).upon(bury);
    law.systems(Phase::Sweep, rot).mass("carrion", count).reading("carrion", count);
    law.overlay("carrion", "units", 0.0..=4.0, |carrion: &Carrion, cell| Some(carrion.at(cell)?.into()));
}

fn check(world: &mut World) -> Result<(), String> {
    let (carrion, terrain) = (world.resource::<Carrion>(), world.resource::<Terrain>());
    carrion.fits(world)?;
    ensure(
        carrion.find(|units| units > 0).all(|cell| !terrain.tile(cell).is_rock()),
        "there is carrion in rock",
    )
}

/// Carrion under new rock leaves the world.
fn bury(world: &mut World, Reshaped(cells): &Reshaped) {
    for &cell in cells {
        if world.resource::<Terrain>().tile(cell).is_rock() {
            let units = world.resource_mut::<Carrion>().0.at_mut(cell).map_or(0, std::mem::take);
            world.resource_mut::<Ledger>().book("carrion", -i64::from(units));
        }
    }
}

fn rot(
    mut carrion: ResMut<Carrion>,
    mut soil: ResMut<Soil>,
    law: Res<HuntingLaw>,
    dice: Res<RotDice>,
    clock: Res<Clock>,
    mut rotting: Local<Vec<Cell>>,
) {
    let (roll, width) = (dice.0.roll(clock.draw()), carrion.space().width);
    let rots = |&cell: &Cell| {
        roll.unit((cell.y * width + cell.x) as u32) < law.rot * f32::from(carrion.at(cell).unwrap_or(0))
    };
    rotting.extend(carrion.find(|units| units > 0).filter(rots));
    for cell in rotting.drain(..) {
        carrion.take(cell);
        soil.add(cell);
    }
}
