//! One tick of the cycle. Each cell first posts what happens in it; then both sheets collect. So a unit that leaves one
//! cell arrives in exactly one other, and no cell writes to a neighbour.

use bevy::prelude::*;

use super::{Fertility, Food, FoodLaw, Soil};
use crate::engine::{Cell, Clock, Crew, Dice, Grid, Halo, STEPS, Seed};
use crate::ground::{Light, Terrain};

/// In a post, the low four bits say which of [`STEPS`] a unit of soil leaves by.
const GROWS: u8 = 1 << 4;
const DECAYS: u8 = 1 << 5;

#[derive(Resource)]
pub(super) struct Cycle {
    dice: [Dice; 3],
    posts: Halo<u8>,
    /// For each cell, a bit for each way that does not lead to rock.
    pub exits: Grid<u8>,
}

pub(super) fn turn(
    mut cycle: ResMut<Cycle>,
    mut soil: ResMut<Soil>,
    mut food: ResMut<Food>,
    law: Res<FoodLaw>,
    terrain: Res<Terrain>,
    light: Res<Light>,
    fertility: Res<Fertility>,
    clock: Res<Clock>,
    crew: Res<Crew>,
) {
    cycle.post(&law, (&soil, &food), &terrain, (&light, &fertility), clock.draw(), &crew);
    cycle.collect(&mut soil, &mut food, &crew);
}

impl Cycle {
    pub fn new(seed: Seed, terrain: &Terrain) -> Self {
        let space = terrain.tiles().space();
        Self {
            dice: ["growth", "decay", "diffusion"].map(|name| seed.dice(name)),
            posts: Halo::new(space, 1),
            exits: Grid::from_fn(space, |cell| exits(terrain, cell)),
        }
    }

    /// Growth, decay and diffusion, each on the last one's result.
    pub fn post(
        &mut self,
        law: &FoodLaw,
        (soil, food): (&Soil, &Food),
        terrain: &Terrain,
        (light, fertility): (&Light, &Fertility),
        draw: u64,
        crew: &Crew,
    ) {
        let [growing, decaying, moving] = self.dice.map(|dice| dice.roll(draw));
        let FoodLaw { fertile, most, decay, diffusion, .. } = *law;
        let growth = law.growth / fertile as f32;
        let (exits, width) = (&self.exits, soil.space().width as u32);
        self.posts.fill(
            crew,
            #[inline(always)]
            |y| {
                let sky = light.columns().iter().zip(fertility.row(y));
                let (ground, holdings) =
                    (terrain.tiles().row(y).iter().zip(exits.row(y)), soil.row(y).iter().zip(food.row(y)));
                (y as u32 * width..(y as u32 + 1) * width).zip(sky).zip(ground).zip(holdings).map(
                    #[inline(always)]
                    move |(((cell, (light, fertility)), (tile, &exits)), (&soil, &food))| {
                        let chance = growth * light * soil.min(fertile) as i32 as f32 * fertility;
                        let grows = tile.is_land() & (food < most) & (growing.unit(cell) < chance);
                        let decays = (grows | (food > 0)) & (decaying.unit(cell) < decay);
                        let leaves =
                            (soil + u32::from(decays) > u32::from(grows)) & (moving.unit(cell) < diffusion);
                        // `unit` takes the high bits, which leaves the low ones to choose the way.
                        let exit = (u32::from(leaves) << (moving.bits(cell) & 3)) as u8 & exits;
                        exit | (u8::from(grows) * GROWS) | (u8::from(decays) * DECAYS)
                    },
                )
            },
        );
    }

    pub fn collect(&self, soil: &mut Soil, food: &mut Food, crew: &Crew) {
        let posts = &self.posts;
        let says = |post: u8, bits: u8| u8::from(post & bits != 0);
        food.sweep_rows(
            crew,
            |y| posts.row(y, 0).iter(),
            move |food, &post| food + says(post, GROWS) - says(post, DECAYS),
        );
        soil.sweep_rows(
            crew,
            #[inline(always)]
            |y| {
                let [from_west, from_east, from_north, from_south] =
                    STEPS.map(|step| posts.row(y - step.y, -step.x));
                posts.row(y, 0).iter().zip(from_west).zip(from_east).zip(from_north).zip(from_south)
            },
            move |soil, ((((&own, &west), &east), &north), &south)| {
                let gained =
                    says(west, 1) + says(east, 2) + says(north, 4) + says(south, 8) + says(own, DECAYS);
                soil + u32::from(gained) - u32::from(says(own, GROWS) + says(own, 15))
            },
        );
    }
}

pub(super) fn exits(terrain: &Terrain, cell: Cell) -> u8 {
    (0..4).map(|way| u8::from(!terrain.tile(cell + STEPS[way]).is_rock()) << way).sum()
}
