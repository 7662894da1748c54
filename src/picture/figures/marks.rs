//! What is drawn over the world to explain it.

use bevy::prelude::*;

use super::Figures;
use crate::engine::maths::{Bounded, direction};
use crate::engine::{Bitfield, Edges, Place};
use crate::ground::{Grass, Wind};
use crate::picture::{Finish, palette};

impl Figures {
    /// A white ring around a place.
    pub(crate) fn ring(&mut self, place: Place, radius: f32) {
        self.dot(self.view.screen_from_world(place), radius, palette::WHITE, 1.0, Finish::RING);
    }

    /// Arrows on a lattice over the picture.
    pub(super) fn wind(&mut self, wind: &Wind) {
        const APART: f32 = 44.0;
        let (view, count) = (self.view, (self.view.size / APART).as_ivec2());
        let lattice = (0..=count.y).flat_map(|y| (0..=count.x).map(move |x| IVec2::new(x, y)));
        for pixel in lattice.map(|at| (at.as_vec2() + 0.5) * APART).filter(|&at| view.shown().contains(at)) {
            let Some(place) = view.world_from_screen(pixel) else { continue };
            let push = wind.at(place).clamp_length_max(1.2) * 34.0;
            let tip = pixel + push / 2.0;
            for back in [push, direction(0.6).rotate(push) / 4.0, direction(-0.6).rotate(push) / 4.0] {
                self.line([tip - back, tip], [0.6; 2], palette::WHITE, 1.0, Finish::FLAT);
            }
        }
    }

    /// Outlines the grass's stored nodes, down to those a few pixels wide. Deeper ones are warmer.
    pub(super) fn grass_nodes(&mut self, field: &Bitfield) {
        let (view, shown) = (self.view, self.view.shown());
        let tile_pixels = view.zoom / Grass::TILES as f32;
        let reach = (shown.size().max(view.size.min(view.world_rect().size())) / tile_pixels).as_ivec2() + 1;
        let reach = if field.edges() == Edges::Torus { reach / 2 + 1 } else { reach };
        let within = (view.centre.offset * Grass::TILES as f32).fract();
        for middle in field.images_of(Grass::tile_at(view.centre)) {
            field.walk(IRect { min: middle - reach, max: middle + reach }, |block| {
                let corner = view.size / 2.0 + ((block.corner - middle).as_vec2() - within) * tile_pixels;
                let side = block.side as f32 * tile_pixels;
                let inset = (side / 2.0).at_most(0.5);
                let outline = Rect { min: corner + inset, max: corner + side - inset };
                let Rect { min, max } = outline.intersect(shown.inflate(1.0));
                if !block.is_full() && min != max {
                    let colour = palette::ramp(1.0 - (block.side.ilog2() as f32 - 3.0) / 15.0);
                    for &ends in [min, min.with_x(max.x), max, min.with_y(max.y), min].array_windows() {
                        self.line(ends, [0.5; 2], colour, 1.0, Finish::FLAT);
                    }
                }
                side > 40.0
            });
        }
    }
}
