//! Rectangles and discs of tiles.

use bevy::math::I64Vec2;
use bevy::prelude::*;

use crate::engine::Edges;

/// A rectangle or a disc of tiles, to fill in a [`Bitfield`](super::Bitfield).
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub(super) bounds: IRect,
    /// The centre and the square of the radius, if it is only the disc within those bounds.
    disc: Option<(IVec2, i64)>,
}

/// Far enough to reach all of any field, and near enough that sums of coordinates do not overflow.
const FAR: i32 = 1 << 28;

impl Shape {
    /// The rectangle of this size that has this north-west tile.
    pub fn rect(corner: IVec2, size: IVec2) -> Self {
        let size = size.clamp(IVec2::ZERO, IVec2::splat(FAR));
        Self { bounds: IRect { min: corner, max: corner.saturating_add(size) }, disc: None }
    }

    /// The tiles no further than `radius` from a tile.
    pub fn disc(centre: IVec2, radius: u32) -> Self {
        let radius = radius.min(FAR as u32 / 4) as i32;
        let bounds =
            Self::rect(centre.saturating_sub(IVec2::splat(radius)), IVec2::splat(2 * radius + 1)).bounds;
        Self { bounds, disc: Some((centre, i64::from(radius).pow(2))) }
    }

    /// Its parts within a field: up to four on a torus, which do not overlap.
    pub(super) fn pieces(self, size: IVec2, edges: Edges) -> impl Iterator<Item = Self> {
        let field = IRect { min: IVec2::ZERO, max: size };
        let (mut shape, mut turns) = (self, 1);
        if edges == Edges::Torus && field.union(self.bounds) != field {
            // One turn of the torus holds every tile once, and around a disc's centre it holds the nearest image.
            let first =
                self.disc.map_or(self.bounds.min, |(centre, _)| self.bounds.min.max(centre - size / 2));
            shape.bounds = IRect { min: first, max: self.bounds.max.min(first.saturating_add(size)) };
            (shape, turns) = (shape.moved(first.rem_euclid(size) - first), 4);
        }
        (0..turns).filter_map(move |turn| {
            let image = shape.moved(-size * IVec2::new(turn % 2, turn / 2));
            Some(Self { bounds: image.bounds.intersect(field), ..image })
                .filter(|piece| !piece.bounds.is_empty())
        })
    }

    fn moved(self, by: IVec2) -> Self {
        Self {
            bounds: IRect { min: self.bounds.min + by, max: self.bounds.max + by },
            disc: self.disc.map(|(centre, reach)| (centre + by, reach)),
        }
    }

    /// Whether it covers all of a square that reaches into its bounds, or none; `None` if it may cover a part.
    pub(super) fn covers(&self, corner: IVec2, side: i32) -> Option<bool> {
        let within_bounds =
            corner.cmpge(self.bounds.min).all() && (corner + side).cmple(self.bounds.max).all();
        let Some((centre, reach)) = self.disc else { return within_bounds.then_some(true) };
        let (least, most) = ((corner - centre).as_i64vec2(), (corner + side - 1 - centre).as_i64vec2());
        if I64Vec2::ZERO.clamp(least, most).length_squared() > reach {
            return Some(false);
        }
        (within_bounds && least.abs().max(most.abs()).length_squared() <= reach).then_some(true)
    }

    /// The tiles that it covers of the leaf at a corner.
    pub(super) fn mask(&self, corner: IVec2) -> u64 {
        let within_bounds = mask(self.bounds.min - corner, self.bounds.max - corner);
        let Some((centre, reach)) = self.disc else { return within_bounds };
        let centre = centre - corner;
        let row = |y: i32| {
            let half = (reach - i64::from(y - centre.y).pow(2)).checked_isqrt()? as i32;
            Some(mask(IVec2::new(centre.x - half, y), IVec2::new(centre.x + half + 1, y + 1)))
        };
        within_bounds & (0..8).filter_map(row).sum::<u64>()
    }
}

/// The bits of an 8 x 8 square from one corner up to but not including another.
#[inline]
pub(super) fn mask(least: IVec2, most: IVec2) -> u64 {
    let [least, most] = [least, most].map(|corner| corner.clamp(IVec2::ZERO, IVec2::splat(8)));
    let below = |bit: i32| 1u64.unbounded_shl(bit as u32).wrapping_sub(1);
    let (columns, rows) = (below(most.x) & !below(least.x), below(8 * most.y) & !below(8 * least.y));
    (columns * 0x0101_0101_0101_0101) & rows
}
