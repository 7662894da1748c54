//! A plain picture of a world, drawn with no GPU.

use bevy::prelude::*;
use image::{Rgb, RgbImage};

use super::{Figures, Finish, Framing, GroundPicture, Layer, Stroke, TilesOf, Viewpoint, palette};
use crate::engine::maths::Bounded;
use crate::engine::{Simulation, Space};

/// The whole world, up to 1,920 pixels on its longer side.
pub fn snapshot(world: &Simulation) -> RgbImage {
    Still::of_whole_world(world.world(), Vec2::splat(1920.0), false).draw()
}

/// The whole world, 72 pixels on its longer side.
pub fn thumbnail(world: &Simulation) -> RgbImage {
    Still::of_whole_world(world.world(), Vec2::splat(72.0), false).draw()
}

/// All that a picture needs of a world. Taking it is quick, and it can be drawn later or on another thread.
pub struct Still {
    ground: GroundPicture,
    figures: Figures,
}

impl Still {
    /// A part of a world.
    pub fn of(world: &World, framing: &Framing) -> Self {
        // A texel for each cell, or for each pixel if those are fewer.
        let ground = GroundPicture::with_stride(world, framing, (1.0 / framing.view.zoom).round() as i32);
        Self { ground, figures: Figures::of(world, framing, None) }
    }

    /// The whole world, as large as fits in some pixels, and at most 80 to a cell. Video needs sides that are `even`.
    pub fn of_whole_world(world: &World, room: Vec2, even: bool) -> Self {
        let space = *world.resource::<Space>();
        let (cells, unit) = (space.size().as_vec2(), if even { 2.0 } else { 1.0 });
        let zoom = (room / cells).min_element().at_most(80.0);
        let size = ((cells * zoom).round() / unit).floor().max(Vec2::ONE) * unit;
        Self::of(world, &Viewpoint { zoom, ..Viewpoint::whole(space, size) }.into())
    }

    /// Its pixels.
    pub fn draw(&self) -> RgbImage {
        let mut image = draw_ground(&self.ground, &self.figures.view);
        self.figures.strokes.iter().for_each(|stroke| paint(&mut image, stroke));
        image
    }
}

/// A picture as the bytes of a PNG file.
pub fn png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).expect("a picture encodes into memory");
    bytes.into_inner()
}

fn draw_ground(ground: &GroundPicture, view: &Viewpoint) -> RgbImage {
    let corner = ground.corner_from(ground.first, view);
    let tiles = ground.tiles.as_ref().map(|tiles| (tiles, ground.corner_from(tiles.origin, view)));
    let extent = view.world_rect().inflate(1.0);
    let is_covered = ground.layers() > Layer::COUNT;
    RgbImage::from_fn(view.size.x as u32, view.size.y as u32, |x, y| {
        let point = UVec2::new(x, y).as_vec2() + 0.5;
        if !extent.contains(point) {
            return pixel(palette::BACKDROP);
        }
        let cells = point / view.zoom;
        let grass = match tiles.map(|(tiles, corner)| (tiles, tiles.at(corner + cells))) {
            Some((tiles, kind)) if tiles.of == TilesOf::Board => return Rgb(tiles.colours[usize::from(kind)]),
            Some((_, cover)) => f32::from(cover) / 255.0,
            None => 0.0,
        };
        let layer = ground.sampler(corner + cells);
        let [rock, water, flame, ember] = layer(Layer::Masks).to_array();
        let sharpened = |mask: f32| ((mask - 0.5) * view.zoom.at_least(1.0) + 0.5).clamp(0.0, 1.0);
        let cover =
            |under: Vec3, over, share| if share > 0.0 { under.lerp(layer(over).xyz(), share) } else { under };
        let earth = cover(layer(Layer::Bare).xyz(), Layer::Grassy, grass);
        let earth = earth.lerp(palette::EMBER, 0.8 * ember).lerp(palette::FLAME, flame);
        let land = cover(cover(earth, Layer::Water, sharpened(water)), Layer::Rock, sharpened(rock));
        let laid = if is_covered { layer(Layer::Cover) } else { Vec4::ZERO };
        pixel(if laid.w > 0.0 { land.lerp(laid.xyz() / laid.w, 0.9 * sharpened(laid.w + 0.1)) } else { land })
    })
}

fn pixel(colour: Vec3) -> Rgb<u8> {
    Rgb(palette::to_bytes(colour))
}

pub(super) fn paint(image: &mut RgbImage, stroke: &Stroke) {
    let Stroke { ends: [from, to], radii, colour, finish, .. } = *stroke;
    let reach = radii[0].at_least(radii[1]) + 1.0;
    let least = (from.min(to) - reach).as_uvec2();
    let most = (from.max(to) + reach + 1.0).as_uvec2().min(image.dimensions().into());
    let per_length = (to - from) / from.distance_squared(to).at_least(1e-6);
    for (x, y) in (least.y..most.y).flat_map(|y| (least.x..most.x).map(move |x| (x, y))) {
        let point = UVec2::new(x, y).as_vec2() + 0.5;
        let along = (point - from).dot(per_length).clamp(0.0, 1.0);
        let radius = radii[0].lerp(radii[1], along);
        let inside = radius - point.distance(from.lerp(to, along));
        let cover = match finish {
            Finish::SOFT => inside / radius,
            Finish::RING => 1.0 - inside.abs(),
            _ => inside + 0.5,
        };
        if cover <= 0.0 {
            continue;
        }
        let under = palette::of_bytes(image.get_pixel(x, y).0);
        image.put_pixel(x, y, pixel(under.lerp(colour.xyz(), colour.w * cover.clamp(0.0, 1.0))));
    }
}
