//! Which flavour grows on each cell, and which flavour is bitter there now. Both follow from the seed and the tick.

use bevy::prelude::*;

use super::FlavoursLaw;
use crate::body::Taste;
use crate::engine::{Cell, Dice, Grid, Id, Place, Seed, Space};
use crate::ground::lattice;

/// The flavour of the food on every cell, and whether it is bitter.
#[derive(Resource, Clone)]
pub struct Flavours {
    /// Each cell's place in [`Taste::FLAVOURS`].
    pub(super) cells: Grid<u8>,
    /// The bitter flavour of each region.
    bitter: Grid<Option<Taste>>,
    dice: Dice,
}

impl Flavours {
    pub(super) fn new(law: &FlavoursLaw, space: Space, seed: Seed) -> Self {
        let (patches, mut stream) = (lattice(space, law.patch), seed.stream("flavour patches"));
        let sites = Grid::from_fn(patches, |_| (0.5 + 0.4 * stream.in_square(), stream.below(4) as u8));
        let scale = patches.size().as_vec2() / space.size().as_vec2();
        let nearest_flavour = |cell: Cell| {
            let here = Place::new(Cell::ZERO, (cell.as_vec2() + 0.5) * scale);
            let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Cell::new(x, y)));
            let near = steps.filter_map(|step| {
                let (site, flavour) = sites.at(here.cell + step)?;
                Some(((step.as_vec2() + site).distance_squared(here.offset), flavour))
            });
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, flavour)| flavour)
        };
        Self {
            cells: Grid::from_fn(space, nearest_flavour),
            bitter: Grid::filled(lattice(space, law.region), None),
            dice: seed.dice("bitterness"),
        }
    }

    /// The flavour of the food on a cell: one of [`Taste::FLAVOURS`].
    #[inline]
    pub fn at(&self, cell: Cell) -> Taste {
        Taste::FLAVOURS[usize::from(self.cells.at(cell).unwrap_or(0))]
    }

    /// The flavour that is now bitter in a cell's region. `None` if nothing is bitter.
    pub fn bitter_around(&self, cell: Cell) -> Option<Taste> {
        let space = self.cells.space();
        let region = space.wrap(cell)?.as_i64vec2() * self.bitter.space().size().as_i64vec2();
        self.bitter.at((region / space.size().as_i64vec2()).as_ivec2())?
    }

    /// Whether the food on a cell is bitter now.
    pub fn is_bitter(&self, cell: Cell) -> bool {
        self.bitter_around(cell) == Some(self.at(cell))
    }

    /// Each region keeps its own time, so that they do not all change at once.
    pub(super) fn set_tick(&mut self, tick: u64, law: &FlavoursLaw) {
        let period = u64::from(law.period);
        for (region, number) in self.bitter.space().cells().zip(0..) {
            let spell = (tick + self.dice.roll(u64::MAX).ticket(Id(number.into())) % period) / period;
            let bitter = law.bitter.then(|| Taste::FLAVOURS[self.bitter_in(spell, number) as usize]);
            if let Some(now) = self.bitter.at_mut(region) {
                *now = bitter;
            }
        }
    }

    /// Even spells draw freely, and odd ones avoid the flavours on either side, so every spell is a change.
    fn bitter_in(&self, spell: u64, region: u32) -> u32 {
        let draw = |spell| self.dice.roll(spell).bits(region);
        if spell.is_multiple_of(2) {
            return draw(spell) % 4;
        }
        let taken = [draw(spell - 1) % 4, draw(spell + 1) % 4];
        let free = (0..4).filter(|flavour| !taken.contains(flavour));
        free.cycle().nth(draw(spell) as usize % 6).expect("two flavours at least are free")
    }
}
