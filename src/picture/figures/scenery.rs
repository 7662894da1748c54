//! What lies under the creatures: each habitat's plants, flowers and carrion.

use bevy::prelude::*;

use super::{DETAIL, Figures};
use crate::body::{Carrion, Flavours, Taste};
use crate::engine::maths::{Bounded, direction};
use crate::engine::{Cell, Place, Seed};
use crate::ground::{Food, Habitat, Habitats};
use crate::picture::{Finish, Framing, Land, palette};

/// Below this many pixels to a cell, only the ground's colour tells the habitats apart.
const LEAST_ZOOM: f32 = 4.0;

impl Figures {
    pub(super) fn draw_plants(&mut self, world: &World, land: &Land, framing: &Framing) {
        let (space, zoom) = (framing.view.space, framing.view.zoom);
        let is_shown = zoom >= LEAST_ZOOM && framing.style.overlay.is_none();
        let habitats = world.get_resource::<Habitats>().filter(|_| is_shown);
        let flowers = world.get_resource::<Flavours>().zip(world.get_resource::<Food>());
        let flowers = flowers.filter(|_| is_shown && zoom >= DETAIL);
        if habitats.is_none() && flowers.is_none() {
            return;
        }
        let middle = framing.view.centre.cell;
        let in_view = |cell| framing.pixel_near(Place::centre(cell), 2.0).is_some();
        let columns: Vec<_> = (0..space.width).filter(|&x| in_view(middle.with_x(x))).collect();
        let luck = Seed(0).dice("scenery").roll(0);
        for y in (0..space.height).filter(|&y| in_view(middle.with_y(y))) {
            for cell in columns.iter().map(|&x| Cell::new(x, y)) {
                let bytes = luck.bits((cell.y * space.width + cell.x) as u32).to_le_bytes();
                let [rarity, across, down, size] = bytes.map(|byte| f32::from(byte) / 256.0);
                let habitat = habitats.map_or(Habitat::Meadow, |habitats| habitats.at(cell));
                // The more food, the more cells flower. Each has its own threshold, so grazing thins them out.
                let flower = flowers
                    .filter(|(_, food)| 1.0 - rarity < 0.05 * f32::from(food.at(cell).unwrap_or(0).min(4)));
                let density = [0.0, 0.16, 0.06, 0.08][habitat as usize];
                if (rarity >= density && flower.is_none()) || !land.bears_plants(cell) {
                    continue;
                }
                let at = framing.view.screen_from_world(Place { cell, offset: Vec2::new(across, down) });
                self.daylight = land.daylight(cell);
                match habitat {
                    _ if let Some((flavours, _)) = flower => {
                        self.flower(at, flavours.at(cell), zoom * (0.16 + 0.06 * size))
                    }
                    Habitat::Thicket => self.bush(at, zoom * (0.35 + 0.2 * size)),
                    Habitat::Grove => self.tree(at, zoom * (0.8 + 0.45 * size), zoom >= DETAIL),
                    _ => self.reeds(at, zoom * (0.6 + 0.4 * size)),
                }
            }
        }
    }

    /// Each flavour has a shape as well as a colour.
    pub(super) fn flower(&mut self, at: Vec2, flavour: Taste, radius: f32) {
        let colour = palette::FLAVOURS[flavour as usize % 4];
        match flavour {
            Taste::Mint => [Vec2::X, Vec2::Y].iter().for_each(|&arm| {
                self.line(
                    [-0.72, 0.72].map(|end| at + arm * end * radius),
                    [0.28 * radius; 2],
                    colour,
                    1.0,
                    Finish::FLAT,
                )
            }),
            Taste::Clover => [0.5, 2.6, 4.7].iter().for_each(|&angle| {
                self.dot(at + direction(angle) * 0.55 * radius, 0.45 * radius, colour, 1.0, Finish::FLAT)
            }),
            Taste::Sorrel => {
                let spike = [Vec2::new(-0.1, 0.45), Vec2::new(0.2, -0.95)].map(|end| at + end * radius);
                // Without a pale rim, red is lost on green to anyone who confuses the two.
                self.line(spike, [0.78 * radius, 0.3 * radius], palette::WOOL, 0.9, Finish::FLAT);
                self.line(spike, [0.58 * radius, 0.12 * radius], colour, 1.0, Finish::FLAT);
            }
            _ => {
                self.dot(at, 0.85 * radius, colour, 1.0, Finish::FLAT);
                self.dot(at, 0.3 * radius, palette::WOOL, 1.0, Finish::FLAT);
            }
        }
    }

    pub(super) fn bush(&mut self, at: Vec2, radius: f32) {
        let (left, right) = (at - Vec2::new(0.6, -0.15) * radius, at + Vec2::new(0.6, 0.2) * radius);
        self.line([left, right], [0.8 * radius, 0.65 * radius], palette::BUSH * 0.85, 0.85, Finish::FLAT);
        self.dot(at - Vec2::Y * 0.35 * radius, 0.75 * radius, palette::BUSH, 0.9, Finish::FLAT);
    }

    pub(super) fn tree(&mut self, at: Vec2, radius: f32, has_fruit: bool) {
        self.dot(at + 0.3 * radius, 1.4 * radius, palette::INK, 0.45, Finish::SOFT);
        self.dot(at, radius, palette::CANOPY * 0.85, 1.0, Finish::FLAT);
        self.dot(at - 0.17 * radius, 0.7 * radius, palette::CANOPY, 1.0, Finish::FLAT);
        for fruit in [(-0.45, 0.1), (0.15, -0.5), (0.4, 0.35)].into_iter().filter(|_| has_fruit) {
            self.dot(at + Vec2::from(fruit) * radius, 0.09 * radius, palette::FRUIT, 0.9, Finish::FLAT);
        }
    }

    pub(super) fn reeds(&mut self, at: Vec2, height: f32) {
        let thickness = (0.06 * height).at_least(0.5);
        for tip in [(-0.4, -0.75), (0.0, -1.0), (0.4, -0.7)] {
            let ends = [at, at + Vec2::from(tip) * height];
            self.line(ends, [thickness, 0.6 * thickness], palette::REED, 0.75, Finish::FLAT);
        }
    }

    pub(super) fn draw_carrion(&mut self, world: &World, land: &Land, framing: &Framing) {
        let zoom = framing.view.zoom;
        let Some(carrion) = world.get_resource::<Carrion>().filter(|_| zoom >= LEAST_ZOOM) else { return };
        for cell in carrion.find(|units| units > 0) {
            let Some(at) = framing.pixel_near(Place::centre(cell), 1.0) else { continue };
            let amount = (f32::from(carrion.at(cell).unwrap_or(0)) / 4.0).at_most(1.0);
            self.daylight = land.daylight(cell);
            self.carrion(at, amount, if (cell.x + cell.y) % 2 == 0 { 0.12 } else { -0.12 }, zoom);
        }
    }

    /// A stain that grows with the meat that is left, and a bone on it unless that is only a scrap.
    pub(super) fn carrion(&mut self, at: Vec2, amount: f32, tilt: f32, zoom: f32) {
        self.dot(at, zoom * (0.2 + 0.4 * amount), palette::CARRION, 0.25 + 0.45 * amount, Finish::SOFT);
        if amount < 0.5 {
            return;
        }
        let half = Vec2::new(0.17, tilt) * zoom;
        self.line([at - half, at + half], [0.04 * zoom; 2], palette::WOOL, 1.0, Finish::FLAT);
        for end in [at - half, at + half] {
            let knobs = [-0.2, 0.2].map(|side| end + half.perp() * side);
            self.line(knobs, [0.055 * zoom; 2], palette::WOOL, 1.0, Finish::FLAT);
        }
    }
}
