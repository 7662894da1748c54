//! The sheets gathered cell by cell, as what there is to see.

use bevy::prelude::*;

use super::palette;
use crate::engine::maths::Bounded;
use crate::engine::{Cell, Edges, Place, Space};
use crate::ground::{
    Burn, Fire, Food, FoodLaw, Grass, Ground, Habitat, Habitats, Light, Moisture, Scent, Taint, Terrain,
};
use crate::meetings::rules_on_the_ground;
use crate::rain::{Storm, Weather};
use crate::rewrite::{Board, CellType};

/// One cell. Every number runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub rock: f32,
    pub water: f32,
    pub mud: f32,
    pub food: f32,
    /// The food here and round about, which is steadier to look at.
    pub lushness: f32,
    /// 0.5 on the flat, and more on slopes that face the north-west.
    pub relief: f32,
    /// How far a pond's bed lies below its shore.
    pub depth: f32,
    pub wet: f32,
    pub taint: f32,
    pub flame: f32,
    pub ember: f32,
    pub ash: f32,
    pub habitat: Option<Habitat>,
    /// What the sun and the clouds multiply colours by.
    pub daylight: Vec3,
}

/// Whichever of the ground's laws are on.
pub struct Land<'a> {
    space: Space,
    terrain: Option<&'a Terrain>,
    food: Option<(&'a Food, f32)>,
    has_grass: bool,
    scent: Option<&'a Scent>,
    moisture: Option<&'a Moisture>,
    taint: Option<&'a Taint>,
    fire: Option<&'a Fire>,
    light: Option<&'a Light>,
    habitats: Option<&'a Habitats>,
    board: Option<&'a Board>,
    storms: Vec<(&'a Storm, f32)>,
}

impl<'a> Land<'a> {
    pub fn of(world: &'a World) -> Self {
        let storms = world.get_resource::<Weather>().into_iter().flat_map(Weather::storms);
        Self {
            space: *world.resource(),
            terrain: world.get_resource(),
            food: world.get_resource().zip(world.get_resource::<FoodLaw>().map(|law| law.most.into())),
            has_grass: world.get_resource::<Grass>().is_some(),
            scent: world.get_resource(),
            moisture: world.get_resource(),
            taint: world.get_resource(),
            fire: world.get_resource(),
            light: world.get_resource(),
            habitats: world.get_resource(),
            board: rules_on_the_ground(world),
            storms: storms.map(|storm| (storm, storm.strength())).collect(),
        }
    }

    /// A cell of the world.
    #[inline(always)]
    pub fn look(&self, cell: Cell) -> Look {
        let flag = |set: bool| f32::from(u8::from(set));
        let mut look = Look {
            // Without food or grass, land is shown as pasture.
            food: self.food.map_or(0.3 * flag(!self.has_grass), |(food, most)| {
                f32::from(food.at(cell).unwrap_or(0)) / most
            }),
            relief: 0.5,
            wet: self.moisture.and_then(|moisture| moisture.at(cell)).unwrap_or(0.0),
            taint: self
                .taint
                .and_then(|taint| taint.at(cell))
                .map_or(0.0, |ticks| (f32::from(ticks) / 6.0).sqrt().at_most(1.0)),
            habitat: self.habitats.map(|habitats| habitats.at(cell)),
            daylight: self.daylight(cell),
            ..default()
        };
        let around = self.scent.zip(self.food).and_then(|(scent, (_, most))| Some(scent.at(cell)? / most));
        look.lushness = look.food.lerp(around.unwrap_or(look.food), 0.7);
        if let Some(fire) = self.fire {
            let is = |state| flag(fire.states().at(cell) == Some(state));
            // Ash gives way to green as the food comes back.
            let regrown = if self.food.is_some() {
                (0.1 + around.unwrap_or(look.food) * 2.4).at_most(0.75)
            } else {
                0.0
            };
            (look.flame, look.ember, look.ash) = (
                is(Burn::Flame),
                is(Burn::Ember),
                is(Burn::Ash) * (1.0 - regrown) + is(Burn::Flame) + is(Burn::Ember),
            );
            if let Some(fuels) = fire.fuels().and_then(|fuels| fuels.at(cell)).filter(|_| self.food.is_none())
            {
                // The front is brightest, and the twigs behind it sink as they burn down.
                look.flame *= if fuels.burning[0] {
                    1.0
                } else {
                    0.36 + (f32::from(fuels.load[1]) / 160.0).at_most(0.35)
                };
                let wood = (f32::from(fuels.load[2]) / 600.0).at_most(1.0);
                (look.food, look.lushness) = (wood, 0.08 + 0.4 * wood + f32::from(fuels.moisture[0]) / 255.0);
            }
            if self.food.is_none() && look.flame + look.ember + look.ash > 0.0 {
                look.food = 0.0;
            }
            let is_land = |terrain: &Terrain| terrain.tile(cell).is_land();
            if self.food.is_none() && is(Burn::Bare) > 0.0 && self.terrain.is_some_and(is_land) {
                (look.food, look.lushness) = (0.0, 0.0);
            }
        }
        if let Some(terrain) = self.terrain {
            let (tile, heights) = (terrain.tile(cell), terrain.heights());
            let here = heights.at(cell).unwrap_or(0.0);
            let rise = |step: Cell| {
                heights.at(cell + step).unwrap_or(here) - heights.at(cell - step).unwrap_or(here)
            };
            (look.rock, look.water, look.mud) =
                (flag(tile.is_rock()), flag(tile.is_water()), flag(tile.ground == Ground::Mud));
            look.relief = (0.5 + 0.16 * (rise(Cell::X) + rise(Cell::Y))).clamp(0.22, 0.74);
            if tile.ground == Ground::Pond {
                let is_pond = |x, y| terrain.tile(cell + Cell::new(x, y)).ground == Ground::Pond;
                let ponds: usize = (-2..3).map(|y| (-2..3).filter(|&x| is_pond(x, y)).count()).sum();
                look.depth = ((ponds as f32 - 12.0) / 13.0).clamp(0.0, 1.0);
            }
        }
        look
    }

    /// Whether rewrite rules can lay anything on it.
    pub fn can_be_covered(&self) -> bool {
        self.board.is_some()
    }

    /// The type of the rules that lies on a cell of the world. Their first type is bare ground.
    #[inline]
    pub fn cover(&self, cell: Cell) -> Option<&'a CellType> {
        let board = self.board?;
        board.rules().types.get(board.at(cell)).filter(|_| board.at(cell) > 0)
    }

    /// Whether a cell is land that is not burning, burnt or buried.
    pub fn bears_plants(&self, cell: Cell) -> bool {
        let burn = self.fire.and_then(|fire| fire.states().at(cell));
        self.terrain.is_none_or(|terrain| terrain.tile(cell).is_land())
            && !matches!(burn, Some(Burn::Flame | Burn::Ember | Burn::Ash))
            && self.cover(cell).is_none_or(|kind| !kind.nature.blocks && !kind.nature.glows)
    }

    /// What the sun and the clouds multiply colours by, in a cell of the world.
    #[inline]
    pub fn daylight(&self, cell: Cell) -> Vec3 {
        let cover = |&(storm, strength): &(&Storm, f32)| {
            let apart = (cell - storm.centre.cell).abs();
            let apart =
                if self.space.edges == Edges::Torus { apart.min(self.space.size() - apart) } else { apart };
            if apart.max_element() as f32 > 1.25 * storm.radius + 1.0 {
                return 0.0;
            }
            let out = self.space.between(storm.centre, Place::centre(cell)).length() / storm.radius;
            strength * ((1.25 - out) * 1.6).clamp(0.0, 1.0)
        };
        let cloud = self.storms.iter().map(cover).sum::<f32>().at_most(1.0);
        palette::daylight(self.light.map_or(1.0, |light| light.at(cell)), cloud)
    }
}
