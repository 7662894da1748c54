//! Fire is a condition of the ground: a dry cell looks round, and catches.

mod catching;
mod fuel_map;
mod messages;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use fuel_map::FuelClasses;
use fuel_map::{FuelMap, Readiness};
pub use messages::{FuelLaw, Fuels, MessageLaw};

use super::{Reshaped, Terrain, TerrainLaw, Tile, Wind};
use crate::engine::{
    Cell, Clock, Crew, Dice, Disc, Grid, Influence, Law, LawError, Phase, Registrar, Sheet, Stream, Tool,
    ensure,
};

crate::choice! {
    /// The rule by which fire spreads.
    pub enum FireModel {
        /// A cell burns for two sweeps, and each of four neighbours may catch from it.
        Catching = "catching",
        /// Three fuels in each cell burn down, and ask eight neighbours to join them.
        Messages = "messages",
    }
}

crate::settings! {
    /// Fire.
    pub struct FireLaw {
        /// With "catching", a cell burns for two steps and may light 4 neighbours. With "messages", its grass, twigs
        /// and wood burn down and heat 8 neighbours.
        model: FireModel = FireModel::Catching;
        /// Ticks between steps of the fire. More is slower.
        every: u32 = 1, 1..=10_000;
        /// The chance that a burning cell lights a dry neighbour, in still air. It burns for two steps, so it gets two
        /// tries at each.
        catch: f64 = 0.55, 0.0..=1.0;
        /// How much the wind steers fire; 0 is not at all. A catching fire's chance is multiplied by 1 + lean x the
        /// wind along its way. The effect saturates: a try can at most be certain, or impossible.
        lean: f64 = 1.0, 0.0..=10.0;
        /// The share of the land that has fuel, chosen cell by cell at random. The rest cannot burn.
        density: f32 = 1.0, 0.0..=1.0;
        /// An ESRI ASCII grid or grey PNG of fuel: class numbers for fire.classes, or shares of a full load.
        fuel: String = String::new();
        /// The kind of each class.
        classes: FuelClasses = FuelClasses::default();
        /// A grid or PNG of the share of the fuel that is water. Damp fuel catches less, and at 1 never.
        moisture: String = String::new();
        /// The fire of messages.
        messages: MessageLaw = MessageLaw::default();
    }
}

impl Law for FireLaw {
    const NAME: &'static str = "fire";
    const FIXED: &'static [&'static str] = &[
        "model",
        "density",
        "fuel",
        "classes.bare",
        "classes.grass",
        "classes.scrub",
        "classes.forest",
        "moisture",
        "messages.patchiness",
        "messages.patches",
        "messages.grass.load",
        "messages.grass.moisture",
        "messages.twigs.load",
        "messages.twigs.moisture",
        "messages.wood.load",
        "messages.wood.moisture",
    ];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<TerrainLaw>()?;
        let (space, seed, stream) = (law.space(), law.seed(), law.stream());
        let (map, mut sowing) = (FuelMap::of(self, law)?, seed.stream("fuel density"));
        let terrain = law.world().resource::<Terrain>();
        let states = Grid::from_fn(space, |cell| {
            let has_fuel = sowing.chance(self.density) && map.has_fuel(cell);
            if has_fuel || terrain.tile(cell).is_water() {
                Burn::unburnt(terrain.tile(cell))
            } else {
                Burn::Bare
            }
        });
        let fuels = (self.model == FireModel::Messages).then(|| {
            let mapped = |fuels, cell| map.lay_over(fuels, cell, self);
            Sheet::at_rest(self.messages.fuel(&states, &mut seed.stream("fuels"), mapped))
        });
        if let Some(readiness) = map.readiness(&states).filter(|_| fuels.is_none()) {
            law.derived(readiness).systems(Phase::Touch, scale_tinder.run_if(Tinder::is_wanted));
        }
        law.state(Fire { states: Sheet::at_rest(states), fuels, scratch: default() }).named("cells");
        law.state(FireChance { stream, dice: seed.dice("messages") })
            .named("chance")
            .reseeds(|chance: &mut FireChance| &mut chance.stream)
            .derived(Tinder(Influence::new(space)));
        law.systems(Phase::Act, |mut tinder: ResMut<Tinder>| tinder.reset()).brush("fire", kindle);
        law.upon(reshape).on_resume(resume);
        law.systems(Phase::Sweep, spread.run_if(Tinder::is_wanted));
        law.reading("alight", |fire: Res<Fire>| fire.states.count(Burn::is_alight));
        law.reading("ash", |fire: Res<Fire>| fire.states.count(|state| state == Burn::Ash));
        law.tool(Tool::brush("fire", 2, "Light dry ground"));
        Ok(())
    }
}

impl FireLaw {
    /// Why one of these settings does nothing, given the others.
    pub(crate) fn why_unused(&self, setting: &str) -> Option<&'static str> {
        match self.model {
            _ if setting.starts_with("classes.") && self.fuel.is_empty() => Some("there is no fire.fuel"),
            FireModel::Catching => setting.starts_with("messages.").then_some("fire.model is \"catching\""),
            FireModel::Messages => (setting == "catch").then_some("fire.model is \"messages\""),
        }
    }
}

/// A cell's state of fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
#[repr(u8)]
pub enum Burn {
    /// Rock, or land with no fuel, which cannot burn.
    Bare,
    /// Under water, and so unable to catch.
    Wet,
    /// Able to catch.
    Dry,
    /// Burnt out. Only another law can make it dry again.
    Ash,
    /// Burning low, and still able to spread.
    Ember,
    /// Burning fully.
    Flame,
}

impl From<Burn> for u8 {
    fn from(state: Burn) -> Self {
        state as Self
    }
}

impl TryFrom<u8> for Burn {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let all = [Self::Bare, Self::Wet, Self::Dry, Self::Ash, Self::Ember, Self::Flame];
        all.get(usize::from(number)).copied().ok_or("a cell's state of fire is out of range")
    }
}

impl Burn {
    fn unburnt(tile: Tile) -> Self {
        match tile {
            _ if tile.is_rock() => Self::Bare,
            _ if tile.is_water() => Self::Wet,
            _ => Self::Dry,
        }
    }

    /// Whether it is flame or ember.
    #[inline(always)]
    pub fn is_alight(self) -> bool {
        self >= Self::Ember
    }
}

/// What each cell's chance of catching is multiplied by. Other laws scale it in [`Phase::Touch`] of the ticks
/// on which the fire sweeps.
#[derive(Resource, Deref, DerefMut)]
pub struct Tinder(pub Influence);

impl Tinder {
    /// Whether the fire sweeps on this tick.
    pub fn is_wanted(law: Option<Res<FireLaw>>, clock: Res<Clock>) -> bool {
        law.is_some_and(|law| clock.tick.is_multiple_of(law.every.into()))
    }
}

#[derive(Resource, Serialize, Deserialize)]
struct FireChance {
    stream: Stream,
    dice: Dice,
}

/// The state of fire in every cell.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Fire {
    states: Sheet<Burn>,
    /// Only in the fire of messages, where the states follow them.
    fuels: Option<Sheet<Fuels>>,
    #[serde(skip)]
    scratch: catching::Scratch,
}

/// What bears on a fire from outside.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    /// The fire's settings.
    pub law: &'a FireLaw,
    /// The ground's heights. The fire of messages spreads faster uphill.
    pub heights: &'a Grid<f32>,
    /// The wind, if that law is on.
    pub wind: Option<&'a Wind>,
    /// What each cell's chance of catching is multiplied by.
    pub tinder: &'a Influence,
}

impl Fire {
    /// Each cell's state.
    pub fn states(&self) -> &Grid<Burn> {
        &self.states
    }

    /// Each cell's fuels, if the model is the fire of messages.
    pub fn fuels(&self) -> Option<&Grid<Fuels>> {
        self.fuels.as_deref()
    }

    /// False only if nothing is alight. It is far quicker than looking.
    pub fn may_be_burning(&self) -> bool {
        self.fuels.as_ref().map_or(self.states.is_stirred(), Sheet::is_stirred)
    }

    /// Makes the next sweep visit every cell, which changes no result.
    pub fn stir(&mut self) {
        self.states.stir();
        self.fuels.iter_mut().for_each(Sheet::stir);
    }

    /// Sets a cell alight if it is dry, and says whether it was.
    pub fn light(&mut self, cell: Cell) -> bool {
        let dry = self.states.at(cell) == Some(Burn::Dry);
        if dry {
            self.set(cell, Burn::Flame);
        }
        dry
    }

    /// Changes a cell between sweeps. A cell made dry has all its fuel again.
    pub fn set(&mut self, cell: Cell, state: Burn) {
        self.states.touch(cell).into_iter().for_each(|now| *now = state);
        if let Some(fuels) = self.fuels.as_mut().and_then(|fuels| fuels.touch(cell)) {
            *fuels = fuels.made(state);
        }
    }
}

fn scale_tinder(mut tinder: ResMut<Tinder>, readiness: Res<Readiness>, crew: Res<Crew>) {
    tinder.scale(&crew, |y| readiness.row(y).iter().copied());
}

fn reshape(world: &mut World, Reshaped(cells): &Reshaped) {
    for &cell in cells {
        let state = Burn::unburnt(world.resource::<Terrain>().tile(cell));
        world.resource_mut::<Fire>().set(cell, state);
    }
}

fn resume(world: &mut World) -> Result<(), String> {
    let Fire { states, fuels, .. } = world.resource();
    ensure(
        fuels.is_some() == (world.resource::<FireLaw>().model == FireModel::Messages),
        "its fuels do not suit its model",
    )?;
    fuels.iter().try_for_each(|fuels| fuels.fits(world)).and(states.fits(world))
}

fn spread(
    mut fire: ResMut<Fire>,
    mut chance: ResMut<FireChance>,
    law: Res<FireLaw>,
    terrain: Res<Terrain>,
    wind: Option<Res<Wind>>,
    tinder: Res<Tinder>,
    clock: Res<Clock>,
    crew: Res<Crew>,
) {
    let conditions =
        Conditions { law: &law, heights: terrain.heights(), wind: wind.as_deref(), tinder: &tinder };
    match law.model {
        FireModel::Catching => fire.catch(conditions, &crew, || chance.stream.fine_unit()),
        FireModel::Messages => fire.exchange_messages(conditions, chance.dice.roll(clock.draw())),
    }
}

/// Lights the dry cells of a disc.
fn kindle(disc: Disc, world: &mut World) {
    let cells = disc.cells(world);
    let mut fire = world.resource_mut::<Fire>();
    cells.for_each(|cell| _ = fire.light(cell));
}
