//! A plain picture of the whole world, drawn with no GPU.

use bevy::prelude::*;
use image::{Rgb, RgbImage};

use super::{Figures, Finish, Land, Look, Pose, Stroke, Tiles, TilesOf, Viewpoint, palette};
use crate::engine::maths::Bounded;
use crate::engine::{Edges, Grid, Place, Simulation, Space};
use crate::rewrite::Board;

/// The whole world, up to 1,920 pixels on its longer side.
pub fn snapshot(world: &Simulation) -> RgbImage {
    whole_world(world, 1920.0)
}

/// The same at 72 pixels.
pub fn thumbnail(world: &Simulation) -> RgbImage {
    whole_world(world, 72.0)
}

fn whole_world(world: &Simulation, longer_side: f32) -> RgbImage {
    let space = *world.resource::<Space>();
    let cells = space.size().as_vec2();
    let zoom = (longer_side / cells.max_element()).at_most(80.0);
    let size = (cells * zoom).round().max(Vec2::ONE);
    let view = Viewpoint { zoom, ..Viewpoint::whole(space, size) };

    let mut image = ground(world, &view);
    let mut figures = Figures::default();
    figures.draw(world, &Pose { view, between: 1.0 }, default(), None);
    figures.strokes.iter().for_each(|stroke| paint(&mut image, stroke));
    image
}

pub fn png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).expect("a picture encodes into memory");
    bytes.into_inner()
}

fn ground(world: &Simulation, view: &Viewpoint) -> RgbImage {
    // A sample for each cell, or for each pixel if those are fewer.
    let samples = view.space.size().min(view.size.as_ivec2());
    let (sampled, land) =
        (Space { width: samples.x, height: samples.y, edges: Edges::Walls }, Land::of(world));
    let cells_each = view.space.size().as_vec2() / samples.as_vec2();
    let looks =
        Grid::from_fn(sampled, |sample| land.look(((sample.as_vec2() + 0.5) * cells_each).as_ivec2()));
    let layer =
        |of: fn(Look) -> Vec4| Grid::from_fn(sampled, |sample| of(looks.at(sample).unwrap_or_default()));
    let (bare, grassy) = (
        layer(|look| earth(&look, palette::SOIL)),
        layer(|look| earth(&Look { ash: 0.0, ..look }, palette::GRASS)),
    );
    let tiles = Tiles::of(world, view);
    let water =
        layer(|look| lit(palette::SHALLOWS.lerp(palette::DEEPS, look.depth), &look).extend(look.water));
    let rock = layer(|look| lit(palette::ROCK * (0.6 + 0.8 * look.relief), &look).extend(look.rock));

    let samples_a_pixel = samples.as_vec2() / view.size;
    RgbImage::from_fn(view.size.x as u32, view.size.y as u32, |x, y| {
        let place = Place::new(IVec2::ZERO, (UVec2::new(x, y).as_vec2() + 0.5) * samples_a_pixel);
        let cover = |under: Vec3, over: Vec4| {
            under.lerp(over.xyz(), ((over.w - 0.5) * view.zoom.at_least(1.0) + 0.5).clamp(0.0, 1.0))
        };
        let earth = match tiles.as_ref().map(|tiles| (tiles.of, tiles.at(UVec2::new(x, y).as_vec2() + 0.5))) {
            Some((TilesOf::Board, kind)) => {
                return Rgb(world.resource::<Board>().rules().types[usize::from(kind)].colour);
            }
            Some((TilesOf::Grass, cover)) => {
                bare.blend(place).lerp(grassy.blend(place), f32::from(cover) / 255.0)
            }
            None => bare.blend(place),
        };
        pixel(cover(cover(earth.xyz(), water.blend(place)), rock.blend(place)))
    })
}

fn earth(look: &Look, under: Vec3) -> Vec4 {
    let green = palette::SPARSE_FOOD.lerp(palette::RICH_FOOD, (look.lushness * 2.4 - 0.4).clamp(0.0, 1.0));
    let colour = under.lerp(green, (look.lushness * 4.5).at_most(0.8)).lerp(palette::MUD, 0.6 * look.mud);
    let stained = colour.lerp(palette::ASH, 0.85 * look.ash).lerp(palette::TAINT, 0.5 * look.taint);
    let lit = lit(stained * (1.0 - 0.15 * look.wet) * (0.7 + 0.6 * look.relief), look);
    lit.lerp(palette::EMBER, 0.8 * look.ember).lerp(palette::FLAME, look.flame).extend(0.0)
}

fn lit(colour: Vec3, look: &Look) -> Vec3 {
    colour * look.daylight + palette::MOONLIGHT * (1.0 - look.daylight.x)
}

fn pixel(colour: Vec3) -> Rgb<u8> {
    Rgb(palette::to_bytes(colour))
}

pub(super) fn paint(image: &mut RgbImage, stroke: &Stroke) {
    let Stroke { ends: [from, to], radii, colour, finish } = *stroke;
    let reach = radii[0].at_least(radii[1]) + 1.0;
    let least = (from.min(to) - reach).as_uvec2();
    let most = (from.max(to) + reach + 1.0).as_uvec2().min(image.dimensions().into());
    for (x, y) in (least.y..most.y).flat_map(|y| (least.x..most.x).map(move |x| (x, y))) {
        let point = UVec2::new(x, y).as_vec2() + 0.5;
        let along =
            ((point - from).dot(to - from) / from.distance_squared(to).at_least(1e-6)).clamp(0.0, 1.0);
        let radius = radii[0].lerp(radii[1], along);
        let inside = radius - point.distance(from.lerp(to, along));
        let cover = match finish {
            Finish::Flat | Finish::Plump => inside + 0.5,
            Finish::Soft => inside / radius,
            Finish::Ring => 1.0 - inside.abs(),
        };
        let under = palette::of_bytes(image.get_pixel(x, y).0);
        image.put_pixel(x, y, pixel(under.lerp(colour.xyz(), colour.w * cover.clamp(0.0, 1.0))));
    }
}
