//! The sheets that laws offer as maps over the ground.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Cell, Registrar};

/// A quantity that the window can show as a map over the ground, and in a cell's tooltip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overlay {
    /// Its name in the View tab.
    pub label: String,
    /// What it is measured in, for the legend.
    pub unit: String,
    /// The values at the two ends of the legend's colours.
    pub range: RangeInclusive<f32>,
}

impl Overlay {
    /// Where a value lies in the range: 0 at its start, and 1 at its end.
    pub fn share(&self, value: f32) -> f32 {
        (value - self.range.start()) / (self.range.end() - self.range.start())
    }
}

/// Gives an overlay's value in any cell of one world.
pub(crate) type CellReader<'w> = Box<dyn Fn(Cell) -> f32 + 'w>;

/// The overlays of the laws that are on, in the order that they were registered.
#[derive(Resource, Default)]
pub(crate) struct Overlays(Vec<(Overlay, Box<dyn Fn(&World) -> CellReader + Send + Sync>)>);

impl Overlays {
    /// Each overlay of a world, with a way to read it.
    pub fn of(world: &World) -> impl Iterator<Item = (&Overlay, CellReader<'_>)> {
        let overlays = world.get_resource::<Self>().into_iter().flat_map(|overlays| &overlays.0);
        overlays.map(move |(overlay, reader)| (overlay, reader(world)))
    }
}

impl Registrar<'_> {
    /// Offers a map in the window's View tab. `read` gives a cell's value from one of this law's resources.
    pub fn overlay<R: Resource>(
        &mut self,
        label: &str,
        unit: &str,
        range: RangeInclusive<f32>,
        read: fn(&R, Cell) -> Option<f32>,
    ) -> &mut Self {
        let overlay = Overlay { label: label.into(), unit: unit.into(), range };
        self.world.get_resource_or_init::<Overlays>().0.push((
            overlay,
            Box::new(move |world| {
                let sheet = world.resource();
                Box::new(move |cell| read(sheet, cell).unwrap_or(0.0))
            }),
        ));
        self
    }
}
