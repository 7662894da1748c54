//! Where the fuel lies and how damp it is, from a scene's density and maps.

use bevy::prelude::*;

use super::{Burn, FireLaw, Fuels};
use crate::engine::{Cell, Grid, LawError, Registrar};
use crate::ground::Location;
use crate::ground::raster::{Classes, Raster, kinds_of};

crate::settings! {
    /// The classes of a map of fuel that are each kind of it.
    pub struct FuelClasses {
        /// The class numbers in fire.fuel that cannot burn. With no classes at all, that map holds shares of a load.
        bare: Classes = Classes::default();
        /// The class numbers in fire.fuel that have only grass, which burns fast and briefly.
        grass: Classes = Classes::default();
        /// The class numbers in fire.fuel that have grass and twigs.
        scrub: Classes = Classes::default();
        /// The class numbers in fire.fuel that have grass, twigs and wood, which burns longest.
        forest: Classes = Classes::default();
    }
}

/// What each cell's chance of catching is multiplied by, in a catching fire that has maps.
#[derive(Resource, Deref)]
pub(super) struct Readiness(pub Grid<f32>);

pub(super) struct FuelMap {
    /// Each cell's share of a full load of grass, of twigs and of wood.
    loads: Option<Grid<[f32; 3]>>,
    /// The share of each cell's fuel that is water.
    moisture: Option<Grid<f32>>,
}

impl FuelMap {
    pub fn of(fire: &FireLaw, law: &mut Registrar) -> Result<Self, LawError> {
        let (space, place) = (law.space(), law.world().resource::<Location>().0.clone());
        let FuelClasses { bare, grass, scrub, forest } = &fire.classes;
        let kinds =
            [(bare, [0.0; 3]), (grass, [1.0, 0.0, 0.0]), (scrub, [1.0, 1.0, 0.0]), (forest, [1.0; 3])];
        let loads = |map: Raster| {
            if fire.classes != FuelClasses::default() {
                return kinds_of(&map, space, ("fire.classes", &kinds), [0.0; 3]);
            }
            let shares =
                map.shares(space).map_err(|it| it + ", unless [fire.classes] gives each class a kind")?;
            Ok(Grid::from_fn(space, |cell| [shares.at(cell).unwrap_or(0.0); 3]))
        };
        let open = |setting| Raster::over(setting, space, place.as_ref());
        let loads = open(&fire.fuel).and_then(|map| map.map(loads).transpose());
        let moisture = open(&fire.moisture).and_then(|map| map.map(|map| map.shares(space)).transpose());
        Ok(Self {
            loads: loads.map_err(|problem| law.refuse("fuel", problem))?,
            moisture: moisture.map_err(|problem| law.refuse("moisture", problem))?,
        })
    }

    fn load(&self, cell: Cell) -> Option<[f32; 3]> {
        self.loads.as_ref()?.at(cell)
    }

    pub fn has_fuel(&self, cell: Cell) -> bool {
        self.load(cell) != Some([0.0; 3])
    }

    /// For the fire of messages. What a map gives replaces the patchiness.
    pub fn lay_over(&self, fuels: Fuels, cell: Cell, law: &FireLaw) -> Fuels {
        let kinds = law.messages.kinds();
        let scaled =
            |shares: [f32; 3]| [0, 1, 2].map(|it| (f32::from(kinds[it].load) * shares[it]).ceil() as u16);
        let load = self.load(cell).map_or(fuels.load, scaled);
        let wet = self.moisture.as_ref().and_then(|moisture| moisture.at(cell));
        fuels.with(load, wet.map_or(fuels.moisture, |wet| [(255.0 * wet).round() as u8; 3]))
    }

    /// For the catching fire, unless there is no map.
    pub fn readiness(&self, states: &Grid<Burn>) -> Option<Readiness> {
        let readiness = |cell| {
            let wet = self.moisture.as_ref().and_then(|moisture| moisture.at(cell)).unwrap_or(0.0);
            // Where there is no fuel the cell is bare, until a player lays new ground.
            self.load(cell).filter(|_| self.has_fuel(cell)).map_or(1.0, |load| load[0]) * (1.0 - wet)
        };
        (self.loads.is_some() || self.moisture.is_some())
            .then(|| Readiness(Grid::from_fn(states.space(), readiness)))
    }
}
