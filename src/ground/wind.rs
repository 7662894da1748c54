//! The wind: one prevailing push, slowed by the ground and spilled sideways off rock.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Ground, Reshaped, Terrain, TerrainLaw};
use crate::engine::maths::direction;
use crate::engine::{Cell, Clock, Dice, Grid, Law, LawError, Phase, Place, Registrar, Retuned, STEPS, Seed};

crate::settings! {
    /// A vector for each cell.
    pub struct WindLaw {
        /// The wind toward the east; below 0, west. It has no unit: fire.lean and windage scale its effects.
        east: f32 = 1.0, -10.0..=10.0;
        /// The wind toward the south; below 0, north. It is on the same scale as wind.east.
        south: f32 = 0.0, -10.0..=10.0;
        /// The share of the wind that blows over soil and mud. Ponds get all of it, and rock none.
        over_land: f32 = 0.5, 0.0..=1.0;
        /// The wind added away from each neighbouring rock, on the scale of wind.east. It turns the wind aside.
        spill: f32 = 0.15, 0.0..=10.0;
        /// How far the wind swings to either side, in full turns: 0.25 is a right angle.
        veer: f32 = 0.0, 0.0..=1.0;
        /// The share by which the wind's strength rises and falls. At 0 it is steady.
        gust: f32 = 0.0, 0.0..=1.0;
        /// Ticks between swings of the wind's direction. Gusts change four times as often.
        spell: u32 = 600, 4..=1_000_000;
    }
}

impl Law for WindLaw {
    const NAME: &'static str = "wind";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<TerrainLaw>()?;
        rebuild(law.world());
        law.systems(Phase::Act, blow).upon(|world, Retuned| rebuild(world)).upon(reshape).on_resume(
            |world| {
                rebuild(world);
                Ok(())
            },
        );
        law.overlay(Wind::OVERLAY, "strength", 0.0..=1.5, |wind: &Wind, cell| {
            Some(wind.in_cell(cell).length())
        });
        Ok(())
    }
}

impl WindLaw {
    fn prevailing(&self, dice: Dice, tick: u64) -> Vec2 {
        // From -1 to 1, easing from one draw to the next.
        let wander = |spell: u64, which: u32| {
            let draw = |step: u64| 2.0 * dice.roll(tick / spell + step).unit(which) - 1.0;
            let through = (tick % spell) as f32 / spell as f32;
            draw(0) + (draw(1) - draw(0)) * through * through * (3.0 - 2.0 * through)
        };
        let spell = u64::from(self.spell);
        let turned = direction(TAU * self.veer * wander(spell, 0)).rotate(Vec2::new(self.east, self.south));
        turned * (1.0 + self.gust * wander(spell / 4, 1))
    }

    fn shelter(&self, terrain: &Terrain, cell: Cell) -> Vec4 {
        let rocks = STEPS
            .into_iter()
            .filter(|&step| terrain.tiles().at(cell + step).is_some_and(|tile| tile.is_rock()));
        let spill = -rocks.sum::<Cell>().as_vec2() * self.spill;
        let let_past = match terrain.tile(cell).ground {
            Ground::Soil | Ground::Mud => self.over_land,
            Ground::Pond => 1.0,
            Ground::Rock => 0.0,
        };
        spill.extend(let_past).extend(0.0)
    }
}

fn rebuild(world: &mut World) {
    let (law, terrain) = (world.resource::<WindLaw>(), world.resource::<Terrain>());
    let (dice, tick) = (world.resource::<Seed>().dice(WindLaw::NAME), world.resource::<Clock>().tick);
    let shelter = Grid::from_fn(terrain.tiles().space(), |cell| law.shelter(terrain, cell));
    world.insert_resource(Wind { prevailing: law.prevailing(dice, tick), shelter, dice });
}

fn reshape(world: &mut World, reshaped: &Reshaped) {
    for cell in reshaped.and_neighbours(*world.resource()) {
        let shelter = world.resource::<WindLaw>().shelter(world.resource(), cell);
        if let Some(now) = world.resource_mut::<Wind>().shelter.at_mut(cell) {
            *now = shelter;
        }
    }
}

/// The wind over every cell.
#[derive(Resource)]
pub struct Wind {
    /// This tick's wind over open water, before the ground slows or turns it.
    pub prevailing: Vec2,
    /// Each cell's spill in x and y, and in z the share of the prevailing wind that it lets past.
    shelter: Grid<Vec4>,
    dice: Dice,
}

impl Wind {
    /// The label of its overlay, which is drawn with arrows too.
    pub(crate) const OVERLAY: &str = "wind";

    /// The wind of one cell, whole.
    pub fn in_cell(&self, cell: Cell) -> Vec2 {
        self.over(self.shelter.at(cell).unwrap_or_default())
    }

    /// The wind at a place, blended from four cells.
    #[inline(always)]
    pub fn at(&self, place: Place) -> Vec2 {
        self.over(self.shelter.blend(place))
    }

    #[inline]
    fn over(&self, shelter: Vec4) -> Vec2 {
        self.prevailing * shelter.z + shelter.xy()
    }
}

fn blow(mut wind: ResMut<Wind>, law: Res<WindLaw>, clock: Res<Clock>) {
    wind.prevailing = law.prevailing(wind.dice, clock.tick);
}
