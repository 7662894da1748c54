//! The colours of a cell. The window's shader and the picture with no GPU both lay these over each other.

use bevy::prelude::*;

use super::{Look, palette};
use crate::ground::Habitat;
use crate::rewrite::CellType;

/// One of a cell's texels. Colours are sRGB, and already lit. `ground.wgsl` has the same list.
#[derive(Clone, Copy)]
pub enum Layer {
    /// How much of the cell is rock, water, flame and embers.
    Masks,
    /// The earth where no grass grows.
    Bare,
    /// The earth under grass.
    Grassy,
    /// The colour of plants, and in alpha how much food there is.
    #[expect(dead_code, reason = "only the shader draws plants")]
    Plants,
    /// The colour of water, and in alpha how bright its foam is.
    Water,
    Rock,
    /// The colour of what rewrite rules have laid on the cell, and in alpha whether there is any. Only a world with
    /// such rules has this layer and the next.
    Cover,
    /// Whether that cover stands up, and whether it glows.
    CoverKind,
}

impl Layer {
    /// How many layers every world has.
    pub const COUNT: usize = 6;
}

/// 0 up to `from`, 1 past `to`, and an S-curve between.
#[inline(always)]
fn rising(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Each layer of a cell. `mapped` is the overlay's colour there, if one is shown.
#[inline(always)]
pub(super) fn shade(look: &Look, has_grass: bool, mapped: Option<Vec3>) -> [Vec4; Layer::COUNT] {
    let [daylight, moonlight] =
        [look.daylight, palette::MOONLIGHT * (1.0 - look.daylight.x)].map(Vec3A::from);
    let mix = |under: Vec3A, over: Vec3, share: f32| under.lerp(over.into(), share);
    let lit = |colour: Vec3A, overlaid: f32| {
        let colour = colour * daylight + moonlight;
        mapped.map_or(colour, |mapped| mix(colour, mapped, overlaid))
    };
    // Sunny slopes are warm, and shaded ones cool.
    let slope = 1.0 + (look.relief - 0.5) * Vec3A::new(0.75, 0.62, 0.42);
    let damp = Vec3A::ONE.lerp(Vec3A::new(0.8, 0.86, 0.88), look.wet);
    let earth =
        |colour: Vec3A| mix(colour * damp, palette::TAINT, 0.45 * rising(0.1, 0.8, look.taint)) * slope;
    let local = |colour| match look.habitat {
        Some(Habitat::Thicket) => mix(colour, palette::THICKET, 0.6),
        Some(Habitat::Grove) => mix(colour, palette::GROVE, 0.55),
        Some(Habitat::Shallows) => mix(colour, palette::MARSH, 0.66),
        Some(Habitat::Meadow) | None => colour,
    };
    let muddy = |colour| mix(local(colour), palette::MUD, 0.62 * look.mud);
    let burnt =
        |colour| mix(colour, palette::ASH * (0.7 + 0.7 * look.relief), 0.9 * rising(0.05, 0.9, look.ash));

    let green = mix(palette::SPARSE_FOOD.into(), palette::RICH_FOOD, rising(0.15, 0.7, look.lushness));
    let pasture = Vec3A::from(palette::SOIL).lerp(green, rising(0.0, 0.24, look.lushness));
    let bare = if has_grass { mix(pasture, palette::SOIL, 0.7) } else { pasture };
    let grassy = Vec3A::from(palette::GRASS).lerp(pasture, 0.9 * rising(0.0, 0.6, look.lushness));
    let water = mix(palette::SHALLOWS.into(), palette::DEEPS, rising(0.0, 1.1, look.depth));
    let rock = Vec3A::from(palette::ROCK) * (1.0 + (look.relief - 0.5) * Vec3A::new(0.4, 0.38, 0.32));
    // Rock only darkens by night. In the ground's blue it would look like water.
    let rock = rock * Vec3A::new(1.0, 0.97, 0.92).lerp(Vec3A::ONE, daylight.x) * daylight.y;
    [
        Vec4::new(look.rock, look.water, look.flame, look.ember),
        lit(burnt(earth(muddy(bare))), 0.85).extend(1.0),
        lit(earth(muddy(grassy)), 0.85).extend(1.0),
        lit(burnt(earth(palette::RICH_FOOD.into())), 0.85).extend(look.food),
        lit(water, 0.85).extend(if mapped.is_some() { 0.15 } else { look.daylight.y }),
        mapped.map_or(rock, |mapped| mix(rock, mapped, 0.25)).extend(1.0),
    ]
}

/// The two layers of a cell that has a type of the rewrite rules on it.
pub(super) fn shade_cover(look: &Look, kind: &CellType, mapped: Option<Vec3>) -> [Vec4; 2] {
    let own = palette::of_bytes(kind.colour);
    let lit = own * (0.8 + 0.4 * look.relief) * look.daylight + palette::MOONLIGHT * (1.0 - look.daylight.x);
    let colour = if kind.nature.glows { own } else { lit };
    let [stands, glows] = [kind.nature.blocks, kind.nature.glows].map(|is_so| f32::from(u8::from(is_so)));
    [mapped.map_or(colour, |mapped| colour.lerp(mapped, 0.5)).extend(1.0), Vec4::new(stands, glows, 0.0, 0.0)]
}
