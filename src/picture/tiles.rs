//! The grass, or the cells of the rewrite rules, for the part of the world in view and as finely as the zoom needs.

use bevy::prelude::*;

use super::Viewpoint;
use crate::engine::maths::{Bounded, floor};
use crate::engine::{Bitfield, Edges, Simulation};
use crate::ground::Grass;
use crate::rewrite::Board;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TilesOf {
    /// Each value is the grassy share of its texel, out of 255.
    Grass = 1,
    /// Each value is a type's number.
    Board = 2,
}

pub struct Tiles {
    pub of: TilesOf,
    pub size: IVec2,
    pub values: Vec<u8>,
    /// The picture's top left corner, in texels.
    pub corner: Vec2,
    /// Pixels to a texel.
    pub scale: f32,
}

impl Tiles {
    const MOST_TEXELS_A_SIDE: f32 = 2000.0;

    pub fn of(world: &Simulation, view: &Viewpoint) -> Option<Self> {
        let (board, grass) = (world.get::<Board>(), world.get::<Grass>());
        let (of, per_cell, finest) =
            board.map(|_| (TilesOf::Board, 1, 1.0)).or(grass.map(|_| (TilesOf::Grass, Grass::TILES, 1.7)))?;
        let (shown, tile_pixels) = (view.shown(), view.zoom / per_cell as f32);
        let finest = (shown.size().max_element() / Self::MOST_TEXELS_A_SIDE).at_least(finest);
        let stride = ((finest / tile_pixels).ceil() as u32).clamp(1, 1 << 20).next_power_of_two() as i32;

        let in_tiles =
            |pixel: Vec2| view.centre.offset * per_cell as f32 + (pixel - view.size / 2.0) / tile_pixels;
        let first =
            ((view.centre.cell * per_cell + floor(in_tiles(shown.min))).div_euclid(IVec2::splat(stride)) - 1)
                * stride;
        let scale = tile_pixels * stride as f32;
        let size = (shown.size() / scale).as_ivec2().max(IVec2::ZERO) + 4;
        let corner = ((view.centre.cell * per_cell - first).as_vec2() + in_tiles(Vec2::ZERO)) / stride as f32;
        let values = match board {
            Some(board) => {
                let kind = |x, y| board.at(view.nearest_cell(first + IVec2::new(x, y) * stride)) as u8;
                (0..size.y).flat_map(|y| (0..size.x).map(move |x| kind(x, y))).collect()
            }
            None => shade(&grass?.tiles, first, stride, size),
        };
        Some(Self { of, size, values, corner, scale })
    }

    /// The value under a pixel.
    pub fn at(&self, pixel: Vec2) -> u8 {
        let texel = (self.corner + pixel / self.scale).as_ivec2().clamp(IVec2::ZERO, self.size - 1);
        self.values[(texel.y * self.size.x + texel.x) as usize]
    }
}

/// It goes no deeper into the tree than a texel, so its cost follows the screen and not the field.
fn shade(field: &Bitfield, first: IVec2, stride: i32, size: IVec2) -> Vec<u8> {
    let (mut shades, shift) = (vec![0u16; size.element_product() as usize], stride.trailing_zeros());
    let turns = if field.edges() == Edges::Torus { -1..=1 } else { 0..=0 };
    for turn in turns.clone().flat_map(|y| turns.clone().map(move |x| IVec2::new(x, y))) {
        let origin = first - turn * field.size();
        field.walk(IRect { min: origin, max: origin + size * stride }, |block| {
            let mut add = |tile: IVec2, tiles: u64| {
                let texel = (tile - origin) >> shift;
                if texel.min_element() >= 0 && texel.cmplt(size).all() {
                    let shade = &mut shades[(texel.y * size.x + texel.x) as usize];
                    *shade = shade.saturating_add(((tiles << 16) >> (2 * shift)).min(u16::MAX.into()) as u16);
                }
            };
            match block.leaf {
                _ if block.side <= stride => add(block.corner, block.count),
                Some(leaf) => {
                    let square = (((1 << stride) - 1) * 0x0101_0101_0101_0101u64) >> (64 - 8 * stride);
                    for (x, y) in (0..8)
                        .step_by(stride as usize)
                        .flat_map(|y| (0..8).step_by(stride as usize).map(move |x| (x, y)))
                    {
                        add(
                            block.corner + IVec2::new(x, y),
                            ((leaf >> (8 * y + x)) & square).count_ones().into(),
                        );
                    }
                }
                None if block.is_full() => {
                    let [least, most] = [0, block.side]
                        .map(|far| ((block.corner + far - origin) >> shift).clamp(IVec2::ZERO, size));
                    (least.y..most.y).for_each(|y| {
                        shades[(y * size.x) as usize..][least.x as usize..most.x as usize].fill(u16::MAX)
                    });
                }
                None => return true,
            }
            false
        });
    }
    shades.into_iter().map(|shade| (shade >> 8) as u8).collect()
}
