//! How two branches differ.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Chart, Series};
use crate::body::Frame;
use crate::engine::{Cell, Place, Simulation, Space, Trends};
use crate::ground::{Fire, Food, Grass, Habitats, Taint, Terrain};
use crate::herd::Walker;
use crate::meetings::is_sick;
use crate::picture::palette;
use crate::rewrite::Board;

/// The readings that a player is likeliest to ask about, the likeliest first.
const READINGS: [&str; 13] = [
    "bodies", "hunters", "tasters", "species", "kills", "walkers", "sick", "well", "alight", "ash", "food",
    "water", "rewrites",
];
/// The most squares along a side of a [`DifferenceMap`].
const SQUARES: i32 = 64;

/// Those of them that a world has.
pub(in crate::runner) fn compared_readings(world: &Simulation) -> impl Iterator<Item = &'static str> {
    READINGS.into_iter().filter(|key| world.get::<Trends>().is_some_and(|trends| trends.has(key)))
}

/// What the What if tab shows of two worlds.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Whether their digests are the same. That is worked out only while they are paused at one tick.
    pub are_identical: Option<bool>,
    /// Where they differ.
    pub map: DifferenceMap,
    /// A chart for each of the main readings, which is its title. The other world's line comes first.
    pub charts: Vec<Chart>,
}

/// The world in squares, row by row.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct DifferenceMap {
    /// The squares across and down.
    pub size: IVec2,
    /// Out of 255, how much of each square's ground differs, among up to 16 of its cells.
    #[serde(with = "serde_bytes")]
    pub ground: Vec<u8>,
    /// Whether it holds a different number of creatures, sick or well.
    pub creatures: Vec<bool>,
}

impl Comparison {
    /// The colours that stand for the other world and the player's, in sRGB.
    pub const COLOURS: [Vec3; 2] = [palette::COOL, palette::WARM];
    /// What they are called.
    pub const NAMES: [&str; 2] = ["As it was", "What if"];

    pub(super) fn of(mut worlds: [&mut Simulation; 2], is_playing: bool) -> Self {
        let is_level = worlds[0].tick() == worlds[1].tick();
        let digests = (is_level && !is_playing).then(|| worlds.each_mut().map(|world| world.digest()));
        let worlds = worlds.map(|world| &*world);
        let chart = |key: &str| {
            let line =
                |side: usize| Series::of_reading(worlds[side], key, Self::NAMES[side], Self::COLOURS[side]);
            Chart::lines(key, "both worlds", [0, 1].into_iter().filter_map(line).collect())
        };
        Self {
            are_identical: digests.map(|[other, own]| other == own),
            map: DifferenceMap::of(worlds),
            charts: compared_readings(worlds[1]).filter_map(chart).collect(),
        }
    }
}

impl DifferenceMap {
    fn of(worlds: [&Simulation; 2]) -> Self {
        let cells = worlds[0].resource::<Space>().size();
        let side = (cells.max_element() + SQUARES - 1) / SQUARES;
        let size = (cells + side - 1) / side;
        let squares = |size: IVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)));
        let (samples, [other, own]) = (side.min(4), worlds.map(ground_of));
        let share_that_differs = |square: IVec2| {
            let sampled =
                squares(IVec2::splat(samples)).map(|at| (square * side + at * side / samples).min(cells - 1));
            (255 * sampled.filter(|&cell| other(cell) != own(cell)).count() / (samples * samples) as usize)
                as u8
        };
        let mut surplus = vec![[0, 0]; size.element_product() as usize];
        for (world, sign) in worlds.into_iter().zip([-1, 1]) {
            let mut count = |Place { cell, .. }, creature| {
                let health = usize::from(is_sick(world.world(), creature));
                surplus[(cell.y / side * size.x + cell.x / side) as usize][health] += sign;
            };
            world.each::<(Entity, &Frame)>(|(body, frame)| count(frame.head(), body));
            world.each::<(Entity, &Walker, &Place)>(|(walker, _, &place)| count(place, walker));
        }
        Self {
            size,
            ground: squares(size).map(share_that_differs).collect(),
            creatures: surplus.into_iter().map(|surplus| surplus != [0, 0]).collect(),
        }
    }
}

/// A function that gives all that can be seen of a cell.
fn ground_of(world: &Simulation) -> impl Fn(Cell) -> [Option<u64>; 8] {
    let (terrain, fire, food) = (world.get::<Terrain>(), world.get::<Fire>(), world.get::<Food>());
    let (taint, grass) = (world.get::<Taint>(), world.get::<Grass>());
    let (habitats, board) = (world.get::<Habitats>(), world.get::<Board>());
    move |cell| {
        [
            terrain.map(|it| it.tile(cell).ground as u64),
            terrain.map(|it| it.tile(cell).is_flooded().into()),
            fire.and_then(|it| it.states().at(cell)).map(|state| state as u64),
            food.and_then(|it| it.at(cell)).map(u64::from),
            taint.and_then(|it| it.at(cell)).map(|ticks| (ticks > 0).into()),
            grass.map(|it| it.tiles.leaf(cell)),
            habitats.map(|it| it.at(cell) as u64),
            board.map(|it| it.at(cell) as u64),
        ]
    }
}
