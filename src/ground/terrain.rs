//! What each cell is made of, and how high it stands.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::survey::Survey;
use super::{CoverClasses, Ground, Location, Tile, landforms, map, shaping, water};
use crate::engine::maths::Bounded;
use crate::engine::{Cell, Grid, Law, LawError, Phase, Registrar, Retuned, Sheet, Space, Tool, ensure};

crate::choice! {
    /// How terrain is made when there is no map.
    pub enum Shape {
        /// Ridges, slopes, and ponds in the hollows.
        Valley = "valley",
        /// Flat ground with winding blobs of rock, mud and water.
        Blobs = "blobs",
        /// Flat ground with each cell drawn by itself.
        Speckle = "speckle",
    }
}

crate::settings! {
    /// Soil, mud, rock and water, with water running downhill.
    pub struct TerrainLaw {
        /// The ground as text, or a file of it: . soil, : mud, # rock, ~ water. With no maps, ground is generated.
        map: String = String::new();
        /// A file of heights (ESRI ASCII grid or grey PNG), which sets the world's size. Cells with no data are rock.
        heights: String = String::new();
        /// A cell's width in the units of the heights; less is steeper. At 0 a grid's own is used, and a PNG rises by a
        /// tenth of its length.
        cell_size: f64 = 0.0, 0.0..=1e9;
        /// Cells at or below this height, in the units of terrain.heights, are water.
        water_level: f64 = -1e9, -1e9..=1e9;
        /// A grid or PNG of numbered land classes, which terrain.classes turns into kinds of ground.
        cover: String = String::new();
        /// The kind of each class.
        classes: CoverClasses = CoverClasses::default();
        /// The text of the maps' .prj file. It is written beside each exported grid, so that a GIS can place it.
        projection: String = String::new();
        /// The ground to generate: hills and ponds ("valley"), or flat with winding "blobs" or a "speckle".
        shape: Shape = Shape::Valley;
        /// The share of generated cells that is rock, which nothing can enter.
        rock: f32 = 0.07, 0.0..=1.0;
        /// The share of generated cells that is mud, which slows bodies.
        mud: f32 = 0.10, 0.0..=1.0;
        /// The share of generated cells that is pond, where nothing grows or burns.
        ponds: f32 = 0.08, 0.0..=1.0;
        /// The width of a generated hill, in cells. Wider hills are also higher.
        hills: f32 = 40.0, 2.0..=4096.0;
        /// The share of each step that a body keeps on mud or in water. At 1 they do not slow it.
        mud_footing: f32 = 0.45, 0.01..=1.0;
        /// Whether water floods level and higher neighbours too, and not only lower ones.
        flat: bool = false;
        /// Ticks between steps of a flood, which spreads one cell a step. More is slower.
        every: u32 = 1, 1..=10_000;
        /// Ticks that a spring runs for. At 0 it never stops.
        spring: u32 = 0, 0..=1_000_000_000;
        /// How fast a flood dries once nothing feeds it: in 1 / drain steps, 255 at most. At 0 it stays.
        drain: f32 = 0.0, 0.0..=1.0;
    }
}

impl Law for TerrainLaw {
    const NAME: &'static str = "terrain";
    const FIXED: &'static [&'static str] = &[
        "map",
        "heights",
        "cell_size",
        "water_level",
        "cover",
        "classes.soil",
        "classes.mud",
        "classes.rock",
        "classes.water",
        "projection",
        "shape",
        "rock",
        "mud",
        "ponds",
        "hills",
        "mud_footing",
    ];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let space = law.dense_space()?;
        law.derived(Location::default());
        let (ground, heights) = if !self.is_generated() {
            let Survey { ground, heights, location, .. } = Survey::of(self, space)?;
            law.derived(location);
            (ground, heights)
        } else if self.rock + self.mud + self.ponds > 1.0001 {
            return Err(law.refuse("rock", "the shares of rock, mud and ponds add up to more than 1"));
        } else {
            landforms::generate(self, space, &mut law.stream())
        };
        let highest =
            heights.cells().iter().fold(1.0, |most: f32, height| height.abs().at_least(most)).ceil();
        let highest = if self.heights.is_empty() { 8.0 } else { highest };
        let mut terrain = Terrain::new(&ground, heights, self.mud_footing);
        if self.flat {
            terrain.stir();
        }
        law.state(terrain)
            .named("cells")
            .systems(Phase::Sweep, water::flow)
            .brush("spring", water::open_springs)
            .reading("water", |terrain: Res<Terrain>| terrain.tiles.count(Tile::is_water));
        law.upon(|world, Retuned| world.resource_mut::<Terrain>().stir());
        law.on_resume(|world| world.resource::<Terrain>().check(world));
        shaping::register(law);
        law.tool(Tool::stamp("spring", 0, "Open a spring, which floods downhill"));
        law.overlay("height", "cells", -highest..=highest, |terrain: &Terrain, cell| {
            terrain.heights().at(cell)
        });
        Ok(())
    }
}

impl TerrainLaw {
    pub(super) fn has_map(&self) -> bool {
        !self.map.trim().is_empty()
    }

    fn is_generated(&self) -> bool {
        [&self.map, &self.heights, &self.cover].iter().all(|map| map.trim().is_empty())
    }

    pub(crate) fn check_map_size(&self, space: Space) -> Result<(), String> {
        map::check_size(&self.map, space)
    }

    /// How many cells will be neither rock nor water.
    pub(crate) fn land_in(&self, space: Space) -> f64 {
        let generated = space.area() as f64 * f64::from(1.0 - self.rock - self.ponds);
        if self.has_map() { map::land(&self.map) as f64 } else { generated }
    }

    /// Why one of these settings does nothing, given the others.
    pub(crate) fn why_unused(&self, setting: &str) -> Option<&'static str> {
        match setting {
            "shape" | "rock" | "mud" | "ponds" | "hills" if self.has_map() => {
                Some("terrain.map draws the ground; set it to '' to have the ground generated")
            }
            "shape" | "rock" | "mud" | "ponds" | "hills" if !self.is_generated() => {
                Some("the ground comes from terrain.heights or terrain.cover")
            }
            "cell_size" | "water_level" if self.heights.is_empty() => Some("there is no terrain.heights"),
            _ if setting.starts_with("classes.") && self.cover.is_empty() => {
                Some("there is no terrain.cover")
            }
            "hills" if self.shape != Shape::Valley => Some("only the terrain.shape \"valley\" has hills"),
            _ => None,
        }
    }
}

/// What each cell is made of, how high it stands, and where water wells up.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Terrain {
    pub(super) tiles: Sheet<Tile>,
    pub(super) heights: Grid<f32>,
    mud_footing: f32,
    pub(super) springs: Vec<water::Spring>,
    /// Set by other laws that lay things on the ground: the share of its pace that a creature keeps on each cell. It is
    /// negative in a cell that creatures may leave but not enter.
    #[serde(skip)]
    pub(crate) hindrance: Option<Grid<f32>>,
}

impl Terrain {
    /// Terrain with no floods or springs. No pond may stand higher than the land beside it.
    pub fn new(ground: &Grid<Ground>, heights: Grid<f32>, mud_footing: f32) -> Self {
        let tile = |cell| ground.at(cell).map_or(Tile::WALL, |ground| Tile { ground, flood: 0 });
        Self {
            tiles: Sheet::at_rest(Grid::from_fn(ground.space(), tile)),
            heights,
            mud_footing,
            springs: Vec::new(),
            hindrance: None,
        }
    }

    fn check(&self, world: &World) -> Result<(), String> {
        self.tiles.fits(world).and(self.heights.fits(world))?;
        ensure((0.01..=1.0).contains(&self.mud_footing), "the footing on mud is out of range")?;
        ensure(
            self.tiles.count(|tile| tile.is_flooded() && !tile.can_flood()) == 0,
            "rock or a pond is flooded",
        )?;
        let is_sound = |spring: &water::Spring| {
            self.tiles.space().contains(spring.cell) && self.tile(spring.cell).can_flood()
        };
        ensure(self.springs.iter().all(is_sound), "a spring is not on land")
    }

    /// Makes the next sweep visit every cell.
    pub fn stir(&mut self) {
        self.tiles.stir();
    }

    /// The springs that are running.
    pub fn springs(&self) -> &[water::Spring] {
        &self.springs
    }

    /// Each cell's ground and flood.
    pub fn tiles(&self) -> &Grid<Tile> {
        &self.tiles
    }

    /// Each cell's height, in the same units as its width.
    pub fn heights(&self) -> &Grid<f32> {
        &self.heights
    }

    /// Any cell's tile. Past a wall there is rock.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        self.tiles.at(cell).unwrap_or(Tile::WALL)
    }

    /// The share of a step that a body keeps on a cell: none on rock.
    #[inline]
    pub fn footing(&self, cell: Cell) -> f32 {
        let tile = self.tile(cell);
        let by_ground = [1.0, self.mud_footing, 0.0, self.mud_footing];
        by_ground[tile.ground as usize | usize::from(tile.is_flooded())]
    }

    /// The share of its pace that what lies on a cell leaves a creature. It is negative if the cell may be left but not
    /// entered.
    #[inline]
    pub(crate) fn pace(&self, cell: Cell) -> f32 {
        self.hindrance.as_ref().and_then(|paces| paces.at(cell)).unwrap_or(1.0)
    }

    /// The [`footing`](Self::footing) of a cell times its [`pace`](Self::pace).
    #[inline(always)]
    pub(crate) fn hindered_footing(&self, cell: Cell) -> f32 {
        self.footing(cell) * self.pace(cell)
    }

    /// Whether a cell is rock, or has something on it that creatures cannot enter.
    #[inline]
    pub fn is_barred(&self, cell: Cell) -> bool {
        self.tile(cell).is_rock() || self.pace(cell) < 0.0
    }

    /// The cells that are neither rock nor water, in row order.
    pub fn land(&self) -> Vec<Cell> {
        self.tiles.space().cells().filter(|&cell| self.tile(cell).is_land()).collect()
    }
}
