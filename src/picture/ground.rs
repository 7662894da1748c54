//! The ground in view, as layers of coloured texels.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::shading::{shade, shade_cover};
use super::{Framing, Land, Layer, Tiles, Viewpoint, palette};
use crate::engine::maths::{Bounded, floor};
use crate::engine::{Cell, Overlays, Place};
use crate::ground::Grass;

/// The texels past the covered part that blurs and shadows reach.
const BORDER: i32 = 3;

/// The colours of the ground in and around a view. Its size follows the screen, not the world.
#[derive(Serialize, Deserialize)]
pub struct GroundPicture {
    /// The middle of the view that it was made for.
    centre: Place,
    /// The cell of the first texel. It may lie outside the world.
    pub(crate) first: Cell,
    /// Cells from one texel to the next.
    pub(crate) stride: i32,
    pub(crate) size: IVec2,
    /// Each [`Layer`] in turn, row by row.
    #[serde(with = "super::bytes")]
    pub(crate) texels: Vec<[u8; 4]>,
    pub(crate) tiles: Option<Tiles>,
}

impl GroundPicture {
    /// For the window. Zoomed out past 40,000 cells, a texel stands for several.
    pub fn of(world: &World, framing: &Framing) -> Self {
        let seen = framing.view.shown().size() / framing.view.zoom;
        let stride = (seen.element_product() / 40_000.0).sqrt().at_least(seen.max_element() / 1500.0);
        Self::with_stride(world, framing, stride.ceil() as i32)
    }

    pub(super) fn with_stride(world: &World, framing: &Framing, stride: i32) -> Self {
        let (view, covered, stride) = (&framing.view, framing.covered(), stride.max(1));
        let corner =
            view.centre.cell + floor(view.centre.offset + (covered.min - view.size / 2.0) / view.zoom);
        // On a fixed lattice, so that the ground does not shimmer as the view pans.
        let first = (corner.div_euclid(IVec2::splat(stride)) - BORDER) * stride;
        let size = (covered.size() / view.zoom).as_ivec2().max(IVec2::ZERO) / stride + 2 * BORDER + 2;

        let (land, has_grass) = (Land::of(world), world.contains_resource::<Grass>());
        let overlay =
            Overlays::of(world).find(|(overlay, _)| Some(&overlay.label) == framing.style.overlay.as_ref());
        let area = size.element_product() as usize;
        let layers = if land.can_be_covered() { Layer::CoverKind as usize + 1 } else { Layer::COUNT };
        let (mut texels, mut index) = (vec![[0; 4]; layers * area], 0);
        view.sample(first, stride, size, |cell| {
            let mapped = overlay.as_ref().map(|(overlay, read)| palette::ramp(overlay.share(read(cell))));
            let look = land.look(cell);
            let mut store = |(value, layer): (Vec4, usize)| texels[layer * area + index] = texel(value);
            shade(&look, has_grass, mapped).into_iter().zip(0..).for_each(&mut store);
            if let Some(kind) = land.cover(cell) {
                shade_cover(&look, kind, mapped).into_iter().zip(Layer::COUNT..).for_each(store);
            }
            index += 1;
        });
        Self { centre: view.centre, first, stride, size, texels, tiles: Tiles::of(world, framing) }
    }

    /// How many layers it has.
    pub(crate) fn layers(&self) -> usize {
        self.texels.len() / self.size.element_product() as usize
    }

    /// How many cells a view's top left corner lies past the corner of `origin`. The view need not be the one that this
    /// was made for.
    pub(crate) fn corner_from(&self, origin: Cell, view: &Viewpoint) -> Vec2 {
        let middle = self.centre.offset + view.space.between(self.centre, view.centre);
        (self.centre.cell - origin).as_vec2() + middle - view.size / 2.0 / view.zoom
    }

    /// A way to blend each layer at a point, which is in cells from the corner of the first texel.
    #[inline(always)]
    pub(super) fn sampler(&self, point: Vec2) -> impl Fn(Layer) -> Vec4 {
        let at = (point / self.stride as f32 - 0.5).clamp(Vec2::ZERO, (self.size - 2).as_vec2());
        let (index, share) =
            (at.y as usize * self.size.x as usize + at.x as usize, at - at.as_ivec2().as_vec2());
        move |layer| {
            let texels = &self.texels[layer as usize * self.size.element_product() as usize + index..];
            let read = |index: usize| Vec4::from(texels[index].map(f32::from));
            let row = |start: usize| read(start).lerp(read(start + 1), share.x);
            row(0).lerp(row(self.size.x as usize), share.y) / 255.0
        }
    }
}

/// Adding 2²³ rounds to a whole number in the low bits, which is quicker than four casts.
#[inline(always)]
fn texel(value: Vec4) -> [u8; 4] {
    (value.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 8_388_608.0)
        .to_array()
        .map(|channel| channel.to_bits() as u8)
}
