//! The grass, or the cells of the rewrite rules, for the part of the world in view and as finely as the zoom needs.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Framing;
use crate::engine::maths::{Bounded, floor};
use crate::engine::{Bitfield, Cell};
use crate::ground::{Grass, Terrain};
use crate::rewrite::Board;

/// What the values of [`Tiles`] stand for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TilesOf {
    /// Each value is the grassy share of its texel, out of 255.
    Grass = 1,
    /// Each value is a type's number.
    Board = 2,
}

/// A picture with one byte for each texel.
#[derive(Serialize, Deserialize)]
pub struct Tiles {
    /// What the bytes stand for.
    pub of: TilesOf,
    /// The texels across and down.
    pub size: IVec2,
    /// The texels, row by row.
    #[serde(with = "serde_bytes")]
    pub values: Vec<u8>,
    /// The colour of each of the board's types.
    pub colours: Vec<[u8; 3]>,
    /// The cell that the first texel starts in.
    pub origin: Cell,
    /// How far into that cell it starts.
    inset: Vec2,
    /// The cells across one texel.
    pub side: f32,
}

impl Tiles {
    const MOST_TEXELS_A_SIDE: f32 = 2000.0;

    /// Nothing, if the world has neither grass nor rewrite rules.
    pub fn of(world: &World, framing: &Framing) -> Option<Self> {
        // On terrain, the rules' cells are drawn as part of the ground.
        let board = world.get_resource::<Board>().filter(|_| !world.contains_resource::<Terrain>());
        let grass = world.get_resource::<Grass>();
        let (of, per_cell, finest) =
            board.map(|_| (TilesOf::Board, 1, 1.0)).or(grass.map(|_| (TilesOf::Grass, Grass::TILES, 1.7)))?;
        let (view, covered) = (&framing.view, framing.covered());
        let tile_pixels = view.zoom / per_cell as f32;
        let finest = (covered.size().max_element() / Self::MOST_TEXELS_A_SIDE).at_least(finest);
        let stride = ((finest / tile_pixels).ceil() as u32).clamp(1, 1 << 20).next_power_of_two() as i32;

        let corner = view.centre.offset * per_cell as f32 + (covered.min - view.size / 2.0) / tile_pixels;
        let first =
            ((view.centre.cell * per_cell + floor(corner)).div_euclid(IVec2::splat(stride)) - 1) * stride;
        let size = (covered.size() / (tile_pixels * stride as f32)).as_ivec2().max(IVec2::ZERO) + 4;
        let values = match board {
            Some(board) => {
                let mut kinds = Vec::with_capacity(size.element_product() as usize);
                view.sample(first, stride, size, |cell| kinds.push(board.at(cell) as u8));
                kinds
            }
            None => shade(&grass?.tiles, first, stride, size),
        };
        let colours = board.iter().flat_map(|board| &board.rules().types).map(|kind| kind.colour).collect();
        let origin = first.div_euclid(IVec2::splat(per_cell));
        let inset = (first - origin * per_cell).as_vec2() / per_cell as f32;
        Some(Self { of, size, values, colours, origin, inset, side: stride as f32 / per_cell as f32 })
    }

    /// In texels, a point that is this many cells from the corner of `origin`.
    pub fn texel(&self, point: Vec2) -> Vec2 {
        (point - self.inset) / self.side
    }

    /// The value at such a point.
    pub fn at(&self, point: Vec2) -> u8 {
        let texel = self.texel(point).as_ivec2().clamp(IVec2::ZERO, self.size - 1);
        self.values[(texel.y * self.size.x + texel.x) as usize]
    }
}

/// It goes no deeper into the tree than a texel, so its cost follows the screen and not the field.
fn shade(field: &Bitfield, first: IVec2, stride: i32, size: IVec2) -> Vec<u8> {
    let (mut shades, shift) = (vec![0u16; size.element_product() as usize], stride.trailing_zeros());
    for origin in field.images_of(first) {
        field.walk(IRect { min: origin, max: origin + size * stride }, |block| {
            let texel = (block.corner - origin) >> shift;
            let share = |tiles: u64| ((tiles << 16) >> (2 * shift)).min(u16::MAX.into()) as u16;
            match block.leaf {
                // Past the seam of a torus, blocks need not line up with texels.
                _ if block.side <= stride && texel.min_element() < 0 => {}
                _ if block.side <= stride => {
                    let shade = &mut shades[(texel.y * size.x + texel.x) as usize];
                    *shade = shade.saturating_add(share(block.count));
                }
                Some(leaf) => {
                    let (least, most) =
                        ((-texel).max(IVec2::ZERO), (size - texel).min(IVec2::splat(8 >> shift)));
                    let counts = counts_by_square(leaf, shift);
                    for y in least.y..most.y {
                        let row = &mut shades[((texel.y + y) * size.x + texel.x + least.x) as usize..];
                        let counts = &counts[y as usize][least.x as usize..most.x as usize];
                        row.iter_mut().zip(counts).for_each(|(shade, &count)| *shade = share(count.into()));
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

/// The set tiles in each of a leaf's squares, whose side is two to the power of `shift`.
fn counts_by_square(leaf: u64, shift: u32) -> [[u8; 8]; 8] {
    // Each bit of a row goes to the bottom of a byte of its own.
    let spread = |row: u8| {
        (((u64::from(row) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201) + 0x7f7f_7f7f_7f7f_7f7f) >> 7
    };
    let mut rows = [0; 8];
    for (y, row) in leaf.to_le_bytes().into_iter().enumerate() {
        rows[y >> shift] += spread(row) & 0x0101_0101_0101_0101;
    }
    rows.map(|row| {
        let mut counts = row.to_le_bytes();
        for _ in 0..shift {
            counts = std::array::from_fn(|x| if x < 4 { counts[2 * x] + counts[2 * x + 1] } else { 0 });
        }
        counts
    })
}
