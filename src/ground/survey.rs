//! Terrain from real maps of height and land cover.

use bevy::prelude::*;

use super::raster::{Classes, Georeference, Raster, Source, kinds_of};
use super::{Ground, Terrain, TerrainLaw, map};
use crate::engine::maths::Bounded;
use crate::engine::{Grid, LawError, Space};

/// A cell narrower than this is taken to be measured in degrees, each of which is this many metres.
const WIDEST_IN_DEGREES: f64 = 0.05;
const METRES_IN_A_DEGREE: f64 = 111_320.0;

crate::settings! {
    /// The classes of a map of land cover that are each kind of ground.
    pub struct CoverClasses {
        /// The class numbers in terrain.cover that become plain ground.
        soil: Classes = Classes::default();
        /// The class numbers in terrain.cover that become mud.
        mud: Classes = Classes::default();
        /// The class numbers in terrain.cover that become rock.
        rock: Classes = Classes::default();
        /// The class numbers in terrain.cover that become ponds.
        water: Classes = Classes::default();
    }
}

/// Where the world lies on the earth, if its terrain's maps say.
#[derive(Resource, Default)]
pub struct Location(pub Option<Georeference>);

/// The ground that a scene's maps give.
pub(super) struct Survey {
    pub ground: Grid<Ground>,
    pub heights: Grid<f32>,
    pub location: Location,
    /// The map of heights, with the number in it that is a height of 0, and the number that is one cell's width.
    measured: Option<(Raster, [f64; 2])>,
}

impl Survey {
    pub fn of(law: &TerrainLaw, space: Space) -> Result<Self, LawError> {
        let at = |key: &'static str| move |problem| LawError { key: format!("terrain.{key}"), problem };
        let measured = Raster::over(&law.heights, space, None).map_err(at("heights"))?;
        let place = measured.as_ref().and_then(Raster::georeference);
        let cover = Raster::over(&law.cover, space, place).map_err(at("cover"))?;
        let location = Location(place.or(cover.as_ref().and_then(Raster::georeference)).cloned());

        let CoverClasses { soil, mud, rock, water } = &law.classes;
        let kinds = [(soil, Ground::Soil), (mud, Ground::Mud), (rock, Ground::Rock), (water, Ground::Pond)];
        let drawn = match &cover {
            Some(_) if law.has_map() => {
                return Err(at("cover")("terrain.map draws the ground too; set one to ''".into()));
            }
            Some(cover) => {
                kinds_of(cover, space, ("terrain.classes", &kinds), Ground::Rock).map_err(at("cover"))?
            }
            None if law.has_map() => map::read(&law.map, space).map_err(at("map"))?,
            None => Grid::filled(space, Ground::Soil),
        };
        let Some(measured) = measured else {
            return Ok(Self {
                heights: map::steps_to_water(&drawn),
                ground: drawn,
                location,
                measured: None,
            });
        };

        let ground = Grid::from_fn(space, |cell| match measured.at(cell) {
            None => Ground::Rock,
            Some(height) if height <= law.water_level => Ground::Pond,
            Some(_) => drawn.at(cell).unwrap_or(Ground::Rock),
        });
        let [least, most] = measured.range();
        let cell_size = match &measured.source {
            _ if law.cell_size > 0.0 => law.cell_size,
            Source::Ascii(place) if place.cell.y < WIDEST_IN_DEGREES => place.cell.y * METRES_IN_A_DEGREE,
            Source::Ascii(place) => place.cell.y,
            Source::Png(_) => (most - least).max(1.0) * 10.0 / f64::from(space.size().max_element()),
        };
        let middle = least.midpoint(most);
        let own = |cell| ((measured.at(cell).unwrap_or(most) - middle) / cell_size).clamp(-1e6, 1e6) as f32;
        // A river or a lake would otherwise spill over any lower shore.
        let heights = Grid::from_fn(space, |cell| {
            let shore = ground.around(cell).filter(|&(_, kind)| matches!(kind, Ground::Soil | Ground::Mud));
            let shore =
                shore.filter(|_| ground.at(cell) == Some(Ground::Pond)).filter_map(|(it, _)| space.wrap(it));
            shore.map(own).fold(own(cell), Bounded::at_most)
        });
        Ok(Self { ground, heights, location, measured: Some((measured, [middle, cell_size])) })
    }
}

impl TerrainLaw {
    /// The terrain's heights in the units of `heights`, if that is given. A cell that has not changed since has the very
    /// number that it was given.
    pub fn heights_as_given(&self, terrain: &Terrain) -> Option<Raster> {
        let space = terrain.heights().space();
        let Survey { heights: at_first, measured, .. } = Survey::of(self, space).ok()?;
        let (given, [middle, cell_size]) = measured?;
        let values = Grid::from_fn(space, |cell| match terrain.heights().at(cell) {
            Some(now) if Some(now) != at_first.at(cell) => middle + f64::from(now) * cell_size,
            _ => given.at(cell).unwrap_or(f64::NAN),
        });
        Some(Raster { values, ..given })
    }
}
