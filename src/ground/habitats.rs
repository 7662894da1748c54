//! Four habitats, each of which feeds a different shape of body best.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::landforms::Noise;
use super::{Scent, ScentLaw, Terrain};
use crate::engine::maths::Bounded;
use crate::engine::{Cell, Corners, Crew, Disc, Grid, Law, LawError, Registrar, Stream, Tool};

crate::settings! {
    /// Where the habitats lie, who can feed in each, and what size costs. A body's span is the distance from its head
    /// to its farthest node.
    pub struct HabitatsLaw {
        /// The share of the land that is shallows: the lowest, where bodies with many nodes feed best.
        shallows: f32 = 0.2, 0.0..=1.0;
        /// The share of the land that is grove: the highest, where long bodies feed best.
        grove: f32 = 0.28, 0.0..=1.0;
        /// The share of the land that is thicket, where small bodies feed and hide. The rest is meadow.
        thicket: f32 = 0.19, 0.0..=1.0;
        /// The width of a stretch of thicket or meadow, in cells.
        width: f32 = 160.0, 2.0..=4096.0;
        /// A body with a span (head to farthest node) up to this many cells feeds fully in a meadow.
        meadow_all: f32 = 2.4, 0.0..=64.0;
        /// A body with a span of this many cells or more cannot feed in a meadow.
        meadow_none: f32 = 4.0, 0.0..=64.0;
        /// A body with a span up to this many cells feeds fully in a thicket.
        thicket_all: f32 = 1.3, 0.0..=64.0;
        /// A body with a span of this many cells or more cannot feed in a thicket.
        thicket_none: f32 = 2.3, 0.0..=64.0;
        /// Multiplies the chance that a hunter's bite lands on prey in a thicket. At 0 the prey is safe.
        cover: f32 = 0.2, 0.0..=1.0;
        /// Multiplies the chance that a hunter's bite lands on prey in the shallows. At 0 the prey is safe.
        water_cover: f32 = 0.4, 0.0..=1.0;
        /// A body with up to this many nodes feeds fully in a meadow or a thicket.
        bulk_all: u8 = 3, 0..=100;
        /// A body with this many nodes or more cannot feed in a meadow or a thicket.
        bulk_none: u8 = 7, 0..=100;
        /// A body with a span up to this many cells is too short to feed in a grove.
        grove_none: f32 = 0.5, 0.0..=64.0;
        /// A body with a span of this many cells or more feeds fully in a grove.
        grove_all: f32 = 5.5, 0.0..=64.0;
        /// A body with up to this many nodes is light enough to feed fully in a grove. None has more than 10.
        climbing_all: u8 = 10, 0..=100;
        /// A body with this many nodes or more is too heavy to feed in a grove.
        climbing_none: u8 = 11, 0..=100;
        /// A body with a span up to this many cells feeds fully in the shallows.
        floating_all: f32 = 63.0, 0.0..=64.0;
        /// A body with a span of this many cells or more cannot feed in the shallows.
        floating_none: f32 = 64.0, 0.0..=64.0;
        /// The chance each tick, at best, that each node in the shallows eats a unit of food from its cell.
        filtering: f32 = 0.17, 0.0..=1.0;
        /// The nodes that a body needs to filter at its best. With half as many, each has a quarter of the chance.
        filter_nodes: u8 = 6, 1..=10;
        /// Added to a body's chance each tick of losing a unit of energy, for each cell of its springs' length.
        length_price: f32 = 0.002, 0.0..=1.0;
        /// Added to a body's chance each tick of losing a unit of energy, times the square of its span in cells.
        span_price: f32 = 0.0015, 0.0..=1.0;
    }
}

/// What grows on a cell, which decides who can feed there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Habitat {
    /// Any body that is neither long nor bulky can feed here, so speed wins.
    Meadow,
    /// Only small bodies can feed here, and hunters' bites seldom land.
    Thicket,
    /// Only long bodies reach the fruit.
    Grove,
    /// Every node filters food, and does it better in a body of many nodes.
    Shallows,
}

impl Habitat {
    /// Every habitat. `habitat as usize` is its place here.
    pub const ALL: [Self; 4] = [Self::Meadow, Self::Thicket, Self::Grove, Self::Shallows];

    /// Its name, which is also its brush's.
    pub fn name(self) -> &'static str {
        ["meadow", "thicket", "grove", "shallows"][self as usize]
    }
}

/// The habitat of every cell. Rock and ponds have one too, although nothing grows on them.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Habitats {
    /// Each cell's place in [`Habitat::ALL`].
    cells: Grid<u8>,
}

impl Habitats {
    /// The habitat of any cell. Past a wall it is meadow.
    #[inline]
    pub fn at(&self, cell: Cell) -> Habitat {
        Habitat::ALL[usize::from(self.cells.at(cell).unwrap_or(0) % 4)]
    }
}

/// Each habitat's share of the ground around a cell, blurred as scent is by default.
#[derive(Resource)]
pub(crate) struct HabitatMix(Scent<Vec4>);

impl HabitatMix {
    fn of(world: &World) -> Self {
        let (cells, crew) = (&world.resource::<Habitats>().cells, world.resource());
        let mut shares = Scent::blank(cells.space());
        let only = |&habitat: &u8| Vec4::AXES.get(usize::from(habitat)).copied().unwrap_or_default();
        shares.spread(ScentLaw::default().passes, crew, |y| cells.row(y).iter().map(only));
        Self(shares)
    }

    /// The mean around a place of a figure that each habitat has.
    #[inline]
    pub fn weigh(&self, place: Corners, figures: [f32; 4]) -> f32 {
        // Not `dot`, whose order of sums depends on the platform.
        let [a, b, c, d] = (self.0.blend_corners(place) * Vec4::from_array(figures)).to_array();
        (a + b) + (c + d)
    }
}

impl Law for HabitatsLaw {
    const NAME: &'static str = "habitats";
    const FIXED: &'static [&'static str] = &["shallows", "grove", "thicket", "width"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<ScentLaw>()?;
        if self.shallows + self.grove + self.thicket > 1.0001 {
            return Err(
                law.refuse("thicket", "the shares of shallows, grove and thicket add up to more than 1")
            );
        }
        let (mut stream, world) = (law.stream(), law.world());
        let habitats = self.lay_out(world.resource(), world.resource(), &mut stream);
        law.state(habitats).named("cells").on_resume(|world| {
            world.resource::<Habitats>().cells.fits(world)?;
            renew_mix(world);
            Ok(())
        });
        renew_mix(law.world());
        let meanings = [
            "Lay meadow, where the fast feed best",
            "Plant thicket, which feeds and hides small bodies",
            "Plant grove, whose fruit only long bodies reach",
            "Lay shallows, where bodies with many nodes filter food",
        ];
        for (habitat, meaning) in Habitat::ALL.into_iter().zip(meanings) {
            law.brush(habitat.name(), move |disc, world| lay(disc, habitat, world));
            law.tool(Tool::brush(habitat.name(), 6, meaning));
        }
        Ok(())
    }
}

impl HabitatsLaw {
    /// For each of [`Habitat::ALL`], how well a body of this span and number of nodes can feed there, from 0 to 1.
    /// On dry ground that is the chance each tick that its head gets a mouthful.
    pub fn fitness(&self, span: f32, nodes: usize) -> [f32; 4] {
        let ramp = |along: f32, length: f32| {
            let share = (along / length.at_least(1e-3)).clamp(0.0, 1.0);
            share * share
        };
        let up_to = |size: f32, all: f32, none: f32| ramp(none - size, none - all);
        let nodes = nodes as f32;
        let nimbleness = up_to(nodes, self.bulk_all.into(), self.bulk_none.into());
        let lightness = up_to(nodes, self.climbing_all.into(), self.climbing_none.into());
        [
            nimbleness * up_to(span, self.meadow_all, self.meadow_none),
            nimbleness * up_to(span, self.thicket_all, self.thicket_none),
            lightness * ramp(span - self.grove_none, self.grove_all - self.grove_none),
            up_to(span, self.floating_all, self.floating_none) * ramp(nodes, self.filter_nodes.into()),
        ]
    }

    /// The habitat in which a body of this span and number of nodes gets the most mouthfuls. Thicket wins a tie with
    /// meadow, since fewer can feed there.
    pub fn best_for(&self, span: f32, nodes: usize) -> Habitat {
        let mut mouthfuls = self.fitness(span, nodes);
        mouthfuls[Habitat::Shallows as usize] *= self.filtering * nodes as f32;
        let best =
            Habitat::ALL.into_iter().max_by(|&a, &b| mouthfuls[a as usize].total_cmp(&mouthfuls[b as usize]));
        best.unwrap_or(Habitat::Meadow)
    }

    /// What a body of this span, with springs this long in all, adds to its price.
    pub fn price(&self, span: f32, length: f32) -> f32 {
        self.length_price * length + self.span_price * span * span
    }

    /// Shallows take the lowest land and groves the highest. Broad stretches of thicket and meadow share the rest.
    fn lay_out(&self, terrain: &Terrain, crew: &Crew, stream: &mut Stream) -> Habitats {
        let space = terrain.tiles().space();
        let [swell, growth] = [(); 2].map(|()| Noise::new(space, self.width, stream));
        let water = Grid::from_fn(space, |cell| u8::from(terrain.tile(cell).is_water()));
        let wetness = Scent::new(&ScentLaw::default(), &water, crew);
        // Wetness and the swell decide only where the ground is flat, or rises in steps.
        let level = |cell| {
            terrain.heights().at(cell).unwrap_or(0.0) - wetness.at(cell).unwrap_or(0.0) + 0.1 * swell.at(cell)
        };

        let mut land = terrain.land();
        let count = |share: f32, cells: usize| (cells as f64 * f64::from(share)).round() as usize;
        let [shallows, grove, thicket] =
            [self.shallows, self.grove, self.thicket].map(|share| count(share, land.len()));
        let wet_below = threshold(land.iter().map(|&cell| level(cell)), shallows);
        let high_above = -threshold(land.iter().map(|&cell| -level(cell)), grove);
        land.retain(|&cell| (wet_below..=high_above).contains(&level(cell)));
        let thick_below = threshold(land.iter().map(|&cell| growth.at(cell)), thicket);

        let habitat = |cell| match level(cell) {
            level if level < wet_below => Habitat::Shallows,
            level if level > high_above => Habitat::Grove,
            _ if growth.at(cell) < thick_below => Habitat::Thicket,
            _ => Habitat::Meadow,
        };
        Habitats { cells: Grid::from_fn(space, |cell| habitat(cell) as u8) }
    }
}

/// The value that `count` of these lie below.
fn threshold(values: impl Iterator<Item = f32>, count: usize) -> f32 {
    let mut values: Vec<_> = values.collect();
    match count {
        0 => f32::NEG_INFINITY,
        _ if count >= values.len() => f32::INFINITY,
        _ => *values.select_nth_unstable_by(count, f32::total_cmp).1,
    }
}

fn renew_mix(world: &mut World) {
    let mix = HabitatMix::of(world);
    world.insert_resource(mix);
}

fn lay(disc: Disc, habitat: Habitat, world: &mut World) {
    let (cells, mut habitats) = (disc.cells(world), world.resource_mut::<Habitats>());
    for cell in cells {
        if let Some(now) = habitats.cells.at_mut(cell) {
            *now = habitat as u8;
        }
    }
    renew_mix(world);
}
