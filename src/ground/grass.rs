//! Grass: a bit for each of a cell's 8 x 8 tiles. It spreads from its edge, and keeps off rock and water.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Reshaped, Terrain, Tile};
use crate::engine::{Bitfield, Cell, Clock, Crew, Disc, Law, LawError, Phase, Place, Registrar, Shape, Tool};
use crate::engine::{Space, Stream, ensure};

crate::settings! {
    /// Grass, which covers all the land at first but for the clearings.
    pub struct GrassLaw {
        /// How many bare discs the grass starts with. The rest of the land starts grassy.
        clearings: u32 = 0, 0..=10_000;
        /// The largest radius of a clearing, in cells. Radii run down to 1/256 of it, and most are small.
        largest_clearing: f32 = 20.0, 1.0..=131_072.0;
        /// Ticks between steps of growth. Each step spreads the grass by one tile, an eighth of a cell.
        every: u32 = 50, 1..=1_000_000;
        /// How many seeds fall on the whole world at each step. Each makes one tile of land grassy.
        seeds: f32 = 4.0, 0.0..=10_000.0;
        /// The most memory for the grass, in MiB. At this limit it stops growing and being grazed.
        memory: f32 = 100.0, 0.001..=1024.0;
    }
}

/// Where the grass is.
#[derive(Resource, Serialize, Deserialize)]
pub struct Grass {
    /// A bit for each tile, set where it is grassy. A cell has [`TILES`](Self::TILES) tiles each way.
    pub tiles: Bitfield,
    stream: Stream,
}

impl Law for GrassLaw {
    const NAME: &'static str = "grass";
    const FIXED: &'static [&'static str] = &["clearings", "largest_clearing"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let (space, stream, clearings) =
            (law.space(), law.stream(), if law.is_resuming() { 0 } else { self.clearings });
        let mut grass = Grass { tiles: open_ground(space, law.world().get_resource()), stream };
        for _ in 0..clearings {
            let radius =
                self.largest_clearing * libm::exp2f(-8.0 * grass.stream.unit()) * Grass::TILES as f32;
            let centre = grass.stream.cell(space) * Grass::TILES;
            grass.change(Shape::disc(centre, radius as u32), false, self);
        }
        let due = |clock: Res<Clock>, law: Res<Self>| clock.tick.is_multiple_of(law.every.into());
        law.state(grass)
            .named("tiles")
            .reseeds(|grass: &mut Grass| &mut grass.stream)
            .systems(Phase::Sweep, (drown, grow.run_if(due)).chain())
            .brush("grass", sow);
        law.upon(|world, Reshaped(cells)| keep_off(world, cells.iter().copied()));
        law.on_resume(move |world| {
            let tiles = &world.resource::<Grass>().tiles;
            ensure(
                (tiles.size(), tiles.edges()) == (space.size() * Grass::TILES, space.edges),
                "it is not the size of the world",
            )
        });
        law.notice(|world| {
            let law = world.resource::<Self>();
            world.resource::<Grass>().is_at_limit(law).then(|| {
                format!("The grass has stopped growing and being grazed, at its limit of {} MiB. Raise grass.memory to let it go on.", law.memory)
            })
        });
        law.reading("grass", |grass: Res<Grass>| grass.tiles.total());
        law.reading("grass_bytes", |grass: Res<Grass>| grass.tiles.bytes());
        law.tool(Tool::brush("grass", 4, "Sow grass"));
        Ok(())
    }
}

impl Grass {
    /// The tiles along a cell, which is one leaf of the field.
    pub const TILES: i32 = 8;

    /// The tile under a place.
    pub fn tile_at(place: Place) -> IVec2 {
        place.cell * Self::TILES + (place.offset * Self::TILES as f32).as_ivec2()
    }

    /// The share of a cell of the world that is grassy.
    #[inline]
    pub fn cover(&self, cell: Cell) -> f32 {
        self.tiles.leaf(cell).count_ones() as f32 / 64.0
    }

    fn is_at_limit(&self, law: &GrassLaw) -> bool {
        self.tiles.bytes() as f64 >= f64::from(law.memory) * f64::from(1 << 20)
    }

    /// Sets or clears a shape, unless the grass is at its memory limit.
    pub fn change(&mut self, shape: Shape, grassy: bool, law: &GrassLaw) {
        if !self.is_at_limit(law) {
            self.tiles.fill(shape, grassy);
        }
    }

    /// Clears a cell of the world.
    pub fn strip(&mut self, cell: Cell) {
        if self.tiles.leaf(cell) != 0 {
            self.tiles.fill(Shape::rect(cell * Self::TILES, IVec2::splat(Self::TILES)), false);
        }
    }
}

fn open_ground(space: Space, terrain: Option<&Terrain>) -> Bitfield {
    match terrain {
        Some(terrain) => Bitfield::of_leaves(space.size(), space.edges, |cell| terrain.tile(cell).is_land()),
        None => Bitfield::full(space.size() * Grass::TILES, space.edges),
    }
}

fn grow(
    grass: ResMut<Grass>,
    terrain: Option<Res<Terrain>>,
    law: Res<GrassLaw>,
    space: Res<Space>,
    crew: Res<Crew>,
) {
    if grass.is_at_limit(&law) {
        return;
    }
    let (Grass { tiles, stream }, open) = (grass.into_inner(), open_ground(*space, terrain.as_deref()));
    tiles.grow_within(&open, &crew);
    for _ in 0..(law.seeds + stream.unit()) as u32 {
        let cell = stream.cell(*space);
        let tile = Grass::tile_at(stream.within(cell));
        if open.get(tile) {
            tiles.set(tile, true);
        }
    }
}

fn drown(mut grass: ResMut<Grass>, terrain: If<Res<Terrain>>) {
    terrain.tiles().find(Tile::is_flooded).for_each(|cell| grass.strip(cell));
}

/// Strips whichever of these cells are rock or water.
fn keep_off(world: &mut World, cells: impl Iterator<Item = Cell>) {
    for cell in cells {
        if world.get_resource::<Terrain>().is_some_and(|terrain| !terrain.tile(cell).is_land()) {
            world.resource_mut::<Grass>().strip(cell);
        }
    }
}

/// Covers the land within a disc with grass.
fn sow(disc: Disc, world: &mut World) {
    let (law, space) = (world.resource::<GrassLaw>().clone(), *world.resource::<Space>());
    let (centre, radius) = (disc.centre(), u32::from(disc.radius));
    let shape = Shape::disc(Grass::tile_at(Place::centre(centre)), radius * Grass::TILES as u32 + 3);
    world.resource_mut::<Grass>().change(shape, true, &law);
    keep_off(world, space.disc(centre, radius as f32 + 2.0));
}
