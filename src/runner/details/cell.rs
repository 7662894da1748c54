//! What one cell holds.

use serde::{Deserialize, Serialize};

use crate::body::Flavours;
use crate::engine::{Cell, Overlays, Simulation, Space};
use crate::ground::{Fire, Grass, Habitats, Terrain};
use crate::rewrite::Board;

/// All that a cell's tooltip shows.
#[derive(Serialize, Deserialize)]
pub struct CellDetails {
    /// Which cell it is.
    pub cell: Cell,
    /// The name of its type in the rewrite rules, or else its kind of ground.
    pub kind: String,
    /// The name and the value of each thing in it.
    pub rows: Vec<(String, String)>,
}

impl CellDetails {
    /// `None` outside the world.
    pub(in crate::runner) fn of(world: &Simulation, cell: Cell) -> Option<Self> {
        let cell = world.resource::<Space>().wrap(cell)?;
        let ground = world.get::<Terrain>().map(|terrain| terrain.tile(cell)).map(|tile| {
            if tile.is_flooded() { "flooded".into() } else { format!("{:?}", tile.ground).to_lowercase() }
        });
        let kind = world.get::<Board>().map(|board| board.rules().types[board.at(cell)].name.clone());
        let overlays = Overlays::of(world.world()).map(|(overlay, read)| {
            let value = read(cell);
            (overlay.label.clone(), format!("{value:.0$}", if value.fract() == 0.0 { 0 } else { 2 }))
        });
        let tiles = world.get::<Grass>().map(|grass| grass.tiles.leaf(cell).count_ones());
        let fire = world.get::<Fire>().and_then(|fire| fire.states().at(cell));
        let habitat = world.get::<Habitats>().map(|habitats| ("habitat", habitats.at(cell).name()));
        let flavour = world.get::<Flavours>().map(|flavours| ("flavour", flavours.at(cell).name()));
        let names = habitat.into_iter().chain(flavour).map(|(label, name)| (label.into(), name.into()));
        let rows = names
            .chain(overlays)
            .chain(tiles.map(|tiles| ("grass".into(), format!("{tiles} of 64 tiles"))))
            .chain(fire.map(|state| ("fire".into(), format!("{state:?}").to_lowercase())));
        Some(Self { cell, kind: kind.or(ground).unwrap_or_default(), rows: rows.collect() })
    }
}
