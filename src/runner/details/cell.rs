//! What one cell holds.

use serde::{Deserialize, Serialize};

use crate::body::Flavours;
use crate::engine::{Cell, Overlays, Simulation, Space};
use crate::ground::{Burn, Fire, Food, Grass, Ground, Habitats, Terrain};
use crate::rewrite::Board;
use crate::runner::several;

/// All that a cell's tooltip shows.
#[derive(Serialize, Deserialize)]
pub struct CellDetails {
    /// Which cell it is.
    pub cell: Cell,
    /// The name of its type in the rewrite rules, or else its kind of ground, or on plain soil its habitat.
    pub kind: String,
    /// What a creature would notice there, in a few plain words each.
    pub facts: Vec<String>,
    /// The name and the value of each thing in it.
    pub rows: Vec<(String, String)>,
}

impl CellDetails {
    /// `None` outside the world.
    pub(in crate::runner) fn of(world: &Simulation, cell: Cell) -> Option<Self> {
        let cell = world.resource::<Space>().wrap(cell)?;
        let habitat = world.get::<Habitats>().map(|habitats| habitats.at(cell).name());
        let ground = world.get::<Terrain>().map(|terrain| terrain.tile(cell)).map(|tile| match habitat {
            _ if tile.is_flooded() => "flooded".into(),
            Some(habitat) if tile.ground == Ground::Soil => habitat.into(),
            _ => format!("{:?}", tile.ground).to_lowercase(),
        });
        // On terrain, the first type is bare ground.
        let board = world.get::<Board>().filter(|board| ground.is_none() || board.at(cell) > 0);
        let kind = board.map(|board| board.rules().types[board.at(cell)].name.clone());
        let overlays = Overlays::of(world.world()).map(|(overlay, read)| {
            let value = read(cell);
            (overlay.label.clone(), format!("{value:.0$}", if value.fract() == 0.0 { 0 } else { 2 }))
        });
        let tiles = world.get::<Grass>().map(|grass| grass.tiles.leaf(cell).count_ones());
        let fire = world.get::<Fire>().and_then(|fire| fire.states().at(cell));
        let habitat = habitat.map(|name| ("habitat", name));
        let flavour = world.get::<Flavours>().map(|flavours| ("flavour", flavours.at(cell).name()));
        let names = habitat.into_iter().chain(flavour).map(|(label, name)| (label.into(), name.into()));
        let rows = names
            .chain(overlays)
            .chain(tiles.map(|tiles| ("grass".into(), format!("{tiles} of 64 tiles"))))
            .chain(fire.map(|state| ("fire".into(), format!("{state:?}").to_lowercase())));
        Some(Self {
            cell,
            kind: kind.or(ground).unwrap_or_default(),
            facts: facts(world, cell),
            rows: rows.collect(),
        })
    }
}

fn facts(world: &Simulation, cell: Cell) -> Vec<String> {
    let flavours = world.get::<Flavours>();
    let food = world.get::<Food>().and_then(|food| food.at(cell)).filter(|&units| units > 0).map(|units| {
        let name = flavours.map_or("food", |flavours| flavours.at(cell).name());
        let bitter =
            if flavours.is_some_and(|it| it.is_bitter(cell)) { ", which is bitter here" } else { "" };
        format!("{} of {name}{bitter}", several(units.into(), "mouthful"))
    });
    let has =
        |label: &str| Overlays::of(world.world()).any(|(it, read)| it.label == label && read(cell) > 0.0);
    let burn = world.get::<Fire>().and_then(|fire| fire.states().at(cell));
    let nature = world.get::<Board>().map_or_else(Default::default, |board| *board.nature_at(cell));
    let marks = [
        (nature.blocks, "blocks creatures"),
        (nature.slows > 0.0, "slows creatures"),
        (nature.hurts > 0.0, "hurts"),
        (nature.burns, "can burn"),
        (burn.is_some_and(Burn::is_alight), "on fire"),
        (burn == Some(Burn::Ash), "burnt to ash"),
        (has("carrion"), "carrion, which hunters eat"),
        (has("taint"), "fouled by the sick"),
    ];
    let marks = marks.into_iter().filter(|&(is_there, _)| is_there).map(|(_, words)| words.into());
    food.into_iter().chain(marks).collect()
}
