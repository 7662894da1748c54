//! One sheet shown as a map over the ground.

use crate::engine::{Cell, Simulation};
use crate::ground::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlay {
    pub label: &'static str,
    pub unit: &'static str,
    /// The values at the two ends of the ramp.
    pub range: [f32; 2],
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Soil,
    Food,
    Scent,
    Light,
    Height,
    Wind,
    Moisture,
    Taint,
}

impl Overlay {
    pub const WIND: Self = Self { label: "wind", unit: "strength", range: [0.0, 1.5], kind: Kind::Wind };
    pub const ALL: [Self; 8] = [
        Self { label: "soil", unit: "units", range: [0.0, 8.0], kind: Kind::Soil },
        Self { label: "food", unit: "units", range: [0.0, 8.0], kind: Kind::Food },
        Self { label: "scent", unit: "units of food", range: [0.0, 4.0], kind: Kind::Scent },
        Self { label: "light", unit: "share of full", range: [0.0, 1.0], kind: Kind::Light },
        Self { label: "height", unit: "cells", range: [-8.0, 8.0], kind: Kind::Height },
        Self::WIND,
        Self { label: "moisture", unit: "share of soaked", range: [0.0, 1.0], kind: Kind::Moisture },
        Self { label: "taint", unit: "ticks left", range: [0.0, 40.0], kind: Kind::Taint },
    ];

    /// A way to read the cells of the world, if this sheet's law is on.
    pub fn reader(self, world: &Simulation) -> Option<Box<dyn Fn(Cell) -> f32 + '_>> {
        fn of<'a, R>(
            sheet: Option<&'a R>,
            read: fn(&R, Cell) -> Option<f32>,
        ) -> Option<Box<dyn Fn(Cell) -> f32 + 'a>> {
            sheet.map(|sheet| Box::new(move |cell| read(sheet, cell).unwrap_or(0.0)) as _)
        }
        match self.kind {
            Kind::Soil => of(world.get::<Soil>(), |soil, cell| Some(soil.at(cell)? as f32)),
            Kind::Food => of(world.get::<Food>(), |food, cell| Some(food.at(cell)?.into())),
            Kind::Scent => of(world.get::<Scent>(), |scent, cell| scent.at(cell)),
            Kind::Light => of(world.get::<Light>(), |light, cell| Some(light.at(cell))),
            Kind::Height => of(world.get::<Terrain>(), |terrain, cell| terrain.heights().at(cell)),
            Kind::Wind => of(world.get::<Wind>(), |wind, cell| Some(wind.in_cell(cell).length())),
            Kind::Moisture => of(world.get::<Moisture>(), |moisture, cell| moisture.at(cell)),
            Kind::Taint => of(world.get::<Taint>(), |taint, cell| Some(taint.at(cell)?.into())),
        }
    }

    /// Where a value lies on the ramp.
    pub fn share(self, value: f32) -> f32 {
        (value - self.range[0]) / (self.range[1] - self.range[0])
    }
}
